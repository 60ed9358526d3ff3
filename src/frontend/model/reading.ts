// Every number at one threshold, worked out from the counts.

import type { Counts, Definition, Interval, Known, Page, Subject } from "../page.ts";
import { evaluate, type Pair, perClass, totals } from "./classes.ts";
import { type Fields, formula } from "./formula.ts";
import { fieldsAt, type Stop, valueAt } from "./stops.ts";

export interface Metric extends Definition {
  value: number;
  baseline: number | null;
  /** At 95%, or at the goal's confidence. Null where the page cannot work it out. */
  interval(z?: number): Interval | null;
}

export interface Reading extends Stop {
  /** What formulas and sentences read: the four cells, or the sums over the classes. */
  fields: Fields;
  pairs: Pair[];
  /** Each class's cells against the rest. */
  classes: Fields[];
  metrics: Record<string, Metric>;
}

/** What a reading may take other than the subject's own. */
export interface Variant {
  /** Those of a group or a fold. */
  counts?: Counts;
  known?: Known;
  /** Only these metrics. */
  names?: string[];
  /** A what-if: other prices, or another prevalence. */
  alter?: ((fields: Fields) => Fields) | null;
}

const Z95 = 1.959963984540054;

export function definition(page: Page, name: string, table = "binary"): Definition {
  return page.tables[table].find((metric) => metric.name === name)!;
}

/** A metric as a function of the fields. */
export function measure(page: Page, name: string, table = "binary") {
  return formula(definition(page, name, table).formula!);
}

export function read(page: Page, subject: Subject, stop: Stop, variant: Variant = {}): Reading {
  const { counts = stop.tally, known = subject.known ?? {}, names, alter } = variant;
  const stored = fieldsAt(counts, stop.index);
  const given = alter ? alter(stored) : stored;
  const pairs = pairsAt(counts, stop.index, given);
  const classes = pairs.length ? perClass(pairs, subject.classes.length) : [];
  const fields = counts.pairs ? { ...given, ...totals(classes) } : given;
  const unmoved = stop.threshold === subject.threshold && !alter;
  const metrics: Record<string, Metric> = {};
  for (const { name, baseline } of subject.metrics) {
    if (names && !names.includes(name)) continue;
    const metric = definition(page, name, subject.table);
    const ready = counts.values?.[name];
    metrics[name] = {
      ...metric,
      value: ready !== undefined
        ? valueAt(ready, stop.index)
        : metric.formula
        ? evaluate(metric, fields, classes)
        : known[name]?.value ?? NaN,
      baseline: alter && metric.formula ? bestConstant(metric, subject, alter) : baseline,
      interval(z) {
        if (!metric.bounds) return (unmoved || !metric.formula) && known[name]?.[z ? "bound" : "interval"] || null;
        const [low, high] = metric.bounds.map((end) => formula(end)({ ...fields, z: z ?? Z95 }));
        return { low, high, method: "Wilson" };
      },
    };
  }
  return { ...stop, fields, pairs, classes, metrics };
}

function pairsAt({ pairs }: Counts, index: number, fields: Fields): Pair[] {
  if (pairs) {
    return pairs.count.map((series, i) => ({
      actual: pairs.actual[i],
      predicted: pairs.predicted[i],
      count: valueAt(series, index),
    }));
  }
  if (!("positives" in fields)) return [];
  return ["tp", "fn", "fp", "tn"].map((cell, i) => ({ actual: i >> 1, predicted: i & 1, count: fields[cell] }));
}

/** A binary baseline under a what-if: the better of flagging every row and flagging none. */
function bestConstant(metric: Definition, subject: Subject, alter: (fields: Fields) => Fields): number | null {
  const answers = [0, 1].map((index) => alter(fieldsAt(subject.constants!, index)));
  const values = answers.map(formula(metric.formula!)).filter((value) => !Number.isNaN(value));
  return values.length ? (metric.better === "higher" ? Math.max : Math.min)(...values) : null;
}
