// The orders in which a matrix can list its classes.

import type { Subject } from "../schema/page.ts";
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
