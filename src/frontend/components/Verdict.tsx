// Whether the goal is met at the current threshold.

import type { ViewProps } from "../model/context.ts";
import { counted, limitText, statedPercent } from "../model/formatting.ts";
import { breakdownResults, cannotBeJudged, checkRequirements, verdict } from "../model/goal.ts";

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
  const confidence = goal.confidence ? ` with ${statedPercent(goal.confidence)} confidence` : "";
  let text = `✓ Meets the goal: ${limits}${confidence}`;
  if (met === null) text = `? This page cannot check ${limits}${confidence} here`;
  else if (!met) text = `✕ Misses the goal: ${limits}${confidence}`;
  else if (missedGroups.length) text = `✓ Meets the goal, but not in ${groupNames(missedGroups)}`;
  else if (failing.length) text = `✓ Meets the goal; ${groupNames(failing)} cannot be judged`;
  const tone = met === false ? "cl-alarm" : !met || failing.length ? "cl-caution" : "cl-good";
  return (
    <div class={`cl-verdict ${tone}`} data-view="verdict" data-met={String(met)} title={text} role="status">{text}</div>
  );
}
