// Tests the orders of a matrix's classes.

import assert from "node:assert/strict";
import { findName, openingCorner, type Order, ordered } from "../model/order.ts";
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

Deno.test("a window opens at the top left, unless the rows are elsewhere", () => {
  const order = [...Array(26).keys()];
  const diagonal = (codes: number[]) => codes.map((code) => ({ actual: code, predicted: code, count: 10 }));
  assert.deepEqual(openingCorner(diagonal(order), order, 12), [0, 0]);
  // Classes 16 to 25 have rows, and the window from 9 to 20 is the first that holds five of the ten.
  assert.deepEqual(openingCorner(diagonal(order.slice(16)), order, 12), [9, 9]);
  assert.deepEqual(openingCorner([{ actual: 1, predicted: 20, count: 3 }], order, 12), [0, 14]);
});

Deno.test("a search prefers the whole name, then its last word, then any part", () => {
  const names = ["vehicles/trainer", "vehicles/train", "Train", "fish/ray"];
  const found = ["train", "RAY", "cles", " ", "owl"].map((text) => findName(names, text));
  assert.deepEqual(found, ["Train", "fish/ray", "vehicles/trainer", undefined, undefined]);
  assert.equal(findName(names.slice(0, 2), "train"), "vehicles/train");
});
