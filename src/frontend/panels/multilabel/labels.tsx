// Several labels a row: a small matrix for each label, and which labels are added where others are missed.

import { useMemo, useState } from "preact/hooks";
import type { Pair } from "../../model/classes.ts";
import { CELL_FIELDS, measure } from "../../model/results.ts";
import type { Scene, ViewProps } from "../../model/context.ts";
import { lighting } from "../../model/formulaText.ts";
import { count, counted, percent, roughly } from "../../model/formatting.ts";
import type { Cell } from "../../schema/page.ts";
import { CellButton } from "../../components/CellButton.tsx";
import { Panel, Toggle } from "../../components/Panel.tsx";
import { type Column, More, Table } from "../../components/Table.tsx";
import { CELL_NAMES, tint } from "../../model/cells.ts";

const FIRST = 12;
const RARE = 0.02;

export function Labels({ scene }: ViewProps) {
  const { page, subject: { classes: names, nested, lists }, reading } = scene;
  const [limit, setLimit] = useState(FIRST);
  const [search, setSearch] = useState("");
  const [weakest, setWeakest] = useState(names.length > FIRST);
  // The order is settled when it is chosen, so that the cards hold still during a drag.
  const order = useMemo(() => {
    const f1s = reading.classes.map(measure(page, "f1")).map((f1) => Number.isNaN(f1) ? 2 : f1);
    return [...names.keys()].sort((a, b) => weakest ? f1s[a] - f1s[b] : 0);
  }, [weakest]);
  const codes = order.filter((code) => names[code].toLowerCase().includes(search.trim().toLowerCase()));
  return (
    <Panel
      view="labels"
      title="Each label"
      hint={lists && `click a count for its rows${nested ? ", or a name for that label’s own slider" : ""}`}
    >
      {names.length > FIRST && (
        <div class="cl-toolbar">
          <input
            type="search"
            class="cl-box cl-search"
            aria-label="Find a label"
            placeholder="Find a label"
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
          <Toggle on={weakest} set={setWeakest}>Weakest first</Toggle>
        </div>
      )}
      <div class="cl-cards">{codes.slice(0, limit).map((code) => <Card key={code} scene={scene} code={code} />)}</div>
      {codes.length > limit && (
        <More onClick={() => setLimit(limit * 4)}>Showing {limit} of {count(codes.length)}.</More>
      )}
    </Panel>
  );
}

function Card({ scene, code }: { scene: Scene; code: number }) {
  const { page, subject, reading, focus, selection, lit } = scene;
  const [name, cells] = [subject.classes[code], reading.classes[code]];
  const totals = [cells.positives, cells.negatives];
  const share = totals[0] / (totals[0] + totals[1]);
  const sides = [name, `not ${name}`];

  function cell(actual: number, predicted: number) {
    const field = CELL_FIELDS[actual][predicted];
    const codes: Cell = [actual ? -1 : code, predicted ? -1 : code];
    const mix = cells[field] ? tint(actual === predicted, cells[field] / totals[actual]) : 0;
    const selected = String(selection) === String(codes);
    return (
      <div>
        <CellButton
          kind={actual === predicted ? "right" : "wrong"}
          mix={mix}
          figure={count(cells[field])}
          below={["found", "missed", "added wrongly", "rightly absent"][2 * actual + predicted]}
          aria-label={`actual ${sides[actual]}, predicted ${sides[predicted]}: ${count(cells[field])}`}
          title={`${CELL_NAMES[actual][predicted]}s`}
          aria-pressed={selected}
          data-lit={lighting(lit, code === (focus ?? 0) ? [field] : [])}
          disabled={field === "tn"}
          onClick={() => scene.select(selected ? null : codes)}
        />
      </div>
    );
  }

  return (
    <div class="cl-card" data-label={name}>
      <button
        type="button"
        class="cl-link"
        aria-pressed={focus === code}
        title={name}
        onClick={() => scene.change({ focus: focus === code ? null : code })}
      >
        <b>{name}</b>
      </button>
      <div class="cl-quarters">{cell(0, 0)}{cell(0, 1)}{cell(1, 0)}{cell(1, 1)}</div>
      <dl>
        {[["precision", "Precision"], ["recall", "Recall"], ["f1", "F1"]].map(([metric, title]) => (
          <div key={metric}>
            <dt>{title}</dt>
            <dd>{percent(measure(page, metric)(cells))}</dd>
          </div>
        ))}
        {reading.each && (
          <div>
            <dt>Threshold</dt>
            <dd title={String(reading.each[code])}>{roughly(reading.each[code]).replace("about ", "≈ ")}</dd>
          </div>
        )}
      </dl>
      {share > 0 && share < RARE && (
        <div class="cl-note cl-caution">
          In only {percent(share)} of rows: {percent(1 - share)} accuracy is what silence scores.
        </div>
      )}
    </div>
  );
}

export function Swaps({ scene: { subject: { classes, lists }, reading, selection, select, change } }: ViewProps) {
  const rows = reading.pairs.filter((pair) => pair.count > 0).sort((a, b) => b.count - a.count);
  const open = ({ actual, predicted }: Pair) => [select([actual, predicted]), change({ tab: "lists" })];
  const share = (pair: Pair) => pair.count / reading.classes[pair.actual].fn;
  const columns: Column<Pair>[] = [
    { title: "Missed", value: (pair) => classes[pair.actual] },
    { title: "Added", value: (pair) => classes[pair.predicted] },
    {
      title: "Rows",
      value: (pair) => pair.count,
      show: (pair) =>
        lists
          ? <button type="button" class="cl-link" onClick={() => open(pair)}>See {counted(pair.count, "row")}</button>
          : count(pair.count),
      numeric: true,
    },
    { title: "Share of that label’s misses", value: share, show: (pair) => percent(share(pair)), numeric: true },
  ];
  const note = !reading.tally.swaps
    ? "Unavailable at these thresholds: it needs whole rows."
    : !rows.length
    ? "No row misses one label while it adds another."
    : classes.length > 16 && "Of so many labels, the page follows only the pairs that were commonest at the start.";
  return (
    <Panel view="confusions" title="Missed this, added that" hint="rows that lack one label and wrongly get another">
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
