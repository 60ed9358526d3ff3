// Projects the results to a population in which positives are more or less common than in these rows.

import { useMemo } from "preact/hooks";
import { Panel } from "../../components/Panel.tsx";
import { NumberBox } from "../../components/Slider.tsx";
import { type Column, Table } from "../../components/Table.tsx";
import type { ViewProps } from "../../model/context.ts";
import { inText, percent, valueText } from "../../model/formatting.ts";
import { limitsParts, verdict } from "../../model/goal.ts";
import { computeResults, type Results } from "../../model/results.ts";
import { parseNumber } from "../../model/settings.ts";
import { atPrevalence } from "../../model/teaching/whatIf.ts";
import { Cheapest } from "../common/Cheapest.tsx";

const SHOWN = ["precision", "recall", "f1", "accuracy", "flagged", "cost_per_row"];
const SHOWN_FOR_ZONE = ["precision", "recall", "npv", "coverage", "flagged", "cost_per_row"];

export function Prevalence({ context }: ViewProps) {
  const { page, subject, results } = context;
  const { positives, negatives } = results.fields;
  const measured = positives / (positives + negatives);
  const typed = parseNumber(context.settings.get("prevalence")) ?? 0;
  const share = typed > 0 && typed < 1 ? typed : +(measured / 10).toPrecision(1);
  const setShare = (value: number) => context.settings.set({ prevalence: String(+value.toPrecision(12)) });
  const whatIf = useMemo(() => atPrevalence(share, context.whatIf), [share, context.whatIf]);
  const positive = inText(subject.classes[0]);
  if (!positives || !negatives) return <Panel view="prevalence" hint="A projection needs rows of both classes." />;

  const projected = computeResults(page, subject, results, { whatIf });
  const column = (title: string, { metrics }: Results, mark: string): Column<string> => ({
    title,
    value: (name) => metrics[name].value,
    show: (name) => (
      <span {...{ [mark]: name }} data-value={metrics[name].value}>
        {valueText(metrics[name], metrics[name].value)}
      </span>
    ),
    numeric: true,
  });
  const shown = subject.table === "zone" ? SHOWN_FOR_ZONE : SHOWN;
  const columns = [
    { title: "Metric", value: (name: string) => results.metrics[name].title },
    column(`Here, at ${percent(measured)}`, results, "data-measured"),
    column(`Projected to ${+(share * 100).toPrecision(6)}%`, projected, "data-projected"),
  ];
  // These two metrics depend on the prevalence and on the whole curve, so the page cannot project them.
  const unknown = subject.goal?.requirements.some((one) => ["average_precision", "peak_f1"].includes(one.metric));
  // Nor does it project each group or class.
  const met = subject.goal && !unknown && !limitsParts(subject.goal) ? verdict(subject.goal, projected) : null;
  return (
    <div class="cl-pair" data-view="prevalence">
      <Panel view="projection" title={`What if ${positive} is rarer?`} hint="a projection, not a measurement">
        <div class="cl-toolbar cl-field">
          <NumberBox
            label="Prevalence in per cent"
            perCent
            value={+(share * 100).toPrecision(6)}
            set={(value) => setShare(value / 100)}
            valid={(value) => value > 0 && value < 100}
          />
          % of rows are {positive}
          <input
            type="range"
            aria-label="Prevalence"
            aria-valuetext={percent(share, 2)}
            min={-4}
            max={-0.05}
            step={0.05}
            value={Math.log10(share)}
            onInput={(event) => setShare(+(10 ** event.currentTarget.valueAsNumber).toPrecision(2))}
          />
        </div>
        <div class="cl-note">
          This assumes that each class keeps its distribution of scores, and only the class balance changes.{" "}
          {results.metrics.recall.title} then stays the same, but {results.metrics.precision.word}{" "}
          falls as positives become rarer.
        </div>
        {met !== null && (
          <b class={met ? "cl-good" : "cl-alarm"}>{met ? "✓ The goal would be met." : "✕ The goal would be missed."}</b>
        )}
        <Cheapest context={context} whatIf={whatIf} />
      </Panel>
      <Panel view="projected">
        <Table label="Projection" columns={columns} rows={shown.filter((name) => name in results.metrics)} />
      </Panel>
    </div>
  );
}
