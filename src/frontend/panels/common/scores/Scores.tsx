// The score histogram, with the slider under it.

import { useMemo } from "preact/hooks";
import { Chart } from "../../../components/chart/Chart.tsx";
import { useSweep } from "../../../components/chart/useSweep.ts";
import { Panel } from "../../../components/Panel.tsx";
import { Sliders } from "../../../components/Slider.tsx";
import { widestWord } from "../../../components/words.tsx";
import type { ViewProps } from "../../../model/context.ts";
import type { Fields } from "../../../model/teaching/formula.ts";
import { switchSetting } from "../../../model/settings.ts";
import { thresholdAt } from "../../../model/stops.ts";
import { traitsOf } from "../../../model/threshold.ts";
import type { Bin } from "../../../schema/page.ts";
import { Bars } from "./Bars.tsx";
import { Controls } from "./Controls.tsx";

/**
 * The side padding equals the radius of the slider's handle, so that the handle is exactly under the threshold line.
 */
const PADDING = { left: 10, right: 10, top: 2, bottom: 40 };
/** If the name of either half is longer than this, both names are shown above the chart instead of beside it. */
const MAX_SIDE_NAME_LENGTH = 26;
/** The same applies if a word is wider than this many pixels, which is what a phone has beside the chart. */
const MAX_SIDE_WORD_WIDTH = 72;
const SIDES = ["Above the line", "Below the line"];
const AXIS_NOTES = { linear: "", log: "Log axis. ", rank: "Scores are spaced by rank. " };

export function Scores({ context }: ViewProps) {
  const { page, subject, move } = context;
  const slider = subject.slider!;
  const [oneScale, setOneScale] = switchSetting(context.settings, "one_scale");
  const [above, below] = slider.tallest;
  const tallest = useMemo(() => oneScale ? Array(2).fill(Math.max(above, below)) : slider.tallest, [slider, oneScale]);
  const sweep = useSweep(context);
  const [low, high] = [sweep.marker[0], sweep.marker.at(-1)!];
  const { isShared } = traitsOf(context.results.threshold);
  const counts = (stop: Fields) => [stop.position, ...slider.halves.map(({ field }) => stop[field])];
  const markers = {
    lowCut: counts(low),
    cut: counts(high),
    lower: isShared ? [low] : [],
    upper: isShared ? [high] : [],
  };
  const scaleNote = above > 0 && below > 0 && (above !== below || slider.rooted) &&
    `${oneScale ? "Both halves have one" : "Each half has its own"} ${slider.rooted ? "square-root " : ""}scale.`;
  const spec = page.specs[slider.chart];
  const halves = useMemo(() =>
    [1, -1].map((side, i) => ({
      bins: slider.bins.filter((bin) => bin.side === side),
      height: (bin: Bin) => side * Math.max(0.02, ((bin.from - bin.beyond) / tallest[i]) ** (slider.rooted ? 0.5 : 1)),
      colours: spec.usermeta!.colours.map((pair) => pair[i]),
    })), [slider, tallest]);
  const cuts = (half: number) =>
    sweep.marker.map((stop) => ({ position: stop.position, above: stop[slider.halves[half].field] }));
  const names = slider.halves.map(({ name }) => name);
  const namesAbove = names.some((name) => name.length > MAX_SIDE_NAME_LENGTH) ||
    widestWord(names) > MAX_SIDE_WORD_WIDTH;
  return (
    <Panel view="scores">
      {namesAbove && <div class="cl-half-names">{names.map((name, i) => <div key={i}>{SIDES[i]}: {name}</div>)}</div>}
      <div class={isShared ? "cl-scores" : "cl-scores cl-inactive"}>
        <div class="cl-halves">{(namesAbove ? SIDES : names).map((name) => <span key={name}>{name}</span>)}</div>
        <div class="cl-track">
          <Chart
            spec={spec}
            label="Histogram of the scores"
            notes={[...names.map((name, i) => `${SIDES[i]}: ${name}`), ...scaleNote ? [scaleNote] : []]}
            feed={{ ...sweep, ...markers, bins: slider.bins, rooted: slider.rooted, tallest }}
            height={132}
            padding={PADDING}
            onDrag={(x) => move(thresholdAt(subject.tally, slider, x))}
          >
            {(place) => halves.map((half, i) => <Bars key={i} {...half} cuts={cuts(i)} place={place} />)}
          </Chart>
          <Sliders context={context} />
        </div>
        <div class="cl-scale">
          {AXIS_NOTES[slider.axis.kind]}
          {scaleNote && (
            <>
              {scaleNote}{" "}
              <button type="button" class="cl-link" onClick={() => setOneScale(!oneScale)}>
                {oneScale ? "Use two scales" : "Use one scale"}
              </button>
            </>
          )}
        </div>
        <Controls context={context} />
      </div>
    </Panel>
  );
}
