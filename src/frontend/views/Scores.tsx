// The score histogram, with the slider under it.

import { useMemo, useState } from "preact/hooks";
import type { Fields } from "../model/formula.ts";
import type { ViewProps } from "../model/scene.ts";
import { thresholdAt } from "../model/stops.ts";
import { Chart } from "../parts/Chart.tsx";
import { Panel } from "../parts/Panel.tsx";
import { Sliders } from "../parts/Slider.tsx";
import { Controls } from "./Controls.tsx";
import { useSweep } from "./feed.ts";

/** The sides match the radius of the slider's thumb, so that it stands exactly under the line. */
const PADDING = { left: 10, right: 10, top: 2, bottom: 40 };
const AXIS_NOTES = { linear: "", log: "Log axis. ", rank: "Scores are spaced by rank. " };

export function Scores({ scene }: ViewProps) {
  const { page, subject, move } = scene;
  const slider = subject.slider!;
  const [oneScale, setOneScale] = useState(false);
  const [above, below] = slider.tallest;
  const tallest = useMemo(() => oneScale ? Array(2).fill(Math.max(above, below)) : slider.tallest, [slider, oneScale]);
  const sweep = useSweep(scene);
  const own = useMemo(() => {
    const [low, high] = [sweep.marker[0], sweep.marker.at(-1)!];
    const { each } = scene.reading;
    const place = (stop: Fields) => [stop.position, ...slider.halves.map(({ field }) => stop[field])];
    return { lowCut: place(low), cut: place(high), lower: each ? [] : [low], upper: each ? [] : [high] };
  }, [sweep.marker]);
  return (
    <Panel view="scores">
      <div class={scene.reading.each ? "cl-scores cl-idle" : "cl-scores"}>
        <div class="cl-halves">{slider.halves.map(({ name }) => <span key={name}>{name}</span>)}</div>
        <div class="cl-track">
          <Chart
            spec={page.specs[slider.chart]}
            label="Histogram of the scores"
            feed={{ ...sweep, ...own, bins: slider.bins, rooted: slider.rooted, tallest }}
            height={132}
            padding={PADDING}
            onDrag={(x) => move(thresholdAt(subject.tally, slider, x))}
          />
          <Sliders scene={scene} />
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
