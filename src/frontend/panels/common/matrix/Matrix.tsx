// The confusion matrix, and the switches for how it is shown.

import { useMemo, useState } from "preact/hooks";
import { type Order, ordered, ORDERS } from "../../../model/order.ts";
import type { Scene, ViewProps } from "../../../model/context.ts";
import { csv, Download } from "../../../components/Download.tsx";
import { Panel, Toggle } from "../../../components/Panel.tsx";
import { Still } from "../../../components/Memo.tsx";
import { Atlas } from "./LargeMatrix.tsx";
import { Grid } from "./Grid.tsx";
import { Levels } from "../../multiclass/hierarchy.tsx";
import { depths, type Mode, MODES } from "../../../model/cells.ts";

const MOST_IN_GRID = 24;

export function Matrix({ scene }: ViewProps) {
  const { subject, reading } = scene;
  const { binary, rows, views, classes } = subject;
  const [mode, setMode] = useState<Mode>("counts");
  const [order, setOrder] = useState<Order>("given");
  const [transposed, setTransposed] = useState(false);
  const [mistakesOnly, setMistakesOnly] = useState(false);
  // The order is settled when it is chosen, so that classes hold still during a drag.
  const actual = useMemo(() => ordered(subject, reading, order), [subject, order]);
  const withholds = subject.noAnswer || (binary ? !!reading.low : reading.threshold !== null);
  const predicted = useMemo(() => withholds ? [...actual, classes.length] : actual, [actual, withholds]);
  const [down, across] = transposed ? [predicted, actual] : [actual, predicted];
  const View = classes.length > MOST_IN_GRID ? Atlas : Grid;
  const clicks = [
    views.includes("rows") && !("absent" in rows!) && "a cell for its rows",
    !binary && "a class to set it against the rest",
  ].filter(Boolean);
  return (
    <Panel
      view="matrix"
      title="Confusion matrix"
      hint={clicks.length ? `click ${clicks.join(", or ")}` : null}
      tools={<Download name="Confusion matrix" kind="csv" make={() => csv(lines(scene, actual, predicted))} />}
    >
      <Still until={[mode, order, transposed, mistakesOnly, subject]}>
        <div class={binary ? "cl-toolbar cl-under" : "cl-toolbar"}>
          <span class="cl-choice" role="group" aria-label="Show">
            {Object.entries(MODES).map(([name, title]) => (
              <Toggle
                key={name}
                on={mode === name}
                set={() => setMode(name as Mode)}
              >
                {title}
              </Toggle>
            ))}
          </span>
          {!binary && <Toggle on={mistakesOnly} set={setMistakesOnly}>Mistakes only</Toggle>}
          <Toggle on={transposed} set={setTransposed}>Transpose</Toggle>
          {!binary && (
            <select
              class="cl-button"
              aria-label="Order"
              value={order}
              onChange={(event) => setOrder(event.currentTarget.value as Order)}
            >
              {Object.entries(ORDERS).map(([name, title]) => <option key={name} value={name}>{title}</option>)}
            </select>
          )}
          {subject.tree && <Levels scene={scene} />}
        </div>
      </Still>
      <View {...{ scene, mode, transposed, mistakesOnly, down, across }} depth={depths(reading, mode, binary)} />
    </Panel>
  );
}

function lines({ subject: { classes }, reading }: Scene, down: number[], across: number[]) {
  const counts = classes.map(() => Array(classes.length + 1).fill(0));
  for (const { actual, predicted, count } of reading.pairs) counts[actual][predicted] = count;
  return [
    ["actual \\ predicted", ...across.map((code) => classes[code] ?? "no answer")],
    ...down.map((row) => [classes[row], ...across.map((column) => counts[row][column])]),
  ];
}
