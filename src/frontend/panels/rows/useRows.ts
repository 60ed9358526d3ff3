// Finds the rows to show. It searches and sorts those that the page holds and, in a widget, asks the kernel for the rest.

import { useKernelAnswer } from "../../components/activity.ts";
import { compareBy } from "../../components/Table.tsx";
import type { RowQuery, RowSet, ViewContext } from "../../model/context.ts";
import { heldRows, includes, type RowData } from "../../model/rows/rowSets.ts";
import { encodeThreshold } from "../../model/threshold.ts";
import type { Cell, KeptLists, KeptRows } from "../../schema/page.ts";
import { columnsOf, type RowColumn } from "./columns.ts";

/** A search of many rows takes a while, so it waits for a pause in the typing. In milliseconds. */
const TYPING_DELAY = 250;

export interface Found {
  /** The page's row table, or one that the kernel sent. */
  data: RowData;
  columns: RowColumn[];
  /** The indices in `data` of the rows that match, in order. */
  rows: number[];
  /** How many rows match among those that were searched. It exceeds `rows.length` if the kernel has more. */
  matches: number;
  /** How many rows were searched and sorted, if that is not the whole set. */
  onlyAmong: number | null;
  waiting: boolean;
  timedOut: boolean;
}

/** `total` is the number of rows in the set, or null if the page does not know it. */
export function useRows(
  context: ViewContext,
  kept: KeptRows | KeptLists,
  set: RowSet,
  total: number | null,
  query: RowQuery,
): Found {
  const { kernel, results } = context;
  const held = heldRows(context, kept, set);
  const isComplete = total === null ? held.rows.length < held.sure : held.rows.length >= total;
  const isEnough = !query.search && !query.sort && query.count <= Math.min(held.sure, held.rows.length);
  const request = { set, threshold: encodeThreshold(results.threshold), ...query };
  const question = JSON.stringify({ ...request, count: null });
  const asking = Boolean(kernel) && !isComplete && !isEnough;
  const { answer, last, timedOut } = useKernelAnswer(
    asking ? question + query.count : null,
    async () => ({ question, data: await kernel!.rows({ ...request, set: withCells(context, set) }) }),
    query.search ? TYPING_DELAY : undefined,
  );
  const waiting = asking && !answer && !timedOut;

  // The rows that are shown stay in place while the kernel fetches more of them.
  if (asking && last?.question === question) {
    const { data } = last;
    const rows = "lists" in data ? data.lists[0].rows : [...data.index.keys()];
    const columns = columnsOf(context, set, data, false);
    return { data, columns, rows, matches: data.matches, onlyAmong: data.onlyAmong, waiting, timedOut };
  }
  const hasEveryList = "lists" in kept && kept.lists.every(({ rows }) => rows.length < kept.most);
  const columns = columnsOf(context, set, kept, !hasEveryList);
  // Past a cell's first rows, the page has only a few stray ones, which it holds for other thresholds.
  const listed = set.kind === "cell" && held.sure && !isComplete ? held.rows.slice(0, held.sure) : held.rows;
  const rows = searchAndSort(listed, columns, query);
  return {
    data: kept,
    columns,
    rows,
    matches: rows.length,
    onlyAmong: isComplete ? null : listed.length,
    waiting,
    timedOut,
  };
}

function withCells(context: ViewContext, set: RowSet) {
  if (set.kind !== "distance") return set;
  const cells = context.results.pairs.map(({ actual, predicted }): Cell => [actual, predicted]);
  return { ...set, cells: cells.filter((cell) => includes(context, set, ...cell)) };
}

/** A row matches if a value other than a score contains the text, in any case. */
export function searchAndSort(
  rows: number[],
  columns: RowColumn[],
  { search, sort }: Omit<RowQuery, "count">,
): number[] {
  const text = search.toLowerCase();
  const searched = columns.filter((column) => !column.isScore);
  const matching = text
    ? rows.filter((row) => searched.some(({ value }) => String(value(row) ?? "").toLowerCase().includes(text)))
    : rows;
  const by = columns.find(({ key }) => key === sort?.key);
  return by ? matching.toSorted(compareBy(by, sort!.descending ? -1 : 1)) : matching;
}
