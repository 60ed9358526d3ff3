// Checks results against the goal, and finds the stops that meet it and the stop with the lowest cost.

import type { Breakdown, Goal, Page, Requirement, Subject, Tally } from "../schema/page.ts";
import { groupsOf, partResults } from "./breakdown/breakdowns.ts";
import { gapBound, gapOf } from "./breakdown/gaps.ts";
import { percent } from "./formatting.ts";
import { computeResults, definition, type Metric, type ResultOptions, type Results, wilsonBounds } from "./results.ts";
import { type Fields, formula } from "./teaching/formula.ts";
import { single, startingThreshold, traitsOf } from "./threshold.ts";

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

/** Whether these rows together meet every limit. It is null if none fails but some cannot be checked. */
export function verdict(goal: Goal, results: Results): boolean | null {
  return allMet(checkRequirements(goal, results));
}

export function allMet(checks: { met: boolean | null }[]): boolean | null {
  const all = checks.map((check) => check.met);
  if (all.includes(false)) return false;
  return all.includes(null) ? null : true;
}

/** Whether the goal fails only through undefined metrics, as a limit on recall does in a group with no positives. */
export function cannotBeJudged(goal: Goal, results: Results): boolean {
  const failed = checkRequirements(goal, results).filter((check) => check.met === false);
  return failed.length > 0 && failed.every((check) => Number.isNaN(check.reached.value));
}

export function goalStatus(goal: Goal, results: Results): "met" | "missed" | "unknown" | "cannot be judged" {
  const met = verdict(goal, results);
  if (met === false) return cannotBeJudged(goal, results) ? "cannot be judged" : "missed";
  return met ? "met" : "unknown";
}

/** The goal of one part. A review budget and a total cost limit only all rows together, of which a fold is a sample. */
export function groupGoal(goal: Goal, kind: Breakdown["kind"]): Goal {
  return kind === "fold" ? goal : { ...goal, requirements: goal.ofGroups ?? goal.requirements };
}

/** A limit on each group, on each class, or on the gap between groups. */
export interface PartCheck extends Requirement {
  scope: "group" | "class" | "gap";
  met: boolean | null;
  /** The names of the groups or classes that miss it. */
  failing: string[];
}

export function limitsParts({ each, gaps = [] }: Goal): boolean {
  return Boolean(each) || gaps.length > 0;
}

/** A model is trivial if at most this share of each class gets another answer than the rest, as in `decision/groups.py`. */
const TRIVIAL_SHARE = 0.05;

/** Such as "flags every row", if the goal limits groups and the threshold gives nearly all rows one answer. */
export function trivialBehaviour({ gaps = [], each }: Goal, { metrics }: Results): string | null {
  if (!gaps.length && each !== "group") return null;
  const rows = (share: number) => ({ 0: "no row", 1: "every row" })[share] ?? `${percent(share)} of the rows`;
  const { coverage, flagged, recall, fpr } = metrics;
  if (coverage) return coverage.value <= TRIVIAL_SHARE ? `answers ${rows(coverage.value)}` : null;
  if (!fpr) return null;
  const rates = [recall.value, fpr.value].filter((rate) => !Number.isNaN(rate));
  const isTrivial = Math.min(...rates) >= 1 - TRIVIAL_SHARE || Math.max(...rates) <= TRIVIAL_SHARE;
  return isTrivial ? `flags ${rows(flagged.value)}` : null;
}

/** Checks what the goal asks beyond its limits on all rows together. */
export function partChecks(
  page: Page,
  subject: Subject,
  results: Results,
  whatIf: ResultOptions["whatIf"],
): PartCheck[] {
  const goal = subject.goal!;
  const { gaps = [], ofClasses = [] } = goal;
  const ofGroups = goal.each === "group" ? goal.ofGroups! : [];
  const names = [...ofGroups, ...gaps].map(({ metric }) => metric);
  const byGroup = names.length ? groupsOf(subject) : undefined;
  const groups = byGroup ? partResults(page, subject, results, byGroup, { names, whatIf }) : [];

  function ofEach(scope: "group" | "class", limit: Requirement, parts: { name: string; met: boolean | null }[]) {
    const failing = parts.filter(({ met }) => met === false).map(({ name }) => name);
    return { ...limit, scope, failing, met: parts.length ? allMet(parts) : null };
  }

  const groupMeets = (limit: Requirement) =>
    groups.map(({ name, results }) => ({ name, met: verdict({ ...goal, requirements: [limit] }, results) }));
  const classMeets = (limit: Requirement) =>
    results.classes.map((fields, code) => ({
      name: subject.classes[code],
      met: checkClass(page, goal, limit, fields),
    }));
  return [
    ...ofGroups.map((limit) => ofEach("group", limit, groupMeets(limit))),
    ...ofClasses.map((limit) => ofEach("class", limit, classMeets(limit))),
    ...gaps.map((limit): PartCheck => {
      const metrics = groups.map((group) => group.results.metrics[limit.metric]);
      return { ...limit, scope: "gap", failing: [], met: checkGap(goal, limit, metrics) };
    }),
  ];
}

function checkClass(
  page: Page,
  { confidence, z, plainCounts }: Goal,
  limit: Requirement,
  cells: Fields,
): boolean | null {
  const metric = definition(page, limit.metric);
  const valueMeets = meetsLimit(limit, formula(metric.formula!)(cells));
  if (!valueMeets || !confidence) return valueMeets;
  if (!plainCounts) return null;
  const [low, high] = wilsonBounds(metric, cells, z);
  return meetsLimit(limit, limit.rule === "at_least" ? low : high);
}

function checkGap({ confidence, z }: Goal, limit: Requirement, groups: Metric[]): boolean | null {
  if (!groups.length || groups.some((metric) => metric.unavailable)) return null;
  const valueMeets = meetsLimit(limit, gapOf(groups)?.value ?? NaN);
  if (!valueMeets || !confidence) return valueMeets;
  const bound = gapBound(groups, z);
  return bound === null ? null : meetsLimit(limit, bound);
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
  const scannable = (names.length > 0 || goal) && !traitsOf(startingThreshold(subject)).sendsToReview;
  const stops = (scannable ? tally.thresholds : []).map((threshold, index) => {
    const position = tally.positions[index];
    const counted = { threshold: single(threshold), stops: [{ value: threshold, position, tally, index }] };
    const results = computeResults(page, subject, counted, { names, whatIf, pick });
    let met = goal && verdict(goal, results);
    if (met && limitsParts(goal!)) {
      const withClasses = goal!.each === "class" ? computeResults(page, subject, counted, { names, whatIf }) : results;
      met = allMet(partChecks(page, subject, withClasses, whatIf));
    }
    return { threshold, position, met, cost: results.metrics.cost?.value };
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
