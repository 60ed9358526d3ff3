// Tests the orders of a matrix's classes.

import assert from "node:assert/strict";
import { type Order, ordered } from "../model/order.ts";
import { matrixPage, resultsOf } from "./fixtures.ts";

const page = matrixPage(
  [[5, 0, 0, 4, 0], [0, 0, 0, 0, 0], [0, 0, 7, 0, 2], [1, 0, 0, 8, 0], [0, 0, 0, 0, 9]],
  { classes: ["10", "b", "9", "a", "C"] },
);
const inOrder = (order: Order) => ordered(page.subject, resultsOf(page), order);

Deno.test("the given order is that of the codes", () => {
  assert.deepEqual(inOrder("given"), [0, 1, 2, 3, 4]);
});

Deno.test("names are sorted with numbers by value and letters in either case", () => {
  assert.deepEqual(inOrder("name").map((code) => page.subject.classes[code]), ["9", "10", "a", "b", "C"]);
});

Deno.test("the lowest recall comes first, and a class with no rows last", () => {
  assert.deepEqual(inOrder("recall"), [0, 2, 3, 4, 1]);
});

Deno.test("classes that are confused with each other are neighbours", () => {
  const order = inOrder("clusters");
  const distance = (first: number, second: number) => Math.abs(order.indexOf(first) - order.indexOf(second));
  assert.deepEqual(order.toSorted(), [0, 1, 2, 3, 4]);
  assert.deepEqual([distance(0, 3), distance(2, 4)], [1, 1]);
});
