// Tests which rows a cell lists, and in what order.

import assert from "node:assert/strict";
import { rowsOf } from "../model/rows.ts";
import { single, type Threshold } from "../model/threshold.ts";
import type { Rows } from "../schema/page.ts";

const NO_ANSWER = 2;
const rowsWith = (actual: number[], score: number[] | null, predicted: number[] | null = null): Rows => (
  { index: [...actual.keys()], actual, score, predicted, columns: [] }
);
const BINARY = rowsWith([0, 0, 0, 0, 1, 1], [0.5, 0.9, 0.4, 0.1, 0.8, 0.2]);

Deno.test("a score on the threshold is flagged, and the most confident rows come first", () => {
  assert.deepEqual(rowsOf(BINARY, [0, 0], single(0.5), NO_ANSWER), [1, 0]);
  assert.deepEqual(rowsOf(BINARY, [0, 1], single(0.5), NO_ANSWER), [3, 2]);
});

Deno.test("with no cell, all mistakes are listed by their distance from the threshold", () => {
  assert.deepEqual(rowsOf(BINARY, null, single(0.5), NO_ANSWER), [3, 4, 2]);
});

Deno.test("a review zone includes its lower end only, and lists the rows nearest its middle first", () => {
  const zone: Threshold = { kind: "zone", low: 0.4, high: 0.9 };
  assert.deepEqual(rowsOf(BINARY, [0, NO_ANSWER], zone, NO_ANSWER), [0, 2]);
  assert.deepEqual(rowsOf(BINARY, null, zone, NO_ANSWER), [3]);
});

Deno.test("with predicted classes, a row under the threshold has no answer and is not a mistake", () => {
  const rows = rowsWith([0, 0, 0, 0], [0.6, 0.9, 0.4, 0.3], [1, 1, 1, 0]);
  assert.deepEqual(rowsOf(rows, null, { kind: "none" }, NO_ANSWER), [1, 0, 2]);
  assert.deepEqual(rowsOf(rows, null, single(0.5), NO_ANSWER), [1, 0]);
  assert.deepEqual(rowsOf(rows, [0, NO_ANSWER], single(0.5), NO_ANSWER), [3, 2]);
});

Deno.test("rows without scores keep their order", () => {
  assert.deepEqual(rowsOf(rowsWith([1, 0, 0], null, [0, 0, 1]), null, { kind: "none" }, NO_ANSWER), [0, 2]);
});
