// A hierarchy on the page: the switches that fold it, and how far apart in it the mistakes are.

import type { RenderableProps } from "preact";
import { sum } from "../../model/formula.ts";
import type { Scene, ViewProps } from "../../model/context.ts";
import { count, counted, percent, sentence } from "../../model/formatting.ts";
import { branchesAt, keyOf, shared } from "../../model/hierarchy.ts";
import type { Subject } from "../../schema/page.ts";
import { Panel, Toggle, Value } from "../../components/Panel.tsx";
import { type Column, Table } from "../../components/Table.tsx";

export function leafName({ tree, classes }: Subject, code: number): string {
  return tree ? tree.paths[code].at(-1)! : classes[code];
}

export function Levels({ scene: { unfolded, folded, fold } }: ViewProps) {
  const { paths } = unfolded.tree!;
  const depths = Array.from({ length: Math.max(...paths.map((path) => path.length)) }, (_, i) => i + 1);
  return (
    <span class="cl-choice" role="group" aria-label="Level">
      {depths.map((depth) => {
        const branches = branchesAt(paths, depth);
        return (
          <Toggle key={depth} on={String(branches) === String(folded)} set={() => fold(branches)}>Level {depth}</Toggle>
        );
      })}
    </span>
  );
}

/** Around a row's name: a switch that unfolds it, and one to fold each branch that starts or goes on here. */
export function Branch(
  { scene, code, above, children }: RenderableProps<{ scene: Scene; code: number; above?: number }>,
) {
  const { subject, unfolded, folded, fold } = scene;
  const { paths } = subject.tree!;
  const [path, parent] = [paths[code], paths[code].slice(0, -1)];
  const others = (key: string) => folded.filter((other) => other !== key);

  function unfold() {
    const under = unfolded.tree!.paths.filter((full) => shared(path, full) === path.length);
    fold([...new Set([...others(keyOf(path)), ...branchesAt(under, path.length + 1)])]);
  }

  const before = paths[above!]?.slice(0, -1) ?? [];
  const first = keyOf(before) !== keyOf(parent);
  const starting = parent.map((_, depth) => path.slice(0, depth + 1))
    .slice(Math.min(shared(before, parent), parent.length - +first)).slice(-2);
  return (
    <span class={first && above !== undefined ? "cl-node cl-first" : "cl-node"}>
      <span class="cl-parents">
        {starting.map((branch) => (
          <button
            key={branch.length}
            type="button"
            class="cl-link"
            aria-label={`Fold ${branch.at(-1)}`}
            title={`Fold ${branch.join(" / ")}`}
            onClick={() => fold([...folded, keyOf(branch)])}
          >
            ▾ {branch.at(-1)}
          </button>
        ))}
      </span>
      {children}
      {folded.includes(keyOf(path)) && (
        <button
          type="button"
          class="cl-link cl-unfold"
          aria-label={`Unfold ${path.at(-1)}`}
          title="Unfold"
          onClick={unfold}
        >
          ▸
        </button>
      )}
    </span>
  );
}

export function Hierarchy({ scene: { subject, reading } }: ViewProps) {
  const { paths } = subject.tree!;
  const counts = new Map<number, number>();
  for (const { actual, predicted, count } of reading.pairs) {
    if (actual === predicted || !(predicted in paths)) continue;
    const steps = paths[actual].length + paths[predicted].length - 2 * shared(paths[actual], paths[predicted]);
    counts.set(steps, count + (counts.get(steps) ?? 0));
  }
  const rows = [...counts].sort(([a], [b]) => a - b);
  const total = sum(rows, ([, count]) => count);
  const meaning = (steps: number) =>
    ({ 1: " (parent and child)", 2: " (such as siblings)", 4: " (such as cousins)" })[steps] ?? "";
  const columns: Column<[number, number]>[] = [
    { title: "Apart by", value: ([steps]) => steps, show: ([steps]) => counted(steps, "step") + meaning(steps) },
    { title: "Mistakes", value: ([, rows]) => rows, show: ([, rows]) => count(rows), numeric: true },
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
        {["precision", "recall", "f1"].map((name) => reading.metrics[`hierarchical_${name}`]).map((metric) => (
          <div key={metric.name}>
            {metric.title}:{" "}
            <b>
              <Value metric={metric} />
            </b>
            <div class="cl-note">{sentence(metric, reading.fields, subject.classes)}</div>
          </div>
        ))}
      </Panel>
    </div>
  );
}
