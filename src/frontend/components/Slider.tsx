// The threshold slider, and a text box for numbers.

import { useState } from "preact/hooks";
import type { ViewContext, ViewProps } from "../model/context.ts";
import { fieldsAt, firstAtLeast, nearestValue, shownValue, type Stop, stopAt, thresholdAt } from "../model/stops.ts";
import { type Handle, ownValues } from "../model/threshold.ts";
import type { Tally } from "../schema/page.ts";

/** The slider's track, shaded where the goal is met, and its handles. A review zone has two. */
export function Sliders({ context }: ViewProps) {
  const { subject, results, scan } = context;
  const [low, high] = subject.slider!.axis.domain;
  const range = context.part ? null : subject.slider!.range;
  const railPercent = (position: number) => `${100 * (position - low) / (high - low)}%`;
  return (
    <>
      <div class="cl-rail">
        {scan.met.map(({ start, end }) => (
          <i key={start} style={{ left: railPercent(start), width: railPercent(low + end - start) }} />
        ))}
        {[...new Set(ownValues(results.threshold).map((value) => nearestValue(subject, value)))].map((value) => (
          <span key={value} class="cl-own-tick" style={{ left: railPercent(stopAt(subject, value)!.position) }} />
        ))}
        {range && (
          <span
            class="cl-range"
            data-view="threshold_range"
            data-low={range.low}
            data-high={range.high}
            style={{ left: railPercent(range.start), width: railPercent(low + range.end - range.start) }}
          />
        )}
      </div>
      {results.stops.map((stop, i, stops) => (
        <Slider key={i} context={context} stop={stop} handle={stops.length > 1 ? i as Handle : undefined} />
      ))}
    </>
  );
}

interface SliderProps {
  context: Pick<ViewContext, "subject" | "move">;
  stop: Stop;
  handle?: Handle;
  label?: string;
  /** The label, group or class whose counts an arrow key has to change. By default, any counts will do. */
  code?: number;
}

/** One handle. With a `label`, it is an unstyled second slider for the same threshold. */
export function Slider({ context: { subject, move }, stop, handle, label, code }: SliderProps) {
  const { tally } = subject;
  const slider = subject.slider!;
  const [low, high] = slider.axis.domain;

  const countsAt = (from: Tally, index: number) =>
    JSON.stringify(fieldsAt((from.labels ?? from.byEach)?.[code!] ?? from, index));

  /** The nearest stop in that direction at which the counts change or, if there is none, the next stop. */
  function nextStop(direction: number): number {
    const { thresholds } = tally;
    const now = stop.value ?? thresholds[0];
    const here = firstAtLeast(thresholds, now);
    const first = direction > 0 && thresholds[here] !== now ? here : here + direction;
    const counts = countsAt(stop.tally, stop.index);
    let index = first;
    while (index in thresholds && countsAt(tally, index) === counts) index += direction;
    return thresholds[index] ?? thresholds[first] ?? now;
  }

  function onKeyDown(event: KeyboardEvent) {
    const pageStep = (direction: number) => thresholdAt(tally, slider, stop.position + direction * (high - low) / 20);
    const step = event.shiftKey ? pageStep : nextStop;
    const to = {
      ArrowRight: () => step(1),
      ArrowUp: () => step(1),
      ArrowLeft: () => step(-1),
      ArrowDown: () => step(-1),
      PageUp: () => pageStep(1),
      PageDown: () => pageStep(-1),
      Home: () => tally.thresholds[0],
      End: () => tally.thresholds.at(-1)!,
    }[event.key];
    if (!to || event.altKey || event.metaKey) return; // With those keys, an arrow means Back or Forward.
    event.preventDefault();
    move(to(), handle);
  }

  return (
    <input
      type="range"
      class={label ? undefined : handle === undefined ? "cl-slider" : "cl-slider cl-thumb"}
      aria-label={label ?? (handle === 0 ? "Low threshold" : "Threshold")}
      aria-valuetext={stop.value === null ? "none" : String(shownValue(stop.tally, stop.value))}
      min={low}
      max={high}
      step="any"
      value={stop.position}
      onInput={(event) => move(thresholdAt(tally, slider, event.currentTarget.valueAsNumber), handle)}
      onKeyDown={onKeyDown}
    />
  );
}

interface BoxProps {
  label: string;
  value: number | null;
  /** A shorter number to show for the value, unless the reader typed the value. */
  shown?: number;
  set(value: number): void;
  /** The value is a percentage, so "30%" means 30 and not 0.3. */
  perCent?: boolean;
  /** The placeholder for when there is no value. */
  empty?: string;
  valid?(value: number): boolean;
}

/** Reads numbers as the page writes them, and as people type them: "1,000", "0,5", "$50", "30%". */
function parseNumber(text: string, perCent?: boolean): number {
  const cleaned = text.replace(/[\p{Sc}\s%]/gu, "").replace("−", "-");
  const digits = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(cleaned)
    ? cleaned.replaceAll(",", "")
    : cleaned.replace(",", ".");
  return digits ? Number(text.includes("%") && !perCent ? `${digits}e-2` : digits) : NaN;
}

/** Applies the typed number on Enter or on losing focus, and then shows the value that is in effect. */
export function NumberBox({ label, value, shown, set, empty, perCent, valid = Number.isFinite }: BoxProps) {
  const [draft, setDraft] = useState<string | null>(null);
  const [applied, setApplied] = useState<number | null>(null);
  const typed = parseNumber(draft ?? "", perCent);

  function commit() {
    if (valid(typed)) {
      set(typed);
      setApplied(typed);
    }
    setDraft(null);
  }

  const text = draft ?? String((value === applied ? value : shown ?? value) ?? "");
  return (
    <input
      class="cl-box"
      inputMode="decimal"
      aria-label={label}
      aria-invalid={draft !== null && !valid(typed)}
      placeholder={text ? undefined : empty}
      {...text.length > 8 && { style: { "--cl-length": text.length } }}
      value={text}
      onInput={(event) => setDraft(event.currentTarget.value)}
      onChange={commit}
      onBlur={commit}
      onKeyDown={({ key }) => {
        if (key === "Enter") commit();
        if (key === "Escape") setDraft(null);
      }}
    />
  );
}
