// Small pages whose numbers can be checked by hand.

/// <reference lib="deno.ns" />

import assert from "node:assert/strict";
import type { Pair } from "../model/classes.ts";
import { computeResults, type ResultOptions } from "../model/results.ts";
import { findCounts, startingThreshold } from "../model/threshold.ts";
import type { Definition, Page, Slider, Subject, Tally } from "../schema/page.ts";

export function assertClose(actual: number | null | undefined, expected: number, tolerance = 1e-12) {
  assert.ok(Math.abs((actual ?? NaN) - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

/** Writes "tp / fp" as Python sends it: "datum.tp / datum.fp". */
export function expression(text: string): string {
  return text.replace(/\b(?!pow\b)[a-z]\w*/g, "datum.$&");
}

export function metric(name: string, formula: string | null, others: Partial<Definition> = {}): Definition {
  return {
    name,
    title: name,
    word: name,
    formula: formula && expression(formula),
    bounds: null,
    bounded: true,
    sentence: "",
    undefined: "",
    better: "higher",
    percent: true,
    over: null,
    ...others,
  };
}

/** Wilson's score interval for `successes` out of `trials`. */
function wilson(successes: string, trials: string): Partial<Definition> {
  const margin = "z * pow(s0 * (s1 - s0) / s1 + z * z / 4, 0.5)";
  const end = (sign: string) => expression(`(s0 + z * z / 2 ${sign} ${margin}) / (s1 + z * z)`);
  return { steps: [expression(successes), expression(trials)], bounds: [end("-"), end("+")] };
}

export const PRECISION = "tp / (tp + fp)";
export const RECALL = "tp / (tp + fn)";
export const F1 = "2 * tp / (2 * tp + fp + fn)";

const TABLES = {
  binary: [
    metric("precision", PRECISION, wilson("tp", "tp + fp")),
    metric("recall", RECALL, wilson("tp", "tp + fn")),
    metric("f1", F1),
    metric("accuracy", "(tp + tn) / (positives + negatives)"),
    metric("cost", "price_fp * fp + price_fn * fn", { better: "lower", percent: false, bounded: false }),
    ...["roc_auc", "eer", "average_precision", "peak_f1"].map((name) => metric(name, null)),
  ],
  multiclass: [
    metric("accuracy", "right / total"),
    metric("recall_macro", RECALL, { over: "macro" }),
    metric("hierarchical_recall", "shared / actual_nodes"),
  ],
  multilabel: [metric("recall_macro", RECALL, { over: "macro" }), metric("exact_match", "exact / total")],
};

export function pageOf(table: keyof typeof TABLES, subject: Partial<Subject> & Pick<Subject, "tally">): Page {
  const defaults = {
    table,
    binary: table === "binary",
    classes: ["yes", "no"],
    facts: [],
    views: [],
    headline: [],
    weighted: false,
    threshold: null,
    rows: { absent: "counts" },
    metrics: TABLES[table].map(({ name }) => ({ name, baseline: null })),
  };
  return { tables: TABLES, subject: { ...defaults, ...subject } } as unknown as Page;
}

export function sliderOf(others: Partial<Slider> = {}): Slider {
  return { axis: { domain: [0, 1] }, complete: false, counted: [], jumps: [], ...others } as Slider;
}

export function tallyOf(thresholds: number[], counts: Partial<Tally>): Tally {
  return { thresholds, positions: thresholds, ...counts };
}

export function resultsOf(page: Page, threshold = startingThreshold(page.subject), options: ResultOptions = {}) {
  return computeResults(page, page.subject, findCounts(page.subject, threshold)!, options);
}

/** Three positives score 0.4, 0.6 and 0.8. Four negatives score 0.2, 0.2, 0.4 and 0.6. A miss costs 3, a false alarm 2. */
export function sevenRows(others: Partial<Subject> = {}): Page {
  const fixed = { positives: 3, negatives: 4, price_fp: 2, price_fn: 3 };
  return pageOf("binary", {
    threshold: 0.6,
    slider: sliderOf(),
    tally: tallyOf([0.2, 0.4, 0.6, 0.8, 1], { fields: { ...fixed, tp: [3, 3, 2, 1, 0], fp: [4, 2, 1, 0, 0] } }),
    constants: { fields: { ...fixed, tp: [3, 0], fp: [4, 0] } },
    prices: [{ cell: [1, 0], price: 2 }, { cell: [0, 1], price: 3 }],
    ...others,
  });
}

/** Two labels of ten rows, counted at 0.3 and 0.7. The first label has four positives, and the second has two. */
export function twoLabels(others: Partial<Subject> = {}): Page {
  const labels = [
    { fields: { positives: 4, negatives: 6, tp: [4, 2], fp: [3, 1] } },
    { fields: { positives: 2, negatives: 8, tp: [2, 1], fp: [5, 0] } },
  ];
  const tally = tallyOf([0.3, 0.7], { labels, fields: { total: 10, exact: [4, 6] } });
  return pageOf("multilabel", { threshold: 0.3, slider: sliderOf(), tally, ...others });
}

/** The cells that are not zero. Rows are actual classes, and a column beyond the last class is "no answer". */
export function pairsOf(matrix: number[][]): Pair[] {
  return matrix.flatMap((row, actual) => row.map((count, predicted) => ({ actual, predicted, count })))
    .filter(({ count }) => count > 0);
}

export function matrixPage(matrix: number[][], others: Partial<Subject> = {}): Page {
  const cells = pairsOf(matrix);
  const column = (name: keyof Pair) => cells.map((cell) => cell[name]);
  const pairs = { actual: column("actual"), predicted: column("predicted"), count: column("count") };
  return pageOf("multiclass", {
    classes: matrix.map((_, code) => `c${code}`),
    tally: tallyOf([], { pairs }),
    ...others,
  });
}
