// Names the threshold or review zone with the lowest cost, says if it misses the goal, and offers to go there.

import { useMemo } from "preact/hooks";
import type { ViewProps } from "../../model/context.ts";
import { listed } from "../../model/formatting.ts";
import { checkRequirements, scanThresholds } from "../../model/goal.ts";
import { computeResults } from "../../model/results.ts";
import { stopText } from "../../model/stops.ts";
import type { WhatIf } from "../../model/teaching/whatIf.ts";
import { describeThreshold, findCounts, single, type Threshold, traitsOf } from "../../model/threshold.ts";
import { cheapestZone } from "../../model/slider/zones.ts";

export function Cheapest({ context, whatIf }: ViewProps & { whatIf: WhatIf | null }) {
  const { page, subject, results, go } = context;
  const { sendsToReview, isShared } = traitsOf(results.threshold);
  const found = useMemo(() => {
    if (!subject.prices || !subject.slider) return null;
    const scan = sendsToReview ? null : scanThresholds(page, subject, whatIf);
    const [lowest, withinGoal] = [false, true].map((within) => scan?.cheapest(within) ?? null);
    const threshold = lowest === null ? sendsToReview && cheapestZone(page, subject, whatIf) : single(lowest);
    if (!threshold) return null;
    const there = computeResults(page, subject, findCounts(subject, threshold)!, { whatIf });
    const checks = subject.goal ? checkRequirements(subject.goal, there) : [];
    const missed = [...new Set(checks.filter((one) => one.met === false).map((one) => one.reached.word))];
    return { threshold, missed, withinGoal: withinGoal === null || !missed.length ? null : single(withinGoal) };
  }, [subject, whatIf, sendsToReview]);
  if (!found) return null;

  const { threshold, missed, withinGoal } = found;
  const text = (one: Threshold) => describeThreshold(one, (value) => stopText(subject, value));
  const use = (one: Threshold, label: string) => (
    <button type="button" class="cl-link" onClick={() => go(one)}>{label}</button>
  );
  const where = sendsToReview ? "with a review zone from" : `at a ${isShared ? "" : "shared "}threshold of`;
  return (
    <div data-view="cheapest">
      {context.part ? "Of the slider’s stops, the cost of these rows" : "The cost"} would be lowest {where}{" "}
      {text(threshold)}. {missed.length > 0 && <b class="cl-caution">That misses the goal for {listed(missed)}.</b>}
      {" "}
      {use(threshold, sendsToReview ? "Use this zone" : "Use this threshold")}
      {withinGoal && (
        <div>Within the goal, it would be lowest at {text(withinGoal)}. {use(withinGoal, "Use that threshold")}</div>
      )}
    </div>
  );
}
