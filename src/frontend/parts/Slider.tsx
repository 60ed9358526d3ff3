// The threshold's slider, and the box to type one into.

import { useState } from "preact/hooks";
import type { ViewProps } from "../model/scene.ts";
import { fieldsAt, firstAtLeast, thresholdAt } from "../model/stops.ts";

export function Slider({ scene: { subject, reading, move, survey } }: ViewProps) {
  const { tally } = subject;
  const slider = subject.slider!;
  const [low, high] = slider.axis.domain;

  /** The nearest stop that way at which some row changes sides; failing that, the next stop. */
  function next(way: number): number {
    const { thresholds } = tally;
    const here = firstAtLeast(thresholds, reading.threshold!);
    const first = way > 0 && thresholds[here] !== reading.threshold ? here : here + way;
    const counts = JSON.stringify(fieldsAt(reading.tally, reading.index));
    let index = first;
    while (index in thresholds && JSON.stringify(fieldsAt(tally, index)) === counts) index += way;
    return thresholds[index] ?? thresholds[first] ?? reading.threshold;
  }

  function press(event: KeyboardEvent) {
    const leap = (way: number) => thresholdAt(tally, slider, reading.position + way * (high - low) / 20);
    const step = event.shiftKey ? leap : next;
    const to = {
      ArrowRight: () => step(1),
      ArrowUp: () => step(1),
      ArrowLeft: () => step(-1),
      ArrowDown: () => step(-1),
      PageUp: () => leap(1),
      PageDown: () => leap(-1),
      Home: () => tally.thresholds[0],
      End: () => tally.thresholds.at(-1)!,
    }[event.key];
    if (!to) return;
    event.preventDefault();
    move(to());
  }

  const along = (position: number) => `${100 * (position - low) / (high - low)}%`;
  const runs = survey.met.map(({ start, end }) => (
    <i key={start} style={{ left: along(start), width: along(low + end - start) }} />
  ));
  return (
    <>
      <div class="cl-rail">{runs}</div>
      <input
        type="range"
        class="cl-slider"
        aria-label="Threshold"
        aria-valuetext={String(reading.threshold)}
        min={low}
        max={high}
        step="any"
        value={reading.position}
        onInput={(event) => move(thresholdAt(tally, slider, event.currentTarget.valueAsNumber))}
        onKeyDown={press}
      />
    </>
  );
}

interface BoxProps {
  label: string;
  value: number;
  set(value: number): void;
  valid?(value: number): boolean;
}

/** Takes its number on Enter or on leaving, and then shows the one in force. */
export function NumberBox({ label, value, set, valid = Number.isFinite }: BoxProps) {
  const [draft, setDraft] = useState<string | null>(null);
  const typed = draft?.trim() ? Number(draft.replace("−", "-").replace(/^([^,]*),(?!\d{3}$)|^(-?0),/, "$1$2.")) : NaN;

  function commit() {
    if (valid(typed)) set(typed);
    setDraft(null);
  }

  const text = draft ?? String(value);
  return (
    <input
      class="cl-box"
      inputMode="decimal"
      aria-label={label}
      aria-invalid={draft !== null && !valid(typed)}
      title={text}
      style={{ "--cl-length": text.length }}
      value={text}
      onInput={(event) => setDraft(event.currentTarget.value)}
      onChange={commit}
      onBlur={commit}
      onKeyDown={({ key }) => key === "Enter" ? commit() : key === "Escape" && setDraft(null)}
    />
  );
}
