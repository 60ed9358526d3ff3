// The confusion matrix, and the switches for how it is shown.

import { useState } from "preact/hooks";
import type { Scene, ViewProps } from "../model/scene.ts";
import { csv, Download } from "../parts/download.tsx";
import { Panel, Toggle } from "../parts/Panel.tsx";
import { Grid } from "./Grid.tsx";
import { type Mode, MODES } from "./shading.ts";

export function Matrix({ scene }: ViewProps) {
  const [mode, setMode] = useState<Mode>("counts");
  const [transposed, setTransposed] = useState(false);
  const [mistakesOnly, setMistakesOnly] = useState(false);
  const { binary, rows, views } = scene.subject;
  const clicks = [
    views.includes("rows") && !("absent" in rows!) && "a cell for its rows",
    !binary && "a class to set it against the rest",
  ].filter(Boolean);
  return (
    <Panel
      view="matrix"
      tools={
        <Download
          name="Confusion matrix"
          kind="csv"
          make={() => csv(lines(scene))}
        />
      }
      title="Confusion matrix"
      hint={clicks.length ? `click ${clicks.join(", or ")}` : null}
    >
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
      </div>
      <Grid scene={scene} mode={mode} transposed={transposed} mistakesOnly={mistakesOnly} />
    </Panel>
  );
}

function lines({ subject: { classes }, reading }: Scene) {
  const counts = classes.map(() => classes.map(() => 0));
  for (const { actual, predicted, count } of reading.pairs) counts[actual][predicted] = count;
  return [["actual \\ predicted", ...classes], ...counts.map((row, code) => [classes[code], ...row])];
}
