// Gain and lift: the share of positives among the top-scoring rows, and how that compares with chance.

import { useMemo } from "preact/hooks";
import { Chart } from "../../components/chart/Chart.tsx";
import { useSweep } from "../../components/chart/useSweep.ts";
import { Memo } from "../../components/Memo.tsx";
import { Panel } from "../../components/Panel.tsx";
import { type Column, Table } from "../../components/Table.tsx";
import type { ViewProps } from "../../model/context.ts";
import { fixed, percent, valueText } from "../../model/formatting.ts";
import type { Fields } from "../../model/teaching/formula.ts";
import { metricFunction } from "../../model/results.ts";
import { upperValue } from "../../model/threshold.ts";

export function Gain({ context }: ViewProps) {
  const { page, results, move } = context;
  const sweep = useSweep(context);
  const text = (name: string, value: number) => valueText(results.metrics[name], value);
  const [flagged, recall, precision] = ["flagged", "recall", "precision"].map((name) => metricFunction(page, name));
  const lift = (fields: Fields) => recall(fields) / flagged(fields);
  const times = (value: number) => Number.isNaN(value) ? "undefined" : `${fixed(value, 1)}×`;
  const highestLift = useMemo(() => Math.max(1, ...sweep.stops.map((stop) => lift(stop) || 0)), [sweep.stops]);

  function moveToShare(share: number) {
    const distance = (stop: Fields) => Math.abs(flagged(stop) - share);
    move(sweep.allStops().reduce((best, stop) => distance(stop) <= distance(best) ? stop : best).threshold);
  }

  const columns: Column<Fields>[] = [
    {
      title: "Review",
      value: (row) => row.share,
      show: (row) => (
        <button type="button" class="cl-link" onClick={() => move(row.threshold)}>Top {percent(row.share, 0)}</button>
      ),
    },
    { title: "Threshold", value: (row) => row.threshold, hidden: true },
    { title: results.metrics.recall.title, value: recall, show: (row) => text("recall", recall(row)), numeric: true },
    {
      title: results.metrics.precision.title,
      value: precision,
      show: (row) => text("precision", precision(row)),
      numeric: true,
    },
    { title: "Lift", value: lift, show: (row) => times(lift(row)), numeric: true },
  ];
  const isCurrent = (row: Fields) => row.threshold === upperValue(results.threshold);
  const { fields } = results;
  return (
    <div class="cl-band cl-charts">
      <Memo deps={[sweep.budgets, sweep.budgets.map(isCurrent).join()]}>
        <Panel
          view="budgets"
          title="Review budgets"
          hint={context.part && "the top of all rows, and what it finds here"}
        >
          <Table label="Review budgets" columns={columns} rows={sweep.budgets} marked={isCurrent} />
        </Panel>
      </Memo>
      <Panel
        view="gain"
        title="Gain"
        hint={`the top ${text("flagged", flagged(fields))} catch ${text("recall", recall(fields))}`}
      >
        <Chart spec={page.specs.gain} label="Gain" feed={sweep} height={200} onDrag={moveToShare} />
      </Panel>
      <Panel view="lift" title="Lift" hint={times(lift(fields))}>
        <Chart spec={page.specs.lift} label="Lift" feed={{ ...sweep, highestLift }} height={200} onDrag={moveToShare} />
      </Panel>
    </div>
  );
}
