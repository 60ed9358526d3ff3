// Whether the goal is met at the current threshold.

import { useMemo } from "preact/hooks";
import { groupsOf, partResults } from "../model/breakdown/breakdowns.ts";
import type { ViewContext, ViewProps } from "../model/context.ts";
import { counted, inPoints, inText, limitText, statedPercent } from "../model/formatting.ts";
import {
  allMet,
  checkRequirements,
  goalStatus,
  groupGoal,
  limitsParts,
  type PartCheck,
  partChecks,
  trivialBehaviour,
} from "../model/goal.ts";
import { definition } from "../model/results.ts";
import type { Requirement } from "../schema/page.ts";
import { STATUS_LINES } from "../schema/statusLines.ts";

const MAX_NAMES = 6;
const MAX_CHARACTERS = 90; // Of the names in one list.

function longestFirst(texts: string[]): string[] {
  return texts.toSorted((a, b) => b.length - a.length);
}

/** The longest list of these names that the line can hold. Any list with more names is only counted. */
function longestList(all: string[]): string[] {
  let length = 0;
  return longestFirst(all).slice(0, MAX_NAMES).filter((name, i) => (length += name.length) <= MAX_CHARACTERS || !i);
}

function namesOrCount(names: string[], most: number, noun = "group", plural = "groups"): string {
  return names.length > most ? counted(names.length, noun, plural) : names.map(inText).join(", ");
}

function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** A limit on all rows has no scope. `failing` names the groups or classes that miss a limit on each of them. */
type Limit = Requirement & Partial<Pick<PartCheck, "scope" | "failing">>;

function limitsText({ page, subject }: ViewContext, checks: Limit[], most: number): string {
  const { confidence } = subject.goal!;
  // A limit on each group stands for the same limit on all rows, which it nearly always implies.
  const isRepeated = ({ scope, metric, rule }: Limit) =>
    !scope && checks.some((one) => one.scope === "group" && one.metric === metric && one.rule === rule);
  const limits = checks.filter((one) => !isRepeated(one)).map(({ metric, rule, value, scope, failing = [] }) => {
    const style = definition(page, metric, scope === "class" ? "binary" : subject.table);
    const comparison = `${style.word} ${rule === "at_least" ? "≥" : "≤"}`;
    const limit = `${comparison} ${limitText(style, value)}`;
    if (!scope) return limit;
    if (scope === "gap") return fill(STATUS_LINES.gap, { limit: `${comparison} ${inPoints(limitText(style, value))}` });
    const plural = scope === "class" ? "classes" : "groups";
    const parts = failing.length ? namesOrCount(failing, most, scope, plural) : `each ${scope}`;
    return fill(STATUS_LINES.inParts, { limit, parts });
  }).join(checks.some((one) => one.failing?.length) ? "; " : ", ");
  return confidence ? fill(STATUS_LINES.withConfidence, { limits, confidence: statedPercent(confidence) }) : limits;
}

/** `isPartial` says that the goal has further limits, which do not apply to these rows alone. */
export function Verdict({ context, isPartial }: ViewProps & { isPartial?: boolean }) {
  const { page, subject, results, whatIf } = context;
  const goal = subject.goal!;
  const found = [...checkRequirements(goal, results), ...partChecks(page, subject, results, whatIf)];
  const met = allMet(found);

  // Unless the goal asks it of each group, a group that misses a limit is only pointed out.
  const [byGroup, ofGroups] = [groupsOf(subject), groupGoal(goal, "group")];
  const names = ofGroups.requirements.map((one) => one.metric);
  const advises = met && byGroup && names.length && goal.each !== "group";
  const groups = advises ? partResults(page, subject, results, byGroup, { names, whatIf }) : [];
  const isUnchecked = advises && !groups.length;
  const statuses = groups.map((group) => goalStatus(ofGroups, group.results));
  const [missed, unjudged] = ["missed", "cannot be judged"]
    .map((status) => groups.filter((_, i) => statuses[i] === status).map(({ name }) => name));

  const [longGroups, longClasses] = useMemo(
    () => [byGroup?.parts.map(({ name }) => name) ?? [], subject.classes].map(longestList),
    [subject],
  );
  const longFailing = goal.each === "class" ? longClasses : longGroups;
  const behaviour = met && trivialBehaviour(goal, results) || "";

  let template = isPartial ? STATUS_LINES.partMet : STATUS_LINES.met;
  if (met === null) template = STATUS_LINES.unknown;
  else if (!met) template = STATUS_LINES.missed;
  else if (behaviour) template = STATUS_LINES.trivial;
  else if (missed.length) template = STATUS_LINES.groupsMiss;
  else if (unjudged.length) template = STATUS_LINES.groupsUnjudged;
  else if (isUnchecked) template = STATUS_LINES.groupsUnknown;
  const limits = limitsText(context, found.filter((one) => one.met === met), longFailing.length);
  const named = missed.length ? missed : unjudged;
  const text = fill(template, { limits, behaviour, groups: namesOrCount(named, longGroups.length) });
  const tone = met === false ? "cl-alarm" : !met || behaviour || named.length || isUnchecked ? "cl-caution" : "cl-good";

  // The badge's slot has room for the longest verdict, so that one that changes during a drag does not move the slider.
  const longest = useMemo(() => {
    const missedIn = (failing: string[]) =>
      fill(STATUS_LINES.missed, { limits: limitsText(context, found.map((one) => ({ ...one, failing })), MAX_NAMES) });
    return longestFirst([
      missedIn([]),
      missedIn(longFailing),
      fill(STATUS_LINES.groupsUnjudged, { groups: namesOrCount(longGroups, MAX_NAMES) }),
      byGroup ? STATUS_LINES.groupsUnknown : "",
      limitsParts(goal) ? fill(STATUS_LINES.trivial, { behaviour: "answers 99.99% of the rows" }) : "",
    ])[0];
  }, [subject]);
  return (
    <div class="cl-verdict-slot" data-longest={longest}>
      <div class={`cl-verdict ${tone}`} data-view="verdict" data-met={String(met)} role="status">{text}</div>
    </div>
  );
}
