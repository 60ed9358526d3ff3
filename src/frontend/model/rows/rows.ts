// Finds the page's rows that lie in a cell at this threshold, in the order in which Python lists them.

import type { Cell, Rows } from "../../schema/page.ts";
import { lowerValue, type Threshold, upperValue, valueFor } from "../threshold.ts";

/** The class that is predicted for a row at this threshold. `none` is the code of "no answer". */
export function predictedAt(rows: Rows, row: number, threshold: Threshold, none: number): number {
  const { predicted, score } = rows;
  const high = thresholdOfRow(rows, row, threshold);
  if (high === null || score![row] >= high) return predicted ? predicted[row] : 0;
  return predicted || score![row] >= (lowerValue(threshold) ?? high) ? none : 1;
}

/** The score from which this row is flagged or answered, which may be that of its group or of its top class. */
export function thresholdOfRow({ each }: Rows, row: number, threshold: Threshold): number | null {
  return upperValue(threshold) ?? (each && valueFor(threshold, each[row])) ?? null;
}

/**
 * The rows of a cell or, if `cell` is null, all mistakes. The most confident come first, but among rows with no answer
 * the least confident do.
 */
export function rowsOf(rows: Rows, cell: Cell | null, threshold: Threshold, none: number): number[] {
  const { actual, score } = rows;
  const found = [...actual.keys()].filter((row) => {
    const predicted = predictedAt(rows, row, threshold, none);
    return cell ? actual[row] === cell[0] && predicted === cell[1] : actual[row] !== predicted && predicted !== none;
  });
  if (!score) return found;
  const middle = (high: number) => ((lowerValue(threshold) ?? high) + high) / 2;
  const confidence = (row: number) =>
    rows.predicted ? score[row] : Math.abs(score[row] - middle(thresholdOfRow(rows, row, threshold)!));
  if (cell?.[1] === none) return found.sort((a, b) => confidence(a) - confidence(b));
  if (rows.predicted || !cell) return found.sort((a, b) => confidence(b) - confidence(a));
  return found.sort((a, b) => (score[b] - score[a]) * (cell[1] ? -1 : 1));
}

/** The rows that pass a test, with the highest score first. */
export function rowsWhere({ actual, score }: Rows, test: (row: number) => boolean): number[] {
  const found = [...actual.keys()].filter(test);
  return score ? found.sort((a, b) => score[b] - score[a]) : found;
}
