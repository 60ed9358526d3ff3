// The columns in which a row table is shown, searched, sorted and downloaded.

import type { Column } from "../../components/Table.tsx";
import type { RowSet, ViewContext } from "../../model/context.ts";
import { fixed, scoreText } from "../../model/formatting.ts";
import { predictedAt, thresholdOfRow } from "../../model/rows/rows.ts";
import { listOf, type RowData, wrongLabels } from "../../model/rows/rowSets.ts";
import { valueFor } from "../../model/threshold.ts";
import type { Listed, Lists, Rows } from "../../schema/page.ts";

export interface RowColumn extends Column<number> {
  /** How the kernel knows this column: by a name, or by its place among the table's own columns. */
  key: string | number;
  show?(row: number): string | null;
  /** A search passes over scores. */
  isScore?: boolean;
}

export function cellText({ show, value }: RowColumn, row: number): string {
  return String((show ?? value)(row) ?? "");
}

/** `isPartial` says that the table may lack some of a row's wrong labels. */
export function columnsOf(context: ViewContext, set: RowSet, data: RowData, isPartial: boolean): RowColumn[] {
  const own = ownColumns(data);
  const scores = set.kind === "rest" ? restScores(context, set, data) : null;
  if (!("lists" in data)) {
    return [...indexColumn(data), ...classColumns(context, data), ...scores ?? topScore(context, data), ...own];
  }
  const added = scores ?? (context.subject.residuals ? [] : labelColumns(context, set, data, isPartial));
  return [...indexColumn(data), own[0], ...added, ...own.slice(1)];
}

export function listedColumns(data: Listed): RowColumn[] {
  return [...indexColumn(data), ...ownColumns(data)];
}

/** The column of row labels. A lazy table has no index, and so no such column. */
function indexColumn({ index, indexName }: Listed): RowColumn[] {
  return index.some((one) => one !== "")
    ? [{ key: "index", title: indexName || "Row", value: (row) => index[row] }]
    : [];
}

/** Where branches of a hierarchy are folded, each row still shows its own leaf classes. */
function classColumns({ unfolded, folded, results }: ViewContext, listed: Rows): RowColumn[] {
  const { classes } = unfolded;
  const data = folded.length ? unfolded.rows as Rows : listed;
  const predicted = (row: number) => classes[predictedAt(data, row, results.threshold, classes.length)] ?? "no answer";
  return [
    { key: "actual", title: "Actual", value: (row) => classes[data.actual[row]] },
    { key: "predicted", title: "Predicted", value: predicted },
  ];
}

function scoreColumn(key: string, title: string, value: (row: number) => number, threshold: number | null): RowColumn {
  return { key, title, value, show: (row) => scoreText(value(row), threshold), numeric: true, isScore: true };
}

function topScore({ results }: ViewContext, rows: Rows): RowColumn[] {
  const { score } = rows;
  if (!score) return [];
  const show = (row: number) => scoreText(score[row], thresholdOfRow(rows, row, results.threshold));
  return [{ ...scoreColumn("score", "Score", (row) => score[row], null), show }];
}

const placesInList = new WeakMap<number[], Map<number, number>>();

/** Like `rows.indexOf(row)`, but it goes through each list only once. */
export function placeIn(rows: number[], row: number): number {
  if (!placesInList.has(rows)) placesInList.set(rows, new Map(rows.map((one, place) => [one, place])));
  return placesInList.get(rows)!.get(row) ?? -1;
}

function restScores({ subject }: ViewContext, set: RowSet & { kind: "rest" }, data: RowData): RowColumn[] {
  const scores = data.againstRest?.find((one) => one.code === set.code);
  if (!scores || set.threshold === null) return [];
  const value = (row: number) => scores.score[placeIn(scores.rows, row)];
  return [scoreColumn("rest", `Score for ${subject.classes[set.code]}`, value, set.threshold)];
}

function labelColumns(context: ViewContext, set: RowSet, data: Lists, isPartial: boolean): RowColumn[] {
  const { subject: { classes }, results } = context;
  if (set.kind === "mistakes") {
    const wrong = wrongLabels(context, data);
    const value = (row: number) =>
      (wrong.get(row) ?? []).map(([missed, added]) =>
        missed < 0 ? `added ${classes[added]}` : `missed ${classes[missed]}`
      ).sort().join(", ");
    return [{ key: "wrong", title: isPartial ? "Wrong labels include" : "Wrong labels", value }];
  }
  const list = set.kind === "cell" && listOf(data, set.cell);
  if (!list) return [];
  return (["under", "over"] as const).flatMap((key, side) => {
    const [scores, code] = [list[key], list.cell[side]];
    if (!scores) return [];
    const value = (row: number) => scores[placeIn(list.rows, row)];
    return [scoreColumn(key, `Score for ${classes[code]}`, value, valueFor(results.threshold, code))];
  });
}

const ownColumnsOfTable = new WeakMap<Listed, RowColumn[]>();

/** The columns that do not change with the threshold. They are built once for each table, and not on each move. */
function ownColumns(data: Listed): RowColumn[] {
  if (!ownColumnsOfTable.has(data)) {
    const columns = data.columns.map(({ name, numeric, values }, key): RowColumn => {
      const text = numberFormatter(values);
      return { key, title: name, numeric, value: (row) => values[row], show: (row) => text(values[row]) };
    });
    ownColumnsOfTable.set(data, columns);
  }
  return ownColumnsOfTable.get(data)!;
}

/**
 * Formats a column's numbers with the fewest decimals that show them all exactly, and at most four. Whole numbers get
 * no separators, because they may be years or IDs.
 */
export function numberFormatter(values: (number | string | null)[]) {
  const exact = (digits: number) =>
    values.every((one) => typeof one !== "number" || Math.abs(+one.toFixed(digits) - one) <= 1e-11 * Math.abs(one));
  const digits = [0, 1, 2, 3].find(exact) ?? 4;
  return (value: number | string | null) => {
    if (typeof value !== "number") return value;
    if (value !== 0 && Math.abs(value) < 0.001) return value.toExponential(2);
    return digits ? fixed(value, digits) : fixed(value, 0).replaceAll(",", "");
  };
}
