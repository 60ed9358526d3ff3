// The Breakdown tab's table: each part's size, its value and interval against all rows, and its mistakes.

import { Fragment } from "preact";
import { type Column, Table } from "../../../components/Table.tsx";
import { type PageBreakdown, PART_NOUNS, partResults } from "../../../model/breakdown/breakdowns.ts";
import type { ViewContext } from "../../../model/context.ts";
import { count, counted, percent, valueText } from "../../../model/formatting.ts";
import { goalStatus, groupGoal } from "../../../model/goal.ts";
import { denominatorOf, mistakesOf, type PartRow, valueRange } from "../../../model/breakdown/partTable.ts";
import type { Metric } from "../../../model/results.ts";
import { sum } from "../../../model/teaching/formula.ts";
import { canShowPartRows, PartButton, PartRowsLink } from "../../focus/PartButton.tsx";
import { barPercent } from "../metrics.tsx";

const [AND, WORSE] = [" and ", "▼ "];
const ROWS_SHOWN = 20;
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
    value: (row) => goalStatus(goal, row.results),
    show: (row) => <GoalStatus status={goalStatus(goal, row.results)} />,
  }];
  const columns: Column<PartRow>[] = [
    {
      title: noun[0].toUpperCase() + noun.slice(1),
      value: (row) => row.name,
      show: (row) => (
        <PartButton context={context} place={place(row)}>
          {breakdown.kind === "time" ? <span class="cl-period">{row.name}</span> : <PartName row={row} />}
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
        if (!wrong(row) || !canShowPartRows(context, place(row))) return count(wrong(row));
        const text = `See ${counted(wrong(row), mistakes.one, mistakes.many)}`;
        return <PartRowsLink context={context} place={place(row)} set={mistakes.set}>{text}</PartRowsLink>;
      },
      numeric: true,
    },
  ];

  function lines(sorted: PartRow[]) {
    const all = partResults(context.page, subject, results, breakdown, { names, whatIf: context.whatIf });
    const figures = names.flatMap((name): Column<PartRow>[] => {
      const { title } = results.metrics[name];
      const metric = (row: PartRow) => all[row.index].results.metrics[name];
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

  const footer = breakdown.kind === "fold" && (
    <tr>
      <th scope="row" colSpan={2 + goalColumns.length}>Mean of the folds</th>
      <td class="cl-number">{meanText(overall, rows)}</td>
      <td colSpan={3} />
    </tr>
  );
  return (
    <Table
      label={breakdown.kind === "slices" ? breakdown.title : `By ${breakdown.title}`}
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

/** A slice shows each of its conditions as a tag. */
function PartName({ row: { name, conditions } }: { row: PartRow }) {
  if (!conditions) return <>{name}</>;
  const tags = conditions.map((text, i) => (
    <Fragment key={i}>
      {i > 0 && <span class="cl-and">{AND}</span>}
      <span class="cl-tag">{text}</span>
    </Fragment>
  ));
  return <>{tags}</>;
}

function GoalStatus({ status }: { status: string }) {
  if (status === "missed") return <b class="cl-alarm">✕&nbsp;missed</b>;
  return <span class={status === "met" ? undefined : "cl-caution"}>{status}</span>;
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
