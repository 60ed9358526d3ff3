// From the cells of a matrix to each class's counts, and averages over the classes.

import type { Definition } from "../page.ts";
import { type Fields, formula, sum } from "./formula.ts";

export interface Pair {
  actual: number;
  predicted: number;
  count: number;
}

export function perClass(pairs: Pair[], size: number): Fields[] {
  const classes = Array.from({ length: size }, () => ({ tp: 0, fp: 0, fn: 0, tn: 0 }));
  for (const { actual, predicted, count } of pairs) {
    if (actual === predicted) classes[actual].tp += count;
    else {
      classes[actual].fn += count;
      classes[predicted].fp += count;
    }
  }
  const total = sum(classes, (c) => c.tp + c.fn);
  for (const c of classes) c.tn = Math.max(total - (c.tp + c.fn) - c.fp, 0);
  return classes;
}

export function totals(classes: Fields[]): Fields {
  const spread = (side: number[]) => {
    const all = sum(side, (count) => count);
    return sum(side, (count) => count * (all - count));
  };
  const [actual, predicted] = [classes.map((c) => c.tp + c.fn), classes.map((c) => c.tp + c.fp)];
  return {
    total: sum(actual, (count) => count),
    right: sum(classes, (c) => c.tp),
    chance: sum(actual, (count, i) => count * predicted[i]),
    actual_spread: spread(actual),
    predicted_spread: spread(predicted),
  };
}

const WEIGHTS = {
  macro: (c: Fields) => +(c.tp + c.fn + c.fp > 0),
  weighted: (c: Fields) => c.tp + c.fn,
  actual: (c: Fields) => +(c.tp + c.fn > 0),
};

export function evaluate(metric: Definition, fields: Fields, classes: Fields[]): number {
  const run = formula(metric.formula!);
  if (metric.over === null) return run(fields);
  if (metric.over === "micro") {
    return run(Object.fromEntries(["tp", "fp", "fn", "tn"].map((cell) => [cell, sum(classes, (c) => c[cell])])));
  }
  const weight = WEIGHTS[metric.over];
  return sum(classes, (c) => weight(c) * (run(c) || 0)) / sum(classes, weight);
}
