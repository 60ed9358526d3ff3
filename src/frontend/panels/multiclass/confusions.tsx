// The pairs of classes that are confused most often.

import { Panel } from "../../components/Panel.tsx";
import { type Column, Table } from "../../components/Table.tsx";
import { shares } from "../../model/cells.ts";
import type { Pair } from "../../model/classes.ts";
import type { ViewProps } from "../../model/context.ts";
import { count, counted, inText, percent, rowNoun } from "../../model/formatting.ts";
import { hasRows } from "../../model/rows/rowSets.ts";
import { RowsLink } from "../rows/RowsLink.tsx";

export function Confusions(
  { context }: ViewProps,
) {
  const { subject: { classes }, results, focus, selection } = context;
  const share = shares(results, "actual");
  const rows = results.pairs
    .filter(({ actual, predicted }) =>
      actual !== predicted && predicted < classes.length && (focus === null || actual === focus || predicted === focus)
    )
    .sort((a, b) => b.count - a.count); // Ties stay in the order of their classes.

  const columns: Column<Pair>[] = [
    { title: "Actual", value: (pair) => classes[pair.actual] },
    { title: "Predicted", value: (pair) => classes[pair.predicted] },
    {
      title: "Rows",
      value: (pair) => pair.count,
      show: (pair) => (
        <RowsLink context={context} set={{ kind: "cell", cell: [pair.actual, pair.predicted] }}>
          {hasRows(context) ? `See ${counted(pair.count, rowNoun(context.subject))}` : count(pair.count)}
        </RowsLink>
      ),
      numeric: true,
    },
    { title: "Share of the actual class", value: share, show: (pair) => percent(share(pair)), numeric: true },
  ];
  return (
    <Panel view="confusions" title={`Most common mistakes${focus === null ? "" : ` with ${inText(classes[focus])}`}`}>
      <Table
        label="Top confusions"
        columns={columns}
        rows={rows}
        sortable
        limit={10}
        marked={(pair) =>
          `${pair.actual},${pair.predicted}` === String(selection)}
      />
    </Panel>
  );
}
