// The names of a confusion matrix's cells, their shares, and how strongly they are coloured.

import type { Pair } from "./classes.ts";
import { sum } from "./teaching/formula.ts";
import type { Results } from "./results.ts";

export const MODES = { counts: "Counts", actual: "% of actual", predicted: "% of predicted", all: "% of all" };
export type Mode = keyof typeof MODES;

/** The names of a binary matrix's cells, by actual and then predicted class. */
export const CELL_NAMES = [
  ["true positive", "false negative", "unanswered positive"],
  ["false positive", "true negative", "unanswered negative"],
];

const OF_ACTUAL = [["recall", "fnr"], ["fpr", "specificity"]];
/** For each mode, the metric that equals a binary cell's share, where there is one. */
export const CELL_METRICS: Record<Mode, string[][]> = {
  counts: OF_ACTUAL,
  actual: OF_ACTUAL,
  predicted: [["precision", ""], ["", "npv"]],
  all: [],
};

/** Returns a function that gives a cell's share in this mode. In "counts" mode it is the share of the actual class. */
export function shares({ classes, pairs }: Results, mode: Mode): (pair: Pair) => number {
  const total = sum(classes, (c) => c.tp + c.fn);
  if (mode === "all") return ({ count }) => count / total;
  if (mode === "predicted") {
    const none = sum(pairs, ({ predicted, count }) => predicted === classes.length ? count : 0);
    const totals = [...classes.map((c) => c.tp + c.fp), none];
    return ({ predicted, count }) => count / totals[predicted];
  }
  return ({ actual, count }) => count / (classes[actual].tp + classes[actual].fn);
}

/**
 * Returns a function that gives a cell's colour intensity, from 0 to 1. With several classes, mistakes have their own
 * scale, because they would be too pale on the diagonal's.
 */
export function intensities(results: Results, mode: Mode, binary: boolean): (pair: Pair) => number {
  const share = shares(results, mode);
  const isUnanswered = (pair: Pair) => pair.predicted === results.classes.length;
  let largestRight = 0;
  let largestWrong = 0;
  for (const pair of results.pairs) {
    if (pair.actual === pair.predicted) largestRight = Math.max(largestRight, share(pair) || 0);
    else if (!isUnanswered(pair)) largestWrong = Math.max(largestWrong, share(pair) || 0);
  }

  function fullScale(pair: Pair): number {
    if (binary || isUnanswered(pair)) return 1;
    if (pair.actual !== pair.predicted) return Math.min(largestWrong * 1.6, 1);
    return mode === "all" ? largestRight : 1;
  }

  return (pair) => share(pair) / fullScale(pair) || 0;
}

/** How much colour to mix into the background, in per cent. It skips the mid blues, on which no text is legible. */
export function mixPercent(right: boolean, intensity: number): number {
  if (!right) return 13 + 59 * intensity ** 0.8;
  return intensity < 0.6 ? 13 + 85 * intensity : 86 + 35 * (intensity - 0.6);
}
