// The rows that one model gets right and another gets wrong.

import { useState } from "preact/hooks";
import { Panel } from "../../components/Panel.tsx";
import { Table } from "../../components/Table.tsx";
import type { ViewProps } from "../../model/context.ts";
import { count, counted } from "../../model/formatting.ts";
import { listedColumns } from "../rows/columns.ts";

export function Disagreements({ context: { subject } }: ViewProps) {
  const sides = subject.comparison!.pairs.flatMap((pair) => pair.sides);
  const [chosen, choose] = useState(0);
  const side = sides[chosen];
  const rows = [...side.rows.index.keys()];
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
          {rows.length < side.count && `; this page holds ${count(rows.length)}`}
        </span>
      </div>
      {rows.length > 0 && (
        <Table key={chosen} label="Disagreements" columns={listedColumns(side.rows)} rows={rows} limit={10} />
      )}
    </Panel>
  );
}
