// The sentence above the Breakdown tab's table, and the note under it.

import { groupsOf, type PageBreakdown, PART_NOUNS } from "../../../model/breakdown/breakdowns.ts";
import type { ViewContext } from "../../../model/context.ts";
import {
  count,
  counted,
  inPoints,
  inText,
  limitText,
  listed,
  thresholdText,
  valueText,
} from "../../../model/formatting.ts";
import { gapInterval, gapOf } from "../../../model/breakdown/gaps.ts";
import { isTested, type PartRow } from "../../../model/breakdown/partTable.ts";
import type { Metric } from "../../../model/results.ts";
import { shownValue, stopText } from "../../../model/stops.ts";
import { describeThreshold, startingThreshold, upperValue } from "../../../model/threshold.ts";

const MAX_NAMES = 3;

interface Props {
  context: ViewContext;
  breakdown: PageBreakdown;
}

export function Finding({ context, breakdown, rows }: Props & { rows: PartRow[] }) {
  const overall = context.results.metrics[rows[0].metric.name];
  return (
    <div class="cl-finding" data-finding>
      {overall.title} is {valueText(overall, overall.value)} overall. {worseSentence(breakdown, overall, rows)}{" "}
      {breakdown.kind === "slices" && otherMetricSentence(searchedMetric(context, breakdown), overall)}
      {breakdown.shift} {breakdown.kind === "group" && <Gap context={context} breakdown={breakdown} rows={rows} />}{" "}
      {context.canShowPart([breakdown.index, rows[0].index]) && (
        <span class="cl-aside cl-invitation">
          Click a {PART_NOUNS[breakdown.kind]} to see the whole page for its rows.
        </span>
      )}
    </div>
  );
}

/** Stands in for the finding, which needs every part, at a threshold where the page has the counts of only some. */
export function SomeParts({ context: { subject, results }, breakdown, rows }: Props & { rows: PartRow[] }) {
  const overall = results.metrics[rows[0].metric.name];
  const all = counted(breakdown.parts.length, PART_NOUNS[breakdown.kind]);
  const start = describeThreshold(startingThreshold(subject), (value) => stopText(subject, value));
  const text = `To keep this page small, only ${count(rows.length)} of the ${all} follow the slider. ` +
    `It has them all at its starting ${subject.slider!.name.toLowerCase()} (${start}).`;
  return (
    <div class="cl-finding" data-finding>
      {overall.title} is {valueText(overall, overall.value)} overall. {text}
    </div>
  );
}

function worseSentence(breakdown: PageBreakdown, overall: Metric, rows: PartRow[]): string {
  const { kind } = breakdown;
  const [noun, worse] = [PART_NOUNS[kind], rows.filter((row) => row.isWorse)];
  const than = kind === "time" ? " than the periods before it" : "";
  const canDiffer = rows.length > 1 || kind === "slices";
  const isKnown = isTested(breakdown, overall) && canDiffer && rows.some(({ metric }) => metric.interval());
  if (!worse.length && !isKnown) return "";
  if (!worse.length && kind === "slices") return "It is not clearly worse in any listed slice.";
  if (!worse.length) return `No ${noun} is clearly worse${than}.`;
  const clearly = `It is clearly ${overall.better === "higher" ? "lower" : "higher"}`;
  let where = `${worse.length} of the ${counted(rows.length, noun)}`;
  if (kind === "slices" && worse.length === rows.length) where = rows.length > 1 ? "these slices" : "this slice";
  else if (kind !== "slices" && worse.length <= MAX_NAMES) {
    const names = worse.map(({ name }) => kind === "time" ? name : inText(name));
    where = (kind === "fold" ? "fold " : "") + listed(names);
  }
  return `${clearly} ${kind === "group" ? "for" : "in"} ${where}${
    kind === "time" ? " than in the periods before" : ""
  }.`;
}

export function searchedMetric({ results }: ViewContext, breakdown: PageBreakdown): Metric {
  return results.metrics[breakdown.searched_metric ?? breakdown.metric!];
}

/** The list of slices says nothing of where any other metric is at its worst. */
function otherMetricSentence(searched: Metric, shown: Metric): string {
  return searched.name === shown.name ? "" : `The search was for worse ${searched.word}, not ${shown.word}.`;
}

function Gap({ context: { subject }, breakdown, rows }: Props & { rows: PartRow[] }) {
  const metrics = rows.map((row) => row.metric);
  const gap = gapOf(metrics);
  if (!gap?.value) return null;
  const [lowest, highest] = [rows[gap.lowest], rows[gap.highest]];
  const { name, percent, bounded } = lowest.metric;
  const judged = groupsOf(subject)!;
  const isJudged = breakdown.index === judged.index;
  const limit = subject.goal?.gaps?.find((one) => one.metric === name)?.value;
  const style = { percent, bounded, limits: limit !== undefined && isJudged ? [limit] : [] };
  const { low = null, high = null } = breakdown.gaps?.[name] ?? gapInterval(metrics, subject.weighted) ?? {};
  const [lowText, highText] = [low, high].map((end) => valueText(style, end).replace("%", ""));
  const allowed = limit !== undefined && inPoints(limitText(style, limit));
  return (
    <>
      The gap from {inText(lowest.name)} to {inText(highest.name)} is{" "}
      <span data-gap={name} data-value={gap.value} data-low={low} data-high={high}>
        {inPoints(valueText(style, gap.value))}
      </span>
      {low !== null && high !== null &&
        ` (95% interval ${lowText} to ${highText}${low ? "" : ", so it may be chance"})`}.
      {allowed && ` The goal allows ${allowed}${isJudged ? "" : ` between the groups of ${judged.title}`}.`}
    </>
  );
}

export function Footnote({ context, breakdown, hasMarks }: Props & { hasMarks?: boolean }) {
  const { kind } = breakdown;
  const than = kind === "time" ? "that of the periods before" : "that of all rows";
  const marks = `▼ marks a value that is worse than ${than} by more than chance, given the number of ${
    PART_NOUNS[kind]
  }s.`;
  const sentences = kind === "slices"
    ? [searchNote(context, breakdown)]
    : [kind === "fold" && "The spread over folds is not a confidence interval.", hasMarks && marks];
  return <div class="cl-note cl-footnote">{sentences.filter(Boolean).join(" ")}</div>;
}

function searchNote(context: ViewContext, breakdown: PageBreakdown): string {
  const [{ subject }, { parts, searched = 0 }] = [context, breakdown];
  const start = upperValue(startingThreshold(subject));
  const { word, formula } = searchedMetric(context, breakdown);
  let at = "";
  if (start !== null && formula) {
    const noun = subject.slider!.name.toLowerCase();
    at = breakdown.searched_earlier
      ? ` at an earlier ${noun}`
      : ` at the ${noun} ${thresholdText(shownValue(subject.tally, start))}`;
  }
  return `Searched ${counted(searched, "column")}${
    searched > 1 ? ", alone and in pairs," : ""
  } for worse ${word}${at}. ` +
    "Only differences too large to be chance, given the size of the search, are listed." +
    (parts.length > 1 ? " Slices may overlap." : "");
}
