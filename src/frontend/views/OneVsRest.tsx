// The chosen class against the rest, with a slider and curves of its own.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { read } from "../model/reading.ts";
import type { Scene, ViewProps } from "../model/scene.ts";
import { findStop, nearest } from "../model/stops.ts";
import type { Subject } from "../page.ts";
import { NO_KERNEL, useAnswer } from "../parts/activity.ts";
import { Panel } from "../parts/Panel.tsx";
import { Layout } from "./Layout.tsx";

export function OneVsRest({ scene }: ViewProps) {
  const { subject, focus } = scene;
  return focus !== null && subject.parts ? <Part key={focus} scene={scene} code={focus} /> : null;
}

function Part({ scene, code }: { scene: Scene; code: number }) {
  const { subject, kernel } = scene;
  const kept = subject.parts!.find((part) => part.code === code)?.subject;
  const [typed, setTyped] = useState<number | null>(null);
  const [threshold, setThreshold] = useState<number | null>(null);
  const { last, overdue } = useAnswer(
    kernel && (!kept || typed !== null) ? String(typed) : null,
    () => kernel!.part(code, typed),
  );
  const part = last ?? kept;
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => box.current!.scrollIntoView({ block: "nearest" }), []);

  function move(to: number) {
    const { tally, slider } = part!;
    const countable = findStop(tally, slider, to);
    if (!countable && kernel) setTyped(to);
    setThreshold(countable || kernel ? to : tally.thresholds[nearest(tally.thresholds, to)]);
  }

  const name = subject.classes[code];
  return (
    <div class="cl-part">
      <div ref={box} class="cl-anchor" />
      <Panel
        view="one_vs_rest"
        title={`${name} against the rest`}
        hint={`this cuts the score for ${name} at a threshold, so its counts can differ from the matrix above, which gives each row one class`}
      >
        {overdue && <div class="cl-warning">{NO_KERNEL}</div>}
        {part && <Sweep scene={scene} part={part} threshold={threshold} move={move} />}
        {!part && !kernel && (
          <div class="cl-note">
            This page holds the curves of the {subject.parts!.length} classes with the lowest F1 only.
          </div>
        )}
      </Panel>
    </div>
  );
}

function Sweep(props: { scene: Scene; part: Subject; threshold: number | null; move(to: number): void }) {
  const { scene, part, threshold, move } = props;
  const reading = useMemo(() => {
    const stop = (at: number | null) => findStop(part.tally, part.slider, at);
    return read(scene.page, part, stop(threshold ?? part.threshold) ?? stop(part.threshold)!);
  }, [part, threshold]);
  return <Layout scene={{ ...scene, subject: part, reading, move, focus: null, selection: null, select() {} }} />;
}
