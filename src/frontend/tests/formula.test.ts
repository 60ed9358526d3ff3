// Tests how formulas are evaluated and written out.

import assert from "node:assert/strict";
import { formula } from "../model/teaching/formula.ts";
import { formulaFields, formulaText, highlightOf } from "../model/teaching/formulaText.ts";
import { expression, F1, PRECISION } from "./fixtures.ts";

const run = (text: string, fields = {}) => formula(expression(text))(fields);
const write = (text: string) => formulaText(expression(text), (field) => field);

Deno.test("a formula follows the rules of arithmetic", () => {
  assert.equal(run("1 + 2 * 3 - 8 / 4"), 5);
  assert.equal(run("-a + pow(b, 0.5)", { a: 1, b: 16 }), 3);
  assert.equal(run(F1, { tp: 1, fp: 1, fn: 4 }), 2 / 7);
});

Deno.test("0 / 0 and a missing field are undefined", () => {
  assert.equal(run(PRECISION, { tp: 0, fp: 0 }), NaN);
  assert.equal(run(PRECISION, { tp: 1 }), NaN);
});

Deno.test("a formula is written with only the brackets that it needs", () => {
  assert.equal(write("((2 * a) / ((a + b) + c))"), "2 × a / (a + b + c)");
  assert.equal(write("a - (b - c)"), "a − (b − c)");
  assert.equal(write("a / (b * c)"), "a / (b × c)");
  assert.equal(write("a / b * c"), "(a / b) × c");
  assert.equal(write("-(a + b)"), "−(a + b)");
});

Deno.test("powers are written as roots and squares where they can be", () => {
  assert.equal(write("pow(a * b, 0.5) + pow(c, 2) + pow(d, 3)"), "√(a × b) + c² + d^3");
});

Deno.test("a cell is highlighted by where its field stands in the formula", () => {
  const fields = formulaFields(expression(PRECISION));
  assert.deepEqual(fields, { numerator: ["tp"], denominator: ["tp", "fp"] });
  assert.deepEqual(["tp", "fp", "tn"].map((field) => highlightOf(fields, [field])), ["above", "below", "off"]);
  assert.equal(highlightOf(null, ["tp"]), undefined);
});
