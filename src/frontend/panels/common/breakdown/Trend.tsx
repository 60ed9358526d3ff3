// A metric over time, beside what may explain a change: the share of positives, the share flagged and the scores' drift.

import { useMemo } from "preact/hooks";
import { Chart } from "../../../components/chart/Chart.tsx";
import { Panel } from "../../../components/Panel.tsx";
import type { PageBreakdown } from "../../../model/breakdown/breakdowns.ts";
import type { ViewContext } from "../../../model/context.ts";
import { limitText, type Style, valueText } from "../../../model/formatting.ts";
import { groupGoal } from "../../../model/goal.ts";
import { type PartRow, shareOfPositives } from "../../../model/breakdown/partTable.ts";
import type { Metric } from "../../../model/results.ts";

const PADDING = { left: 50, right: 30, top: 10, bottom: 44 };
const SHARE: Style = { percent: true, bounded: true };
const INDEX: Style = { percent: false, bounded: true };
/** By convention, a population stability index above this is a large shift. */
const LARGE_SHIFT = 0.25;

interface Point {
  value: number;
  low?: number | null;
  high?: number | null;
  worse?: boolean;
}

interface Series {
  view: string;
  title: string;
  hint?: string;
  style: Style;
  points: Point[];
  /** Horizontal lines, with their labels. */
  limits?: { value: number; text: string; goal: boolean }[];
}

/** `rows` are in order of time. */
export function Trend(
  { context, breakdown, rows }: { context: ViewContext; breakdown: PageBreakdown; rows: PartRow[] },
) {
  const { subject } = context;
  const { name, title } = rows[0].metric;
  const point = (metric: Metric): Point => ({ value: metric.value, ...metric.interval() });
  const main: Series = {
    view: "trend",
    title: `${title} by ${breakdown.title}`,
    hint: rows.some((row) => row.metric.interval()) ? "with 95% intervals" : undefined,
    style: rows[0].metric,
    points: rows.map((row) => ({ ...point(row.metric), worse: row.isWorse })),
    limits: (subject.goal ? groupGoal(subject.goal, "time").requirements : [])
      .filter((one) => one.metric === name)
      .map(({ value }) => ({ value, text: `goal ${limitText(rows[0].metric, value)}`, goal: true })),
  };
  const beside: Series[] = [];
  if (subject.binary) {
    const points = rows.map((row) => ({ value: shareOfPositives(row.results.fields) }));
    beside.push({ view: "trend_positives", title: "Share of positives", style: SHARE, points });
  }
  const answered = ["flagged", "coverage"].find((one) => one in rows[0].results.metrics);
  if (answered) {
    const points = rows.map((row) => ({ value: row.results.metrics[answered].value }));
    const title = answered === "flagged" ? "Share flagged" : "Share answered";
    beside.push({ view: `trend_${answered}`, title, style: SHARE, points });
  }
  if ("psi" in rows[0]) {
    beside.push({
      view: "trend_psi",
      title: subject.table === "regression" ? "Drift of the predictions" : "Drift of the scores",
      hint: `PSI against the first ${breakdown.title}; over ${LARGE_SHIFT} is large`,
      style: INDEX,
      points: rows.map((row) => ({ value: row.psi ?? NaN })),
      limits: [{ value: LARGE_SHIFT, text: "", goal: false }],
    });
  }
  const draw = (series: Series, height: number) => (
    <TrendChart key={series.view} context={context} breakdown={breakdown} series={series} height={height} />
  );
  return (
    <>
      {draw(main, 160)}
      {beside.length > 0 && <div class="cl-trends">{beside.map((series) => draw(series, 70))}</div>}
    </>
  );
}

function TrendChart(
  { context, breakdown, series, height }: {
    context: ViewContext;
    breakdown: PageBreakdown;
    series: Series;
    height: number;
  },
) {
  const { view, title, hint, style, points, limits = [] } = series;
  const zero = view !== "trend"; // Without intervals, an axis that did not start at 0 would make noise look like change.
  const names = useMemo(() => breakdown.parts.map(({ name }) => name), [breakdown]);
  const periods = points.map(({ value, low = null, high = null, worse = false }, position) => ({
    position,
    value: Number.isFinite(value) ? value : null,
    low,
    high,
    worse,
    Period: names[position],
    Value: valueText(style, value) + (low === null ? "" : ` (${valueText(style, low)} to ${valueText(style, high)})`),
  }));
  // Vega redraws only when it gets a new object, so the charts that a drag does not change cost nothing.
  const feed = useMemo(
    () => ({ periods, limits, names, percent: style.percent, zero }),
    [JSON.stringify([periods, limits]), names, style.percent],
  );
  return (
    <Panel view={view} title={title} hint={hint}>
      <Chart spec={context.page.specs.trend} label={title} feed={feed} height={height} padding={PADDING} />
    </Panel>
  );
}
