// The score histogram, with the slider under it.

import { useMemo, useState } from "preact/hooks";
import type { ViewProps } from "../model/scene.ts";
import { thresholdAt } from "../model/stops.ts";
import { Chart } from "../parts/Chart.tsx";
import { Panel } from "../parts/Panel.tsx";
import { Slider } from "../parts/Slider.tsx";
import { Controls } from "./Controls.tsx";
import { useSweep } from "./feed.ts";

/** The sides match the radius of the slider's thumb, so that it stands exactly under the line. */
const PADDING = { left: 10, right: 10, top: 2, bottom: 40 };
const AXIS_NOTES = { linear: "", log: "Log axis. ", rank: "Scores are spaced by rank. " };

export function Scores({ scene }: ViewProps) {
  const { page, subject, reading, move } = scene;
  const slider = subject.slider!;
  const [oneScale, setOneScale] = useState(false);
  const [above, below] = slider.tallest;
  const tallest = useMemo(() => oneScale ? Array(2).fill(Math.max(above, below)) : slider.tallest, [slider, oneScale]);
  const cut = useMemo(() => [reading.position, reading.fields.tp, reading.fields.fp], [reading]);
  return (
    <Panel view="scores">
      <div class="cl-scores">
        <div class="cl-halves">
          {subject.classes.map((name, i) => <span key={i}>Actually {name}</span>)}
        </div>
        <div class="cl-track">
          <Chart
            spec={page.specs.scores}
            label="Histogram of the scores of each class"
            feed={{ ...useSweep(scene), bins: slider.bins, rooted: slider.rooted, tallest, cut }}
            height={132}
            padding={PADDING}
            onDrag={(x) => move(thresholdAt(subject.tally, slider, x))}
          />
          <Slider scene={scene} />
        </div>
        <div class="cl-scale">
          {AXIS_NOTES[slider.axis.kind]}
          {above > 0 && below > 0 && (above !== below || slider.rooted) && (
            <>
              {oneScale ? "Both halves have one" : "Each half has its own"} {slider.rooted && "square-root "}scale.{" "}
              <button type="button" class="cl-link" onClick={() => setOneScale(!oneScale)}>
                {oneScale ? "Use two scales" : "Use one scale"}
              </button>
            </>
          )}
        </div>
        <Controls scene={scene} />
      </div>
    </Panel>
  );
}
