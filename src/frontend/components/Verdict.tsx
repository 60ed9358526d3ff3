// Whether the goal is met at the current threshold.

import { breakdownsOf, partResults } from "../model/breakdowns.ts";
import type { ViewProps } from "../model/context.ts";
import { counted, limitText, statedPercent } from "../model/formatting.ts";
import { cannotBeJudged, checkRequirements, verdict } from "../model/goal.ts";
import { STATUS_LINES } from "../schema/statusLines.ts";

const MAX_GROUP_NAMES = 6;

function groupNames(groups: { name: string }[]): string {
  return groups.length > MAX_GROUP_NAMES ? counted(groups.length, "group") : groups.map(({ name }) => name).join(", ");
}

function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export function Verdict({ context: { page, subject, results, whatIf } }: ViewProps) {
  const goal = subject.goal!;
  const [found, met] = [checkRequirements(goal, results), verdict(goal, results)];
  const names = goal.requirements.map((one) => one.metric);
  const byGroup = breakdownsOf(subject).findLast(({ kind }) => kind === "group");
  const groups = met && byGroup ? partResults(page, subject, results, byGroup, { names, whatIf }) : [];
  const failing = groups.filter((group) => verdict(goal, group.results) === false);
  const missedGroups = failing.filter((group) => !cannotBeJudged(goal, group.results));
  function limitsText(checks: typeof found): string {
    const limits = checks
      .map((one) => `${one.reached.word} ${one.rule === "at_least" ? "≥" : "≤"} ${limitText(one.reached, one.value)}`)
      .join(", ");
    if (!goal.confidence) return limits;
    return fill(STATUS_LINES.withConfidence, { limits, confidence: statedPercent(goal.confidence) });
  }

  const stated = limitsText(found.filter((one) => one.met === met));
  let template = STATUS_LINES.met;
  if (met === null) template = STATUS_LINES.unknown;
  else if (!met) template = STATUS_LINES.missed;
  else if (missedGroups.length) template = STATUS_LINES.groupsMiss;
  else if (failing.length) template = STATUS_LINES.groupsUnjudged;
  const text = fill(template, { limits: stated, groups: groupNames(missedGroups.length ? missedGroups : failing) });
  const tone = met === false ? "cl-alarm" : !met || failing.length ? "cl-caution" : "cl-good";
  // The badge's slot has room for the longest verdict, so that one that changes during a drag does not move the slider.
  const longestNames = (byGroup?.parts ?? []).toSorted((a, b) => b.name.length - a.name.length).slice(
    0,
    MAX_GROUP_NAMES,
  );
  const longest = [
    fill(STATUS_LINES.missed, { limits: limitsText(found) }),
    fill(STATUS_LINES.groupsUnjudged, { groups: groupNames(longestNames) }),
  ].reduce((a, b) => b.length > a.length ? b : a);
  return (
    <div class="cl-verdict-slot" data-longest={longest}>
      <div class={`cl-verdict ${tone}`} data-view="verdict" data-met={String(met)} role="status">{text}</div>
    </div>
  );
}
