// The Breakdown tab's table: each part's size, its value and interval against all rows, and its mistakes.

import { Fragment } from "preact";
import { partNote } from "../../../components/Download.tsx";
import { type Column, Table } from "../../../components/Table.tsx";
import { countedPartResults, type PageBreakdown, PART_NOUNS } from "../../../model/breakdown/breakdowns.ts";
import type { ViewContext } from "../../../model/context.ts";
import { count, percent, valueText } from "../../../model/formatting.ts";
import { checkRequirements, goalStatus, groupGoal } from "../../../model/goal.ts";
import { denominatorOf, mistakesOf, type PartRow, valueRange } from "../../../model/breakdown/partTable.ts";
import type { Metric } from "../../../model/results.ts";
import { sum } from "../../../model/teaching/formula.ts";
import type { Goal } from "../../../schema/page.ts";
import { canShowPartRows, PartButton, PartRowsLink } from "../../focus/PartButton.tsx";
import { barPercent } from "../metrics.tsx";

const [AND, SEE, WORSE] = [" and ", "See ", "▼ "];
const ROWS_SHOWN = 20;
const MAX_UNBROKEN = 24; // A name with more characters may wrap.
const PERIODS_SHOWN = 36; // The default period never gives more.

interface Props {
  context: ViewContext;
  breakdown: PageBreakdown;
  rows: PartRow[];
  /** The metrics of the download. */
  names: string[];
}

export function PartTable({ context, breakdown, rows, names }: Props) {
  const { subject, results } = context;
  const overall = results.metrics[rows[0].metric.name];
  const noun = PART_NOUNS[breakdown.kind];
  const weighted = subject.weighted ? " (weighted)" : "";
  const [denominator, mistakes] = [denominatorOf(subject, overall.name), mistakesOf(subject, overall.name)];
  const size = (row: PartRow) => denominator?.count(row.results.fields) ?? row.rows;
  const wrong = (row: PartRow) => mistakes.count(row.results.fields);
  const share = (row: PartRow) => wrong(row) / mistakes.count(results.fields);
  const place = (row: PartRow): [number, number] => [breakdown.index, row.index];
  const hasIntervals = rows.some(({ metric }) => metric.interval());
  const range = valueRange(overall, [overall.value, ...rows.flatMap(({ metric }) => extent(metric))]);
  // The page has no matrix of each part, from which to judge its classes.
  const goal = subject.goal && subject.goal.each !== "class" ? groupGoal(subject.goal, breakdown.kind) : null;
  const goalColumns: Column<PartRow>[] = !goal?.requirements.length ? [] : [{
    title: "Goal",
    value: (row) => goalText(goal, row, "missed: "),
    show: (row) => <GoalStatus goal={goal} row={row} />,
  }];
  const columns: Column<PartRow>[] = [
    {
      title: noun[0].toUpperCase() + noun.slice(1),
      value: (row) => row.name,
      show: (row) => (
        <PartButton context={context} place={place(row)}>
          <PartName row={row} />
        </PartButton>
      ),
    },
    ...goalColumns,
    {
      title: denominator ? denominator.title + weighted : "Rows",
      value: size,
      show: (row) => count(size(row)),
      numeric: true,
    },
    { title: overall.title, value: (row) => row.metric.value, show: (row) => <PartValue row={row} />, numeric: true },
    {
      title: hasIntervals ? "with its 95%\u00a0interval ·\u00a0│\u00a0overall" : "│ overall",
      value: (row) => row.metric.value,
      show: (row) => <IntervalPlot row={row} overall={overall.value} range={range} />,
      unsorted: true,
    },
    {
      title: `Share of ${mistakes.many}`,
      value: share,
      show: (row) => Number.isNaN(share(row)) ? "–" : percent(share(row), 0),
      numeric: true,
    },
    {
      title: mistakes.many[0].toUpperCase() + mistakes.many.slice(1) + weighted,
      value: wrong,
      show(row) {
        if (!wrong(row) || !mistakes.set || !canShowPartRows(context, place(row))) return count(wrong(row));
        const noun = wrong(row) === 1 ? mistakes.one : mistakes.many;
        return (
          <PartRowsLink
            context={context}
            place={place(row)}
            set={mistakes.set}
            label={`${SEE}${count(wrong(row))} ${noun}`}
          >
            <span class="cl-if-wide">{SEE}</span>
            {count(wrong(row))}
            <span class="cl-if-wide">{` ${noun}`}</span>
          </PartRowsLink>
        );
      },
      numeric: true,
    },
  ];

  function lines(sorted: PartRow[]) {
    const all = countedPartResults(context.page, subject, results, breakdown, { names, whatIf: context.whatIf });
    const byIndex = new Map(all.map((part) => [part.index, part]));
    const figures = names.flatMap((name): Column<PartRow>[] => {
      const { title } = results.metrics[name];
      const metric = (row: PartRow) => byIndex.get(row.index)!.results.metrics[name];
      const ends = all.some((part) => part.results.metrics[name].interval()) ? ["low", "high"] as const : [];
      return [
        { title, value: (row) => metric(row).value },
        ...ends.map((end) => ({
          title: `${title} ${end}`,
          value: (row: PartRow) => metric(row).interval()?.[end] ?? null,
        })),
      ];
    });
    const drift: Column<PartRow>[] = "psi" in rows[0] ? [{ title: "PSI", value: (row) => row.psi ?? null }] : [];
    const sizes: Column<PartRow> = { title: "Rows", value: (row) => row.rows };
    const written = [columns[0], ...goalColumns, sizes, ...columns.slice(-2), ...figures, ...drift];
    return [written.map(({ title }) => title), ...sorted.map((row) => written.map(({ value }) => value(row)))];
  }

  const isComplete = rows.length === breakdown.parts.length;
  const label = breakdown.kind === "slices" ? breakdown.title : `By ${breakdown.title}`;
  const note = isComplete ? "" : partNote(rows.length, breakdown.parts.length, PART_NOUNS[breakdown.kind]);
  const footer = breakdown.kind === "fold" && isComplete && (
    <tr>
      <th scope="row" colSpan={2 + goalColumns.length}>Mean of the folds</th>
      <td class="cl-number">{meanText(overall, rows)}</td>
      <td colSpan={3} />
    </tr>
  );
  return (
    <Table
      label={label}
      download={{ name: label, note }}
      columns={columns}
      rows={rows}
      footer={footer}
      lines={lines}
      marked={(row) => String(context.part?.place) === String(place(row))}
      sortable
      limit={breakdown.kind === "time" ? PERIODS_SHOWN : ROWS_SHOWN}
    />
  );
}

function extent(metric: Metric): number[] {
  const interval = metric.interval();
  return [metric.value, interval?.low ?? NaN, interval?.high ?? NaN];
}

function meanText(metric: Metric, rows: PartRow[]): string {
  const values = rows.map((row) => row.metric.value).filter((value) => !Number.isNaN(value));
  const text = valueText(metric, sum(values, (value) => value) / values.length);
  return values.length < rows.length ? `${text} (${values.length} of ${rows.length})` : text;
}

/** A slice shows each of its conditions as a tag. A combination of groups wraps between its values first. */
function PartName({ row: { name, conditions } }: { row: PartRow }) {
  if (!conditions) {
    const values = name.split(/(?<=,) /).map((value, i) => (
      <Fragment key={i}>
        {i > 0 && " "}
        <span class={value.length <= MAX_UNBROKEN ? "cl-one-line" : "cl-long-name"}>{value}</span>
      </Fragment>
    ));
    return <>{values}</>;
  }
  const tags = conditions.map((text, i) => (
    <Fragment key={i}>
      {i > 0 && <span class="cl-and">{AND}</span>}
      <span class="cl-tag">{text}</span>
    </Fragment>
  ));
  return <>{tags}</>;
}

/** Names the metrics that miss the goal or are undefined, since the table may be showing another. */
function goalText(goal: Goal, { results }: PartRow, missed: string): string {
  const status = goalStatus(goal, results);
  const failed = checkRequirements(goal, results).filter(({ met }) => met === false).map(({ reached }) => reached);
  const words = (metrics: Metric[]) => [...new Set(metrics.map(({ word }) => word))].join(", ");
  if (status === "missed") return missed + words(failed.filter(({ value }) => !Number.isNaN(value)));
  return status === "cannot be judged" ? `${words(failed)} undefined` : status;
}

function GoalStatus({ goal, row }: { goal: Goal; row: PartRow }) {
  const [status, text] = [goalStatus(goal, row.results), goalText(goal, row, "✕\u00a0")];
  if (status === "missed") return <b class="cl-alarm cl-missed">{text}</b>;
  return <span class={status === "met" ? undefined : "cl-caution"}>{text}</span>;
}

function PartValue({ row: { metric, isWorse } }: { row: PartRow }) {
  return (
    <b data-part={metric.name} data-value={Number.isNaN(metric.value) ? "null" : metric.value}>
      {isWorse && <span class="cl-alarm cl-worse" title="Clearly worse">{WORSE}</span>}
      {valueText(metric, metric.value)}
    </b>
  );
}

function IntervalPlot({ row, overall, range: [start, end] }: { row: PartRow; overall: number; range: number[] }) {
  const [value, low, high] = extent(row.metric);
  const at = (number: number) => (number - start) / (end - start);
  const text = Number.isNaN(low) ? undefined : `${valueText(row.metric, low)} to ${valueText(row.metric, high)}`;
  return (
    <span
      class={row.isWorse ? "cl-interval cl-alarm" : "cl-interval"}
      role={text ? "img" : undefined}
      aria-label={text}
      title={text}
    >
      {text && <span style={{ left: barPercent(at(low)), right: barPercent(1 - at(high)) }} />}
      {Number.isFinite(overall) && <i style={{ left: barPercent(at(overall)) }} />}
      {Number.isFinite(value) && <b style={{ left: barPercent(at(value)) }} />}
    </span>
  );
}
