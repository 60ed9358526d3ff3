// Computes the playground's counts in closed form.
//
// A score is the sigmoid of a normal variable with standard deviation 1, whose mean is +separation / 2 for positives
// and −separation / 2 for negatives. Each count is the expected count, rounded to whole rows.

import type { Knobs, Page, Subject, Tally } from "../../schema/page.ts";
import { count, percent } from "../formatting.ts";
import { sum } from "./formula.ts";
import { bestConstant, definition, metricFunction } from "../results.ts";
import { fieldsAt } from "../stops.ts";

const [STOPS, BINS] = [1000, 50];

/** The standard normal distribution function, by its series x + x³/3 + x⁵/15 + … */
function normalCdf(x: number): number {
  if (Math.abs(x) > 8) return x > 0 ? 1 : 0;
  let total = x;
  let term = x;
  for (let odd = 3; Math.abs(term) > 1e-17 * Math.abs(total); odd += 2) {
    term *= x * x / odd;
    total += term;
  }
  return 0.5 + total * Math.exp(-x * x / 2) / Math.sqrt(2 * Math.PI);
}

/** The share of a class that scores at or above the threshold. `side` is 1 for positives and −1 for negatives. */
function flaggedShare({ separation }: Knobs, side: number, threshold: number): number {
  const inside = Math.min(Math.max(threshold, 0), 1);
  return normalCdf(side * separation / 2 - Math.log(inside / (1 - inside)));
}

export function playgroundTally(rows: number, parameters: Knobs, thresholds: number[]): Tally {
  const positives = Math.round(rows * parameters.prevalence);
  const negatives = rows - positives;
  const counts = (side: number, total: number) =>
    thresholds.map((at) => Math.round(total * flaggedShare(parameters, side, at)));
  const positions = thresholds.map((at) => Math.min(Math.max(at, 0), 1));
  return {
    thresholds,
    positions,
    fields: { positives, negatives, tp: counts(1, positives), fp: counts(-1, negatives) },
  };
}

/** The page's subject, recomputed for these parameters. */
export function playgroundSubject(page: Page, parameters: Knobs): Subject {
  const { subject } = page;
  const { rows } = subject.playground!;
  const grid = (steps: number) => Array.from({ length: steps + 1 }, (_, i) => i / steps);
  const tally = playgroundTally(rows, parameters, grid(STOPS));
  const stops = tally.thresholds.map((_, i) => fieldsAt(tally, i));
  const f1s = stops.map(metricFunction(page, "f1"));
  const peak = f1s.lastIndexOf(Math.max(...f1s));
  const share = stops[0].positives / rows;
  const constants = playgroundTally(rows, parameters, [0, 1]);
  // The value and the baseline of each metric that is independent of the threshold.
  const curveMetrics: Record<string, [number, number]> = {
    roc_auc: [normalCdf(parameters.separation / Math.SQRT2), 0.5],
    eer: [normalCdf(-parameters.separation / 2), 0.5],
    average_precision: [averagePrecision(parameters, share), share],
    peak_f1: [f1s[peak], 2 * share / (1 + share)],
  };
  const bins = [1, -1].flatMap((side) =>
    grid(BINS).slice(0, -1).map((left, i) => {
      const [from, beyond] = [i, i + 1].map((edge) => stops[edge * STOPS / BINS][side > 0 ? "tp" : "fp"]);
      const right = (i + 1) / BINS;
      return {
        side,
        left: left + 0.001,
        right: right - 0.001,
        from,
        beyond,
        Scores: `${left} to ${right}`,
        Rows: count(from - beyond),
      };
    })
  ).filter((bar) => bar.from > bar.beyond);
  const tallest = [1, -1].map((side) => Math.max(...bins.map((bar) => bar.side === side ? bar.from - bar.beyond : 0)));
  return {
    ...subject,
    tally,
    constants,
    playground: { ...parameters, rows },
    facts: [
      `${count(rows)} made-up rows`,
      `${count(stops[0].positives)} actually positive (${percent(share)})`,
      subject.facts.at(-1)!,
    ],
    known: Object.fromEntries(Object.entries(curveMetrics).map(([name, [value]]) => [name, { value }])),
    metrics: subject.metrics.map(({ name }) => ({
      name,
      baseline: curveMetrics[name]?.[1] ?? bestConstant(definition(page, name), constants),
    })),
    slider: {
      ...subject.slider!,
      axis: { kind: "linear", domain: [0, 1], ticks: grid(4), labels: grid(4).map(String) },
      complete: false,
      peak: peak / STOPS,
      jumps: [{ title: "Peak F1", threshold: peak / STOPS }, { title: "Equal error", threshold: 0.5 }],
      bins,
      tallest: tallest as [number, number],
      rooted: false,
    },
  };
}

/** The mean precision at a positive's own score, integrated over the positives' distribution by the midpoint rule. */
function averagePrecision({ separation }: Knobs, share: number): number {
  const step = 0.02;
  return sum(Array.from({ length: 12 / step }, (_, i) => -6 + (i + 0.5) * step), (z) => {
    const [tp, fp] = [share * normalCdf(-z), (1 - share) * normalCdf(-z - separation)];
    return (normalCdf(z + step / 2) - normalCdf(z - step / 2)) * tp / (tp + fp);
  });
}
