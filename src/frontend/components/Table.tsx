// A table with optional sorting, paging and a CSV download.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { count } from "../model/formatting.ts";
import { csv, Download } from "./Download.tsx";
import { Memo } from "./Memo.tsx";

export interface Column<Row> {
  title: string;
  /** The exact value, by which the column sorts. */
  value(row: Row): string | number | null;
  show?(row: Row): ComponentChildren;
  numeric?: boolean;
  /** The column is in the download, but is not shown. */
  hidden?: boolean;
  /** The reader cannot sort by it, because it only draws another column. */
  unsorted?: boolean;
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  /** Rows below the body, which sorting leaves in place. */
  footer?: ComponentChildren;
  sortable?: boolean;
  /** How many rows show until the reader asks for more. */
  limit?: number;
  marked?(row: Row): boolean;
  /** The name of the download, if the label says too little, and a note if it holds only part of the rows. */
  download?: { name: string; note: string };
  /** The lines of the download, where they are not the table's columns. */
  lines?(sorted: Row[]): (string | number | null)[][];
}

export function Table<Row>(props: Props<Row>) {
  const { label, rows, footer, sortable, limit = Infinity, marked } = props;
  const columns = props.columns.filter((column) => !column.hidden);
  const lines = () =>
    props.lines?.(sorted) ?? [
      props.columns.map(({ title }) => title),
      ...sorted.map((row) => props.columns.map(({ value }) => value(row))),
    ];
  const [order, setOrder] = useState<{ column: number; sign: number } | null>(null);
  const [pages, setPages] = useState(1);
  const sorted = order && columns[order.column] ? rows.toSorted(compareBy(columns[order.column], order.sign)) : rows;
  const shown = sorted.slice(0, limit * pages);
  const align = (column: Column<Row>) => column.numeric ? "cl-number" : undefined;
  const sort = (column: number) => setOrder({ column, sign: order?.column === column ? -order.sign : 1 });
  return (
    <>
      <div class="cl-scroll cl-shaded" tabIndex={0} role="group" aria-label={label}>
        <table class="cl-table">
          <Memo deps={[order, sortable, ...columns.flatMap(({ title, numeric }) => [title, numeric])]}>
            <thead>
              <tr>
                {columns.map((column, i) => (
                  <th
                    key={i}
                    scope="col"
                    class={align(column)}
                    aria-sort={order?.column === i ? (order.sign > 0 ? "ascending" : "descending") : undefined}
                  >
                    {sortable && !column.unsorted
                      ? <button type="button" onClick={() => sort(i)}>{column.title}</button>
                      : column.title}
                  </th>
                ))}
              </tr>
            </thead>
          </Memo>
          <tbody>
            {/* Rows are keyed by position, because during a drag it is quicker to change text than to replace rows. */}
            {shown.map((row, i) => (
              <tr key={i} class={marked?.(row) ? "cl-marked" : undefined}>
                {columns.map((column, j) => (
                  <td key={j} class={align(column) ?? unbrokenClass(column.value(row))}>
                    {(column.show ?? column.value)(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
          {footer && <tfoot>{footer}</tfoot>}
        </table>
      </div>
      <div class="cl-under-table">
        {shown.length < rows.length && (
          <More onClick={() => setPages(pages * 5)}>Showing {count(shown.length)} of {count(rows.length)}.</More>
        )}
        <Download
          name={props.download?.name ?? label}
          note={props.download?.note}
          kind="csv"
          content={() => csv(lines())}
        />
      </div>
    </>
  );
}

/** Marks text that has a run of characters too long for a column on paper. */
export function unbrokenClass(value: string | number | null): string | undefined {
  return /\S{30}/.test(String(value)) ? "cl-unbroken" : undefined;
}

export function More({ onClick, children }: { onClick?(): void; children: ComponentChildren }) {
  return (
    <div class="cl-more">
      <span>{children}</span>
      {onClick && <button type="button" class="cl-button" onClick={onClick}>Show more</button>}
    </div>
  );
}

/** Compares rows by a column. Undefined values come last in both directions. */
export function compareBy<Row>({ value, numeric }: Column<Row>, sign: number) {
  const collator = new Intl.Collator("en", { numeric: true });
  const isUndefined = (one: unknown) => one === null || Number.isNaN(one);
  return (first: Row, second: Row) => {
    const [a, b] = [value(first), value(second)];
    if (isUndefined(a) || isUndefined(b)) return Number(isUndefined(a)) - Number(isUndefined(b));
    if (typeof a === "number" && typeof b === "number") return sign * (a - b);
    // Whole numbers may come as text, to keep the digits of a long ID.
    return sign * (numeric && Number(a) - Number(b) || collator.compare(String(a), String(b)));
  };
}
