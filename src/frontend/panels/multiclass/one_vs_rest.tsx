// The chosen class or label against the rest, with a slider of its own.

import { NO_KERNEL, useKernelAnswer } from "../../components/activity.ts";
import { snapNote } from "../../components/useSnapNote.ts";
import type { ViewContext, ViewProps } from "../../model/context.ts";
import { nestedSettings, parseNumber } from "../../model/settings.ts";
import { stopAt } from "../../model/stops.ts";
import {
  nearestCounted,
  single,
  startingThreshold,
  type Threshold,
  upperValue,
  valueFor,
  withLabelValue,
} from "../../model/threshold.ts";
import { Frame, Nested } from "../common/Nested.tsx";
import { LabelSlider } from "../multilabel/LabelSlider.tsx";

export function OneVsRest({ context }: ViewProps) {
  const { subject, focus } = context;
  if (focus !== null && context.whole?.subject.nested) return <WithinPart context={context} code={focus} />;
  return focus !== null && subject.nested ? <OneClass key={focus} context={context} code={focus} /> : null;
}

function WithinPart({ context, code }: { context: ViewContext; code: number }) {
  return (
    <div class="cl-note" data-view="one_vs_rest">
      The curves of {context.subject.classes[code]} against the rest are shown only for all rows.
    </div>
  );
}

function OneClass({ context, code }: { context: ViewContext; code: number }) {
  const { page, subject, kernel, results, go } = context;
  const kept = subject.nested!.find((part) => part.code === code)?.subject;
  const settings = nestedSettings(context.settings, "class");
  const own = parseNumber(settings.get("threshold"));
  const setOwn = (value: number) => settings.set({ threshold: String(value) });
  // A label's slider sets that label's threshold for the whole page. A class's slider affects only this panel.
  const isLabel = Boolean(subject.tally.labels);
  const threshold = isLabel ? valueFor(results.threshold, code) : own;
  const isCounted = kept && (threshold === null || stopAt(kept, threshold));
  const { last, timedOut } = useKernelAnswer(
    kernel && !isCounted ? String(threshold) : null,
    () => kernel!.part(code, threshold),
  );
  const part = isCounted ? kept : last ?? kept;
  const set = (to: Threshold) => {
    const exact = upperValue(kernel ? to : nearestCounted(part!, to))!;
    return isLabel ? go(withLabelValue(results.threshold, subject.classes.length, code, exact)) : setOwn(exact);
  };
  const name = subject.classes[code];
  const hint = isLabel
    ? "this slider sets a threshold for this label alone"
    : `this applies a threshold to the score for ${name}, so its counts can differ from the matrix above, which predicts one class for each row`;
  return (
    <Frame view="one_vs_rest" title={isLabel ? name : `${name} against the rest`} hint={hint}>
      {timedOut && <div class="cl-warning">{NO_KERNEL}</div>}
      {kept && !isCounted && !kernel && <div class="cl-note cl-caution">{snapNote(kept, threshold!)}</div>}
      {!part && !kernel && isLabel && <LabelSlider context={context} code={code} name="Threshold" />}
      {part && (
        <Nested
          page={page}
          subject={part}
          settings={settings}
          threshold={threshold === null ? startingThreshold(part) : single(threshold)}
          go={set}
          within={{ context, code }}
        />
      )}
      {!part && !kernel && (
        <div class="cl-note">
          This page has curves only for the {subject.nested!.length} {isLabel ? "labels" : "classes"}{" "}
          with the lowest F1.
        </div>
      )}
    </Frame>
  );
}
