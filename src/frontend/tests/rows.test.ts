// Tests which rows a cell lists, and in what order.

import assert from "node:assert/strict";
import type { ViewContext } from "../model/context.ts";
import { rowsOf } from "../model/rows/rows.ts";
import { wrongLabels } from "../model/rows/rowSets.ts";
import { single, type Threshold } from "../model/threshold.ts";
import { placeIn } from "../panels/rows/columns.ts";
import { requestPictures, rowName } from "../panels/rows/Picture.tsx";
import type { Lists, Rows } from "../schema/page.ts";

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

Deno.test("an unanswered request for pictures holds up no others, and is later sent again", async () => {
  const requests = new Map();
  const asked: number[][] = [];
  const ask = (keys: number[]) => asked.push(keys) === 1 ? new Promise<void>(() => {}) : Promise.resolve();
  requestPictures(requests, [1], ask, 0);
  await requestPictures(requests, [1, 2], ask, 100);
  await requestPictures(requests, [1], ask, 60_000);
  assert.deepEqual(asked, [[1], [2], [1]]);
});

Deno.test("wrong labels are found once for each threshold", () => {
  const data = { lists: [{ cell: [0, -1], rows: [4, 7], under: [0.2, 0.4] }] } as unknown as Lists;
  const [low, high] = [0.3, 0.5].map((value) => ({ results: { threshold: single(value) } }) as ViewContext);
  assert.equal(wrongLabels(low, data), wrongLabels(low, data));
  assert.deepEqual([low, high].map((context) => [...wrongLabels(context, data).keys()]), [[4], [4, 7]]);
});

Deno.test("a row has a place in a list, and a name", () => {
  const rows = [7, 4];
  assert.deepEqual([4, 7, 5].map((row) => placeIn(rows, row)), [1, 0, -1]);
  assert.deepEqual([rowName(BINARY, 2), rowName(BINARY, 2, { asTitle: true })], ["row 2", "Row 2"]);
});
