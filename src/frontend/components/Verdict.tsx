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
  const missing = failing.filter((group) => !cannotBeJudged(goal, group.results));
  const named = (some: typeof groups) =>
    some.length > 6 ? counted(some.length, "group") : some.map((group) => group.name).join(", ");
  const limits = found.filter((one) => one.met === met)
    .map((one) => `${one.reached.word} ${one.rule === "at_least" ? "≥" : "≤"} ${limitText(one.reached, one.value)}`)
    .join(", ");
  const sure = goal.confidence ? ` with ${statedPercent(goal.confidence)} confidence` : "";
  const text = met === null
    ? `? This page cannot check ${limits}${sure} here`
    : !met
    ? `✕ Misses the goal: ${limits}${sure}`
    : missing.length
    ? `✓ Meets the goal, but not in ${named(missing)}`
    : failing.length
    ? `✓ Meets the goal; ${named(failing)} cannot be judged`
    : `✓ Meets the goal: ${limits}${sure}`;
  const tone = met === false ? "cl-alarm" : !met || failing.length ? "cl-caution" : "cl-good";
  return (
    <div class={`cl-verdict ${tone}`} data-view="verdict" data-met={String(met)} title={text} role="status">{text}</div>
  );
}
