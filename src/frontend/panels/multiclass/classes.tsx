// A table of each class's one-vs-rest metrics, and their averages.

import { Panel } from "../../components/Panel.tsx";
import { type Column, Table } from "../../components/Table.tsx";
import type { RowSet, ViewProps } from "../../model/context.ts";
import { count, counted, percent, valueText } from "../../model/formatting.ts";
import { sum } from "../../model/teaching/formula.ts";
import { definition, metricFunction } from "../../model/results.ts";
import { RowsLink } from "../rows/RowsLink.tsx";

const CELLS = ["tp", "fp", "fn"] as const;
const CLASS_METRICS = ["precision", "recall", "f1"];
const AVERAGES = { macro: "Macro average", weighted: "Weighted average", micro: "Micro average" };

export function Classes({ context }: ViewProps) {
  const { page, subject, results, focus, change } = context;
  const { classes, metrics } = results;
  const { areas } = subject;
  const [noun, plural] = subject.tally.labels ? ["label", "labels"] : ["class", "classes"];
  const numberColumn = (title: string, value: (code: number) => number, text: (value: number) => string) => (
    { title, value, show: (code: number) => text(value(code)), numeric: true }
  );
  const countColumn = (title: string, value: (code: number) => number, set: (code: number) => RowSet) => ({
    title,
    value,
    show: (code: number) => (
      <RowsLink context={context} set={set(code)} label={`${title} of ${subject.classes[code]}: ${count(value(code))}`}>
        {count(value(code))}
      </RowsLink>
    ),
    numeric: true,
  });
  function rowsOf(code: number, cell: typeof CELLS[number]): RowSet {
    if (cell === "tp") return { kind: "cell", cell: [code, code] };
    if (!subject.tally.labels) return { kind: "class", code, count: cell };
    return { kind: "cell", cell: cell === "fn" ? [code, -1] : [-1, code] };
  }
  const share = (name: string) => (code: number) => metricFunction(page, name)(classes[code]);
  const columns: Column<number>[] = [
    {
      title: noun[0].toUpperCase() + noun.slice(1),
      value: (code) => subject.classes[code],
      show: (code) => (
        <button
          type="button"
          class="cl-link"
          aria-pressed={focus === code}
          onClick={() => change({ focus: focus === code ? null : code })}
        >
          {subject.classes[code]}
        </button>
      ),
    },
    countColumn(
      "Rows",
      (code) => classes[code].tp + classes[code].fn,
      (code) => ({ kind: "class", code, count: "rows" }),
    ),
    ...CELLS.map((cell) =>
      countColumn(cell.toUpperCase(), (code) => classes[code][cell], (code) => rowsOf(code, cell))
    ),
    ...CLASS_METRICS.map((name) => numberColumn(definition(page, name).title, share(name), percent)),
    ...areas
      ? [numberColumn("ROC AUC", (code) => areas[code] ?? NaN, (area) => valueText(definition(page, "roc_auc"), area))]
      : [],
  ];
  const footer = Object.entries(AVERAGES).map(([over, title]) => (
    <tr key={over}>
      <th scope="row" colSpan={5}>{title}</th>
      {[...CLASS_METRICS, ...areas ? ["roc_auc"] : []].map((name) => metrics[`${name}_${over}`]).map((metric, i) => (
        <td key={i} class="cl-number">{metric && valueText(metric, metric.value)}</td>
      ))}
    </tr>
  ));
  const undefinedCount = sum(classes, (c) => (c.tp + c.fp > 0) !== (c.tp + c.fn > 0) ? 1 : 0);
  return (
    <Panel
      view="classes"
      title={`Each ${noun} against the rest`}
      hint={`click a heading to sort, or a ${noun} to choose it`}
    >
      <Table
        label="Classes"
        columns={columns}
        rows={classes.map((_, code) => code)}
        footer={footer}
        sortable
        limit={20}
        marked={(code) => code === focus}
      />
      {undefinedCount > 0 && (
        <div class="cl-note">
          Never predicted, or with no actual rows:{" "}
          {counted(undefinedCount, noun, plural)}. An undefined precision or recall counts as 0 in the averages{areas
            ? ", and an undefined AUC is left out"
            : ""}.
        </div>
      )}
    </Panel>
  );
}
