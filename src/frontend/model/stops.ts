// Looks up a tally's stops: the thresholds at which the page has exact counts.

import type { Counts, Series, Slider, Subject, Tally } from "../schema/page.ts";
import { thresholdText } from "./formatting.ts";
import { type Fields, sum } from "./teaching/formula.ts";

/** A place on the slider, and where its exact counts are. */
export interface Stop {
  /** The score at this place. It is null if the counts do not belong to one score. */
  value: number | null;
  position: number;
  tally: Tally;
  index: number;
}

/** About half a pixel of a slider that is 1,000 pixels wide, as a share of its axis. */
const HALF_PIXEL = 1 / 1990;

/** The first index whose value is at least `value`, or the length if there is none. */
export function firstAtLeast(ascending: number[], value: number): number {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ascending[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The value of a series at one stop. JSON's null, which stands for undefined, becomes NaN. */
export function valueAt(series: Series, index: number): number {
  if (series === null || typeof series === "number") return series ?? NaN;
  if (Array.isArray(series)) return series[index] ?? NaN;
  const lastChange = firstAtLeast(series.at, index + 1) - 1;
  return series.value[lastChange] ?? NaN;
}

/** The counts at one stop. A name that ends in 2 is a sum of squared weights. */
export function fieldsAt(counts: Counts, index: number): Fields {
  const fields: Fields = {};
  for (const name in counts.fields) fields[name] = valueAt(counts.fields[name], index);
  // A tally leaves out what follows from the rest: the squares if rows have no weights, and two of the four cells.
  for (const name in counts.fields) fields[`${name}2`] ??= fields[name];
  if ("positives" in fields && !("fn" in fields)) {
    fields.fn = fields.positives - fields.tp;
    fields.tn = fields.negatives - fields.fp;
    fields.fn2 = fields.positives2 - fields.tp2;
    fields.tn2 = fields.negatives2 - fields.fp2;
  }
  return fields;
}

/** A review zone's counts, from the counts at its two ends. */
export function zoneFields(low: Fields, high: Fields): Fields {
  const fields: Fields = { ...high };
  for (const name of ["row_cost_zone", "row_cost_zone_positives"]) fields[name] = low[name] - high[name];
  for (const suffix of ["", "2"]) {
    fields[`fn${suffix}`] = low[`fn${suffix}`];
    fields[`tn${suffix}`] = low[`tn${suffix}`];
    fields[`open_positives${suffix}`] = low[`tp${suffix}`] - high[`tp${suffix}`];
    fields[`open_negatives${suffix}`] = low[`fp${suffix}`] - high[`fp${suffix}`];
  }
  return fields;
}

/** The left end of the slider, where no threshold applies. */
export function firstStop({ tally, slider }: Subject): Stop {
  return { value: null, position: slider?.axis.domain[0] ?? 0, tally, index: 0 };
}

/** The stop that has the counts of exactly this value, on the page or in the kernel's `extra`. */
export function stopAt({ tally, slider }: Subject, value: number, extra: Tally | null = null): Stop | null {
  const stop = stopInTally(tally, value, slider!.complete) ?? (extra && stopInTally(extra, value, false));
  if (stop || !value) return stop;
  // The shorter number that the page shows for a stop has that stop's counts.
  const index = tally.shortest?.indexOf(value) ?? -1;
  return index < 0 ? null : { value, position: tally.positions[index], tally, index };
}

/** The number to show for a threshold: the one with the fewest digits that is known to give the same counts. */
export function shownValue({ thresholds, shortest }: Tally, value: number): number {
  const index = firstAtLeast(thresholds, value);
  return (thresholds[index] === value && shortest?.[index]) || value;
}

/** One of the subject's stops, for a sentence or a table. */
export function stopText({ tally }: Subject, value: number): string {
  return thresholdText(shownValue(tally, value));
}

/** The number to show for one label's threshold. `current` is the tally that the page's counts come from. */
export function shownLabelValue(subject: Subject, current: Tally, code: number, value: number): number {
  const perLabel = [...subject.slider!.counted, current].find(({ each }) => each?.[code] === value);
  return perLabel?.shortest?.[code] ||
    shownValue((subject.each ? subject : subjectOfLabel(subject, code)).tally, value);
}

/** The subject whose stops a label's threshold moves over: the label's own if the page has it, or else the shared. */
export function subjectOfLabel(subject: Subject, code: number): Subject {
  return subject.nested?.find((one) => one.code === code)?.subject ?? subject;
}

/** If every distinct score is a stop (`complete`), any value has the counts of the next stop up. */
function stopInTally(tally: Tally, value: number, complete: boolean): Stop | null {
  const { thresholds, positions } = tally;
  const index = Math.min(firstAtLeast(thresholds, value), thresholds.length - 1);
  if (thresholds[index] === value) return { value, position: positions[index], tally, index };
  if (!complete) return null;
  const before = Math.max(index - 1, 0);
  const share = Math.min(Math.max((value - thresholds[before]) / (thresholds[index] - thresholds[before]), 0), 1);
  return { value, position: positions[before] + share * (positions[index] - positions[before]), tally, index };
}

/** The counts with one threshold for each label, or null if some label's are not known. */
export function tallyPerLabel(subject: Subject, values: number[], extra: Tally | null): Tally | null {
  const tallies = [...subject.slider!.counted];
  if (extra?.each) tallies.push(extra);
  const exact = tallies.find(({ each }) => String(each) === String(values));
  if (exact) return exact;

  // Each label's counts can come from a different place. Metrics that need whole rows are then unavailable.
  const labels: Fields[] = [];
  for (const [code, value] of values.entries()) {
    const fields = labelFields(subject, code, value, tallies);
    if (!fields) return null;
    labels.push(fields);
  }
  const constants = Object.entries(subject.tally.fields!)
    .filter(([name]) => name === "total" || name.startsWith("price_"));
  const sums = ["tp", "fp", "fn", "tn"].map((cell) => [cell, sum(labels, (fields) => fields[cell])]);
  return {
    thresholds: [],
    positions: [],
    labels: labels.map((fields) => ({ fields })),
    fields: Object.fromEntries([...constants, ...sums]),
  };
}

/** One label's counts: from the shared slider, from a tally of per-label thresholds, or from the label's own slider. */
function labelFields(subject: Subject, code: number, value: number, tallies: Tally[]): Fields | null {
  const shared = stopAt(subject, value);
  if (shared) return fieldsAt(shared.tally.labels![code], shared.index);
  const tally = tallies.find(({ each }) => each![code] === value);
  if (tally) return fieldsAt(tally.labels![code], 0);
  const nested = subject.nested?.find((one) => one.code === code)?.subject;
  const own = nested && stopAt(nested, value);
  return own ? fieldsAt(own.tally, own.index) : null;
}

/** The value itself if the page has its counts, and otherwise the nearest stop's. */
export function nearestValue(subject: Subject, value: number): number {
  const { thresholds } = subject.tally;
  return stopAt(subject, value) ? value : thresholds[nearestIndex(thresholds, value)];
}

function nearestIndex(ascending: number[], value: number): number {
  const above = Math.min(firstAtLeast(ascending, value), ascending.length - 1);
  return above > 0 && value - ascending[above - 1] < ascending[above] - value ? above - 1 : above;
}

/** The threshold under the pointer. Of the stops within half a pixel, it picks the one with the fewest digits. */
export function thresholdAt({ thresholds, positions }: Tally, { axis }: Slider, position: number): number {
  const reach = (axis.domain[1] - axis.domain[0]) * HALF_PIXEL;
  let best = nearestIndex(positions, position);
  for (let i = firstAtLeast(positions, position - reach); positions[i] <= position + reach; i++) {
    if (String(thresholds[i]).length < String(thresholds[best]).length) best = i;
  }
  return thresholds[best];
}
