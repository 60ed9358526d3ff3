// The table of a cell's rows. It shows those that the page holds and, in a widget, asks the kernel for the rest.

import { useState } from "preact/hooks";
import type { ViewContext } from "../model/context.ts";
import { count, fixed } from "../model/formatting.ts";
import { encodeThreshold } from "../model/threshold.ts";
import type { Listed, Lists, Rows } from "../schema/page.ts";
import { NO_KERNEL, useKernelAnswer } from "./activity.ts";
import { type Column, More, Table } from "./Table.tsx";

const INITIAL_ROWS = 10;
export const ABSENT = {
  counts: "Only counts were given, so there are no rows to list.",
  withheld: "The rows were left out of this page.",
};

interface Props<Data> {
  context: ViewContext;
  kept: Data;
  /** Returns the indices of the rows that lie in the cell, in the order to show them. */
  find(data: Data): number[];
  columns(data: Data, shown: number[]): Column<number>[];
  /** How many rows of a cell the page keeps. */
  maxRows: number;
  /** The cell's count, or null if the page does not know it. */
  total: number | null;
  /** The page holds a sample of the cell's rows, not its first rows. */
  sample?: boolean;
  /** Rows may be missing from the middle, because the list was truncated before the threshold filtered it. */
  truncated?: boolean;
}

export function RowTable<Data extends Rows | Lists>(
  { context, kept, find, columns, maxRows, total, sample, truncated }: Props<Data>,
) {
  const { subject, results, selection: cell } = context;
  const threshold = encodeThreshold(results.threshold);
  const kernel = cell && context.kernel;
  const [wanted, setWanted] = useState(INITIAL_ROWS);
  const onPage = find(kept).slice(0, maxRows);
  const rows = subject.weighted ? null : total;
  const isComplete = rows === null ? onPage.length < maxRows && !sample && !truncated : onPage.length >= rows;
  const asking = kernel && (wanted > onPage.length || sample) && !isComplete;
  // Asking for one extra row reveals whether there are more.
  const { answer, timedOut } = useKernelAnswer(
    asking ? JSON.stringify([threshold, wanted]) : null,
    () => kernel!.rows<Data>(cell!, threshold, wanted + 1),
  );
  const found = answer ? find(answer) : onPage;
  const shown = found.slice(0, wanted);
  const more = shown.length < found.length || (kernel && !isComplete && !answer);
  const note = (more || !(isComplete || answer)) && (
    <More onClick={more ? () => setWanted(wanted === INITIAL_ROWS ? 100 : wanted + 200) : undefined}>
      {shown.length
        ? `Showing ${sample && !answer ? "a sample of" : "the first"} ${count(shown.length)}.`
        : "None of them is on this page."}
      {timedOut && ` ${NO_KERNEL} It has the other rows.`}
      {!more &&
        (context.kernel ? " Click a cell for all of its rows." : shown.length > 0 && " This page holds no more.")}
    </More>
  );
  if (!shown.length) return <>{note}</>;
  return (
    <Table
      label="Rows"
      columns={columns(answer ?? kept, shown)}
      rows={found}
      limit={wanted}
      more={note}
      partial={answer ? found.length > wanted : !isComplete}
    />
  );
}

export function listedColumns(rows: Listed, shown: number[]): Column<number>[] {
  return [...indexColumn(rows), ...ownColumns(rows.columns, shown)];
}

/** The column of row labels. A lazy table has no index, and so no such column. */
export function indexColumn({ index, indexName }: Listed): Column<number>[] {
  return index.some((one) => one !== "") ? [{ title: indexName || "Row", value: (row) => index[row] }] : [];
}

export function ownColumns(columns: Rows["columns"], shown: number[]): Column<number>[] {
  return columns.map(({ name, numeric, values }) => {
    const text = numberFormatter(shown.map((row) => values[row]));
    return { title: name, numeric, value: (row) => values[row], show: (row) => text(values[row]) };
  });
}

/** Formats a column's numbers with the fewest decimals that show them all exactly, and at most four. */
function numberFormatter(values: (number | string | null)[]) {
  const exact = (digits: number) =>
    values.every((one) => typeof one !== "number" || Math.abs(+one.toFixed(digits) - one) <= 1e-11 * Math.abs(one));
  const digits = [0, 1, 2, 3].find(exact) ?? 4;
  return (value: number | string | null) => {
    if (typeof value !== "number") return value;
    return value !== 0 && Math.abs(value) < 0.001 ? value.toExponential(2) : fixed(value, digits);
  };
}
