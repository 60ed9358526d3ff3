// Computes each class's counts from the cells of a confusion matrix, and averages metrics over the classes.

import type { Counts, Definition } from "../schema/page.ts";
import { type Fields, formula, sum } from "./teaching/formula.ts";

export interface Pair {
  actual: number;
  predicted: number;
  count: number;
}

/** Each class's one-vs-rest counts. A row with no answer is a false negative of its class, and no false positive. */
export function perClass(pairs: Pair[], size: number): Fields[] {
  const classes = Array.from({ length: size }, () => ({ tp: 0, fp: 0, fn: 0, tn: 0 }));
  for (const { actual, predicted, count } of pairs) {
    if (actual === predicted) classes[actual].tp += count;
    else {
      classes[actual].fn += count;
      if (predicted < size) classes[predicted].fp += count;
    }
  }
  const total = sum(classes, (c) => c.tp + c.fn);
  for (const c of classes) c.tn = Math.max(total - (c.tp + c.fn) - c.fp, 0);
  return classes;
}

/** The sums that multi-class formulas read. For kappa and MCC, "no answer" counts as one more predicted class. */
export function totals(pairs: Pair[], classes: Fields[]): Fields {
  const spread = (side: number[]) => {
    const all = sum(side, (count) => count);
    return sum(side, (count) => count * (all - count));
  };
  const [right, wrong] = [sum(classes, (c) => c.tp), sum(classes, (c) => c.fp)];
  const unanswered = sum(pairs, ({ predicted, count }) => predicted === classes.length ? count : 0);
  const [actual, predicted] = [classes.map((c) => c.tp + c.fn), classes.map((c) => c.tp + c.fp)];
  const total = right + wrong + unanswered;
  const predicted_spread = spread([...predicted, unanswered]);
  // If only one class is actual or predicted, agreement equals chance. Setting that exactly avoids rounding errors.
  const chance = spread(actual) && predicted_spread ? sum(actual, (count, i) => count * predicted[i]) : right * total;
  return { right, wrong, unanswered, total, chance, actual_spread: spread(actual), predicted_spread };
}

/** The non-zero cells at the stop with this index. The entries must be sorted by actual and then predicted class. */
export function pairsAt(
  { actual, predicted, count, until }: NonNullable<Counts["pairs"]>,
  index: number,
  size: number,
): Pair[] {
  const cells: Pair[] = [];
  const unanswered = new Float64Array(size);
  let last: Pair | undefined;
  for (let i = 0; i < count.length; i++) {
    if (predicted[i] === size || until && index >= until[i]) unanswered[actual[i]] += count[i];
    else if (last?.actual === actual[i] && last.predicted === predicted[i]) last.count += count[i];
    else {
      last = { actual: actual[i], predicted: predicted[i], count: count[i] };
      cells.push(last);
    }
  }
  unanswered.forEach((count, actual) => {
    if (count) cells.push({ actual, predicted: size, count });
  });
  return cells;
}

/** A class's weight in each kind of average. */
export const WEIGHTS = {
  macro: (c: Fields) => c.tp + c.fn + c.fp > 0 ? 1 : 0,
  weighted: (c: Fields) => c.tp + c.fn,
  actual: (c: Fields) => c.tp + c.fn > 0 ? 1 : 0,
};

/** A metric's value. In an average over classes, an undefined value counts as 0. */
export function evaluate(metric: Definition, fields: Fields, classes: Fields[]): number {
  const run = formula(metric.formula!);
  if (metric.over === null) return run(fields);
  if (metric.over === "micro") {
    return run(Object.fromEntries(["tp", "fp", "fn", "tn"].map((cell) => [cell, sum(classes, (c) => c[cell])])));
  }
  const weight = WEIGHTS[metric.over];
  return sum(classes, (c) => weight(c) * (run(c) || 0)) / sum(classes, weight);
}
