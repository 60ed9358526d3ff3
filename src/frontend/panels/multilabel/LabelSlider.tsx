// A slider and a box that set one label's threshold. The other labels keep theirs.

import { NumberBox, Slider } from "../../components/Slider.tsx";
import { useSnapNote } from "../../components/useSnapNote.ts";
import type { ViewProps } from "../../model/context.ts";
import { nearestValue, shownLabelValue, stopAt, subjectOfLabel } from "../../model/stops.ts";
import { valueFor, withLabelValue } from "../../model/threshold.ts";

/** `name` is the slider's accessible name. */
export function LabelSlider({ context, code, name }: ViewProps & { code: number; name: string }) {
  const { subject, results, kernel, go } = context;
  const own = subjectOfLabel(subject, code);
  const value = valueFor(results.threshold, code)!;
  const [snap, noteTyped] = useSnapNote(own, [value]);
  const move = (to: number) => go(withLabelValue(results.threshold, subject.classes.length, code, to));

  function type(to: number) {
    if (kernel || stopAt(subject, to)) return move(to);
    noteTyped(to);
    move(nearestValue(own, to));
  }

  return (
    <>
      <div class="cl-toolbar cl-field">
        Threshold for {subject.classes[code]}
        <Slider
          context={{ subject: own, move }}
          stop={stopAt(own, nearestValue(own, value))!}
          label={name}
          code={code}
        />
        <NumberBox
          label={`${name} value`}
          value={value}
          shown={shownLabelValue(subject, results.tally, code, value)}
          set={type}
        />
      </div>
      {snap && <div class="cl-note cl-caution" role="status">{snap}</div>}
    </>
  );
}
