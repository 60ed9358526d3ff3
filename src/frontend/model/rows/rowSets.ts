// The sets of rows that a reader can open: what each is called, how large it is, and which of its rows the page holds.

import type { Cell, KeptLists, KeptRows, Lists, Rows } from "../../schema/page.ts";
import { CELL_NAMES } from "../cells.ts";
import type { RowSet, ViewContext } from "../context.ts";
import { counted, hasWeightedCounts, inText } from "../formatting.ts";
import { sum } from "../teaching/formula.ts";
import { sharedDepth } from "../hierarchy.ts";
import { predictedAt, rowsOf, rowsWhere } from "./rows.ts";
import { stopText, subjectOfLabel } from "../stops.ts";
import { hasThreshold, traitsOf, upperValue, valueFor } from "../threshold.ts";

export type RowData = Rows | Lists;

export interface Description {
  title: string;
  /** The count on the page that leads to these rows, or null if the page does not know it. */
  total: number | null;
  /** How the rows are ordered, as in "most confident first". */
  order: string;
}

export interface Held {
  /** The indices of the page's rows that are in the set, in order. */
  rows: number[];
  /** How many rows at the start of the set the page is sure to hold, if the set has that many. */
  sure: number;
}

/** The open set of rows, or null if the panel is closed. */
export function openSet({ selection, rowSet, results }: ViewContext): RowSet | null {
  if (selection) return { kind: "cell", cell: selection };
  if (rowSet?.kind !== "rest") return rowSet;
  // These are a label's true negatives, which follow its threshold.
  return { ...rowSet, threshold: valueFor(results.threshold, rowSet.code), total: results.classes[rowSet.code].tn };
}

/** Tells sets apart, and stays the same while a slider moves. */
export function setKey(set: RowSet | null): string | null {
  if (set?.kind === "rest") return `rest ${set.code} ${set.cell}`;
  return set && JSON.stringify(set);
}

/** Whether the page has a row table, so that a count can lead to its rows. */
export function hasRows({ subject }: ViewContext): boolean {
  const table = subject.lists ?? subject.rows;
  return Boolean(table && !("absent" in table));
}

export function describe(context: ViewContext, set: RowSet): Description {
  const description = describeByCount(context, set);
  if (!hasWeightedCounts(context.subject) || description.total === null) return description;
  return { ...description, title: `${description.title} (weighted count)` };
}

function describeByCount(context: ViewContext, set: RowSet): Description {
  const { subject, results } = context;
  const table = subject.lists ? null : subject.rows;
  const isScored = table && !("absent" in table) ? Boolean(table.score) : Boolean(subject.slider);
  const order = subject.residuals ? "largest errors first" : isScored ? "most confident first" : "";
  const rows = (total: number | null, which: string) => (
    { title: `${total === null ? "Rows" : counted(total, "row")}${which}`, total, order }
  );
  const name = (code: number) => inText(subject.classes[code]);

  if (set.kind === "mistakes") {
    if (subject.residuals) return rows(results.fields.beyond, " beyond the tolerance");
    if (subject.lists) {
      const total = results.fields.total - results.fields.exact;
      return { ...rows(Number.isNaN(total) ? null : total, " with a wrong label"), order: "most wrong labels first" };
    }
    const total = sum(results.pairs, (pair) => includes(context, set, pair.actual, pair.predicted) ? pair.count : 0);
    return { title: counted(total, "mistake"), total, order };
  }
  if (set.kind === "distance") {
    const total = sum(results.pairs, (pair) => includes(context, set, pair.actual, pair.predicted) ? pair.count : 0);
    return { title: `${counted(total, "mistake")} at a distance of ${counted(set.steps, "step")}`, total, order };
  }
  if (set.kind === "class") {
    const { tp, fp, fn } = results.classes[set.code];
    if (set.count === "fp") return rows(fp, ` wrongly predicted as ${name(set.code)}`);
    if (set.count === "fn") return rows(fn, `: actually ${name(set.code)}, but not predicted so`);
    return rows(tp + fn, `: actually ${name(set.code)}`);
  }
  if (set.kind === "rest") {
    const { code, cell: [actual, predicted], threshold, total } = set;
    const score = threshold === null
      ? `${predicted ? "not " : ""}predicted ${name(code)}`
      : `with a score for it ${predicted ? "below" : "of at least"} ${
        stopText(subjectOfLabel(subject, code), threshold)
      }`;
    return rows(total, `: ${actual ? "not" : "actually"} ${name(code)}, ${score}`);
  }

  const [actual, predicted] = set.cell;
  if (subject.residuals) {
    const cell = subject.residuals.cells.find(({ row, column }) => row === actual && column === predicted);
    return cell ? rows(cell.count, `: actually ${cell.Actual}, predicted ${cell.Predicted}`) : rows(0, "");
  }
  const pair = results.pairs.find((pair) => pair.actual === actual && pair.predicted === predicted);
  if (subject.lists) {
    if (actual === predicted) return rows(results.classes[actual].tp, ` where ${name(actual)} is found`);
    if (predicted < 0) return rows(results.classes[actual].fn, ` where ${name(actual)} is missed`);
    if (actual < 0) return rows(results.classes[predicted].fp, ` where ${name(predicted)} is added by mistake`);
    return rows(pair?.count ?? null, ` where ${name(actual)} is missed and ${name(predicted)} is added`);
  }
  const total = pair?.count ?? 0;
  if (predicted === subject.classes.length) {
    return { ...rows(total, ` of ${name(actual)} with no answer`), order: order.replace("most", "least") };
  }
  if (subject.binary) return { title: counted(total, CELL_NAMES[actual][predicted]), total, order };
  return rows(total, `: actually ${subject.classes[actual]}, predicted ${subject.classes[predicted]}`);
}

/** Whether a cell of the confusion matrix belongs to a set that spans several cells. */
export function includes({ subject }: ViewContext, set: RowSet, actual: number, predicted: number): boolean {
  if (set.kind === "distance") {
    const { paths } = subject.tree!;
    if (!(predicted in paths)) return false;
    const [from, to] = [paths[actual], paths[predicted]];
    return from.length + to.length - 2 * sharedDepth(from, to) === set.steps;
  }
  if (set.kind !== "class") return actual !== predicted && predicted !== subject.classes.length;
  if (set.count === "fp") return predicted === set.code && actual !== set.code;
  return actual === set.code && (set.count === "rows" || predicted !== set.code);
}

export function heldRows(context: ViewContext, kept: KeptRows | KeptLists, set: RowSet): Held {
  if (set.kind === "rest") return { rows: againstRest(kept, set), sure: 0 };
  if ("lists" in kept) return context.subject.residuals ? byError(context, kept, set) : byLabel(context, kept, set);
  const { threshold } = context.results;
  const none = context.subject.classes.length;
  if (set.kind === "mistakes") return { rows: rowsOf(kept, null, threshold, none), sure: kept.mostWrong };
  if (set.kind !== "cell") {
    const inside = (row: number) => includes(context, set, kept.actual[row], predictedAt(kept, row, threshold, none));
    // Of the rows with no answer, the page holds the least confident, which come last here.
    const hasUnanswered = set.kind === "class" && set.count !== "fp" && hasThreshold(threshold);
    return { rows: rowsWhere(kept, inside), sure: hasUnanswered ? 0 : Math.min(kept.mostWrong, kept.mostRight) };
  }
  const [actual, predicted] = set.cell;
  const isSample = traitsOf(threshold).sendsToReview && predicted === none;
  const sure = actual === predicted ? kept.mostRight : kept.mostWrong;
  return { rows: rowsOf(kept, set.cell, threshold, none), sure: isSample ? 0 : sure };
}

function againstRest(kept: RowData, { code, cell, threshold }: RowSet & { kind: "rest" }): number[] {
  const scores = kept.againstRest?.find((one) => one.code === code);
  if (!scores) return [];
  const { rows, positive, score } = scores;
  const isFlagged = (i: number) => score[i] >= (threshold ?? 1);
  return [...rows.keys()]
    .filter((i) => Boolean(positive[i]) === (cell[0] === 0) && isFlagged(i) === (cell[1] === 0))
    .sort((a, b) => cell[1] === 0 ? score[b] - score[a] : score[a] - score[b])
    .map((i) => rows[i]);
}

export function listOf({ lists }: Lists, cell: Cell) {
  return lists.find((list) => list.cell[0] === cell[0] && list.cell[1] === cell[1]);
}

function byError({ subject, results }: ViewContext, kept: KeptLists, set: RowSet): Held {
  if (set.kind === "cell") return { rows: listOf(kept, set.cell)?.rows ?? [], sure: kept.most };
  const [actual, predicted, error] = kept.columns.map(({ values }) => (row: number) => Math.abs(values[row] as number));
  // As in Python, an error that passes the tolerance only by the rounding of floats is within it.
  const rounding = (row: number) => Number.EPSILON * (actual(row) + predicted(row));
  const tolerance = upperValue(results.threshold)!;
  const rows = [...kept.index.keys()].filter((row) => error(row) - rounding(row) > tolerance);
  rows.sort((a, b) => error(b) - error(a));
  // Single-precision input has a wider rounding, which only the count knows.
  return { rows: subject.weighted ? rows : rows.slice(0, results.fields.beyond), sure: kept.most };
}

/** The rows of a label's cell that are still in it at these thresholds. */
function inLabelCell({ results }: ViewContext, data: Lists, cell: Cell): number[] {
  const { rows = [], under, over } = listOf(data, cell) ?? {};
  const [missed, added] = cell.map((code) => valueFor(results.threshold, code)!);
  return rows.filter((_, i) => (!under || under[i] < missed) && (!over || over[i] >= added));
}

const lastWrongLabels = new WeakMap<Lists, { threshold: unknown; found: Map<number, Cell[]> }>();

/** Each row's missed and added labels, as far as the table's lists show them. They are found once for each move. */
export function wrongLabels(context: ViewContext, data: Lists): Map<number, Cell[]> {
  const { threshold } = context.results;
  const last = lastWrongLabels.get(data);
  if (last && last.threshold === threshold) return last.found;
  const found = new Map<number, Cell[]>();
  lastWrongLabels.set(data, { threshold, found });
  for (const { cell } of data.lists) {
    if ((cell[0] < 0) === (cell[1] < 0)) continue;
    for (const row of inLabelCell(context, data, cell)) found.set(row, [...found.get(row) ?? [], cell]);
  }
  return found;
}

function byLabel(context: ViewContext, kept: KeptLists, set: RowSet): Held {
  if (set.kind === "mistakes") {
    const rows = [...wrongLabels(context, kept)].sort(([a, first], [b, second]) =>
      second.length - first.length || a - b
    );
    return { rows: rows.map(([row]) => row), sure: 0 };
  }
  if (set.kind === "class") {
    const cells: Cell[] = [[set.code, set.code], [set.code, -1]];
    return { rows: cells.flatMap((cell) => inLabelCell(context, kept, cell)), sure: 0 };
  }
  if (set.kind !== "cell") return { rows: [], sure: 0 };
  const list = listOf(kept, set.cell);
  // A pair's list was cut short before the thresholds filtered it, so rows may be missing from its middle.
  const hasHoles = !list || (list.under && list.over && list.rows.length >= kept.most);
  return { rows: inLabelCell(context, kept, set.cell), sure: hasHoles ? 0 : kept.most };
}
