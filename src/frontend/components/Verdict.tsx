// Whether the goal is met at the current threshold.

import { useMemo } from "preact/hooks";
import { groupsOf, partResults } from "../model/breakdown/breakdowns.ts";
import type { ViewContext, ViewProps } from "../model/context.ts";
import { counted, limitText, statedPercent } from "../model/formatting.ts";
import { allMet, checkRequirements, goalStatus, groupGoal, type PartCheck, partChecks } from "../model/goal.ts";
import { definition } from "../model/results.ts";
import type { Requirement } from "../schema/page.ts";
import { STATUS_LINES } from "../schema/statusLines.ts";

const MAX_NAMES = 6;

function listed(names: string[], noun = "group", plural = "groups"): string {
  return names.length > MAX_NAMES ? counted(names.length, noun, plural) : names.join(", ");
}

function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** A limit on all rows has no scope. `failing` names the groups or classes that miss a limit on each of them. */
type Limit = Requirement & Partial<Pick<PartCheck, "scope" | "failing">>;

function limitsText({ page, subject }: ViewContext, checks: Limit[]): string {
  const { confidence } = subject.goal!;
  // A limit on each group stands for the same limit on all rows, which it nearly always implies.
  const isRepeated = ({ scope, metric, rule }: Limit) =>
    !scope && checks.some((one) => one.scope === "group" && one.metric === metric && one.rule === rule);
  const limits = checks.filter((one) => !isRepeated(one)).map(({ metric, rule, value, scope, failing = [] }) => {
    const style = definition(page, metric, scope === "class" ? "binary" : subject.table);
    const limit = `${style.word} ${rule === "at_least" ? "≥" : "≤"} ${limitText(style, value)}`;
    if (!scope) return limit;
    if (scope === "gap") return fill(STATUS_LINES.gap, { limit: limit.replace("%", " points") });
    const parts = failing.length ? listed(failing, scope, scope === "class" ? "classes" : "groups") : `each ${scope}`;
    return fill(STATUS_LINES.inParts, { limit, parts });
  }).join(", ");
  return confidence ? fill(STATUS_LINES.withConfidence, { limits, confidence: statedPercent(confidence) }) : limits;
}

export function Verdict({ context }: ViewProps) {
  const { page, subject, results, whatIf } = context;
  const goal = subject.goal!;
  const found = [...checkRequirements(goal, results), ...partChecks(page, subject, results, whatIf)];
  const met = allMet(found);

  // Unless the goal asks it of each group, a group that misses a limit is only pointed out.
  const [byGroup, ofGroups] = [groupsOf(subject), groupGoal(goal, "group")];
  const names = ofGroups.requirements.map((one) => one.metric);
  const advises = met && byGroup && names.length && goal.each !== "group";
  const groups = advises ? partResults(page, subject, results, byGroup, { names, whatIf }) : [];
  const statuses = groups.map((group) => goalStatus(ofGroups, group.results));
  const [missed, unjudged] = ["missed", "cannot be judged"]
    .map((status) => groups.filter((_, i) => statuses[i] === status).map(({ name }) => name));

  let template = STATUS_LINES.met;
  if (met === null) template = STATUS_LINES.unknown;
  else if (!met) template = STATUS_LINES.missed;
  else if (missed.length) template = STATUS_LINES.groupsMiss;
  else if (unjudged.length) template = STATUS_LINES.groupsUnjudged;
  const limits = limitsText(context, found.filter((one) => one.met === met));
  const text = fill(template, { limits, groups: listed(missed.length ? missed : unjudged) });
  const tone = met === false ? "cl-alarm" : !met || missed.length || unjudged.length ? "cl-caution" : "cl-good";

  // The badge's slot has room for the longest verdict, so that one that changes during a drag does not move the slider.
  const longest = useMemo(() => {
    const longestOf = (all: string[]) => all.toSorted((a, b) => b.length - a.length).slice(0, MAX_NAMES);
    const groupNames = longestOf(byGroup?.parts.map(({ name }) => name) ?? []);
    const failing = goal.each === "class" ? longestOf(subject.classes) : groupNames;
    return longestOf([
      fill(STATUS_LINES.missed, { limits: limitsText(context, found.map((one) => ({ ...one, failing: [] }))) }),
      fill(STATUS_LINES.missed, { limits: limitsText(context, found.map((one) => ({ ...one, failing }))) }),
      fill(STATUS_LINES.groupsUnjudged, { groups: listed(groupNames) }),
    ])[0];
  }, [subject]);
  return (
    <div class="cl-verdict-slot" data-longest={longest}>
      <div class={`cl-verdict ${tone}`} data-view="verdict" data-met={String(met)} role="status">{text}</div>
    </div>
  );
}
