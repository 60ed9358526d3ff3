// Works with a hierarchy of classes: the nodes that two paths share, and folding a branch into one class.

import type { Page, Subject, Tally } from "../schema/page.ts";
import { evaluate, type Pair, perClass, totals } from "./classes.ts";
import { type Fields, sum } from "./teaching/formula.ts";
import { decodeThreshold, upperValue } from "./threshold.ts";

/** Where branches are folded, a tally keeps the one that it was merged from. */
export type FoldedTally = Tally & { unfolded?: Tally };

export const keyOf = (path: string[]) => JSON.stringify(path);

/** How many nodes two paths have in common, from the top. */
export function sharedDepth(first: string[], second: string[]): number {
  const differs = first.findIndex((node, depth) => node !== second[depth]);
  return differs < 0 ? first.length : differs;
}

/** The sums that the hierarchical metrics read. "No answer" has an empty path. */
export function nodeFields(pairs: Pair[], paths: string[][]): Fields {
  return {
    shared: sum(pairs, ({ actual, predicted, count }) => count * sharedDepth(paths[actual], paths[predicted] ?? [])),
    actual_nodes: sum(pairs, ({ actual, count }) => count * paths[actual].length),
    predicted_nodes: sum(pairs, ({ predicted, count }) => count * (paths[predicted]?.length ?? 0)),
  };
}

/** The keys of the nodes at this depth that have children. */
export function branchesAt(paths: string[][], depth: number): string[] {
  return [...new Set(paths.filter((path) => path.length > depth).map((path) => keyOf(path.slice(0, depth))))];
}

/** The folded branches without those that hide these paths. */
export function unfoldedTo(folded: string[], paths: string[][]): string[] {
  const ancestors = new Set(paths.flatMap((path) => path.map((_, depth) => keyOf(path.slice(0, depth + 1)))));
  return folded.filter((key) => !ancestors.has(key));
}

/** How two classes are related. Unlike the number of steps between them, this does not change when others fold. */
export function relation(first: string[], second: string[]): string {
  const depth = sharedDepth(first, second);
  if (depth === Math.min(first.length, second.length)) return "one lies under the other";
  return depth ? `same branch at level ${depth}` : "different branches at level 1";
}

/** The class codes in depth-first order. Branches are ordered by their first class. */
export function treeOrder(paths: string[][]): number[] {
  const first = new Map<string, number>();
  const ranks = paths.map((path, code) =>
    path.map((_, depth) => {
      const key = keyOf(path.slice(0, depth + 1));
      if (!first.has(key)) first.set(key, code);
      return first.get(key)!;
    })
  );
  const compare = (a: number[], b: number[]) =>
    a.reduce((lead, rank, i) => lead || rank - (b[i] ?? -1), 0) || a.length - b.length;
  return [...paths.keys()].sort((a, b) => compare(ranks[a], ranks[b]));
}

/** The subject with each of these branches as one class, and a function that merges any other tally likewise. */
export function fold(page: Page, whole: Subject, branches: string[]) {
  const { separator } = whole.tree!;
  const [folded, codes, paths] = [new Set(branches), new Map<string, number>(), [] as string[][]];
  const newCodes = whole.tree!.paths.map((full) => {
    const foldedAt = full.findIndex((_, depth) => folded.has(keyOf(full.slice(0, depth + 1))));
    const path = foldedAt < 0 ? full : full.slice(0, foldedAt + 1);
    if (!codes.has(keyOf(path))) {
      codes.set(keyOf(path), paths.length);
      paths.push(path);
    }
    return codes.get(keyOf(path))!;
  });
  const recode = (classes: number[]) => classes.map((code) => newCodes[code] ?? paths.length); // "No answer" has the last code.

  /** Merges the cells. Fields that were summed over the unfolded classes, such as the cost, are dropped. */
  function merged(unfolded: Tally): FoldedTally {
    const { thresholds, positions, pairs } = unfolded;
    const all = { ...pairs!, actual: recode(pairs!.actual), predicted: recode(pairs!.predicted) };
    const order = [...all.count.keys()].sort((i, j) =>
      all.actual[i] - all.actual[j] || all.predicted[i] - all.predicted[j]
    );
    const sorted = Object.entries(all).map(([name, values]) => [name, order.map((i) => values[i])]);
    return { thresholds, positions, unfolded, pairs: Object.fromEntries(sorted) };
  }

  const tally = merged(whole.tally);
  const merge = (other: Tally) => other === whole.tally ? tally : merged(other);
  const kept = (name: string) => definition(name).formula && !name.startsWith("cost");
  const definition = (name: string) => page.tables[whole.table].find((metric) => metric.name === name)!;
  const constants = constantPredictions(tally, paths);
  const { rows } = whole;
  const subject: Subject = {
    ...whole,
    classes: paths.map((path) => separator ? path.join(separator) : path.at(-1)!),
    tree: { paths, separator },
    slider: whole.slider && {
      ...whole.slider,
      jumps: whole.slider.jumps.filter((jump) => upperValue(decodeThreshold(jump.threshold)) === null),
      note: "The histogram counts right and wrong by the unfolded classes.",
    },
    tally: { ...tally, fields: whole.tally.fields },
    views: whole.views.filter((view) =>
      ["confidence", "matrix", "overall", "confusions", "classes", "hierarchy", "rows", "all_metrics", "explain"]
        .includes(view)
    ),
    headline: whole.headline.filter(kept),
    withholding: whole.withholding?.filter(kept),
    metrics: whole.metrics.filter(({ name }) => kept(name)).map(({ name }) => {
      const values = constants.map(({ fields, classes }) => evaluate(definition(name), fields, classes));
      return {
        name,
        baseline: values.some((value) => !Number.isNaN(value)) ? Math.max(...values.map((value) => value || 0)) : null,
      };
    }),
    rows: "absent" in rows! ? rows : { ...rows!, actual: recode(rows!.actual), predicted: recode(rows!.predicted!) },
    ...{ known: {}, goal: null, prices: undefined, areas: undefined, nested: undefined, breakdowns: [] },
  };
  return { subject, merge };
}

/**
 * The counts from always predicting one class, for each class that could be the best baseline: the most common one, and
 * the best by hierarchical recall, precision and F1.
 */
function constantPredictions({ pairs }: Tally, paths: string[][]) {
  const support = paths.map(() => 0);
  pairs!.actual.forEach((code, i) => support[code] += pairs!.count[i]);
  const always = (predicted: number) => support.map((count, actual) => ({ actual, predicted, count }));
  const nodes = paths.map((_, code) => nodeFields(always(code), paths));
  const criteria = [
    (code: number) => support[code],
    (code: number) => nodes[code].shared,
    (code: number) => nodes[code].shared / nodes[code].predicted_nodes,
    (code: number) => nodes[code].shared / (nodes[code].actual_nodes + nodes[code].predicted_nodes),
  ];
  return criteria.map((criterion) => {
    const code = paths.reduce((best, _, other) => criterion(other) > criterion(best) ? other : best, 0);
    const classes = perClass(always(code), paths.length);
    return { classes, fields: { ...totals(always(code), classes), ...nodes[code] } };
  });
}
