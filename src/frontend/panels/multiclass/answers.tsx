// For several classes: how precision rises as less confident predictions are withheld, and how much can be automated.

import { Chart, WITH_LEGEND } from "../../components/chart/Chart.tsx";
import { useSweep } from "../../components/chart/useSweep.ts";
import { Panel } from "../../components/Panel.tsx";
import { type Column, Table } from "../../components/Table.tsx";
import type { ViewProps } from "../../model/context.ts";
import { listed, statedPercent, valueText } from "../../model/formatting.ts";
import type { Fields } from "../../model/teaching/formula.ts";
import { limitsOn, metricFunction } from "../../model/results.ts";
import { stopText, thresholdAt } from "../../model/stops.ts";
import { traitsOf, upperValue } from "../../model/threshold.ts";

export function Answers({ context }: ViewProps) {
  const { page, subject, results, move } = context;
  const sweep = useSweep(context);
  const style = { percent: true, bounded: true, limits: limitsOn(subject, "coverage") };
  const [coverage, precision] = ["coverage", "answer_precision"].map((name) =>
    metricFunction(page, name, subject.table)
  );
  const { budgets } = subject.slider!;
  const missed = budgets.filter((budget) => budget.missed).map(({ share }) => share);
  // Every precision that cannot be reached has the same nearest miss, so they share the last row.
  const rows = sweep.budgets.slice(0, budgets.length - missed.length + 1);
  const columns: Column<Fields>[] = [
    {
      title: "Correct answers",
      value: (row) => row.share,
      show(row) {
        const jump = (text: string) => (
          <button type="button" class="cl-link" onClick={() => move(row.threshold)}>{text}</button>
        );
        if (!missed.includes(row.share)) return jump(`At least ${statedPercent(row.share)}`);
        const nearest = valueText({ percent: true, bounded: true, limits: missed }, precision(row));
        return (
          <>
            {jump(`Nearest miss: ${nearest}`)}
            <div class="cl-note">No threshold reaches {listed(missed.map(statedPercent), "disjunction")}.</div>
          </>
        );
      },
    },
    { title: "Rows answered", value: coverage, show: (row) => <b>{valueText(style, coverage(row))}</b>, numeric: true },
    { title: "Answer precision", value: precision, hidden: true },
    {
      title: "Threshold",
      value: (row) => row.threshold,
      show: (row) => stopText(subject, row.threshold),
      numeric: true,
    },
  ];
  return (
    <div class={context.part ? "cl-pair" : "cl-pair cl-wide-first"}>
      <Panel view="answers" title="Answers by confidence" hint={sweep.peak.length > 0 && "◇ peak answer F1"}>
        <Chart
          spec={page.specs.answers}
          label="Coverage, answer precision, answer recall and answer F1 by threshold"
          feed={traitsOf(results.threshold).isShared ? sweep : { ...sweep, marker: [] }}
          height={200}
          padding={{ ...WITH_LEGEND, bottom: 72 }} // The legend can take two lines.
          onDrag={(x) => move(thresholdAt(subject.tally, subject.slider!, x))}
        />
      </Panel>
      {!context.part && (
        <Panel view="automation" title="How much can be automated?">
          {rows.length
            ? (
              <Table
                label="Automation"
                columns={columns}
                rows={rows}
                marked={(row) => row.threshold === upperValue(results.threshold)}
              />
            )
            : <div class="cl-note">No threshold makes 80% of the answers correct.</div>}
        </Panel>
      )}
    </div>
  );
}
