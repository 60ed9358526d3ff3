// Tests the metrics, intervals and baselines at one threshold, and under other costs or prevalences.

import assert from "node:assert/strict";
import { baselineWarning, bestConstant, definition } from "../model/results.ts";
import { single } from "../model/threshold.ts";
import { atPrevalence, withCosts } from "../model/teaching/whatIf.ts";
import { assertClose, matrixPage, pageOf, pairsOf, resultsOf, sevenRows, tallyOf } from "./fixtures.ts";

const countsPage = (fields: Record<string, number>) => pageOf("binary", { tally: tallyOf([], { fields }) });

Deno.test("the contracts example has its known matrix and metrics", () => {
  const { metrics, pairs } = resultsOf(countsPage({ positives: 5, negatives: 95, tp: 1, fp: 1 }));
  assert.deepEqual(pairs, pairsOf([[1, 4], [1, 94]]));
  assert.deepEqual([metrics.accuracy.value, metrics.precision.value, metrics.recall.value], [0.95, 0.5, 0.2]);
});

Deno.test("above the top score, precision is undefined and recall and F1 are 0", () => {
  const { precision, recall, f1 } = resultsOf(sevenRows(), single(1)).metrics;
  assert.deepEqual([precision.value, recall.value, f1.value], [NaN, 0, 0]);
});

Deno.test("a matrix of several classes gives its totals and averages", () => {
  const { metrics } = resultsOf(matrixPage([[3, 1, 0], [0, 2, 2], [0, 0, 2]]));
  assertClose(metrics.accuracy.value, 7 / 10);
  assertClose(metrics.recall_macro.value, (3 / 4 + 2 / 4 + 1) / 3);
});

Deno.test("an interval is at 95% unless another z is given", () => {
  // With no successes in n trials, Wilson's interval runs from 0 to z² / (n + z²).
  const { recall } = resultsOf(countsPage({ positives: 20, negatives: 1, tp: 0, fp: 0 })).metrics;
  assertClose(recall.interval()!.low, 0);
  assertClose(recall.interval()!.high, 1.96 ** 2 / (20 + 1.96 ** 2), 1e-5);
  assertClose(recall.interval(2)!.high, 4 / 24);
});

Deno.test("Python's interval holds away from the start only if the metric does not depend on the threshold", () => {
  const interval = { low: 0.1, high: 0.9, method: "bootstrap" };
  const page = sevenRows({ known: { f1: { interval }, roc_auc: { value: 0.8, interval } } });
  assert.equal(resultsOf(page).metrics.f1.interval(), interval);
  const { f1, roc_auc } = resultsOf(page, single(0.4)).metrics;
  assert.deepEqual([f1.interval(), roc_auc.interval(), roc_auc.value], [null, interval, 0.8]);
});

Deno.test("the baseline is the better of flagging every row and flagging none", () => {
  const page = sevenRows();
  const baseline = (name: string) => bestConstant(definition(page, name), page.subject.constants!);
  assert.deepEqual(["accuracy", "precision", "cost"].map(baseline), [4 / 7, 3 / 7, Math.min(4 * 2, 3 * 3)]);
});

Deno.test("a metric that does not beat its baseline gets a warning, unless the baseline is perfect", () => {
  const { accuracy, cost } = resultsOf(sevenRows()).metrics;
  const warning = (value: number, baseline: number | null) => baselineWarning({ ...accuracy, value, baseline });
  assert.equal(warning(0.95, 0.95), "No better than the baseline");
  assert.equal(warning(0.9, 0.95), "Worse than the baseline");
  assert.deepEqual([warning(0.96, 0.95), warning(0.5, 1), warning(0.5, null), warning(NaN, 0.5)], [
    null,
    null,
    null,
    null,
  ]);
  assert.equal(baselineWarning({ ...cost, value: 9, baseline: 8 }), "Worse than the baseline");
});

Deno.test("an edited cost changes the total and its baseline", () => {
  const { cost } = resultsOf(sevenRows(), single(0.6), { whatIf: withCosts({ price_fp: 10 }) }).metrics;
  assert.deepEqual([cost.value, cost.baseline], [10 + 3, 3 * 3]);
  assert.equal(withCosts({}), null);
});

Deno.test("at another prevalence, precision follows Bayes' rule while recall and the total stay", () => {
  const whatIf = atPrevalence(0.1, withCosts({ price_fp: 0 }));
  const { metrics, fields } = resultsOf(sevenRows(), single(0.6), { whatIf });
  assertClose(metrics.precision.value, (0.1 * 2 / 3) / (0.1 * 2 / 3 + 0.9 / 4));
  assertClose(metrics.recall.value, 2 / 3);
  assertClose(metrics.cost.value, 3 * 0.7 / 3);
  assertClose(fields.positives + fields.negatives, 7);
  // The effective number of positives stays 3, so the projection does not narrow or widen recall's interval.
  assertClose(fields.positives ** 2 / fields.positives2, 3);
});
