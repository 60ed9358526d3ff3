// Tests a hierarchy of classes, and folding its branches.

import assert from "node:assert/strict";
import {
  branchesAt,
  fold,
  keyOf,
  nodeFields,
  relation,
  sharedDepth,
  treeOrder,
  unfoldedTo,
} from "../model/hierarchy.ts";
import { assertClose, matrixPage, pairsOf, resultsOf } from "./fixtures.ts";

const PATHS = [["mammal", "cat"], ["bird", "owl"], ["mammal", "dog"]];
const MATRIX = [[3, 1, 2, 0], [0, 4, 1, 1], [1, 0, 2, 0]];

Deno.test("two paths share the nodes before their first difference", () => {
  assert.deepEqual(PATHS.map((path) => sharedDepth(PATHS[0], path)), [2, 0, 1]);
  assert.equal(sharedDepth(["a", "x"], ["b", "x"]), 0);
  assert.equal(sharedDepth(["a"], ["a", "x"]), 1);
});

Deno.test("a correct row shares two nodes, a sibling one, and no answer none", () => {
  const expected = { shared: 2 * 9 + 3, actual_nodes: 2 * 15, predicted_nodes: 2 * 14 };
  assert.deepEqual(nodeFields(pairsOf(MATRIX), PATHS), expected);
});

Deno.test("the tree's order keeps each branch together, with a parent before its children", () => {
  assert.deepEqual(treeOrder(PATHS), [0, 2, 1]);
  assert.deepEqual(treeOrder([["a", "x"], ["b"], ["a"]]), [2, 0, 1]);
});

Deno.test("only nodes with children are branches", () => {
  assert.deepEqual(branchesAt([...PATHS, ["fish"]], 1), [keyOf(["mammal"]), keyOf(["bird"])]);
  assert.deepEqual(branchesAt(PATHS, 2), []);
});

Deno.test("folding a branch adds up its cells, and finds the new baseline", () => {
  const page = matrixPage(MATRIX, { tree: { paths: PATHS, separator: "/" } });
  const { subject } = fold(page, page.subject, [keyOf(["mammal"])]);
  const { pairs, metrics } = resultsOf({ ...page, subject });
  assert.deepEqual(subject.classes, ["mammal", "bird/owl"]);
  assert.deepEqual(pairs, pairsOf([[8, 1, 0], [1, 4, 1]]));
  assertClose(metrics.accuracy.value, 12 / 15);
  assertClose(metrics.accuracy.baseline, 9 / 15);
  // Always predicting the owl shares two nodes with each of 6 rows, which beats one node with each of 9 mammals.
  assertClose(metrics.hierarchical_recall.baseline, 12 / 21);
});

Deno.test("unfolding to a leaf opens only the branches above it", () => {
  assert.deepEqual(unfoldedTo([keyOf(["mammal"]), keyOf(["bird"])], [PATHS[2]]), [keyOf(["bird"])]);
});

Deno.test("two classes are related in the same words whether or not they are folded", () => {
  assert.equal(relation(PATHS[0], PATHS[1]), relation(["mammal"], ["bird"]));
  assert.equal(relation(PATHS[0], PATHS[1]), "different branches at level 1");
  assert.equal(relation(PATHS[0], PATHS[2]), "same branch at level 1");
  assert.equal(relation(["mammal"], PATHS[2]), "one lies under the other");
});
