// The gap in a metric between groups: the highest group's value minus the lowest's.

import type { Metric } from "../results.ts";
import { effectiveSize, likelihoodBound, zFor } from "./proportions.ts";

/** An interval compares every pair of groups, which would slow a drag with more of them. */
const MAX_GROUPS_WITH_INTERVAL = 200;

interface Estimate {
  value: number;
  low: number;
  high: number;
}

export interface Gap {
  value: number;
  /** The positions of the two groups. */
  lowest: number;
  highest: number;
}

/** It is null if the metric is defined in fewer than two groups. */
export function gapOf(groups: Metric[]): Gap | null {
  const defined = [...groups.keys()].filter((i) => !Number.isNaN(groups[i].value));
  if (defined.length < 2) return null;
  const lowest = defined.reduce((best, i) => groups[i].value < groups[best].value ? i : best);
  const highest = defined.reduce((best, i) => groups[i].value > groups[best].value ? i : best);
  return { value: groups[highest].value - groups[lowest].value, lowest, highest };
}

/** The gap's upper bound, which is the largest of any pair's by Newcombe's method. It is null without Wilson bounds. */
export function gapBound(groups: Metric[], z?: number): number | null {
  const estimates = wilsonEstimates(groups.filter(({ value }) => !Number.isNaN(value)), z);
  if (!estimates) return null;
  const bound = largestOfPairs(estimates, (a, b) => a.value - b.value + Math.hypot(a.high - a.value, b.value - b.low));
  return Math.min(bound, 1);
}

/** The 95% interval of the gap in a proportion, as in `decision/gaps.py`. It is null if the page cannot compute it. */
export function gapInterval(groups: Metric[], weighted: boolean): { low: number; high: number } | null {
  const defined = groups.filter(({ value }) => !Number.isNaN(value));
  if (defined.length > MAX_GROUPS_WITH_INTERVAL) return null;
  const high = gapBound(defined);
  const estimates = defined.length > 2 ? forEveryPair(defined, weighted) : wilsonEstimates(defined);
  if (high === null || !estimates) return null;
  const low = largestOfPairs(estimates, (a, b) => a.value - b.value - Math.hypot(a.value - a.low, b.high - b.value));
  return { low, high };
}

function wilsonEstimates(groups: Metric[], z?: number): Estimate[] | null {
  const intervals = groups.map((metric) => metric.bounds && metric.interval(z));
  if (intervals.some((interval) => !interval || interval.low === null)) return null;
  return groups.map(({ value }, i) => ({ value, low: intervals[i]!.low!, high: intervals[i]!.high! }));
}

/** Intervals that allow for picking two groups from many. So far out in the tails, Wilson's alone can be too short. */
function forEveryPair(groups: Metric[], weighted: boolean): Estimate[] | undefined {
  const z = zFor(0.05 / (groups.length * (groups.length - 1) / 2));
  return wilsonEstimates(groups, z)?.map(({ value, low, high }, i) => {
    let size = effectiveSize(groups[i]);
    if (weighted) size /= (1 + (z ** 2 + 1) / (4 * size)) ** 2;
    const [lowest, highest] = [0, 1].map((end) => likelihoodBound(value, size, z, end));
    return { value, low: Math.min(low, lowest), high: Math.max(high, highest) };
  });
}

/** The largest bound of any ordered pair of groups, or 0 if none is above that. */
function largestOfPairs(groups: Estimate[], bound: (above: Estimate, below: Estimate) => number): number {
  let largest = 0;
  for (const above of groups) {
    for (const below of groups) if (above !== below) largest = Math.max(largest, bound(above, below));
  }
  return largest;
}
