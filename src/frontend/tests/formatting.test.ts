// Tests the page's own formats. Those that Python shares are tested from `tests/formatting.json`.

import assert from "node:assert/strict";
import { counted, fixed, inText, scoreText, sentence, significant, valueText } from "../model/formatting.ts";
import { resultsOf, sevenRows } from "./fixtures.ts";

Deno.test("a tie rounds away from zero, and a zero has no sign", () => {
  assert.deepEqual([1.005, -1.005, -0.001, 1234.5].map((value) => fixed(value, 2)), [
    "1.01",
    "−1.01",
    "0.00",
    "1,234.50",
  ]);
});

Deno.test("only very small and very large numbers get an exponent", () => {
  assert.deepEqual([0.00012345, 1.2345e-7, 12345].map((value) => significant(value, 3)), [
    "0.000123",
    "1.23e-7",
    "12,300",
  ]);
});

Deno.test("significant digits are those of Intl, at a tie and beside one", () => {
  for (let digits = 1; digits <= 15; digits++) {
    const { format } = new Intl.NumberFormat("en-US", { maximumSignificantDigits: digits });
    for (const leading of ["10000000000000", "27182818284590", "99999999999999"]) {
      for (const rest of ["5", "49999999999999", "50000000000001"]) {
        for (let exponent = -5; exponent < 5; exponent++) {
          const decimal = `0.${(leading.slice(0, digits) + rest).slice(0, 15)}e${exponent}` as `${number}`;
          assert.equal(significant(Number(decimal), digits), format(decimal), decimal);
        }
      }
    }
  }
});

Deno.test("a count is written in full, with its noun", () => {
  assert.equal(counted(1, "row"), "1 row");
  assert.equal(counted(1250, "class", "classes"), "1,250 classes");
});

Deno.test("a value that just misses a limit is not rounded onto it", () => {
  assert.equal(valueText({ percent: true, bounded: true }, 0.7996), "80.0%");
  assert.equal(valueText({ percent: true, bounded: true, limits: [0.8] }, 0.7996), "79.96%");
});

Deno.test("a score is not rounded to 0, to 1 or across the threshold", () => {
  assert.equal(scoreText(0.123456), "0.1235");
  assert.equal(scoreText(0.0000123), "1.23e-5");
  assert.equal(scoreText(0.999996), "0.999996");
  assert.equal(scoreText(0.49999, 0.5), "0.49999");
});

Deno.test("a name is quoted unless it is one plain word", () => {
  assert.deepEqual(["high-risk", "猫", "8", "not spam"].map(inText), ["high-risk", "猫", "“8”", "“not spam”"]);
});

Deno.test("a metric's sentence has the counts and classes filled in, or says why it is undefined", () => {
  const { metrics, fields } = resultsOf(sevenRows());
  const recall = { ...metrics.recall, sentence: "{tp} of {tp + fn} are {positive}.", undefined: "All are {negative}." };
  const subject = { classes: ["spam", "0"], weighted: false };
  assert.equal(sentence(recall, fields, subject), "2 of 3 are spam.");
  const caught = { ...recall, sentence: "It catches {tp} of the {tp + fn} {positive} rows." };
  assert.equal(sentence(caught, fields, { ...subject, projected: 0.1 }), "It catches 2 of the 3 weighted spam rows.");
  assert.equal(sentence({ ...recall, value: NaN }, fields, subject), "All are “0”.");
});
