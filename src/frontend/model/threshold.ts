// The kinds of threshold, and everything that depends on the kind.
//
// No other file looks at a threshold's shape. To add a kind, add it to `Threshold`: the type checker then lists each
// switch and table here that has to handle it.

import type { Counts, Subject, Tally } from "../schema/page.ts";
import { tallyOfEach } from "./slider/each.ts";
import type { Fields } from "./teaching/formula.ts";
import { fieldsAt, firstStop, nearestValue, type Stop, stopAt, tallyPerLabel, zoneFields } from "./stops.ts";

export type Threshold =
  | { kind: "none" }
  | { kind: "single"; value: number }
  | { kind: "zone"; low: number; high: number }
  | { kind: "perLabel" | "perGroup" | "perClass"; values: number[] };

const EACH_KINDS = { label: "perLabel", group: "perGroup", class: "perClass" } as const;

/** A threshold as the page's JSON and the widget's model hold it. */
export type ThresholdJson = Subject["threshold"];

/** A threshold, and where its exact counts are. */
export interface CountedThreshold {
  threshold: Threshold;
  /** One stop for each of the slider's handles, ascending. A review zone has two, and every other kind has one. */
  stops: Stop[];
}

interface Traits {
  /** Rows that score between its two ends get no answer, and go to review. */
  sendsToReview: boolean;
  /** It applies to all labels, groups or classes alike, so the slider and the charts can mark it. */
  isShared: boolean;
  /** What the number box shows while the threshold is not one number. */
  placeholder: string;
}

const TRAITS: Record<Threshold["kind"], Traits> = {
  none: { sendsToReview: false, isShared: true, placeholder: "none" },
  single: { sendsToReview: false, isShared: true, placeholder: "none" },
  zone: { sendsToReview: true, isShared: true, placeholder: "none" },
  perLabel: { sendsToReview: false, isShared: false, placeholder: "per label" },
  perGroup: { sendsToReview: false, isShared: false, placeholder: "per group" },
  perClass: { sendsToReview: false, isShared: false, placeholder: "per class" },
};

export function traitsOf(threshold: Threshold): Traits {
  return TRAITS[threshold.kind];
}

export function single(value: number): Threshold {
  return { kind: "single", value };
}

export function zone(low: number, high: number): Threshold {
  return { kind: "zone", low, high };
}

export function decodeThreshold(json: ThresholdJson): Threshold {
  if (json === null) return { kind: "none" };
  if (typeof json === "number") return single(json);
  if (Array.isArray(json)) return { kind: "zone", low: json[0], high: json[1] };
  return { kind: EACH_KINDS[json.by ?? "label"], values: json.each };
}

export function encodeThreshold(threshold: Threshold): ThresholdJson {
  switch (threshold.kind) {
    case "none":
      return null;
    case "single":
      return threshold.value;
    case "zone":
      return [threshold.low, threshold.high];
    case "perLabel":
      return { each: threshold.values };
    case "perGroup":
      return { each: threshold.values, by: "group" };
    case "perClass":
      return { each: threshold.values, by: "class" };
  }
}

/** The threshold that the author chose. */
export function startingThreshold(subject: Subject): Threshold {
  return decodeThreshold(subject.threshold);
}

/** Text that is equal for equal thresholds, for a hook's dependencies. */
export function thresholdKey(threshold: Threshold): string {
  return JSON.stringify(encodeThreshold(threshold));
}

export function sameThreshold(first: Threshold, second: Threshold): boolean {
  return thresholdKey(first) === thresholdKey(second);
}

/** The score from which every row gets an answer or a flag: a review zone's upper end. Null if there is no one score. */
export function upperValue(threshold: Threshold): number | null {
  switch (threshold.kind) {
    case "none":
    case "perLabel":
    case "perGroup":
    case "perClass":
      return null;
    case "single":
      return threshold.value;
    case "zone":
      return threshold.high;
  }
}

/** The score under which a binary task's rows are negative: a review zone's lower end. */
export function lowerValue(threshold: Threshold): number | null {
  switch (threshold.kind) {
    case "none":
    case "perLabel":
    case "perGroup":
    case "perClass":
      return null;
    case "single":
      return threshold.value;
    case "zone":
      return threshold.low;
  }
}

/** The threshold that applies to one label, group or class. */
export function valueFor(threshold: Threshold, code: number): number | null {
  switch (threshold.kind) {
    case "none":
    case "zone":
      return null;
    case "single":
      return threshold.value;
    case "perLabel":
    case "perGroup":
    case "perClass":
      return threshold.values[code];
  }
}

/** The threshold of each label, group or class. It is empty if they share one. */
export function ownValues(threshold: Threshold): number[] {
  return "values" in threshold ? threshold.values : [];
}

/** Sets one label's threshold. The other labels keep theirs. */
export function withLabelValue(threshold: Threshold, labelCount: number, code: number, value: number): Threshold {
  const values = Array.from({ length: labelCount }, (_, other) => valueFor(threshold, other)!);
  return { kind: "perLabel", values: values.with(code, value) };
}

/** Sets one group's or class's threshold among the `values` of all. */
export function withOwnValue(by: "group" | "class", values: number[], code: number, value: number): Threshold {
  return { kind: EACH_KINDS[by], values: values.with(code, value) };
}

/** Whether some score is too low for an answer or a flag. */
export function hasThreshold(threshold: Threshold): boolean {
  return threshold.kind !== "none";
}

/** Which of a review zone's two handles is meant: 0 for the lower, 1 for the upper. */
export type Handle = 0 | 1;

/** The threshold after a drag. In a review zone the given handle moves, or else the nearer, and it pushes the other. */
export function moveThreshold(threshold: Threshold, to: number, handle?: Handle): Threshold {
  switch (threshold.kind) {
    case "none":
    case "single":
    case "perLabel":
    case "perGroup":
    case "perClass":
      return single(to);
    case "zone": {
      const { low, high } = threshold;
      const movesLow = handle === undefined ? to < (low + high) / 2 : handle === 0;
      if (movesLow) return { kind: "zone", low: to, high: Math.max(high, to) };
      return { kind: "zone", low: Math.min(low, to), high: to };
    }
  }
}

/** For a table: "0.5", "0.2 to 0.8", "per label" or "none". */
export function describeThreshold(threshold: Threshold, format: (value: number) => string): string {
  switch (threshold.kind) {
    case "none":
      return "none";
    case "single":
      return format(threshold.value);
    case "zone":
      return `${format(threshold.low)} to ${format(threshold.high)}`;
    case "perLabel":
    case "perGroup":
    case "perClass":
      return traitsOf(threshold).placeholder;
  }
}

/** For sorting and for a CSV file: a single threshold stays a number. */
export function thresholdTableValue(threshold: Threshold): number | string | null {
  switch (threshold.kind) {
    case "none":
      return null;
    case "single":
      return threshold.value;
    case "zone":
    case "perLabel":
    case "perGroup":
    case "perClass":
      return describeThreshold(threshold, String);
  }
}

/** The parameter that holds the threshold in a report's address. Its text is every number, separated by commas. */
export function addressParameter(threshold: Threshold): { name: "threshold" | "labels" | "thresholds"; text: string } {
  switch (threshold.kind) {
    case "none":
      return { name: "threshold", text: "none" };
    case "single":
      return { name: "threshold", text: String(threshold.value) };
    case "zone":
      return { name: "threshold", text: `${threshold.low},${threshold.high}` };
    case "perLabel":
      return { name: "labels", text: threshold.values.join(",") };
    case "perGroup":
    case "perClass":
      return { name: "thresholds", text: threshold.values.join(",") };
  }
}

/** Reads what `addressParameter` wrote. If that does not suit this evaluation, it gives the starting threshold. */
export function thresholdFromAddress(subject: Subject, parameter: (name: string) => string | null): Threshold {
  const start = startingThreshold(subject);
  function numbers(name: string, length: number): number[] | null {
    const values = parameter(name)?.split(",").map((text) => text ? Number(text) : NaN);
    return subject.slider && values?.length === length && values.every(Number.isFinite) ? values : null;
  }

  const values = subject.tally.labels && numbers("labels", subject.classes.length);
  if (values) return { kind: "perLabel", values };
  const own = subject.each && numbers("thresholds", subject.each.names.length);
  if (own) return { kind: EACH_KINDS[subject.each!.by], values: own };
  if (subject.withholding && parameter("threshold") === "none") return { kind: "none" };
  switch (start.kind) {
    case "none":
    case "single":
    case "perLabel":
    case "perGroup":
    case "perClass": {
      const value = numbers("threshold", 1);
      return value ? single(value[0]) : start;
    }
    case "zone": {
      const ends = numbers("threshold", 2);
      return ends && ends[0] <= ends[1] ? { kind: "zone", low: ends[0], high: ends[1] } : start;
    }
  }
}

/** Finds the counts of exactly this threshold, on the page or in the kernel's `extra`. Null if neither has them. */
export function findCounts(
  subject: Subject,
  threshold: Threshold,
  extra: Tally | null = null,
): CountedThreshold | null {
  switch (threshold.kind) {
    case "none":
      return { threshold, stops: [firstStop(subject)] };
    case "single": {
      const stop = stopAt(subject, threshold.value, extra);
      return stop && { threshold, stops: [stop] };
    }
    case "zone": {
      const low = stopAt(subject, threshold.low, extra);
      const high = stopAt(subject, threshold.high, extra);
      return low && high && { threshold, stops: [low, high] };
    }
    case "perLabel":
    case "perGroup":
    case "perClass": {
      const tally = (threshold.kind === "perLabel" ? tallyPerLabel : tallyOfEach)(subject, threshold.values, extra);
      return tally && { threshold, stops: [{ ...firstStop(subject), tally }] };
    }
  }
}

/** The threshold itself if the page has its counts, and otherwise the nearest one that it has counts for. */
export function nearestCounted(subject: Subject, threshold: Threshold): Threshold {
  switch (threshold.kind) {
    case "none":
      return threshold;
    case "single":
      return single(nearestValue(subject, threshold.value));
    case "zone":
      return { kind: "zone", low: nearestValue(subject, threshold.low), high: nearestValue(subject, threshold.high) };
    case "perLabel":
    case "perGroup":
    case "perClass":
      return findCounts(subject, threshold) ? threshold : startingThreshold(subject);
  }
}

/** Like `nearestCounted`, but each label's threshold moves to the nearest stop of the shared slider. */
export function nearestOnSlider(subject: Subject, threshold: Threshold): Threshold {
  if (threshold.kind !== "perLabel") return nearestCounted(subject, threshold);
  return { kind: "perLabel", values: threshold.values.map((value) => nearestValue(subject, value)) };
}

/** What net benefit charges for a false positive at this threshold. */
export function odds(threshold: number): number {
  return threshold >= 0 && threshold < 1 ? threshold / (1 - threshold) : NaN;
}

/** The counts that formulas read at this threshold. `select` picks a tally's own counts, a group's or a fold's. */
export function countedFields({ threshold, stops }: CountedThreshold, select: (tally: Tally) => Counts): Fields {
  const fields = stops.map(({ tally, index }) => fieldsAt(select(tally), index));
  switch (threshold.kind) {
    case "none":
    case "perLabel":
    case "perGroup":
    case "perClass":
      return fields[0];
    case "single":
      return Object.assign(fields[0], { odds: odds(threshold.value) });
    case "zone":
      return zoneFields(fields[0], fields[1]);
  }
}
