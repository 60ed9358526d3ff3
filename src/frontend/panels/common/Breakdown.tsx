// The panels `groups` and `folds`: the metrics of each one, with intervals, compared with those of all rows.

import { Panel } from "../../components/Panel.tsx";
import { type Column, Table } from "../../components/Table.tsx";
import type { ViewContext, ViewProps } from "../../model/context.ts";
import { count, valueText } from "../../model/formatting.ts";
import { sum } from "../../model/teaching/formula.ts";
import { breakdownsOf, type PageBreakdown, type PartResults, partResults } from "../../model/breakdowns.ts";
import { cannotBeJudged, verdict } from "../../model/goal.ts";
import type { Metric } from "../../model/results.ts";
import { barPercent, headlineMetrics } from "./metrics.tsx";

type Row = PartResults;
const AUC_METRICS = ["roc_auc", "average_precision", "roc_auc_macro"];

export function Breakdown({ context }: ViewProps) {
  return (
    <div data-view="breakdown">
      {breakdownsOf(context.subject).map((one) => <Parts key={one.index} context={context} breakdown={one} />)}
    </div>
  );
}

function Parts({ context, breakdown }: { context: ViewContext; breakdown: PageBreakdown }) {
  const [kind, noun] = breakdown.kind === "fold" ? ["folds", "Fold"] : ["groups", "Group"];
  const { page, subject, results: overall, whatIf } = context;
  const { goal } = subject;
  const extras = [...kind === "folds" ? AUC_METRICS : AUC_METRICS.slice(0, 1), "cost_per_row"];
  const withheld = breakdown.countsIn(overall.tally)?.[0].withheld ?? [];
  const names = [
    ...new Set([...goal?.requirements.map((one) => one.metric) ?? [], ...headlineMetrics(context), ...extras]),
  ]
    .filter((name) => name in overall.metrics && !withheld.includes(name));
  const rows = partResults(page, subject, overall, breakdown, { names, whatIf });
  // With many comparisons, some look bad by chance. This z keeps the chance of any false alarm in the table under 5%.
  const z = Math.sqrt(2 * Math.log(10 * rows.length * names.length));
  if (!rows.length) {
    return <Panel view={kind} hint="Unavailable: the page has no counts by group or fold at these thresholds." />;
  }
  const goalStatus = ({ results }: Row) =>
    cannotBeJudged(goal!, results)
      ? "cannot be judged"
      : { true: "met", false: "missed", null: "unknown" }[`${verdict(goal!, results)}`];
  const columns: Column<Row>[] = [
    { title: noun, value: (row) => row.name },
    ...goal
      ? [{
        title: "Goal",
        value: goalStatus,
        show: (row: Row) =>
          goalStatus(row) === "missed"
            ? <b class="cl-alarm">✕&nbsp;missed</b>
            : <span class={goalStatus(row) === "met" ? undefined : "cl-caution"}>{goalStatus(row)}</span>,
      }]
      : [],
    { title: "Rows", value: (row) => row.rows, show: (row) => count(row.rows), numeric: true },
    ...names.flatMap((name) => {
      const { title, bounds } = overall.metrics[name];
      const metricOf = (row: Row) => row.results.metrics[name];
      const ends = (bounds ? ["low", "high"] as const : []).map((end) => (
        { title: `${title} ${end}`, value: (row: Row) => metricOf(row).interval()![end], hidden: true }
      ));
      const show = (row: Row) => (
        <ValueWithInterval metric={metricOf(row)} overall={overall.metrics[name].value} z={z} />
      );
      return [{ title, value: (row: Row) => metricOf(row).value, show, numeric: true }, ...ends];
    }),
  ];
  const line = (title: string, text: (name: string) => string) => (
    <tr>
      <th scope="row" colSpan={goal ? 3 : 2}>{title}</th>
      {names.map((name) => <td key={name} class="cl-number">{text(name)}</td>)}
    </tr>
  );

  function mean(name: string) {
    const values = rows.map((row) => row.results.metrics[name].value).filter((value) => !Number.isNaN(value));
    const text = valueText(overall.metrics[name], sum(values, (value) => value) / values.length);
    return values.length < rows.length ? `${text} (${values.length} of ${rows.length})` : text;
  }

  const footer = (
    <>
      {line("All rows", (name) => valueText(overall.metrics[name], overall.metrics[name].value))}
      {kind === "folds" && line("Mean of the folds", mean)}
    </>
  );
  const hint = (
    <>
      bars are 95% intervals, the line is all rows · <b class="cl-alarm">▼</b> significantly worse than all rows
    </>
  );
  return (
    <Panel view={kind} title={`By ${noun.toLowerCase()}`} hint={hint}>
      <Table label={`${noun}s`} columns={columns} rows={rows} footer={footer} sortable limit={20} />
      {kind === "folds" && <div class="cl-note">The spread over folds is not a confidence interval.</div>}
    </Panel>
  );
}

/**
 * A value with a small chart of its interval. It is marked only if it is significantly worse than the overall value.
 */
function ValueWithInterval({ metric, overall, z }: { metric: Metric; overall: number; z: number }) {
  const { value, bounds, better } = metric;
  const { low = null, high = null } = bounds && !Number.isNaN(value) ? metric.interval()! : {};
  const isWorse = low !== null &&
    (better === "higher" ? metric.interval(z)!.high! < overall : metric.interval(z)!.low! > overall);
  const title = low === null ? undefined : `${valueText(metric, low)} to ${valueText(metric, high)}`;
  return (
    <span class={isWorse ? "cl-interval cl-alarm" : "cl-interval"} title={title}>
      {low !== null && (
        <span aria-hidden="true">
          <span style={{ left: barPercent(low), width: barPercent(high! - low) }} />
          <i style={{ left: barPercent(overall) }} />
          <b style={{ left: barPercent(value) }} />
        </span>
      )}
      <span data-part={metric.name} data-value={Number.isNaN(value) ? "null" : value}>
        {isWorse && "▼ "}
        {valueText(metric, value)}
      </span>
    </span>
  );
}
