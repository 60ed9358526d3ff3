// Tests every kind of threshold.

import assert from "node:assert/strict";
import {
  addressParameter,
  decodeThreshold,
  describeThreshold,
  encodeThreshold,
  findCounts,
  lowerValue,
  moveThreshold,
  nearestCounted,
  sameThreshold,
  single,
  type Threshold,
  thresholdFromAddress,
  thresholdTableValue,
  upperValue,
  valueFor,
  withLabelValue,
} from "../model/threshold.ts";
import type { Page } from "../schema/page.ts";
import { resultsOf, sevenRows, sliderOf, tallyOf, twoLabels } from "./fixtures.ts";

const NONE: Threshold = { kind: "none" };
const zone = (low: number, high: number): Threshold => ({ kind: "zone", low, high });
const perLabel = (...values: number[]): Threshold => ({ kind: "perLabel", values });
const KINDS = [NONE, single(0), zone(0.2, 0.8), perLabel(0.2, 0.8)];

function fromAddress({ subject }: Page, address: string): Threshold {
  return thresholdFromAddress(subject, (name) => new URLSearchParams(address).get(name));
}

Deno.test("each kind has the JSON form that saved pages use", () => {
  const json = JSON.parse('[null, 0, [0.2, 0.8], {"each": [0.2, 0.8]}]');
  assert.deepEqual(json.map(decodeThreshold), KINDS);
  assert.deepEqual(KINDS.map(encodeThreshold), json);
});

Deno.test("thresholds are the same only if their kinds and numbers are", () => {
  for (const first of KINDS) {
    for (const second of KINDS) assert.equal(sameThreshold(first, structuredClone(second)), first === second);
  }
  assert.ok(!sameThreshold(single(0.1), single(0.2)));
});

Deno.test("each kind gives its numbers and its text", () => {
  assert.deepEqual(KINDS.map(lowerValue), [null, 0, 0.2, null]);
  assert.deepEqual(KINDS.map(upperValue), [null, 0, 0.8, null]);
  assert.deepEqual(KINDS.map((one) => valueFor(one, 1)), [null, 0, null, 0.8]);
  assert.deepEqual(KINDS.map((one) => describeThreshold(one, String)), ["none", "0", "0.2 to 0.8", "per label"]);
  assert.deepEqual(KINDS.map(thresholdTableValue), [null, 0, "0.2 to 0.8", "per label"]);
});

Deno.test("a drag moves a zone's nearer handle, or the given one, which pushes the other", () => {
  assert.deepEqual(moveThreshold(zone(0.2, 0.8), 0.4), zone(0.4, 0.8));
  assert.deepEqual(moveThreshold(zone(0.2, 0.8), 0.6), zone(0.2, 0.6));
  assert.deepEqual(moveThreshold(zone(0.2, 0.8), 0.9, 0), zone(0.9, 0.9));
  assert.deepEqual(moveThreshold(zone(0.2, 0.8), 0.1, 1), zone(0.1, 0.1));
  assert.deepEqual(moveThreshold(perLabel(0.2, 0.8), 0.4), single(0.4));
});

Deno.test("setting one label's threshold keeps the others", () => {
  assert.deepEqual(withLabelValue(single(0.5), 3, 1, 0.9), perLabel(0.5, 0.9, 0.5));
  assert.deepEqual(withLabelValue(perLabel(0.1, 0.2), 2, 0, 0.9), perLabel(0.9, 0.2));
});

Deno.test("each kind is written to the address and read back", () => {
  const cases: [Page, Threshold, string][] = [
    [sevenRows({ withholding: [] }), NONE, "threshold=none"],
    [sevenRows(), single(0.4), "threshold=0.4"],
    [sevenRows({ threshold: [0.2, 0.4] }), zone(0.4, 0.8), "threshold=0.4,0.8"],
    [twoLabels(), perLabel(0.7, 0.3), "labels=0.7,0.3"],
  ];
  for (const [page, threshold, address] of cases) {
    const { name, text } = addressParameter(threshold);
    assert.equal(`${name}=${text}`, address);
    assert.deepEqual(fromAddress(page, address), threshold);
  }
});

Deno.test("an address that does not suit the page gives the starting threshold", () => {
  for (const text of ["", "abc", "Infinity", "none", "0.2,0.4"]) {
    assert.deepEqual(fromAddress(sevenRows(), `threshold=${text}`), single(0.6));
  }
  assert.deepEqual(fromAddress(sevenRows(), "labels=0.2,0.4"), single(0.6));
  assert.deepEqual(fromAddress(twoLabels(), "labels=0.7"), single(0.3));
  for (const text of ["0.4", "0.8,0.4"]) {
    assert.deepEqual(fromAddress(sevenRows({ threshold: [0.2, 0.4] }), `threshold=${text}`), zone(0.2, 0.4));
  }
});

Deno.test("a threshold without counts is replaced by the nearest stop, or by the start", () => {
  const { subject } = sevenRows();
  assert.equal(findCounts(subject, zone(0.4, 0.75)), null);
  assert.deepEqual(nearestCounted(subject, single(0.45)), single(0.4));
  assert.deepEqual(nearestCounted(subject, zone(-1, 0.75)), zone(0.2, 0.8));
  assert.deepEqual(nearestCounted(twoLabels().subject, perLabel(0.7, 0.5)), single(0.3));
});

Deno.test("the rows inside a review zone are in none of the four cells", () => {
  const { tp, fp, fn, tn, open_positives, open_negatives } = resultsOf(sevenRows(), zone(0.4, 0.8)).fields;
  assert.deepEqual([tp, fp, fn, tn, open_positives, open_negatives], [1, 0, 0, 2, 2, 2]);
});

Deno.test("per-label counts come from each label's own stop, and whole-row metrics are then unavailable", () => {
  const { fields, metrics } = resultsOf(twoLabels(), perLabel(0.7, 0.3));
  assert.deepEqual([fields.tp, fields.fp, fields.fn], [2 + 2, 1 + 5, 2 + 0]);
  assert.equal(metrics.recall_macro.value, (2 / 4 + 2 / 2) / 2);
  assert.ok(metrics.exact_match.unavailable);
});

Deno.test("per-label thresholds that Python counted have their whole-row metrics", () => {
  const counted = [tallyOf([], { each: [0.55, 0.45], labels: [], fields: { total: 10, exact: 7 } })];
  const { exact_match } = resultsOf(twoLabels({ slider: sliderOf({ counted }) }), perLabel(0.55, 0.45)).metrics;
  assert.deepEqual([exact_match.unavailable, exact_match.value], [false, 0.7]);
});
