// Intervals of a proportion at the very high levels that a correction for many comparisons needs.

import type { Metric } from "../results.ts";
import { type Fields, sum } from "../teaching/formula.ts";

const BISECTIONS = 40;
const FRACTION_TERMS = 200;

/** How many unweighted, independent rows would give the metric's Wilson interval. */
export function effectiveSize(metric: Metric): number {
  const interval = metric.interval(1);
  const width = ((interval?.high ?? NaN) - (interval?.low ?? NaN)) ** 2;
  const b = 4 * metric.value * (1 - metric.value) - 2 * width;
  return (b + Math.sqrt(b ** 2 + 4 * width * (1 - width))) / (2 * width);
}

/** The effective size, but no more than Kish's, for the reason that `breakdown/tails.py` gives. */
export function cautiousSize(metric: Metric, fields: Fields): number {
  const cells = metric.sides?.flat();
  if (!cells) return effectiveSize(metric); // An older page does not list them.
  const kish = sum(cells, (cell) => fields[cell]) ** 2 / sum(cells, (cell) => fields[`${cell}2`]);
  return Math.min(effectiveSize(metric), kish);
}

/** The end of a proportion's likelihood-ratio interval that lies towards 0 or towards 1. */
export function likelihoodBound(share: number, size: number, z: number, towards: number): number {
  const logRatio = (seen: number, expected: number) => seen > 0 ? seen * Math.log(seen / expected) : 0;
  let [inside, outside] = [share, towards];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (inside + outside) / 2;
    if (2 * size * (logRatio(share, middle) + logRatio(1 - share, 1 - middle)) > z ** 2) outside = middle;
    else inside = middle;
  }
  return outside;
}

/** The z of a two-sided interval that misses this often. It must be 5% or less. */
export function zFor(alpha: number): number {
  let [low, high] = [1, 10];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    if (2 * upperTail(middle) > alpha) low = middle;
    else high = middle;
  }
  return high;
}

/** The normal distribution's upper tail, by Laplace's continued fraction, which converges quickly from z = 1. */
function upperTail(z: number): number {
  let fraction = z;
  for (let term = FRACTION_TERMS; term > 0; term--) fraction = z + term / fraction;
  return Math.exp(-z * z / 2) / Math.sqrt(2 * Math.PI) / fraction;
}
