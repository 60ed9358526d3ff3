// Finds the periods that are clearly worse than those before them, by the test of `breakdown/time.py`.

import type { Metric } from "../results.ts";

/** With many rows any change is significant, so the error must also grow by this share of itself. */
const LEAST_CHANGE = 0.1;
const BISECTIONS = 40;

/** For a proportion in each period, oldest first, whether it is worse than in all the earlier periods together. */
export function worseThanBefore(periods: Metric[], z: number): boolean[] {
  let [size, successes] = [0, 0];
  return periods.map((metric) => {
    const [own, before, sizeBefore] = [effectiveSize(metric), successes / size, size];
    if (Number.isNaN(own)) return false;
    size += own;
    successes += own * metric.value;
    // The better and the worse end of a proportion.
    const [best, worst] = metric.better === "higher" ? [1, 0] : [0, 1];
    const drop = (before - metric.value) * (best - worst);
    if (!(drop > LEAST_CHANGE * Math.abs(best - before))) return false;
    const wilson = metric.interval(z)![best ? "high" : "low"]!;
    const reaches = [wilson, likelihoodBound(metric.value, own, z, best)].map((end) => Math.abs(end - metric.value));
    return drop > Math.hypot(Math.max(...reaches), likelihoodBound(before, sizeBefore, z, worst) - before);
  });
}

/** How many unweighted, independent rows would give the metric's Wilson interval. */
function effectiveSize(metric: Metric): number {
  const interval = metric.interval(1);
  const width = ((interval?.high ?? NaN) - (interval?.low ?? NaN)) ** 2;
  const b = 4 * metric.value * (1 - metric.value) - 2 * width;
  return (b + Math.sqrt(b ** 2 + 4 * width * (1 - width))) / (2 * width);
}

/** The end of a proportion's likelihood-ratio interval that lies towards 0 or towards 1. */
function likelihoodBound(share: number, size: number, z: number, towards: number): number {
  const logRatio = (seen: number, expected: number) => seen > 0 ? seen * Math.log(seen / expected) : 0;
  let [inside, outside] = [share, towards];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (inside + outside) / 2;
    if (2 * size * (logRatio(share, middle) + logRatio(1 - share, 1 - middle)) > z ** 2) outside = middle;
    else inside = middle;
  }
  return outside;
}
