// Whether the goal is met at the current threshold.

import type { ViewProps } from "../model/context.ts";
import { counted, limitText, statedPercent } from "../model/formatting.ts";
import { breakdownResults, cannotBeJudged, checkRequirements, verdict } from "../model/goal.ts";
import { STATUS_LINES } from "../schema/statusLines.ts";

function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export function Verdict({ context: { page, subject, results, whatIf } }: ViewProps) {
  const goal = subject.goal!;
  const [found, met] = [checkRequirements(goal, results), verdict(goal, results)];
  const names = goal.requirements.map((one) => one.metric);
  const groups = met ? breakdownResults(page, subject, results, "groups", { names, whatIf }) : [];
  const failing = groups.filter((group) => verdict(goal, group.results) === false);
  const missedGroups = failing.filter((group) => !cannotBeJudged(goal, group.results));
  const groupNames = (some: typeof groups) =>
    some.length > 6 ? counted(some.length, "group") : some.map((group) => group.name).join(", ");
  const limits = found.filter((one) => one.met === met)
    .map((one) => `${one.reached.word} ${one.rule === "at_least" ? "≥" : "≤"} ${limitText(one.reached, one.value)}`)
    .join(", ");
  const stated = goal.confidence
    ? fill(STATUS_LINES.withConfidence, { limits, confidence: statedPercent(goal.confidence) })
    : limits;
  let template = STATUS_LINES.met;
  if (met === null) template = STATUS_LINES.unknown;
  else if (!met) template = STATUS_LINES.missed;
  else if (missedGroups.length) template = STATUS_LINES.groupsMiss;
  else if (failing.length) template = STATUS_LINES.groupsUnjudged;
  const text = fill(template, { limits: stated, groups: groupNames(missedGroups.length ? missedGroups : failing) });
  const tone = met === false ? "cl-alarm" : !met || failing.length ? "cl-caution" : "cl-good";
  return (
    <div class={`cl-verdict ${tone}`} data-view="verdict" data-met={String(met)} title={text} role="status">{text}</div>
  );
}
