// The rows of the Breakdown tab: which metrics the parts have, which parts are clearly worse, and their mistakes.

import type { Page, Subject } from "../../schema/page.ts";
import type { PageBreakdown, PartResults } from "./breakdowns.ts";
import { cautiousSize, likelihoodBound } from "./proportions.ts";
import type { RowSet } from "../context.ts";
import { lacksFields, type Metric } from "../results.ts";
import { fieldsAt } from "../stops.ts";
import type { Fields } from "../teaching/formula.ts";

export interface PartRow extends PartResults {
  metric: Metric;
  isWorse: boolean;
}

/** The mistakes that lower a metric. */
export interface Mistakes {
  one: string;
  many: string;
  /** It is null if the page cannot list just these rows. */
  set: RowSet | null;
  count(fields: Fields): number;
}

/** The rows that a metric is a share of. */
export interface Denominator {
  title: string;
  count(fields: Fields): number;
}

const MISSES: Mistakes = { one: "miss", many: "misses", set: { kind: "cell", cell: [0, 1] }, count: ({ fn }) => fn };
const FALSE_ALARMS: Mistakes = {
  one: "false alarm",
  many: "false alarms",
  set: { kind: "cell", cell: [1, 0] },
  count: ({ fp }) => fp,
};
// Recall and specificity also fall with each row that is left for review or has no answer. Those lie in another cell.
const UNCAUGHT: Mistakes = {
  one: "missed or unanswered row",
  many: "missed or unanswered rows",
  set: null,
  count: (c) => c.fn + c.open_positives,
};
const UNCLEARED: Mistakes = {
  one: "flagged or unanswered row",
  many: "flagged or unanswered rows",
  set: null,
  count: (c) => c.fp + c.open_negatives,
};
const WITH_UNANSWERED: Record<string, Mistakes> = { recall: UNCAUGHT, fnr: UNCAUGHT, specificity: UNCLEARED };
const POSITIVES: Denominator = { title: "Positives", count: (c) => c.tp + c.fn + (c.open_positives ?? 0) };
const NEGATIVES: Denominator = { title: "Negatives", count: (c) => c.fp + c.tn + (c.open_negatives ?? 0) };
const BINARY_RATES: Record<string, [Denominator, Mistakes]> = {
  recall: [POSITIVES, MISSES],
  fnr: [POSITIVES, MISSES],
  fpr: [NEGATIVES, FALSE_ALARMS],
  specificity: [NEGATIVES, FALSE_ALARMS],
  precision: [{ title: "Flagged", count: ({ tp, fp }) => tp + fp }, FALSE_ALARMS],
  npv: [{ title: "Cleared", count: ({ tn, fn }) => tn + fn }, MISSES],
};

/** It is null if the metric is one of all rows. */
export function denominatorOf(subject: Subject, metric: string): Denominator | null {
  return subject.binary && BINARY_RATES[metric]?.[0] || null;
}

export function mistakesOf(subject: Subject, metric: string): Mistakes {
  if (subject.table === "zone" && metric in WITH_UNANSWERED) return WITH_UNANSWERED[metric];
  if (subject.binary && metric in BINARY_RATES) return BINARY_RATES[metric][1];
  const set: RowSet = { kind: "mistakes" };
  if (subject.table === "regression") return { one: "large error", many: "large errors", set, count: (c) => c.beyond };
  const count = (c: Fields) => subject.binary ? c.fp + c.fn : c.wrong ?? c.inexact;
  return { one: "mistake", many: "mistakes", set, count };
}

export function shareOfPositives(fields: Fields): number {
  return POSITIVES.count(fields) / (POSITIVES.count(fields) + NEGATIVES.count(fields));
}

/** The metrics that the page can compute for the parts. It has their averages over classes only for the headline. */
export function partMetrics(page: Page, subject: Subject, breakdown: PageBreakdown): string[] {
  const counts = breakdown.countsIn(subject.tally)?.[0];
  if (!counts) return [];
  const [fields, names] = [fieldsAt(counts, 0), subject.metrics.map(({ name }) => name)];
  return page.tables[subject.table]
    .filter(({ name }) => names.includes(name) && !counts.withheld?.includes(name))
    .filter(({ name, formula, over }) => {
      if (!formula) return name in breakdown.parts[0].known;
      return subject.binary || name in (counts.values ?? {}) || !over && !lacksFields(formula, fields);
    })
    .map(({ name }) => name);
}

/** Whether the page tests the parts in this metric at every threshold. It marks only what Python would. */
export function isTested({ tested }: PageBreakdown, { name, bounds }: Metric): boolean {
  return bounds !== null && (tested?.includes(name) ?? true);
}

/**
 * The critical value at which a part counts as clearly worse, which allows for the number of comparisons. Older pages
 * do not state it, and compared about five metrics.
 */
export function criticalValue({ z, parts }: PageBreakdown): number {
  return z ?? Math.sqrt(2 * Math.log(10 * parts.length * 5));
}

/**
 * Whether the whole of the metric's interval lies on the worse side of the overall value. Given the fields of weighted
 * rows, so must its likelihood-ratio interval.
 */
export function isWorseThan(overall: number, metric: Metric, z: number, weightedFields?: Fields): boolean {
  const { low = null, high = null } = metric.interval(z) ?? {};
  if (low === null || high === null) return false;
  const best = metric.better === "higher" ? 1 : 0;
  const ends = [best ? high : low];
  if (weightedFields) ends.push(likelihoodBound(metric.value, cautiousSize(metric, weightedFields), z, best));
  return ends.every((end) => best ? end < overall : end > overall);
}

function merit({ better, value }: Metric): number {
  if (Number.isNaN(value)) return Number.MAX_VALUE;
  return { higher: value, lower: -value, zero: -Math.abs(value) }[better];
}

/** The parts that are clearly worse come first, so that a tiny part with an extreme value does not lead the table. */
export function worstFirst(rows: PartRow[]): PartRow[] {
  return rows.toSorted((a, b) => Number(b.isWorse) - Number(a.isWorse) || merit(a.metric) - merit(b.metric));
}

/** The range of values that a column of intervals spans. It moves in round steps, so that a drag seldom shifts it. */
export function valueRange({ percent, bounded }: Metric, values: number[]): [number, number] {
  const finite = values.filter(Number.isFinite);
  const low = finite.reduce((a, b) => Math.min(a, b), 0);
  const high = finite.reduce((a, b) => Math.max(a, b), 0);
  if (percent && bounded) {
    const least = finite.reduce((a, b) => Math.min(a, b), 1);
    const span = [0.01, 0.05, 0.2].find((size) => high <= size || least >= 1 - size) ?? 1;
    return high <= span ? [0, span] : [1 - span, 1];
  }
  const step = 10 ** Math.floor(Math.log10(high - low || 1));
  return [Math.floor(low / step) * step, Math.ceil(high / step) * step || step];
}
