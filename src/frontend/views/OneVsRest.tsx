// A part of the subject with a slider of its own: the chosen class against the rest, or one model of a comparison.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useScene } from "../model/live.ts";
import type { Scene, ViewProps } from "../model/scene.ts";
import { countable, findStop } from "../model/stops.ts";
import type { Cut, Page, Subject } from "../page.ts";
import { NO_KERNEL, useAnswer } from "../parts/activity.ts";
import { Panel } from "../parts/Panel.tsx";
import { Verdict } from "./Header.tsx";
import { Layout } from "./Layout.tsx";

export function OneVsRest({ scene }: ViewProps) {
  const { subject, focus } = scene;
  return focus !== null && subject.parts ? <Class key={focus} scene={scene} code={focus} /> : null;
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
      <Nested page={page} subject={subject.parts![focus].subject} />
    </Frame>
  );
}

function Class({ scene: { page, subject, kernel }, code }: { scene: Scene; code: number }) {
  const kept = subject.parts!.find((part) => part.code === code)?.subject;
  const [typed, setTyped] = useState<number | null>(null);
  const question = kernel && (!kept || typed !== null) ? String(typed) : null;
  const { last: part = kept, overdue } = useAnswer(question, () => kernel!.part(code, typed));
  const name = subject.classes[code];
  const hint =
    `this cuts the score for ${name} at a threshold, so its counts can differ from the matrix above, which gives each row one class`;
  return (
    <Frame view="one_vs_rest" title={`${name} against the rest`} hint={hint}>
      {overdue && <div class="cl-warning">{NO_KERNEL}</div>}
      {part && <Nested page={page} subject={part} count={kernel && setTyped} />}
      {!part && !kernel && (
        <div class="cl-note">
          This page holds the curves of the {subject.parts!.length} classes with the lowest F1 only.
        </div>
      )}
    </Frame>
  );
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

/** `count` asks for the subject anew, with a threshold that is not among its stops. */
function Nested({ page, subject, count }: { page: Page; subject: Subject; count?(threshold: number): void }) {
  const [cut, setCut] = useState(subject.threshold);
  const stop = useMemo(() => findStop(subject, cut) ?? findStop(subject, subject.threshold)!, [subject, cut]);

  function go(to: Cut) {
    if (!findStop(subject, to)) count?.(to as number);
    setCut(count ? to : countable(subject, to));
  }

  const scene = useScene(page, subject, stop, { selection: null, select() {}, go });
  return (
    <>
      {subject.goal && <Verdict scene={scene} />}
      <Layout scene={scene} />
    </>
  );
}
