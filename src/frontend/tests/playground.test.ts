// Tests the playground's closed forms against values of the normal distribution function Φ.

import assert from "node:assert/strict";
import { playgroundSubject, playgroundTally } from "../model/teaching/playground.ts";
import { fieldsAt } from "../model/stops.ts";
import { assertClose, sevenRows } from "./fixtures.ts";

const PHI_OF_1 = 0.841344746;
const PHI_OF_2 = 0.977249868;

function subjectAt(separation: number, prevalence: number) {
  const parameters = { separation, prevalence };
  return playgroundSubject(sevenRows({ playground: { ...parameters, rows: 10000 } }), parameters);
}

Deno.test("the counts are the expected ones, from flagging every row to flagging none", () => {
  const tally = playgroundTally(10000, { separation: 2, prevalence: 0.2 }, [0, 0.5, 1]);
  assert.deepEqual(tally.fields!.tp, [2000, Math.round(2000 * PHI_OF_1), 0]);
  assert.deepEqual(tally.fields!.fp, [8000, Math.round(8000 * (1 - PHI_OF_1)), 0]);
});

Deno.test("ROC AUC is Φ(separation / √2), and the equal error rate is Φ(−separation / 2)", () => {
  assertClose(subjectAt(Math.SQRT2, 0.3).known!.roc_auc.value, PHI_OF_1, 1e-9);
  assertClose(subjectAt(4, 0.3).known!.eer.value, 1 - PHI_OF_2, 1e-9);
});

Deno.test("a model with no separation scores its baselines", () => {
  const { known, metrics } = subjectAt(0, 0.05);
  assertClose(known!.roc_auc.value, 0.5);
  assertClose(known!.average_precision.value, 0.05, 1e-6);
  assertClose(metrics.find(({ name }) => name === "accuracy")!.baseline, 0.95);
});

Deno.test("the histogram holds every row", () => {
  const { slider, tally } = subjectAt(2, 0.2);
  const rowsIn = (side: number) =>
    slider!.bins.filter((bin) => bin.side === side).reduce((total, bin) => total + bin.from - bin.beyond, 0);
  assert.deepEqual([rowsIn(1), rowsIn(-1), fieldsAt(tally, 0).positives], [2000, 8000, 2000]);
});
