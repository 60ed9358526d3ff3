// The rows of the selected cell or, while none is selected, the mistakes.

import { Panel } from "../../components/Panel.tsx";
import { ABSENT, indexColumn, ownColumns, RowTable } from "../../components/RowTable.tsx";
import type { Column } from "../../components/Table.tsx";
import { CELL_NAMES } from "../../model/cells.ts";
import type { Pair } from "../../model/classes.ts";
import type { ViewContext, ViewProps } from "../../model/context.ts";
import { counted, inText, scoreText } from "../../model/formatting.ts";
import { sum } from "../../model/formula.ts";
import { predictedAt, rowsOf } from "../../model/rows.ts";
import { traitsOf, upperValue } from "../../model/threshold.ts";
import type { Rows as RowData } from "../../schema/page.ts";

export function Rows({ context }: ViewProps) {
  const { subject: { rows, binary, classes }, results, selection: cell } = context;
  const none = classes.length;
  const inside = ({ actual, predicted }: Pair) =>
    cell ? actual === cell[0] && predicted === cell[1] : actual !== predicted && predicted !== none;
  const total = sum(results.pairs, (pair) => inside(pair) ? pair.count : 0);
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
      <RowTable<RowData>
        key={String(cell)}
        context={context}
        kept={rows!}
        find={(data) => data === rows ? rowsOf(data, cell, results.threshold, none) : [...data.actual.keys()]}
        columns={(data, shown) => columnsOf(data, shown, context)}
        maxRows={cell && cell[0] === cell[1] ? rows!.mostRight : rows!.mostWrong}
        total={total}
        sample={traitsOf(results.threshold).sendsToReview && cell?.[1] === none}
      />
    </Panel>
  );
}

function columnsOf(rows: RowData, shown: number[], { subject: { classes }, results }: ViewContext): Column<number>[] {
  const { score } = rows;
  return [
    ...indexColumn(rows),
    { title: "Actual", value: (row) => classes[rows.actual[row]] },
    {
      title: "Predicted",
      value: (row) => classes[predictedAt(rows, row, results.threshold, classes.length)] ?? "no answer",
    },
    ...score
      ? [{
        title: "Score",
        value: (row: number) => score[row],
        show: (row: number) => scoreText(score[row], upperValue(results.threshold)),
        numeric: true,
      }]
      : [],
    ...ownColumns(rows.columns, shown),
  ];
}
