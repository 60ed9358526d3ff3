// Finding one's way along a tally's stops.

import type { Counts, Series, Slider, Subject, Tally } from "../page.ts";
import type { Fields } from "./formula.ts";

/** A threshold, its place on the axis, and where its exact counts are. */
export interface Stop {
  threshold: number | null;
  position: number;
  tally: Tally;
  index: number;
}

/** The first index whose value is at least `value`, or the length. */
export function firstAtLeast(ascending: number[], value: number): number {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ascending[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function valueAt(series: Series, index: number): number {
  if (series === null || typeof series === "number") return series ?? NaN;
  return (Array.isArray(series) ? series[index] : series.value[firstAtLeast(series.at, index + 1) - 1]) ?? NaN;
}

export function fieldsAt(counts: Counts, index: number): Fields {
  const f: Fields = {};
  for (const name in counts.fields) f[name] = valueAt(counts.fields[name], index);
  if ("positives" in f) {
    // A binary tally leaves out what follows from the rest.
    [f.fn, f.tn] = [f.positives - f.tp, f.negatives - f.fp];
    if ("tp2" in f) [f.fn2, f.tn2] = [f.positives2 - f.tp2, f.negatives2 - f.fp2];
    else [f.tp2, f.fp2, f.fn2, f.tn2] = [f.tp, f.fp, f.fn, f.tn];
  }
  return f;
}

/** The stop of exactly this threshold, or null when the page cannot count it. */
export function findStop(tally: Tally, slider: Slider | undefined, threshold: number | null): Stop | null {
  if (threshold === null) return { threshold, position: 0, tally, index: 0 };
  const { thresholds, positions } = tally;
  const index = Math.min(firstAtLeast(thresholds, threshold), thresholds.length - 1);
  if (thresholds[index] === threshold) return { threshold, position: positions[index], tally, index };
  if (!slider?.complete) return null;
  const before = Math.max(index - 1, 0);
  const along = Math.min(Math.max((threshold - thresholds[before]) / (thresholds[index] - thresholds[before]), 0), 1);
  return { threshold, position: positions[before] + along * (positions[index] - positions[before]), tally, index };
}

/** The threshold itself where the page can count it, else the nearest stop. */
export function countable({ tally, slider }: Subject, threshold: number): number {
  return findStop(tally, slider, threshold) ? threshold : tally.thresholds[nearest(tally.thresholds, threshold)];
}

function nearest(ascending: number[], value: number): number {
  const above = Math.min(firstAtLeast(ascending, value), ascending.length - 1);
  return above > 0 && value - ascending[above - 1] < ascending[above] - value ? above - 1 : above;
}

/** The threshold under the pointer: of the stops within half a pixel or so, the one that is shortest to write. */
export function thresholdAt({ thresholds, positions }: Tally, { axis }: Slider, position: number): number {
  const reach = (axis.domain[1] - axis.domain[0]) / 1990;
  let best = nearest(positions, position);
  for (let i = firstAtLeast(positions, position - reach); positions[i] <= position + reach; i++) {
    if (String(thresholds[i]).length < String(thresholds[best]).length) best = i;
  }
  return thresholds[best];
}
