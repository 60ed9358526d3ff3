// Tests the verdict on a goal, and the scan over all thresholds.

import assert from "node:assert/strict";
import { breakdownsOf, partResults } from "../model/breakdown/breakdowns.ts";
import { cannotBeJudged, checkRequirements, scanThresholds, verdict } from "../model/goal.ts";
import { single } from "../model/threshold.ts";
import { withCosts } from "../model/teaching/whatIf.ts";
import type { Goal } from "../schema/page.ts";
import { assertClose, resultsOf, sevenRows } from "./fixtures.ts";

function atLeast(metric: string, value: number, others: Partial<Goal> = {}): Goal {
  return { requirements: [{ metric, rule: "at_least", value }], confidence: null, z: 2, ...others };
}

Deno.test("a value on the limit meets it, from either side", () => {
  const results = resultsOf(sevenRows());
  assert.deepEqual([0.66, 1 - 1 / 3, 0.67].map((limit) => verdict(atLeast("recall", limit), results)), [
    true,
    true,
    false,
  ]);
  const atMost = (value: number) => atLeast("cost", 0, { requirements: [{ metric: "cost", rule: "at_most", value }] });
  assert.deepEqual([4, 5, 6].map((limit) => verdict(atMost(limit), results)), [false, true, true]);
});

Deno.test("with a confidence, the bound must meet the limit", () => {
  // With 3 successes in 3 trials, Wilson's lower bound is 3 / (3 + z²).
  const results = resultsOf(sevenRows(), single(0.4));
  const [check] = checkRequirements(atLeast("recall", 0.5, { confidence: 0.977 }), results);
  assertClose(check.bound, 3 / 7);
  assert.deepEqual([check.met, check.boundMisses], [false, true]);
  assert.equal(verdict(atLeast("recall", 0.4, { confidence: 0.977 }), results), true);
});

Deno.test("without the bound that it needs, a verdict is unknown unless the value already fails", () => {
  const results = resultsOf(sevenRows());
  assert.equal(verdict(atLeast("f1", 0.5, { confidence: 0.95 }), results), null);
  assert.equal(verdict(atLeast("f1", 0.9, { confidence: 0.95 }), results), false);
});

Deno.test("each group has its own results, and one with no positives cannot be judged on recall", () => {
  const page = sevenRows({ groups: [{ name: "a", rows: 5, known: {} }, { name: "b", rows: 2, known: {} }] });
  page.subject.tally.parts = {
    groups: [
      { fields: { positives: 3, negatives: 2, tp: [3, 3, 2, 1, 0], fp: [2, 2, 1, 0, 0] } },
      { fields: { positives: 0, negatives: 2, tp: 0, fp: [2, 0, 0, 0, 0] } },
    ],
  };
  const groups = partResults(page, page.subject, resultsOf(page), breakdownsOf(page.subject)[0], {});
  assert.deepEqual(groups.map(({ results }) => results.metrics.accuracy.value), [3 / 5, 1]);
  assert.deepEqual(groups.map(({ results }) => cannotBeJudged(atLeast("recall", 0.9), results)), [false, true]);
});

Deno.test("the scan finds where the goal is met, and the cheapest threshold with and without it", () => {
  // From 0.2 to 1, the costs are 8, 4, 5, 6 and 9, and the precisions are 3/7, 3/5, 2/3, 1 and undefined.
  const page = sevenRows({ goal: atLeast("precision", 0.65) });
  const scan = scanThresholds(page, page.subject, null);
  assert.deepEqual(scan.met, [{ start: 0.6, end: 0.8 }]);
  assert.deepEqual([scan.cheapest(false), scan.cheapest(true)], [0.4, 0.6]);
});

Deno.test("a tie in cost goes to the highest threshold", () => {
  // With both mistakes at 2, the costs are 8, 4, 4, 4 and 6.
  const page = sevenRows();
  assert.equal(scanThresholds(page, page.subject, withCosts({ price_fn: 2 })).cheapest(false), 0.8);
});

Deno.test("a review zone is not scanned", () => {
  const page = sevenRows({ threshold: [0.4, 0.8], goal: atLeast("precision", 0.65) });
  const scan = scanThresholds(page, page.subject, null);
  assert.deepEqual([scan.met, scan.cheapest(false)], [[], null]);
});
