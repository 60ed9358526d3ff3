// Which of the kept rows lie in a cell at this threshold, most confident first.

import type { Cell, Rows } from "../page.ts";

export function predictedAt({ predicted, score }: Rows, row: number, threshold: number | null): number {
  return predicted ? predicted[row] : +(score![row] < threshold!);
}

/** With no cell, every mistake. */
export function rowsOf(rows: Rows, cell: Cell | null, threshold: number | null): number[] {
  const { actual, score } = rows;
  const found = [...actual.keys()].filter((row) => {
    const predicted = predictedAt(rows, row, threshold);
    return cell ? actual[row] === cell[0] && predicted === cell[1] : actual[row] !== predicted;
  });
  if (!score) return found;
  if (rows.predicted) return found.sort((a, b) => score[b] - score[a]);
  if (cell) return found.sort((a, b) => (score[b] - score[a]) * (cell[1] ? -1 : 1));
  return found.sort((a, b) => Math.abs(score[b] - threshold!) - Math.abs(score[a] - threshold!));
}
