// The rows of the selected cell or, while none is selected, the mistakes.

import { useState } from "preact/hooks";
import type { Pair } from "../model/classes.ts";
import { sum } from "../model/formula.ts";
import { predictedAt, rowsOf } from "../model/rows.ts";
import type { Scene, ViewProps } from "../model/scene.ts";
import { cutOf } from "../model/stops.ts";
import { count, counted, fixed, inText, scoreText } from "../model/text.ts";
import type { KeptRows, Rows as RowData } from "../page.ts";
import { NO_KERNEL, useAnswer } from "../parts/activity.ts";
import { Panel } from "../parts/Panel.tsx";
import { type Column, More, Table } from "../parts/Table.tsx";
import { CELL_NAMES } from "./shading.ts";

const FIRST = 10;
const ABSENT = {
  counts: "Only counts were given, so there are no rows to list.",
  withheld: "The rows were left out of this page.",
};

export function Rows({ scene }: ViewProps) {
  const { subject: { rows, binary, classes }, reading, selection: cell } = scene;
  const none = classes.length;
  const inside = ({ actual, predicted }: Pair) =>
    cell ? actual === cell[0] && predicted === cell[1] : actual !== predicted && predicted !== none;
  const total = sum(reading.pairs, (pair) => inside(pair) ? pair.count : 0);
  const title = !cell
    ? counted(total, "mistake")
    : cell[1] === none
    ? `${counted(total, "row")} of ${inText(classes[cell[0]])} with no answer`
    : binary
    ? counted(total, CELL_NAMES[cell[0]][cell[1]])
    : `${counted(total, "row")} of ${inText(classes[cell[0]])} predicted as ${inText(classes[cell[1]])}`;
  if ("absent" in rows!) {
    return (
      <Panel view="rows" title={title}>
        <div class="cl-note">{ABSENT[rows.absent]}</div>
      </Panel>
    );
  }
  const order = rows!.score && `${cell?.[1] === none ? "least" : "most"} confident first`;
  const hints = [order, !cell && "click a cell of the matrix for its rows alone"];
  return (
    <Panel view="rows" title={title} hint={hints.filter(Boolean).join("; ")}>
      <Listing key={String(cell)} scene={scene} kept={rows!} total={total} />
    </Panel>
  );
}

function Listing({ scene, kept, total }: { scene: Scene; kept: KeptRows; total: number }) {
  const { subject, reading, selection: cell } = scene;
  const [threshold, none] = [cutOf(reading), subject.classes.length];
  const kernel = cell && scene.kernel;
  const [wanted, setWanted] = useState(FIRST);
  const most = cell && cell[0] === cell[1] ? kept.mostRight : kept.mostWrong;
  const here = rowsOf(kept, cell, reading, none).slice(0, most);
  // A review zone can lie anywhere, so the page holds only a sample of its rows.
  const sample = reading.low && cell?.[1] === none;
  const whole = subject.weighted ? here.length < most && !sample : here.length >= total;
  const asking = kernel && (wanted > here.length || sample) && !whole;
  // One more than is wanted, to learn whether there are more.
  const { answer, overdue } = useAnswer(
    asking ? `${threshold} ${wanted}` : null,
    () => kernel!.rows(cell!, threshold, wanted + 1),
  );
  const found = answer ? [...answer.actual.keys()] : here;
  const shown = found.slice(0, wanted);
  const more = shown.length < found.length || (kernel && !whole && !answer);
  const note = (more || !(whole || answer)) && (
    <More onClick={more ? () => setWanted(wanted === FIRST ? 100 : wanted + 200) : undefined}>
      Showing {subject.weighted ? `the first ${count(shown.length)}` : `${count(shown.length)} of ${count(total)}`}.
      {sample && !answer && " They are a sample of the zone."}
      {overdue && ` ${NO_KERNEL} It has the other rows.`}
      {!more && (scene.kernel ? " Click a cell for all of its rows." : " This page holds no more.")}
    </More>
  );
  if (!shown.length) return <>{note}</>;
  return (
    <Table label="Rows" columns={columnsOf(answer ?? kept, shown, scene)} rows={found} limit={wanted} more={note} />
  );
}

function columnsOf(rows: RowData, shown: number[], { subject: { classes }, reading }: Scene): Column<number>[] {
  const { score } = rows;
  return [
    { title: "Row", value: (row) => rows.index[row] },
    { title: "Actual", value: (row) => classes[rows.actual[row]] },
    { title: "Predicted", value: (row) => classes[predictedAt(rows, row, reading, classes.length)] ?? "no answer" },
    ...score
      ? [{
        title: "Score",
        value: (row: number) => score[row],
        show: (row: number) => scoreText(score[row], reading.threshold),
        numeric: true,
      }]
      : [],
    ...ownColumns(rows.columns, shown),
  ];
}

/** The columns that the user named. */
export function ownColumns(columns: RowData["columns"], shown: number[]): Column<number>[] {
  return columns.map(({ name, numeric, values }) => {
    const text = fractions(shown.map((row) => values[row]));
    return { title: name, numeric, value: (row) => values[row], show: (row) => text(values[row]) };
  });
}

/** Writes a column's numbers with one count of decimals: as few as show them exactly, or four. */
function fractions(values: (number | string | null)[]) {
  const exact = (digits: number) => values.every((one) => typeof one !== "number" || +one.toFixed(digits) === one);
  const digits = [0, 1, 2, 3].find(exact) ?? 4;
  return (value: number | string | null) => {
    if (typeof value !== "number") return value;
    return value !== 0 && Math.abs(value) < 0.001 ? value.toExponential(2) : fixed(value, digits);
  };
}
