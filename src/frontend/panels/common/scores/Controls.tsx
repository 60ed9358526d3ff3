// The controls under the slider: a box to type a threshold, buttons for preset thresholds, and a short summary.

import { useMemo } from "preact/hooks";
import { Value } from "../../../components/Panel.tsx";
import { NumberBox } from "../../../components/Slider.tsx";
import { useSnapNote } from "../../../components/useSnapNote.ts";
import type { ViewContext, ViewProps } from "../../../model/context.ts";
import { valueText } from "../../../model/formatting.ts";
import { shownValue } from "../../../model/stops.ts";
import {
  decodeThreshold,
  type Handle,
  lowerValue,
  sameThreshold,
  single,
  startingThreshold,
  type Threshold,
  traitsOf,
  upperValue,
} from "../../../model/threshold.ts";
import type { Jump } from "../../../schema/page.ts";
import { headlineMetrics } from "../metrics.tsx";

type Preset = Omit<Jump, "threshold"> & { threshold: Threshold };

/** The preset thresholds, of all rows. If the reader has edited the costs, those that depend on costs are found again. */
export function usePresets(context: ViewContext): Preset[] {
  const { subject, whatIf, scan } = context.whole ?? context;
  return useMemo(() =>
    (subject.slider?.jumps ?? []).flatMap((preset) => {
      if (!whatIf || preset.metric !== "cost") return [{ ...preset, threshold: decodeThreshold(preset.threshold) }];
      const cheapest = scan.cheapest(preset.within!);
      return cheapest === null
        ? []
        : [{ ...preset, threshold: single(cheapest), title: preset.within ? "Best within goal" : preset.title }];
    }), [subject, scan]);
}

export function Controls({ context }: ViewProps) {
  const { subject, results, move, go } = context;
  const { threshold, metrics } = results;
  const { sendsToReview, isShared, placeholder } = traitsOf(threshold);
  const [low, high] = [lowerValue(threshold), upperValue(threshold)];
  const { aside, note, name } = subject.slider!;
  const presets = usePresets(context);
  // The share is left out where it would repeat a headline metric.
  const showsShare = aside !== null && !headlineMetrics(context).includes(aside[1]);
  const atStart = sameThreshold(threshold, startingThreshold(subject));
  const applies = high !== null || !isShared;
  const atPreset = applies && presets.some((preset) => sameThreshold(preset.threshold, threshold));
  const tunedHere = atStart ? subject.tuned : atPreset && name === "Threshold";
  const range = context.part ? null : subject.slider!.range;
  const which = isShared ? "This threshold was" : "They were";
  const [snap, noteTyped] = useSnapNote(subject, [low, high]);
  const shown = (value: number | null) => value === null ? undefined : shownValue(results.stops[0].tally, value);

  function type(to: number, handle: Handle) {
    if (!context.kernel) noteTyped(to); // A kernel counts any threshold.
    move(to, handle);
  }

  return (
    <>
      <b class="cl-threshold">{sendsToReview ? "Review zone" : name}</b>
      <div class="cl-controls">
        <span class="cl-jumps cl-boxes">
          {sendsToReview && (
            <>
              <span data-metric="threshold_low" data-value={low}>
                <NumberBox label="Low threshold value" value={low} shown={shown(low)} set={(to) => type(to, 0)} />
              </span>
              to
            </>
          )}
          <span {...high !== null && { "data-metric": "threshold", "data-value": high }}>
            <NumberBox
              label="Threshold value"
              value={high}
              empty={placeholder}
              shown={shown(high)}
              set={(to) => type(to, 1)}
              valid={(to) => Number.isFinite(to) && (to >= 0 || name !== "Tolerance")}
            />
          </span>
        </span>
        {presets.length > 0 && (
          <span class="cl-jumps">
            {context.part ? "For all rows, jump to" : "Jump to"}
            {presets.map((preset) => (
              <button
                key={preset.title}
                type="button"
                class="cl-button"
                onClick={() => go(preset.threshold)}
              >
                {preset.title}
              </button>
            ))}
          </span>
        )}
        <span class="cl-aside">
          {showsShare && `${aside[0]} ${valueText(metrics[aside[1]], metrics[aside[1]].value)} of rows`}
          {metrics.cost && (showsShare ? " · costs " : "Costs ")}
          {metrics.cost && <Value metric={metrics.cost} />}
        </span>
      </div>
      <div class="cl-note">
        <span class="cl-caution" aria-live="polite">{snap && `${snap} `}</span>
        {!isShared &&
          `Each ${
            placeholder.replace("per ", "")
          } has its own threshold (the ticks). Click the line to set one for all. `}
        {tunedHere && atStart && !subject.stated && "Some scores lie outside 0 to 1, so the slider starts at peak F1. "}
        {range && atStart
          ? range.note
          : tunedHere
          ? `${which} picked on ${
            context.part ? "all" : "these"
          } rows, so results on new rows will likely be a little worse.`
          : range && !note
          ? `The bracket shows where 95% of resamples put the starting ${name.toLowerCase()}.`
          : note}
      </div>
    </>
  );
}
