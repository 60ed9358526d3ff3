// How far apart the mistakes are in a hierarchy of classes, and the hierarchical metrics.

import { Panel, Value } from "../../components/Panel.tsx";
import { type Column, Table } from "../../components/Table.tsx";
import type { ViewProps } from "../../model/context.ts";
import { count, counted, percent, sentence } from "../../model/formatting.ts";
import { sum } from "../../model/teaching/formula.ts";
import { relation, sharedDepth } from "../../model/hierarchy.ts";
import { RowsLink } from "../rows/RowsLink.tsx";

export function Hierarchy({ context }: ViewProps) {
  const { subject, results } = context;
  const { paths } = subject.tree!;
  const counts = new Map<number, number>();
  const relations = new Map<number, Set<string>>();
  for (const { actual, predicted, count } of results.pairs) {
    if (actual === predicted || !(predicted in paths)) continue;
    const steps = paths[actual].length + paths[predicted].length - 2 * sharedDepth(paths[actual], paths[predicted]);
    counts.set(steps, count + (counts.get(steps) ?? 0));
    relations.set(steps, (relations.get(steps) ?? new Set()).add(relation(paths[actual], paths[predicted])));
  }
  const rows = [...counts].sort(([a], [b]) => a - b);
  const total = sum(rows, ([, count]) => count);
  const meaning = (steps: number) => ` (${[...relations.get(steps)!].sort().join(", or ")})`;
  const columns: Column<[number, number]>[] = [
    { title: "Distance", value: ([steps]) => steps, show: ([steps]) => counted(steps, "step") + meaning(steps) },
    {
      title: "Mistakes",
      value: ([, rows]) => rows,
      show: ([steps, rows]) => <RowsLink context={context} set={{ kind: "distance", steps }}>{count(rows)}</RowsLink>,
      numeric: true,
    },
    {
      title: "Share",
      value: ([, rows]) => rows / total,
      show: ([, rows]) => (
        <span class="cl-share">
          <span class="cl-bar">
            <span style={{ width: `${100 * rows / total}%` }} />
          </span>
          {percent(rows / total)}
        </span>
      ),
      numeric: true,
    },
  ];
  return (
    <div class="cl-pair" data-view="hierarchy">
      <Panel view="distances" title="How far apart the mistakes are" hint="in steps along the tree">
        <Table label="Distances" columns={columns} rows={rows} />
      </Panel>
      <Panel view="partial_credit" title="Partial credit" hint="for each node that the two paths share">
        {["precision", "recall", "f1"].map((name) => results.metrics[`hierarchical_${name}`]).map((metric) => (
          <div key={metric.name}>
            {metric.title}:{" "}
            <b>
              <Value metric={metric} />
            </b>
            <div class="cl-note">{sentence(metric, results.fields, subject)}</div>
          </div>
        ))}
      </Panel>
    </div>
  );
}
