// Checks results against the goal, and finds the stops that meet it and the stop with the lowest cost.

import type { Goal, Page, Requirement, Subject, Tally } from "../schema/page.ts";
import { computeResults, type Metric, type ResultOptions, type Results } from "./results.ts";
import { type CountedThreshold, single, startingThreshold, traitsOf } from "./threshold.ts";

export interface RequirementCheck extends Requirement {
  /** The metric that the requirement limits. */
  reached: Metric;
  /** It is null if the page cannot compute the value or the confidence bound that the check needs. */
  met: boolean | null;
  /** The confidence bound: the lower one for "at least", and the upper one for "at most". */
  bound: number | null;
  /** The value meets the limit, but its confidence bound does not. */
  boundMisses: boolean;
}

function meetsLimit({ rule, value }: Requirement, reached: number): boolean {
  return (rule === "at_least" ? value - reached : reached - value) <= 1e-12 * Math.abs(value);
}

export function checkRequirements({ requirements, confidence, z }: Goal, { metrics }: Results): RequirementCheck[] {
  return requirements.map((requirement) => {
    const reached = metrics[requirement.metric];
    const interval = reached.interval(confidence ? z : undefined);
    const bound = interval && (interval[requirement.rule === "at_least" ? "low" : "high"] ?? NaN);
    const valueMeets = meetsLimit(requirement, reached.value);
    let met: boolean | null = valueMeets;
    if (reached.unavailable) met = null;
    else if (confidence && valueMeets) met = bound === null ? null : meetsLimit(requirement, bound);
    const boundMisses = valueMeets && bound !== null && !Number.isNaN(bound) && !meetsLimit(requirement, bound);
    return { ...requirement, reached, met, bound, boundMisses };
  });
}

/** Whether every requirement is met. It is null if none fails but some cannot be checked. */
export function verdict(goal: Goal, results: Results): boolean | null {
  const all = checkRequirements(goal, results).map((check) => check.met);
  if (all.includes(false)) return false;
  return all.includes(null) ? null : true;
}

/** Whether the goal fails only through undefined metrics, as a limit on recall does in a group with no positives. */
export function cannotBeJudged(goal: Goal, results: Results): boolean {
  const failed = checkRequirements(goal, results).filter((check) => check.met === false);
  return failed.length > 0 && failed.every((check) => Number.isNaN(check.reached.value));
}

export interface ThresholdScan {
  /** The ranges of the slider's axis in which the goal is met. */
  met: { start: number; end: number }[];
  /** The threshold with the lowest cost. A tie goes to the highest threshold. */
  cheapest(withinGoal: boolean): number | null;
}

export function scanThresholds(page: Page, subject: Subject, whatIf: ResultOptions["whatIf"]): ThresholdScan {
  const { tally, goal } = subject;
  const names = [
    ...goal?.requirements.map((requirement) => requirement.metric) ?? [],
    ...subject.prices ? ["cost"] : [],
  ];
  // Python sends the averages over classes that a goal needs, so no matrix has to be built at each stop.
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
