// The pairs of labels where a row misses one and wrongly gets the other.

import { Panel } from "../../components/Panel.tsx";
import { type Column, Table } from "../../components/Table.tsx";
import type { Pair } from "../../model/classes.ts";
import type { ViewProps } from "../../model/context.ts";
import { count, counted, percent, rowNoun } from "../../model/formatting.ts";
import { hasRows } from "../../model/rows/rowSets.ts";
import { RowsLink } from "../rows/RowsLink.tsx";

export function Swaps({ context }: ViewProps) {
  const { subject: { classes }, results, selection } = context;
  const rows = results.pairs.filter((pair) => pair.count > 0).sort((a, b) => b.count - a.count);

  const share = (pair: Pair) => pair.count / results.classes[pair.actual].fn;
  const columns: Column<Pair>[] = [
    { title: "Missed", value: (pair) => classes[pair.actual] },
    { title: "Added", value: (pair) => classes[pair.predicted] },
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
    { title: "Share of that label’s misses", value: share, show: (pair) => percent(share(pair)), numeric: true },
  ];
  let note = "";
  if (!results.tally.swaps) note = "Unavailable: the page has no counts of label pairs at these thresholds.";
  else if (!rows.length) note = "No row both misses one label and wrongly gets another.";
  else if (classes.length > 16) {
    note = "With so many labels, the page has only the pairs that were most common at the starting threshold.";
  }
  return (
    <Panel view="confusions" title="Labels that are confused" hint="rows that miss one label and wrongly get another">
      {rows.length > 0 && (
        <Table
          label="Swapped labels"
          columns={columns}
          rows={rows}
          sortable
          limit={10}
          marked={(pair) => `${pair.actual},${pair.predicted}` === String(selection)}
        />
      )}
      {note && <div class="cl-note">{note}</div>}
    </Panel>
  );
}
