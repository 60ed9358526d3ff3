// A small confusion matrix for each label of a multi-label task.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { CellButton } from "../../components/CellButton.tsx";
import { Panel, Toggle } from "../../components/Panel.tsx";
import { More } from "../../components/Table.tsx";
import { Wrappable } from "../../components/words.tsx";
import { CELL_NAMES, mixPercent } from "../../model/cells.ts";
import type { RowSet, ViewContext, ViewProps } from "../../model/context.ts";
import { count, percent, thresholdText } from "../../model/formatting.ts";
import { highlightOf } from "../../model/teaching/formulaText.ts";
import { CELL_FIELDS, definition, metricFunction } from "../../model/results.ts";
import { shownLabelValue } from "../../model/stops.ts";
import { traitsOf, valueFor } from "../../model/threshold.ts";
import { openSet, setKey } from "../../model/rows/rowSets.ts";
import type { Cell } from "../../schema/page.ts";
import { AllMistakes } from "../rows/RowsLink.tsx";
import { OpenRows } from "../rows/RowsPanel.tsx";

const INITIAL_CARDS = 12;
const SETTLING_MS = 500;
const RARE_SHARE = 0.02;

export function Labels({ context }: ViewProps) {
  const { page, subject: { classes: names, nested, lists }, results, focus } = context;
  const [limit, setLimit] = useState(INITIAL_CARDS);
  const [search, setSearch] = useState("");
  const [weakest, setWeakest] = useState(names.length > INITIAL_CARDS);
  // The cards do not move during a drag, nor while one label's own slider is open.
  const [settled, setSettled] = useState(results);
  useLayoutEffect(() => {
    if (focus !== null) return;
    const timer = setTimeout(() => setSettled(results), SETTLING_MS);
    return () => clearTimeout(timer);
  }, [results, focus]);
  const order = useMemo(() => {
    const f1s = results.classes.map(metricFunction(page, "f1")).map((f1) => Number.isNaN(f1) ? 2 : f1);
    return [...names.keys()].sort((a, b) => weakest ? f1s[a] - f1s[b] : 0);
  }, [weakest, settled]);
  const codes = order.filter((code) => names[code].toLowerCase().includes(search.trim().toLowerCase()));
  return (
    <Panel
      view="labels"
      title="Each label"
      hint={lists && `click a count for its rows${nested ? ", or a name for that label’s own slider" : ""}`}
      tools={<AllMistakes context={context} />}
    >
      {names.length > INITIAL_CARDS && (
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
      <div class="cl-cards">
        {codes.slice(0, limit).map((code) => <Card key={code} context={context} code={code} />)}
      </div>
      {codes.length > limit && (
        <More onClick={() => setLimit(limit * 4)}>Showing {limit} of {count(codes.length)}.</More>
      )}
      {lists && <OpenRows context={context} />}
    </Panel>
  );
}

function Card({ context, code }: { context: ViewContext; code: number }) {
  const { page, subject, results, focus, highlighted } = context;
  const [name, cells] = [subject.classes[code], results.classes[code]];
  const totals = [cells.positives, cells.negatives];
  const share = totals[0] / (totals[0] + totals[1]);
  const threshold = valueFor(results.threshold, code);
  const sides = [name, `not ${name}`];

  function cell(actual: number, predicted: number) {
    const field = CELL_FIELDS[actual][predicted];
    const codes: Cell = [actual ? -1 : code, predicted ? -1 : code];
    const mix = cells[field] ? mixPercent(actual === predicted, cells[field] / totals[actual]) : 0;
    const set: RowSet = field === "tn"
      ? { kind: "rest", code, cell: [1, 1], threshold, total: cells.tn }
      : { kind: "cell", cell: codes };
    const selected = setKey(openSet(context)) === setKey(set);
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
          data-lit={highlightOf(highlighted, code === context.explained ? [field] : [])}
          onClick={() => context.showRows(selected ? null : set)}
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
        onClick={() => context.change({ focus: focus === code ? null : code })}
      >
        <b>
          <Wrappable>{name}</Wrappable>
        </b>
      </button>
      <div class="cl-label-matrix">{cell(0, 0)}{cell(0, 1)}{cell(1, 0)}{cell(1, 1)}</div>
      <dl>
        {["precision", "recall", "f1"].map((metric) => (
          <div key={metric}>
            <dt>{definition(page, metric).title}</dt>
            <dd>{percent(metricFunction(page, metric)(cells))}</dd>
          </div>
        ))}
        {!traitsOf(results.threshold).isShared && (
          <div>
            <dt>Threshold</dt>
            <dd>{thresholdText(shownLabelValue(subject, results.tally, code, threshold!))}</dd>
          </div>
        )}
      </dl>
      {share > 0 && share < RARE_SHARE && (
        <div class="cl-note cl-caution">
          Only {percent(share)} of rows have this label. Never predicting it would score {percent(1 - share)} accuracy.
        </div>
      )}
    </div>
  );
}
