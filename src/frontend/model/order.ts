// The orders in which a matrix can list its classes, and where to look among many of them.

import type { Subject } from "../schema/page.ts";
import type { Pair } from "./classes.ts";
import { treeOrder } from "./hierarchy.ts";
import type { Results } from "./results.ts";

export const ORDERS = { given: "As given", name: "By name", recall: "By recall", clusters: "By confusion" };
export type Order = keyof typeof ORDERS;

export function ordered({ classes: names, tree }: Subject, results: Results, order: Order): number[] {
  const codes = [...names.keys()];
  if (order === "given") return tree ? treeOrder(tree.paths) : codes;
  if (order === "clusters") return byConfusion(results);
  const { compare } = new Intl.Collator("en", { numeric: true });
  if (order === "name") return codes.sort((a, b) => compare(names[a], names[b]));
  // A class with no rows has no recall, and comes last.
  const recalls = results.classes.map(({ tp, fn }) => tp + fn ? tp / (tp + fn) : 2);
  return codes.sort((a, b) => recalls[a] - recalls[b]);
}

/**
 * Puts classes that are confused with each other side by side. It joins runs of classes, starting with the most
 * confused pair, and reverses a run if that brings the pair closer.
 */
function byConfusion({ pairs, classes }: Results): number[] {
  const links = pairs.filter(({ actual, predicted }) => actual !== predicted && predicted in classes)
    .map((pair) => ({ ...pair, share: pair.count / (classes[pair.actual].tp + classes[pair.actual].fn) }))
    .sort((a, b) => b.share - a.share);
  const runs = classes.map((_, code) => [code]);
  for (const { actual, predicted } of links) {
    const [first, second] = [runs[actual], runs[predicted]];
    if (first === second) continue;
    if (first.indexOf(actual) < first.length / 2) first.reverse();
    if (second.indexOf(predicted) >= second.length / 2) second.reverse();
    const joined = [...first, ...second];
    for (const code of joined) runs[code] = joined;
  }
  return [...new Set(runs)].sort((a, b) => b.length - a.length).flat();
}

/**
 * The first row and column of a window on a large matrix. It is the first window along the diagonal that holds half as
 * many rows as the fullest or, if one cell holds more than the fullest, the window around that cell.
 */
export function openingCorner(pairs: Pair[], order: number[], size: number): number[] {
  const places = new Map(order.map((code, place) => [code, place]));
  const totals = order.map(() => 0);
  let largest = { count: 0, corner: [0, 0] };
  for (const { actual, predicted, count } of pairs) {
    const cell = [actual, predicted].map((code) => places.get(code) ?? order.length); // "No answer" comes last.
    if (count > largest.count) largest = { count, corner: cell.map((place) => Math.max(place - size / 2, 0)) };
    const [first, last] = [Math.max(Math.max(...cell) - size + 1, 0), Math.min(...cell)];
    for (let start = first; start <= last; start++) totals[start] += count;
  }
  const fullest = Math.max(...totals);
  if (largest.count > fullest) return largest.corner;
  const start = totals.findIndex((total) => total >= fullest / 2);
  return [start, start];
}

/** The name that a search means: the same text, or else one that ends in it as a word, or else one that contains it. */
export function findName(names: string[], search: string): string | undefined {
  const text = search.trim().toLowerCase();
  if (!text) return undefined;
  if (names.includes(search)) return search;
  const tests = [
    (name: string) => name === text,
    (name: string) => name.endsWith(text) && !/[\p{L}\p{N}_]$/u.test(name.slice(0, -text.length)),
    (name: string) => name.includes(text),
  ];
  return tests.flatMap((test) => names.filter((name) => test(name.toLowerCase())))[0];
}
