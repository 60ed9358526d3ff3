// Every metric, with its baseline and what it means.

import { IntervalText, Panel, Value } from "../../components/Panel.tsx";
import { type Column, Table } from "../../components/Table.tsx";
import type { ViewProps } from "../../model/context.ts";
import { sentence, valueText } from "../../model/formatting.ts";
import { informativeBaseline, type Metric } from "../../model/results.ts";

export function AllMetrics({ context: { subject, results } }: ViewProps) {
  const columns: Column<Metric>[] = [
    { title: "Metric", value: (m) => m.title },
    {
      title: "Value",
      value: (m) => m.value,
      show: (m) => (
        <b>
          <Value metric={m} />
        </b>
      ),
      numeric: true,
    },
    {
      title: "95% interval",
      value: (m) => intervalText(m),
      show: (m) => m.interval() && <IntervalText metric={m} />,
      numeric: true,
    },
    {
      title: "Baseline",
      value: informativeBaseline,
      show: (m) => informativeBaseline(m) === null ? "" : valueText(m, m.baseline),
      numeric: true,
    },
    { title: "Meaning", value: (m) => sentence(m, results.fields, subject) },
  ];
  return (
    <Panel view="all_metrics" title="All metrics" hint="the baseline is the score of the best constant answer">
      <Table label="All metrics" columns={columns} rows={Object.values(results.metrics)} />
    </Panel>
  );
}

function intervalText(metric: Metric): string | null {
  const interval = metric.interval();
  return interval && Number.isFinite(interval.low) ? `${interval.low} to ${interval.high} (${interval.method})` : null;
}
