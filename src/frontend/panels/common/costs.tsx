// The costs, which the reader can edit, the saving over the baseline, and the total cost at every threshold.

import { useMemo } from "preact/hooks";
import { Chart } from "../../components/chart/Chart.tsx";
import { useSweep } from "../../components/chart/useSweep.ts";
import { Panel, Value } from "../../components/Panel.tsx";
import { NumberBox } from "../../components/Slider.tsx";
import { type Column, Table } from "../../components/Table.tsx";
import { CELL_NAMES } from "../../model/cells.ts";
import type { ViewContext, ViewProps } from "../../model/context.ts";
import { amount, count, hasWeightedCounts, valueText } from "../../model/formatting.ts";
import { CELL_FIELDS, metricFunction } from "../../model/results.ts";
import { stopText } from "../../model/stops.ts";
import { thresholdAt } from "../../model/stops.ts";
import { traitsOf, upperValue } from "../../model/threshold.ts";
import type { Subject } from "../../schema/page.ts";
import { RowsLink } from "../rows/RowsLink.tsx";
import { Cheapest } from "./Cheapest.tsx";
import { usePresets } from "./scores/Controls.tsx";

type Price = NonNullable<Subject["prices"]>[number];
const FIELDS = CELL_FIELDS.map((row) => row.map((cell) => `price_${cell}`));

export function Costs({ context }: ViewProps) {
  const { subject, results: { metrics: { cost, cost_per_row, amount_caught } }, whatIf, change } = context;
  const saving = cost.baseline! - cost.value;
  const reset = whatIf && (
    <button type="button" class="cl-link" onClick={() => change({ prices: {} })}>Reset the costs</button>
  );
  if (cost.unavailable) {
    return <Panel view="costs" hint="Unavailable: the page has no total of the amounts at these thresholds." />;
  }
  return (
    <div class="cl-pair" data-view="costs">
      <Panel view="prices" title="Costs" hint={subject.constants && "edit one to see what changes"} tools={reset}>
        <div>
          The predictions cost <b>{valueText(cost, cost.value)}</b>, or <Value metric={cost_per_row} /> per row.{" "}
          {saving > 0
            ? (
              <>
                That saves <b data-saving={saving}>{amount(saving)}</b> over
              </>
            )
            : <b class="cl-alarm">That is {saving ? `${amount(-saving)} more than` : "no less than"}</b>}{" "}
          the best constant answer, which costs {amount(cost.baseline!)}. {amount_caught && (
            <>
              The model catches{" "}
              <b>
                <Value metric={amount_caught} />
              </b>{" "}
              of the amount at stake.
            </>
          )}
        </div>
        <Table label="Costs" columns={columns(context)} rows={prices(subject)} limit={12} />
        {subject.views.includes("zone") && <Cheapest context={context} whatIf={whatIf} />}
      </Panel>
      {subject.views.includes("scores") && <CostCurve context={context} />}
    </div>
  );
}

/** The author's costs, and a cost of 0 for each kind of mistake that has none, so that the reader can edit it. */
function prices({ prices, constants, table }: Subject): Price[] {
  const mistakes = table === "zone" ? [[1, 0], [0, 1], [0, 2], [1, 2]] : [[1, 0], [0, 1]];
  const unpriced = (constants ? mistakes : []).filter((cell) => !prices!.some((one) => `${one.cell}` === `${cell}`));
  return [...prices!, ...unpriced.map((cell) => ({ cell, price: 0 }) as Price)];
}

function columns(context: ViewContext): Column<Price>[] {
  const { subject, results, prices: edited, change } = context;
  const { classes, constants: editable, tally: { labels } } = subject;
  const name = ({ cell: [actual, predicted] }: Price) =>
    editable || labels
      ? CELL_NAMES[actual][predicted].replace(/./, (first) => first.toUpperCase())
      : `${classes[actual]} → ${classes[predicted] ?? "no answer"}`;
  const rows = ({ cell: [actual, predicted] }: Price) =>
    labels
      ? results.fields[CELL_FIELDS[actual][predicted]]
      : results.pairs.find((one) => one.actual === actual && one.predicted === predicted)?.count ?? 0;
  const priceOf = ({ cell: [actual, predicted], price }: Price) =>
    (editable && typeof price === "number" ? edited[FIELDS[actual][predicted]] : null) ?? price;

  /** A multi-label count adds up the labels, so it has no rows of its own. */
  function rowsCell(one: Price) {
    if (labels) return count(rows(one));
    return <RowsLink context={context} set={{ kind: "cell", cell: one.cell }}>{count(rows(one))}</RowsLink>;
  }

  function priceCell(one: Price) {
    const price = priceOf(one);
    if (typeof price === "string") return `each row’s ${price}`;
    if (!editable) return amount(price);
    const set = (to: number) => {
      const { [FIELDS[one.cell[0]][one.cell[1]]]: _, ...others } = edited;
      change({ prices: to === one.price ? others : { ...others, [FIELDS[one.cell[0]][one.cell[1]]]: to } });
    };
    return (
      <NumberBox
        label={`Cost of ${one.cell[1] === 2 ? "an" : "a"} ${name(one).toLowerCase()}`}
        value={price}
        set={set}
      />
    );
  }

  return [
    { title: editable || labels ? "Outcome" : "Actual → predicted", value: name },
    {
      title: hasWeightedCounts(context.subject) ? "Weighted rows" : "Rows",
      value: rows,
      show: rowsCell,
      numeric: true,
    },
    { title: "Cost of each", value: priceOf, show: priceCell, numeric: true },
  ];
}

function CostCurve({ context }: ViewProps) {
  const { page, subject, results, move } = context;
  const drawn = useSweep(context);
  const sweep = { ...drawn, stops: drawn.allStops() };
  const cheapestPreset = usePresets(context).find((jump) => jump.metric === "cost" && !jump.within);
  const lowest = cheapestPreset ? upperValue(cheapestPreset.threshold) : null;
  const constant = results.metrics.cost.baseline!;
  const cost = metricFunction(page, "cost", subject.table);
  const costData = useMemo(() => {
    const all = sweep.stops.map(cost);
    const [low, high] = [Math.min(...all, 0), Math.max(...all)];
    // The axis leaves out costs far above the baseline's, which would flatten the curve around its minimum.
    const costs = [low, constant > low ? Math.min(high, low + 1.5 * (constant - low)) : high];
    return { costs, constant, cheapest: sweep.stops.filter((stop) => stop.threshold === lowest) };
  }, [sweep.stops]);
  const hint = lowest !== null &&
    `◇ ${context.part ? "where all rows cost least" : "lowest"}: ${amount(cost(costData.cheapest[0]))}, at ${
      stopText(context.subject, lowest)
    }`;
  return (
    <Panel view="cost" title="Cost by threshold" hint={hint}>
      <Chart
        spec={page.specs.cost}
        label="Cost by threshold"
        feed={{ ...sweep, ...costData, ...!traitsOf(results.threshold).isShared && { marker: [] } }}
        height={200}
        onDrag={(x) => move(thresholdAt(subject.tally, subject.slider!, x))}
      />
    </Panel>
  );
}
