// Draws any tab that the page describes as a table beside its charts.

import type { ComponentChildren } from "preact";
import { Chart } from "../../components/chart/Chart.tsx";
import { Panel } from "../../components/Panel.tsx";
import { type Column, Table } from "../../components/Table.tsx";
import type { NumberCell } from "../../schema/page.ts";
import type { TabProps } from "../registry.ts";

interface Props extends TabProps {
  /** Controls that stand beside the table's caption. */
  tools?: ComponentChildren;
}

type Row = (string | NumberCell)[];

export function TableAndCharts({ context, name, tab, tools }: Props) {
  const columns = tab.columns.map((title, i): Column<Row> => ({
    title,
    value: (row) => typeof row[i] === "string" ? row[i] : row[i].value,
    show: (row) => typeof row[i] === "string" ? row[i] : row[i].text,
    // The first column names the rows, so it is aligned as text.
    numeric: i > 0 && tab.rows.some((row) => typeof row[i] !== "string"),
  }));
  return (
    <div class="cl-pair" data-view={name}>
      <Panel view={`${name}_table`} title={tab.caption} tools={tools}>
        {tab.note && <div>{tab.note}</div>}
        <Table label={tab.caption} columns={columns} rows={tab.rows} sortable limit={20} />
      </Panel>
      {Object.entries(tab.charts).map(([chart, caption]) => (
        <Panel key={chart} view={`${chart}_chart`} title={caption}>
          <Chart spec={context.page.specs[chart]} label={caption} feed={tab.values} height={200} />
        </Panel>
      ))}
    </div>
  );
}
