// RequirementCheck one's way along a tally's stops.

import type { Counts, Cut, Series, Slider, Subject, Tally } from "../schema/page.ts";
import { type Fields, sum } from "./formula.ts";

/** A threshold, its place on the axis, and where its exact counts are. A review zone's lower end is `low`. */
export interface Stop {
  threshold: number | null;
  position: number;
  tally: Tally;
  index: number;
  low?: Stop;
  /** In place of `threshold`: one for each label. */
  each?: number[];
}

export function same(first: Cut, second: Cut): boolean {
  return JSON.stringify(first) === JSON.stringify(second);
}

export function cutOf({ threshold, low, each }: Stop): Cut {
  return each ? { each } : low ? [low.threshold!, threshold!] : threshold;
}

/** Its numbers between commas, or "none". */
export function cutText(cut: Cut): string {
  return String((cut as { each?: number[] })?.each ?? cut ?? "none");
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
  // A tally leaves out what follows from the rest: squares without weights, and two of the four cells.
  for (const name in counts.fields) f[`${name}2`] ??= f[name];
  if ("positives" in f && !("fn" in f)) {
    [f.fn, f.tn, f.fn2, f.tn2] = [f.positives - f.tp, f.negatives - f.fp, f.positives2 - f.tp2, f.negatives2 - f.fp2];
  }
  return f;
}

/** A review zone's fields, from those at its two ends. */
export function zoneFields(low: Fields, high: Fields): Fields {
  const f: Fields = { ...high, row_cost_zone: low.row_cost_zone - high.row_cost_zone };
  for (const end of ["", "2"]) {
    [f[`fn${end}`], f[`tn${end}`]] = [low[`fn${end}`], low[`tn${end}`]];
    f[`open_positives${end}`] = low[`tp${end}`] - high[`tp${end}`];
    f[`open_negatives${end}`] = low[`fp${end}`] - high[`fp${end}`];
  }
  return f;
}

/** The stop of exactly this cut, or null when neither the page nor the kernel's `extra` has counted it. */
export function findStop(subject: Subject, cut: Cut, extra: Tally | null = null): Stop | null {
  const { tally, slider } = subject;
  const none = { threshold: null, position: slider?.axis.domain[0] ?? 0, tally, index: 0 };
  if (cut === null) return none;
  if (typeof cut === "number") return inTally(tally, cut, slider!.complete) ?? (extra && inTally(extra, cut, false));
  if ("each" in cut) {
    const counted = [...slider!.counted, ...extra?.each ? [extra] : []];
    const found = counted.find(({ each }) => String(each) === String(cut.each)) ?? pieced(subject, cut.each, counted);
    return found && { ...none, ...cut, tally: found };
  }
  const [low, high] = cut.map((end) => findStop(subject, end, extra));
  return low && high && { ...high, low };
}

/** A threshold for each label, from wherever each was counted. What needs whole rows is then missing. */
function pieced(subject: Subject, each: number[], counted: Tally[]): Tally | null {
  const labels: Fields[] = [];
  for (const [code, threshold] of each.entries()) {
    const [shared, known] = [findStop(subject, threshold), counted.find((tally) => tally.each![code] === threshold)];
    const part = subject.nested?.find((part) => part.code === code)?.subject;
    const own = part && findStop(part, threshold);
    if (shared || known) labels.push(fieldsAt((shared?.tally ?? known!).labels![code], shared?.index ?? 0));
    else if (own) labels.push(fieldsAt(own.tally, own.index));
    else return null;
  }
  const lasting = Object.entries(subject.tally.fields!).filter(([name]) =>
    name === "total" || name.startsWith("price_")
  );
  const sums = ["tp", "fp", "fn", "tn"].map((cell) => [cell, sum(labels, (fields) => fields[cell])]);
  return {
    thresholds: [],
    positions: [],
    labels: labels.map((fields) => ({ fields })),
    fields: Object.fromEntries([...lasting, ...sums]),
  };
}

function inTally(tally: Tally, threshold: number, complete: boolean): Stop | null {
  const { thresholds, positions } = tally;
  const index = Math.min(firstAtLeast(thresholds, threshold), thresholds.length - 1);
  if (thresholds[index] === threshold) return { threshold, position: positions[index], tally, index };
  if (!complete) return null;
  const before = Math.max(index - 1, 0);
  const along = Math.min(Math.max((threshold - thresholds[before]) / (thresholds[index] - thresholds[before]), 0), 1);
  return { threshold, position: positions[before] + along * (positions[index] - positions[before]), tally, index };
}

/** The cut itself where the page can count it, else the nearest stop. */
export function nearestCounted(subject: Subject, cut: Cut): Cut {
  if (Array.isArray(cut)) return cut.map((end) => nearestCounted(subject, end)) as Cut;
  if (findStop(subject, cut)) return cut;
  return typeof cut === "number" ? subject.tally.thresholds[nearest(subject.tally.thresholds, cut)] : subject.threshold;
}

/** The cut with one threshold moved. In a zone that is the given end, or else the nearer; it pushes the other. */
export function moved({ threshold, low }: Stop, to: number, end?: 0 | 1): Cut {
  if (!low) return to;
  end ??= to < (low.threshold! + threshold!) / 2 ? 0 : 1;
  return end ? [Math.min(low.threshold!, to), to] : [to, Math.max(threshold!, to)];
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
