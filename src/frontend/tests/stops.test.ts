// Tests how stops and their counts are looked up.

import assert from "node:assert/strict";
import { fieldsAt, firstAtLeast, stopAt, stopText, thresholdAt, valueAt } from "../model/stops.ts";
import { assertClose, sevenRows, sliderOf, tallyOf } from "./fixtures.ts";

Deno.test("the binary search finds the first value that is large enough", () => {
  assert.deepEqual([0, 1, 2, 3, 6].map((value) => firstAtLeast([1, 3, 3, 5], value)), [0, 0, 1, 1, 4]);
});

Deno.test("a series is a constant, a list, or a list of changes", () => {
  const read = (series: Parameters<typeof valueAt>[0]) => [0, 1, 2].map((index) => valueAt(series, index));
  assert.deepEqual(read(7), [7, 7, 7]);
  assert.deepEqual(read(null), [NaN, NaN, NaN]);
  assert.deepEqual(read([3, null, 1]), [3, NaN, 1]);
  assert.deepEqual(read({ at: [0, 2], value: [5, 4] }), [5, 5, 4]);
});

Deno.test("the cells and squared weights that a tally leaves out are derived", () => {
  const contracts = { positives: 5, negatives: 95, tp: 1, fp: 1 };
  const plain = fieldsAt({ fields: contracts }, 0);
  assert.deepEqual([plain.fn, plain.tn, plain.fn2, plain.tn2], [4, 94, 4, 94]);
  assert.equal(fieldsAt({ fields: { ...contracts, positives2: 9, tp2: 2 } }, 0).fn2, 7);
});

Deno.test("a value between stops has counts only if every score is a stop, or the kernel counted it", () => {
  assert.equal(stopAt(sevenRows().subject, 0.5), null);
  const extra = tallyOf([0.5], {});
  assert.equal(stopAt(sevenRows().subject, 0.5, extra)?.tally, extra);
  const stop = stopAt(sevenRows({ slider: sliderOf({ complete: true }) }).subject, 0.45)!;
  assert.equal(fieldsAt(stop.tally, stop.index).tp, 2);
  assertClose(stop.position, 0.45);
});

Deno.test("the pointer picks the nearest stop, or a rounder one within half a pixel", () => {
  const tally = tallyOf([0.1234, 0.4999, 0.5, 0.9], {});
  assert.deepEqual([0, 0.2, 0.4999, 2].map((at) => thresholdAt(tally, sliderOf(), at)), [0.1234, 0.1234, 0.5, 0.9]);
});

Deno.test("a stop is shown as its shorter number, and typing that number gives the stop's counts", () => {
  const { subject } = sevenRows();
  subject.tally = { ...subject.tally, thresholds: [0.2, 0.4, 0.61234, 0.8, 1], shortest: [0, 0, 0.6, 0, 0] };
  assert.deepEqual([0.4, 0.61234, 0.61].map((value) => stopText(subject, value)), ["0.4", "0.6", "0.61"]);
  assert.equal(stopAt(subject, 0.6)?.index, 2);
  assert.equal(stopAt(subject, 0), null);
});
