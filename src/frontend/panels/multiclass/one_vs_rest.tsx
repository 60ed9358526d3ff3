// A part of the subject with a slider of its own: the chosen class against the rest, or one model of a comparison.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useScene } from "../../components/useViewContext.ts";
import type { Scene, ViewProps } from "../../model/context.ts";
import { countable, findStop } from "../../model/stops.ts";
import type { Cut, Page, Subject } from "../../schema/page.ts";
import { NO_KERNEL, useAnswer } from "../../components/activity.ts";
import { Panel } from "../../components/Panel.tsx";
import { Verdict } from "../Header.tsx";
import { Layout } from "../Layout.tsx";

export function OneVsRest({ scene }: ViewProps) {
  const { subject, focus } = scene;
  return focus !== null && subject.nested ? <Class key={focus} scene={scene} code={focus} /> : null;
}

export function OneModel({ scene: { page, subject, focus } }: ViewProps) {
  if (focus === null) return null;
  return (
    <Frame
      key={focus}
      view="model"
      title={subject.comparison!.models[focus].name}
      hint="a what-if: the table above stays as it is"
    >
      <Model page={page} subject={subject.nested![focus].subject} />
    </Frame>
  );
}

function Class({ scene: { page, subject, kernel, reading, go }, code }: { scene: Scene; code: number }) {
  const kept = subject.nested!.find((part) => part.code === code)?.subject;
  const [own, setOwn] = useState<number | null>(null);
  // A label's slider sets that label's threshold for the whole page. A class's is a what-if of its own.
  const labels = subject.tally.labels && (reading.each ?? subject.classes.map(() => reading.threshold!));
  const threshold = labels ? labels[code] : own;
  const counts = kept && (threshold === null || findStop(kept, threshold));
  const { last, overdue } = useAnswer(
    kernel && !counts ? String(threshold) : null,
    () => kernel!.part(code, threshold),
  );
  const part = counts ? kept : last ?? kept;
  const set = (to: Cut) => {
    const exact = (kernel ? to : countable(part!, to)) as number;
    return labels ? go({ each: labels.with(code, exact) }) : setOwn(exact);
  };
  const name = subject.classes[code];
  const hint = labels
    ? "this slider sets a threshold for this label alone"
    : `this cuts the score for ${name} at a threshold, so its counts can differ from the matrix above, which gives each row one class`;
  return (
    <Frame view="one_vs_rest" title={labels ? name : `${name} against the rest`} hint={hint}>
      {overdue && <div class="cl-warning">{NO_KERNEL}</div>}
      {part && <Nested page={page} subject={part} cut={threshold ?? part.threshold} go={set} />}
      {!part && !kernel && (
        <div class="cl-note">
          This page holds the curves of the {subject.nested!.length} {labels ? "labels" : "classes"}{" "}
          with the lowest F1 only.
        </div>
      )}
    </Frame>
  );
}

function Model({ page, subject }: { page: Page; subject: Subject }) {
  const [cut, setCut] = useState(subject.threshold);
  return <Nested page={page} subject={subject} cut={cut} go={(to) => setCut(countable(subject, to))} />;
}

function Frame(props: { view: string; title: string; hint: string; children: ComponentChildren }) {
  const anchor = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => anchor.current!.scrollIntoView({ block: "nearest" }), []);
  return (
    <div class="cl-part">
      <div ref={anchor} class="cl-anchor" />
      <Panel {...props} />
    </div>
  );
}

/** A cut that the subject has not counted shows as its nearest stop, under that stop's own threshold. */
function Nested({ page, subject, cut, go }: { page: Page; subject: Subject; cut: Cut; go(to: Cut): void }) {
  const stop = useMemo(() => findStop(subject, countable(subject, cut))!, [subject, JSON.stringify(cut)]);
  const scene = useScene(page, subject, stop, { selection: null, select() {}, go });
  return (
    <>
      {subject.goal && <Verdict scene={scene} />}
      <Layout scene={scene} />
    </>
  );
}
