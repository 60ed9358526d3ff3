// Whether a results meets the goal, which stops do, and which is best.

import type { Goal, Page, Requirement, Subject, Tally } from "../schema/page.ts";
import { computeResults, type Metric, type ResultOptions, type Results } from "./results.ts";
import { type CountedThreshold, single, startingThreshold, traitsOf } from "./threshold.ts";

export interface RequirementCheck extends Requirement {
  reached: Metric;
  /** Null where it needs a bound that the page cannot work out. */
  met: boolean | null;
  /** The end of the interval that lies towards the limit. */
  bound: number | null;
  /** The value meets the limit, and that end does not. */
  lucky: boolean;
}

function within({ rule, value }: Requirement, reached: number): boolean {
  return (rule === "at_least" ? value - reached : reached - value) <= 1e-12 * Math.abs(value);
}

export function checkRequirements({ requirements, confidence, z }: Goal, { metrics }: Results): RequirementCheck[] {
  return requirements.map((one) => {
    const reached = metrics[one.metric];
    const interval = reached.interval(confidence ? z : undefined);
    const bound = interval && (interval[one.rule === "at_least" ? "low" : "high"] ?? NaN);
    const plainly = within(one, reached.value);
    const met = reached.unavailable
      ? null
      : !confidence || !plainly
      ? plainly
      : bound === null
      ? null
      : within(one, bound);
    return { ...one, reached, met, bound, lucky: plainly && !Number.isNaN(bound ?? NaN) && !within(one, bound!) };
  });
}

export function verdict(goal: Goal, results: Results): boolean | null {
  const all = checkRequirements(goal, results).map((finding) => finding.met);
  return all.includes(false) ? false : all.includes(null) ? null : true;
}

/** It fails the goal by undefined metrics alone, as a group with no positives fails a limit on recall. */
export function cannotBeJudged(goal: Goal, results: Results): boolean {
  const failed = checkRequirements(goal, results).filter((finding) => finding.met === false);
  return failed.length > 0 && failed.every((finding) => Number.isNaN(finding.reached.value));
}

/** The groups or folds at the results's threshold. */
export function breakdownResults(
  page: Page,
  subject: Subject,
  counted: CountedThreshold,
  kind: "groups" | "folds",
  options: ResultOptions,
) {
  return (counted.stops.at(-1)!.tally.parts && subject[kind] || []).map((part, i) => ({
    ...part,
    results: computeResults(page, subject, counted, {
      ...options,
      pick: (tally) => tally.parts![kind]![i],
      known: part.known,
    }),
  }));
}

export interface ThresholdScan {
  /** The stretches of the axis on which the goal is met. */
  met: { start: number; end: number }[];
  /** The stop with the lowest cost; among equals, the highest. */
  cheapest(withinGoal: boolean): number | null;
}

export function scanThresholds(page: Page, subject: Subject, whatIf: ResultOptions["whatIf"]): ThresholdScan {
  const { tally, goal } = subject;
  const names = [...goal?.requirements.map((one) => one.metric) ?? [], ...subject.prices ? ["cost"] : []];
  // A goal's averages over classes come ready made, which spares a matrix at every stop.
  const pick = ({ fields, values }: Tally) => ({ fields, values });
  const scannable = names.length > 0 && !traitsOf(startingThreshold(subject)).sendsToReview;
  const stops = (scannable ? tally.thresholds : []).map((threshold, index) => {
    const position = tally.positions[index];
    const counted = { threshold: single(threshold), stops: [{ value: threshold, position, tally, index }] };
    const results = computeResults(page, subject, counted, { names, whatIf, pick });
    return { threshold, position, met: goal && verdict(goal, results), cost: results.metrics.cost?.value };
  });
  const met: ThresholdScan["met"] = [];
  stops.forEach((stop, i) => {
    if (stop.met && stops[i - 1]?.met) met.at(-1)!.end = stop.position;
    else if (stop.met) met.push({ start: stop.position, end: stop.position });
  });
  const lowest = (among: typeof stops) => {
    const least = Math.min(...among.map((stop) => stop.cost));
    return among.findLast((stop) => stop.cost <= least + 1e-13 * Math.abs(least))?.threshold ?? null;
  };
  return { met, cheapest: (withinGoal) => lowest(withinGoal ? stops.filter((stop) => stop.met) : stops) };
}
