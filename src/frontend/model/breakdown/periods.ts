// Finds the periods that are clearly worse than those before them, by the test of `breakdown/time.py`.

import type { Results } from "../results.ts";
import { cautiousSize, likelihoodBound } from "./proportions.ts";

/** With many rows any change is significant, so the error must also grow by this share of itself. */
const LEAST_CHANGE = 0.1;

/** For a proportion in each period, oldest first, whether it is worse than in all the earlier periods together. */
export function worseThanBefore(periods: Results[], name: string, z: number): boolean[] {
  let [size, successes] = [0, 0];
  return periods.map(({ metrics, fields }) => {
    const metric = metrics[name];
    const [own, before, sizeBefore] = [cautiousSize(metric, fields), successes / size, size];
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
