// Tests the shares and the shading of a matrix's cells.

import assert from "node:assert/strict";
import { intensities, mixPercent, shares } from "../model/cells.ts";
import { assertClose, matrixPage, resultsOf } from "./fixtures.ts";

const results = resultsOf(matrixPage([[6, 2, 2], [1, 8, 1]]));
const [right, wrong, unanswered, smallerWrong] = results.pairs.toSorted((a, b) => a.actual - b.actual);

Deno.test("a cell's share is of its row, its column or all rows", () => {
  assert.equal(shares(results, "counts")(right), 6 / 10);
  assert.equal(shares(results, "actual")(right), 6 / 10);
  assert.equal(shares(results, "predicted")(right), 6 / 7);
  assert.equal(shares(results, "predicted")(unanswered), 2 / 3);
  assert.equal(shares(results, "all")(right), 6 / 20);
});

Deno.test("a binary cell's intensity is its share", () => {
  assert.equal(intensities(results, "actual", true)(wrong), 2 / 10);
});

Deno.test("with several classes, mistakes are scaled to 1.6 times the largest of them", () => {
  const intensity = intensities(results, "actual", false);
  assertClose(intensity(wrong), 1 / 1.6);
  assertClose(intensity(smallerWrong), 0.5 / 1.6);
  assert.equal(intensity(right), 6 / 10);
  assert.equal(intensity(unanswered), 2 / 10);
  assertClose(intensities(results, "all", false)(right), 6 / 8);
});

Deno.test("colour rises with intensity, and skips the blues from 64% to 86%", () => {
  const steps = Array.from({ length: 101 }, (_, i) => i / 100);
  for (const isRight of [true, false]) {
    const mixes = steps.map((intensity) => mixPercent(isRight, intensity));
    assert.ok(mixes.every((mix, i) => mix <= 100 && mix > (mixes[i - 1] ?? 0)));
  }
  assert.ok(!steps.some((intensity) => mixPercent(true, intensity) > 64 && mixPercent(true, intensity) < 86));
});
