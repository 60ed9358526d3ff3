// Every number at one threshold, worked out from the counts.

import type { Definition, Page, Subject } from "../page.ts";
import { type Fields, formula, sum } from "./formula.ts";
import { fieldsAt, type Stop, valueAt } from "./stops.ts";

export interface Pair {
  actual: number;
  predicted: number;
  count: number;
}

export interface Metric extends Definition {
  value: number;
  baseline: number | null;
}

export interface Reading extends Stop {
  /** What formulas and sentences read: the four cells, or the sums over the classes. */
  fields: Fields;
  pairs: Pair[];
  /** Each class's cells against the rest. */
  classes: Fields[];
  metrics: Record<string, Metric>;
}

export function definition(page: Page, name: string, table = "binary"): Definition {
  return page.tables[table].find((metric) => metric.name === name)!;
}

/** A binary metric as a function of the cells. */
export function measure(page: Page, name: string) {
  return formula(definition(page, name).formula!);
}

export function read(page: Page, subject: Subject, stop: Stop): Reading {
  const given = fieldsAt(stop.tally, stop.index);
  const pairs = pairsAt(stop, given);
  const classes = perClass(pairs, subject.classes.length);
  const fields = subject.binary ? given : { ...given, ...totals(classes) };
  const metrics: Record<string, Metric> = {};
  for (const { name, baseline, value } of subject.metrics) {
    const metric = definition(page, name, subject.table);
    metrics[name] = { ...metric, baseline, value: metric.formula ? evaluate(metric, fields, classes) : value ?? NaN };
  }
  return { ...stop, fields, pairs, classes, metrics };
}

function pairsAt({ tally: { pairs }, index }: Stop, { tp, fn, fp, tn }: Fields): Pair[] {
  if (!pairs) return [tp, fn, fp, tn].map((count, i) => ({ actual: i >> 1, predicted: i & 1, count }));
  return pairs.count.map((series, i) => ({
    actual: pairs.actual[i],
    predicted: pairs.predicted[i],
    count: valueAt(series, index),
  }));
}

function perClass(pairs: Pair[], size: number): Fields[] {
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

function totals(classes: Fields[]): Fields {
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

function evaluate(metric: Definition, fields: Fields, classes: Fields[]): number {
  const run = formula(metric.formula!);
  if (metric.over === null) return run(fields);
  if (metric.over === "micro") {
    return run(Object.fromEntries(["tp", "fp", "fn", "tn"].map((cell) => [cell, sum(classes, (c) => c[cell])])));
  }
  const weight = WEIGHTS[metric.over];
  return sum(classes, (c) => weight(c) * (run(c) || 0)) / sum(classes, weight);
}
