// The rows that one model gets right and another gets wrong.

import { useState } from "preact/hooks";
import { partNote } from "../../components/Download.tsx";
import { Panel } from "../../components/Panel.tsx";
import { Table } from "../../components/Table.tsx";
import type { ViewProps } from "../../model/context.ts";
import { count, counted } from "../../model/formatting.ts";
import { cellText, listedColumns } from "../rows/columns.ts";
import { Text } from "../rows/RowTable.tsx";
import { searchAndSort } from "../rows/useRows.ts";

export function Disagreements({ context: { subject } }: ViewProps) {
  const sides = subject.comparison!.pairs.flatMap((pair) => pair.sides);
  const [chosen, choose] = useState(0);
  const side = sides[chosen];
  const [typed, setTyped] = useState("");
  const search = typed.trim();
  const held = side.rows.index.length;
  const columns = listedColumns(side.rows);
  const rows = searchAndSort([...side.rows.index.keys()], columns, { search, sort: null });
  const download = {
    name: `${side.right} is right, ${side.wrong} is wrong${search && ` matching ${search}`}`,
    note: held < side.count ? partNote(rows.length, search ? null : side.count) : "",
  };
  return (
    <Panel view="disagreements">
      <div class="cl-toolbar cl-field">
        <select
          class="cl-box"
          aria-label="Which models"
          value={chosen}
          onChange={(event) => choose(+event.currentTarget.value)}
        >
          {sides.map(({ right, wrong }, i) => <option key={i} value={i}>{right} is right, {wrong} is wrong</option>)}
        </select>
        <span class="cl-aside">
          {counted(side.count, "row")}
          {held < side.count && `; this page holds ${count(held)}${held ? ", and searches and sorts only those" : ""}`}
        </span>
        {held > 0 && (
          <input
            type="search"
            class="cl-box cl-search"
            aria-label="Search rows"
            placeholder="Search these rows"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        )}
      </div>
      {search && !rows.length && <div class="cl-note">No row matches.</div>}
      {rows.length > 0 && (
        <Table
          key={chosen}
          label="Disagreements"
          columns={columns.map((column) => ({
            ...column,
            show: (row: number) => <Text text={cellText(column, row)} folds />,
          }))}
          rows={rows}
          limit={10}
          sortable
          download={download}
        />
      )}
    </Panel>
  );
}
