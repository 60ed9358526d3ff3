// Tests the counts of each class, and the averages over classes.

import assert from "node:assert/strict";
import { evaluate, pairsAt, perClass, totals } from "../model/classes.ts";
import type { Definition } from "../schema/page.ts";
import { assertClose, F1, metric, pairsOf, PRECISION, RECALL } from "./fixtures.ts";

/** The news example: Business, Politics, Sports, Technology and Health. Rows are actual classes. */
const NEWS = [[17, 1, 0, 3, 0], [3, 12, 1, 3, 0], [2, 0, 16, 1, 0], [3, 1, 0, 13, 0], [2, 2, 1, 1, 16]];

function average(matrix: number[][], formula: string, over: Definition["over"]): number {
  return evaluate(metric("average", formula, { over }), {}, perClass(pairsOf(matrix), matrix.length));
}

Deno.test("a class is counted against the rest", () => {
  assert.deepEqual(perClass(pairsOf(NEWS), 5)[3], { tp: 13, fp: 8, fn: 4, tn: 73 });
});

Deno.test("the averages of the news example are the known ones", () => {
  assertClose(average(NEWS, PRECISION, "macro"), 0.7775, 5e-5);
  assertClose(average(NEWS, RECALL, "macro"), 0.7550, 5e-5);
  assertClose(average(NEWS, F1, "macro"), 0.7570, 5e-5);
  assertClose(average(NEWS, PRECISION, "weighted"), 0.7845, 5e-5);
  assertClose(average(NEWS, PRECISION, "micro"), 74 / 98);
});

Deno.test("a class that is never predicted counts as 0 in an average", () => {
  const matrix = [[2, 0, 0], [0, 1, 0], [0, 1, 0]];
  assertClose(average(matrix, PRECISION, "macro"), (1 + 1 / 2 + 0) / 3);
  assertClose(average(matrix, F1, "macro"), 5 / 9);
});

Deno.test("a macro average skips an absent class, and balanced accuracy also skips one that is only predicted", () => {
  const matrix = [[1, 1, 0], [0, 0, 0], [0, 0, 0]];
  assertClose(average(matrix, RECALL, "macro"), (1 / 2 + 0) / 2);
  assertClose(average(matrix, RECALL, "actual"), 1 / 2);
});

Deno.test("a row with no answer is a false negative, and no class's false positive", () => {
  const pairs = pairsOf([[3, 1, 2], [0, 4, 0]]);
  const classes = perClass(pairs, 2);
  assert.deepEqual(classes, [{ tp: 3, fp: 0, fn: 3, tn: 4 }, { tp: 4, fp: 1, fn: 0, tn: 5 }]);
  const { right, wrong, unanswered, total } = totals(pairs, classes);
  assert.deepEqual([right, wrong, unanswered, total], [7, 1, 2, 10]);
});

Deno.test("the totals give the Matthews correlation of a large matrix", () => {
  const pairs = pairsOf([[90000, 10000], [20000, 80000]]);
  const { right, total, chance, actual_spread, predicted_spread } = totals(pairs, perClass(pairs, 2));
  assertClose((right * total - chance) / Math.sqrt(actual_spread * predicted_spread), 0.7035264706814484);
});

Deno.test("an entry becomes no answer from its `until` stop, and entries of one cell add up", () => {
  const entries = { actual: [0, 0, 1], predicted: [0, 0, 0], count: [2, 3, 4], until: [1, 3, 2] };
  assert.deepEqual(pairsAt(entries, 0, 2), pairsOf([[5], [4]]));
  assert.deepEqual(pairsAt(entries, 1, 2), [...pairsOf([[3], [4]]), { actual: 0, predicted: 2, count: 2 }]);
  assert.deepEqual(pairsAt(entries, 3, 2), pairsOf([[0, 0, 5], [0, 0, 4]]));
});
