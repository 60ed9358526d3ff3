// The panel `breakdown`: one metric in each group, period, slice or fold, against its value in all rows.

import { useContext, useMemo } from "preact/hooks";
import { Memo } from "../../../components/Memo.tsx";
import { Panel } from "../../../components/Panel.tsx";
import { Printing } from "../../../components/Tabs.tsx";
import { breakdownsOf, countedPartResults, type PageBreakdown } from "../../../model/breakdown/breakdowns.ts";
import type { ViewContext, ViewProps } from "../../../model/context.ts";
import { groupGoal } from "../../../model/goal.ts";
import {
  criticalValue,
  isTested,
  isWorseThan,
  partMetrics,
  type PartRow,
  worstFirst,
} from "../../../model/breakdown/partTable.ts";
import { worseThanBefore } from "../../../model/breakdown/periods.ts";
import { parseIndex } from "../../../model/settings.ts";
import { sameThreshold, startingThreshold } from "../../../model/threshold.ts";
import { FocusLimit } from "../../focus/PartButton.tsx";
import { headlineMetrics } from "../metrics.tsx";
import { Finding, Footnote, searchedMetric, SomeParts } from "./Finding.tsx";
import { PartTable } from "./PartTable.tsx";
import { Trend } from "./Trend.tsx";

export function Breakdown({ context }: ViewProps) {
  const { page, subject, settings, results } = context;
  const breakdowns = useMemo(() => breakdownsOf(subject), [subject]);
  const metrics = useMemo(() => breakdowns.map((one) => partMetrics(page, subject, one)), [breakdowns]);
  const printing = useContext(Printing);
  const chosen = breakdowns[parseIndex(settings.get("by"), breakdowns.length) ?? 0];

  // Python picks the metric that differs most at the starting threshold, so a drag never changes it.
  function metricOf({ index, metric }: PageBreakdown): string {
    const wanted = [settings.get("metric"), metric, ...subject.watched, ...headlineMetrics(context), ...metrics[index]];
    return wanted.find((name) => metrics[index].includes(name!))!;
  }

  if (printing) {
    return (
      <div class="cl-stack cl-breakdown" data-view="breakdown">
        {breakdowns.map((one) => (
          <Panel key={one.index} view="parts" title={one.kind === "slices" ? one.title : `By ${one.title}`}>
            <Parts context={context} breakdown={one} name={metricOf(one)} names={metrics[one.index]} />
          </Panel>
        ))}
      </div>
    );
  }
  const [name, names] = [metricOf(chosen), metrics[chosen.index]];
  return (
    <div class="cl-panel cl-breakdown" data-view="breakdown">
      <div class="cl-toolbar">
        <div class="cl-chips" role="group" aria-label="Break down by">
          <span aria-hidden="true">By</span>
          {breakdowns.map(({ index, title }) => (
            <button
              key={index}
              type="button"
              class="cl-button"
              aria-pressed={index === chosen.index}
              onClick={() => settings.set({ by: index ? String(index) : null })}
            >
              {title}
            </button>
          ))}
        </div>
        {names.length > 0 && (
          <label>
            <span aria-hidden="true">Metric</span>
            <select
              class="cl-button"
              aria-label="Metric"
              value={name}
              onChange={(event) => settings.set({ metric: event.currentTarget.value })}
            >
              <Memo deps={[names]}>
                {names.map((one) => <option key={one} value={one}>{results.metrics[one].title}</option>)}
              </Memo>
            </select>
          </label>
        )}
      </div>
      <Parts key={chosen.index} context={context} breakdown={chosen} name={name} names={names} />
    </div>
  );
}

interface Props {
  context: ViewContext;
  breakdown: PageBreakdown;
  /** The metric that is shown. */
  name: string;
  /** All the metrics that the parts have. */
  names: string[];
}

function Parts({ context, breakdown, name, names }: Props) {
  const { page, subject, results, whatIf } = context;
  const rows = useMemo(() => rowsOf(context, breakdown, name), [page, subject, results, whatIf, breakdown, name]);
  if (!breakdown.parts.length) {
    return (
      <>
        <div data-finding>
          No slice stands out: {searchedMetric(context, breakdown).word}{" "}
          is not clearly worse in any slice of up to two thirds of the rows.
        </div>
        <Footnote context={context} breakdown={breakdown} />
      </>
    );
  }
  if (!rows.length) return <div class="cl-aside">Unavailable: the page has no breakdown at these thresholds.</div>;
  // The search ranks its slices by more than their values, and the page keeps that order, like that of time.
  const keepsOrder = breakdown.kind === "time" || breakdown.kind === "slices" && name === breakdown.metric;
  const ordered = keepsOrder ? rows : worstFirst(rows);
  const isComplete = rows.length === breakdown.parts.length;
  return (
    <>
      {isComplete
        ? <Finding context={context} breakdown={breakdown} rows={ordered} />
        : <SomeParts context={context} breakdown={breakdown} rows={ordered} />}
      {breakdown.kind === "time" && isComplete && <Trend context={context} breakdown={breakdown} rows={rows} />}
      <PartTable context={context} breakdown={breakdown} rows={ordered} names={names} />
      <Footnote context={context} breakdown={breakdown} hasMarks={rows.some((row) => row.isWorse)} />
      <FocusLimit context={context} breakdown={breakdown.index} />
    </>
  );
}

function rowsOf({ page, subject, results, whatIf }: ViewContext, breakdown: PageBreakdown, name: string): PartRow[] {
  const limited = subject.goal ? groupGoal(subject.goal, breakdown.kind).requirements.map((one) => one.metric) : [];
  const names = [name, ...limited, ...breakdown.kind === "time" ? ["flagged", "coverage"] : []];
  const parts = countedPartResults(page, subject, results, breakdown, { names, whatIf });
  if (!parts.length) return [];
  const [metrics, z] = [parts.map((part) => part.results.metrics[name]), criticalValue(breakdown)];
  const overall = results.metrics[name];
  let isWorse = metrics.map(() => false);
  // A period is tested against all those before it.
  if (isTested(breakdown, overall) && (breakdown.kind !== "time" || parts.length === breakdown.parts.length)) {
    isWorse = breakdown.kind === "time"
      ? worseThanBefore(parts.map((part) => part.results), name, z)
      : parts.map((part, i) =>
        isWorseThan(overall.value, metrics[i], z, subject.weighted ? part.results.fields : undefined)
      );
  }
  const pythonsHold = !overall.formula || !whatIf && sameThreshold(results.threshold, startingThreshold(subject));
  return parts.map((part, i) => (
    { ...part, metric: metrics[i], isWorse: isWorse[i] || pythonsHold && !!part.worse?.includes(name) }
  ));
}
