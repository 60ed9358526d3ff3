// The rows as a table. A heading sorts by its column, and a click on a row opens it.

import { useState } from "preact/hooks";
import type { RowSort } from "../../model/context.ts";
import type { Listed } from "../../schema/page.ts";
import { CorrectionMark } from "../corrections/Corrections.tsx";
import { cellText, type RowColumn } from "./columns.ts";

const LONGEST_FOLDED_TEXT = 160;
/** A value this short, such as a date or an ID, stays on one line. */
const LONGEST_UNBROKEN_TEXT = 32;

interface Props {
  data: Listed;
  columns: RowColumn[];
  shown: number[];
  sort: RowSort | null;
  setSort(sort: RowSort | null): void;
  /** The row that is open. */
  opened: number | null;
  open(row: number): void;
}

/** All that the table says, as one text. Most moves of the slider leave it as it is. */
export function contents(columns: RowColumn[], shown: number[]): string {
  const cells = columns.map((column) => [column.key, column.title, shown.map((row) => cellText(column, row))]);
  return JSON.stringify([shown, cells]);
}

export function RowTable({ data, columns, shown, sort, setSort, opened, open }: Props) {
  const align = (column: RowColumn) => column.numeric ? "cl-number" : undefined;

  /** Clicks on a heading go from ascending to descending, and then back to the first order. */
  function sortBy({ key }: RowColumn) {
    if (sort?.key !== key) setSort({ key, descending: false });
    else setSort(sort.descending ? null : { key, descending: true });
  }

  function onRowClick(event: MouseEvent, row: number) {
    const isSelectingText = !getSelection()?.isCollapsed;
    if (!isSelectingText && !(event.target as Element).closest("button")) open(row);
  }

  return (
    <div class="cl-scroll cl-shaded cl-rows-body" tabIndex={0} role="group" aria-label="Rows">
      <table class="cl-table">
        <thead>
          <tr>
            {columns.map((column) => (
              <th
                key={column.key}
                scope="col"
                class={align(column)}
                aria-sort={sort?.key === column.key ? (sort.descending ? "descending" : "ascending") : undefined}
              >
                <button type="button" onClick={() => sortBy(column)}>{column.title}</button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {/* Rows are keyed by position, because during a drag it is quicker to change text than to replace rows. */}
          {shown.map((row, i) => (
            <tr
              key={i}
              class={row === opened ? "cl-marked" : undefined}
              onClick={(event) => onRowClick(event, row)}
            >
              <td class={align(columns[0])}>
                <button
                  type="button"
                  class="cl-link"
                  aria-label={`Open row ${cellText(columns[0], row)}`}
                  aria-expanded={row === opened}
                  onClick={() => open(row)}
                >
                  <Text text={cellText(columns[0], row)} folds={false} />
                </button>
              </td>
              {columns.slice(1).map((column, place) => (
                <td key={column.key} class={align(column)}>
                  <Text text={cellText(column, row)} folds />
                  {place === 0 && <CorrectionMark data={data} row={row} />}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Text({ text, folds }: { text: string; folds: boolean }) {
  const [expanded, setExpanded] = useState<string | null>(null);
  if (text.length <= LONGEST_UNBROKEN_TEXT) return <span class="cl-nowrap">{text}</span>;
  if (text.length <= LONGEST_FOLDED_TEXT || !folds) return <span class="cl-long-text">{text}</span>;
  const isExpanded = expanded === text;
  const start = text.slice(0, LONGEST_FOLDED_TEXT).replace(/\s+\S{0,20}$|[\ud800-\udbff]$/, "");
  return (
    <span class="cl-long-text">
      {isExpanded ? text : `${start}…`}{" "}
      <button
        type="button"
        class="cl-link"
        aria-expanded={isExpanded}
        onClick={() => setExpanded(isExpanded ? null : text)}
      >
        {isExpanded ? "Less" : "More"}
      </button>
    </span>
  );
}
