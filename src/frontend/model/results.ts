// Computes every count and metric at one threshold.

import type { Counts, Definition, Interval, Known, Page, Subject, Tally } from "../schema/page.ts";
import { evaluate, type Pair, pairsAt, perClass, totals } from "./classes.ts";
import { clusteredZ, clusteredZoneZ } from "./clusters.ts";
import { type Fields, formula } from "./teaching/formula.ts";
import { formulaFields } from "./teaching/formulaText.ts";
import { nodeFields } from "./hierarchy.ts";
import { fieldsAt, valueAt, zoneFields } from "./stops.ts";
import { countedFields, type CountedThreshold, sameThreshold, startingThreshold, traitsOf } from "./threshold.ts";

export interface Metric extends Definition {
  value: number;
  /** The page lacks the counts that this metric needs at this threshold, so `value` is NaN. */
  unavailable: boolean;
  baseline: number | null;
  /** The goal's limits on this metric, which decide how many digits it is shown with. */
  limits: number[];
  /** The 95% interval or, given the goal's `z`, its confidence bounds. It is null if the page cannot compute it. */
  interval(z?: number): Interval | null;
}

export interface Results extends CountedThreshold {
  /** The tally that holds these counts. In a review zone, it is the upper end's. */
  tally: Tally;
  /** What formulas and sentences read: the four cells, or the sums over the classes. */
  fields: Fields;
  pairs: Pair[];
  /** Each class's one-vs-rest counts. */
  classes: Fields[];
  metrics: Record<string, Metric>;
}

/** Options for computing something other than the subject's own results. */
export interface ResultOptions {
  /** Selects the counts of a group or a fold. */
  pick?(tally: Tally): Counts;
  known?: Known;
  /** Computes only these metrics. */
  names?: string[];
  /** Applies other costs, or another prevalence. */
  whatIf?: ((fields: Fields) => Fields) | null;
}

/** The fields of a binary matrix, by actual and then predicted class. */
export const CELL_FIELDS = [["tp", "fn", "open_positives"], ["fp", "tn", "open_negatives"]];
const Z95 = 1.959963984540054;
/**
 * Intervals read the typical weight of a row in an empty cell. Counts that the page derives itself use these defaults.
 */
const DEFAULT_UNSEEN_WEIGHTS = {
  positive_weight: 0,
  negative_weight: 0,
  unseen_right: 0,
  unseen_wrong: 0,
  unseen_unanswered: 0,
  unseen_right_wrong: 0,
  unseen_wrong_unanswered: 0,
};

export function definition(page: Page, name: string, table = "binary"): Definition {
  return page.tables[table].find((metric) => metric.name === name)!;
}

export function limitsOn({ goal }: Subject, name: string): number[] {
  return goal?.requirements.filter((one) => one.metric === name).map((one) => one.value) ?? [];
}

/** Returns a metric as a function of the counts. */
export function metricFunction(page: Page, name: string, table = "binary") {
  return formula(definition(page, name, table).formula!);
}

export function computeResults(
  page: Page,
  subject: Subject,
  counted: CountedThreshold,
  options: ResultOptions = {},
): Results {
  const { pick = (tally) => tally, known = subject.known ?? {}, names, whatIf } = options;
  const { threshold, stops } = counted;
  const stop = stops.at(-1)!;
  const stored = countedFields(counted, pick);
  const given = whatIf ? whatIf(stored) : stored;
  const [counts, size] = [pick(stop.tally), subject.classes.length];
  let pairs: Pair[];
  if (counts.pairs) pairs = pairsAt(counts.pairs, stop.index, size);
  else if (subject.binary) pairs = cellsOf(given);
  else pairs = swapsAt(counts, stop.index);
  const classes = counts.labels?.map((label) => fieldsAt(label, stop.index)) ??
    (pairs.length ? perClass(pairs, size) : []);
  const fields = counts.pairs ? { ...given, ...matrixTotals(subject, pairs, classes) } : given;
  const atStart = sameThreshold(threshold, startingThreshold(subject)) && !whatIf;
  const metrics: Record<string, Metric> = {};
  for (const { name, baseline } of subject.metrics) {
    if (names && !names.includes(name)) continue;
    const metric = definition(page, name, subject.table);
    const precomputed = counts.values?.[name];
    const baselineByStop = counts.baselines?.[name];
    let currentBaseline = baseline;
    if (baselineByStop !== undefined) currentBaseline = valueAt(baselineByStop, stop.index);
    else if (name === "net_benefit") currentBaseline = Math.max(formula(metric.formula!)(allFlagged(fields)), 0);
    else if (whatIf && metric.formula) {
      currentBaseline = bestConstant(metric, subject.constants!, whatIf, hasReviewCost(subject, fields));
    }
    let value: number | undefined;
    metrics[name] = {
      ...metric,
      limits: limitsOn(subject, name),
      unavailable: !!counts.withheld?.includes(name) ||
        !traitsOf(threshold).isShared && !metric.over && !!metric.formula && lacksFields(metric.formula, fields),
      get value() { // This is lazy, because an average over 1,000 classes is slow.
        if (precomputed !== undefined) return valueAt(precomputed, stop.index);
        return value ??= metric.formula ? evaluate(metric, fields, classes) : known[name]?.value ?? NaN;
      },
      baseline: currentBaseline,
      interval(z) {
        if (!metric.bounds) {
          // Python's interval holds only at the starting threshold, unless the metric is independent of the threshold.
          if (!atStart && metric.formula) return null;
          return known[name]?.[z ? "bound" : "interval"] ?? null;
        }
        const projected = fields.projected ? metric.projected : undefined;
        let critical = z ?? Z95;
        if (subject.clustered) critical = projected ? NaN : withClusters(counted, pick, metric, critical);
        if (Number.isNaN(critical) && !Number.isNaN(this.value)) {
          if (!atStart || (z && z !== subject.goal?.z)) return null;
          return known[name]?.[z ? "bound" : "interval"] ?? null;
        }
        const [low, high] = boundsOf(projected ?? metric, { z: critical, ...DEFAULT_UNSEEN_WEIGHTS, ...fields });
        const method = (projected ? "MOVER from Wilson" : "Wilson") + (subject.clustered ? " by cluster" : "");
        return Number.isNaN(low) && !Number.isNaN(this.value) ? null : { low, high, method };
      },
    };
  }
  return { threshold, stops, tally: stop.tally, fields, pairs, classes, metrics };
}

/** The critical value for rows in clusters. It is NaN if the counts at this threshold do not give it. */
function withClusters(
  { threshold, stops }: CountedThreshold,
  pick: (tally: Tally) => Counts,
  metric: Definition,
  z: number,
) {
  const ends = stops.map(({ tally, index }) => fieldsAt(pick(tally), index));
  if (traitsOf(threshold).sendsToReview) return clusteredZoneZ(ends, metric.sides!, z);
  return ends.length === 1 ? clusteredZ(ends[0], metric.sides!, z) : NaN;
}

/** A binary metric's Wilson bounds from four cells that count independent rows. */
export function wilsonBounds(metric: Definition, cells: Fields, z: number): number[] {
  return boundsOf(metric, { z, ...DEFAULT_UNSEEN_WEIGHTS, ...fieldsAt({ fields: cells }, 0) });
}

function boundsOf({ bounds, steps = [] }: Pick<Definition, "bounds" | "steps">, inputs: Fields): number[] {
  steps.forEach((step, i) => inputs[`s${i}`] = formula(step)(inputs));
  return bounds!.map((end) => formula(end)(inputs));
}

function matrixTotals({ tree, weighted }: Subject, pairs: Pair[], classes: Fields[]): Fields {
  const sums = totals(pairs, classes);
  const squares = weighted ? null : { right2: sums.right, wrong2: sums.wrong, unanswered2: sums.unanswered };
  return { ...sums, ...squares, ...tree && nodeFields(pairs, tree.paths) };
}

function swapsAt({ swaps = [] }: Counts, index: number): Pair[] {
  return swaps.map(({ cell: [actual, predicted], count }) => ({ actual, predicted, count: valueAt(count, index) }));
}

export function lacksFields(expression: string, fields: Fields): boolean {
  const { numerator, denominator } = formulaFields(expression);
  return ![...numerator, ...denominator].every((field) => field in fields);
}

/** The cells of a binary task's matrix. */
function cellsOf(fields: Fields): Pair[] {
  return CELL_FIELDS.flatMap((row, actual) =>
    row.filter((cell) => cell in fields).map((cell, predicted) => ({ actual, predicted, count: fields[cell] }))
  );
}

/** The counts if every row were flagged. */
export function allFlagged(fields: Fields): Fields {
  return { ...fields, tp: fields.tp + fields.fn, fp: fields.fp + fields.tn, fn: 0, tn: 0 };
}

/** Whether the author or the reader has given a cost to the rows in a review zone. */
function hasReviewCost({ table, prices }: Subject, fields: Fields): boolean {
  if (table !== "zone") return false;
  return Boolean(
    prices?.some(({ cell }) => cell[1] === 2) || fields.price_open_positives || fields.price_open_negatives,
  );
}

/**
 * A binary task's baseline: the best of flagging every row, flagging none and, with `canReview`, reviewing every row.
 * `constants` has the counts of the first two.
 */
export function bestConstant(
  metric: Definition,
  constants: Counts,
  whatIf = (fields: Fields) => fields,
  canReview = false,
): number | null {
  const [all, none] = [0, 1].map((index) => fieldsAt(constants, index));
  const zones = [[all, all], [none, none], ...canReview ? [[all, none]] : []];
  const predictions = zones.map(([low, high]) => whatIf(zoneFields(low, high)));
  const values = predictions.map(formula(metric.formula!)).filter((value) => !Number.isNaN(value));
  return values.length ? (metric.better === "higher" ? Math.max : Math.min)(...values) : null;
}

/** Null if the baseline is undefined, or is perfect and so says nothing, as the 100% recall of flagging every row is. */
export function informativeBaseline({ baseline, better, percent }: Metric): number | null {
  const perfect = better === "higher" ? 1 : 0;
  return Number.isNaN(baseline) || (percent && baseline === perfect) ? null : baseline;
}

/** Says so if the metric does not beat its baseline. */
export function baselineWarning(metric: Metric): string | null {
  const { value, better } = metric;
  const baseline = informativeBaseline(metric);
  if (baseline === null || better === "zero") return null;
  const advantage = better === "higher" ? value - baseline : baseline - value;
  if (advantage < -1e-12) return "Worse than the baseline";
  return advantage < 1e-12 ? "No better than the baseline" : null;
}
