// The gap in a metric between groups: the highest group's value minus the lowest's.

import type { Metric } from "../results.ts";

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
export function gapBound(groups: Metric[], z: number): number | null {
  const defined = groups.filter(({ value }) => !Number.isNaN(value));
  const intervals = defined.map((metric) => metric.bounds && metric.interval(z));
  if (intervals.some((interval) => !interval || interval.low === null)) return null;
  let bound = 0;
  defined.forEach(({ value: above }, i) =>
    defined.forEach(({ value: below }, j) => {
      if (i === j) return;
      bound = Math.max(bound, above - below + Math.hypot(intervals[i]!.high! - above, below - intervals[j]!.low!));
    })
  );
  return Math.min(bound, 1);
}
