// A slider for each group or class, beside its results at that threshold.

import { Panel } from "../../components/Panel.tsx";
import { NumberBox, Slider } from "../../components/Slider.tsx";
import { type Column, Table } from "../../components/Table.tsx";
import { useSnapNote } from "../../components/useSnapNote.ts";
import type { ViewContext, ViewProps } from "../../model/context.ts";
import { fieldsOfOne } from "../../model/slider/each.ts";
import { count, valueText } from "../../model/formatting.ts";
import { definition, metricFunction } from "../../model/results.ts";
import { nearestValue, shownLabelValue, stopAt } from "../../model/stops.ts";
import { sameThreshold, startingThreshold, valueFor, withOwnValue } from "../../model/threshold.ts";

const KINDS = {
  group: { title: "Group", rows: "Rows", metrics: ["flagged", "precision", "recall", "fpr"] },
  class: { title: "Top class", rows: "Rows", metrics: ["coverage", "answer_precision"] },
};

export function Each({ context }: ViewProps) {
  const { page, subject, results, go } = context;
  const { by, names } = subject.each!;
  const kind = KINDS[by];
  const fields = names.map((_, code) => fieldsOfOne(results.stops[0], code));
  const size = (code: number) => fields[code].total ?? fields[code].positives + fields[code].negatives;
  const metricColumn = (name: string): Column<number> => {
    const [metric, compute] = [definition(page, name, subject.table), metricFunction(page, name, subject.table)];
    const value = (code: number) => compute(fields[code]);
    const show = (code: number) => (
      <span data-own={name} data-value={value(code)}>{valueText(metric, value(code))}</span>
    );
    return { title: metric.title, value, show, numeric: true };
  };
  const columns: Column<number>[] = [
    { title: kind.title, value: (code) => names[code] },
    {
      title: "Threshold",
      value: (code) => valueOf(context, code),
      show: (code) => <OwnSlider context={context} code={code} />,
    },
    { title: kind.rows, value: size, show: (code) => count(size(code)), numeric: true },
    ...kind.metrics.map(metricColumn),
  ];
  const start = startingThreshold(subject);
  const restore = !sameThreshold(results.threshold, start) && (
    <button
      type="button"
      class="cl-link"
      onClick={() => go(start)}
    >
      Restore the thresholds
    </button>
  );
  return (
    <Panel view="each" title={`A threshold for each ${by}`} tools={restore}>
      <Table label={`Thresholds by ${by}`} columns={columns} rows={[...names.keys()]} limit={12} />
    </Panel>
  );
}

/** With no threshold every row is answered, as it is at the first stop. */
function valueOf({ subject, results }: ViewContext, code: number): number {
  return valueFor(results.threshold, code) ?? subject.tally.thresholds[0];
}

function OwnSlider({ context, code }: ViewProps & { code: number }) {
  const { subject, results, kernel, go } = context;
  const { by, names } = subject.each!;
  const value = valueOf(context, code);
  const [snap, noteTyped] = useSnapNote(subject, [value]);
  const move = (to: number) => go(withOwnValue(by, names.map((_, other) => valueOf(context, other)), code, to));
  const label = `Threshold for ${names[code]}`;

  function type(to: number) {
    if (kernel || valueFor(startingThreshold(subject), code) === to) return move(to);
    noteTyped(to);
    move(nearestValue(subject, to));
  }

  const stop = { ...stopAt(subject, nearestValue(subject, value))!, value };
  const shown = shownLabelValue(subject, results.tally, code, value);
  return (
    <>
      <div class="cl-own-threshold cl-field">
        <Slider context={{ subject, move }} stop={stop} label={label} code={code} />
        <NumberBox label={`${label} value`} value={value} shown={shown} set={type} />
      </div>
      {snap && <div class="cl-note cl-caution" role="status">{snap}</div>}
    </>
  );
}
