// Finding one's way along a tally's stops.

import type { Series, Slider, Tally } from "../page.ts";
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
  return typeof series === "number" ? series : series[index];
}

export function fieldsAt(tally: Tally, index: number): Fields {
  const fields: Fields = {};
  for (const name in tally.fields) fields[name] = valueAt(tally.fields[name], index);
  return fields;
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

export function nearest(ascending: number[], value: number): number {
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
