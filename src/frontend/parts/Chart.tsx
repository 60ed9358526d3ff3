// Draws an Altair spec once, and then only hands it the data that changed.

import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { changeset, parse, View } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { compile, type TopLevelSpec } from "vega-lite";
import { Handler } from "vega-tooltip";
import type { Spec } from "../page.ts";
import { Activity } from "./activity.ts";
import { Download } from "./download.tsx";

export interface Padding {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

interface Props {
  spec: Spec;
  label: string;
  /** Named data sets and parameters. Each is sent again only when it is a new object. */
  feed: Record<string, unknown>;
  height: number;
  padding?: Padding;
  /** Called while the pointer drags, with its place in the units of the x and y axes. */
  onDrag?(x: number, y: number): void;
}

const AXES: Padding = { left: 54, right: 18, top: 8, bottom: 40 };
/** A wider chart would be shrunk to fit the sheet, and its text with it. */
const ON_PAPER = 620;

export function Chart({ spec, label, feed, height, padding = AXES, onDrag }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const drawn = useRef<{ view: View; push(change: () => void): void; feed: Props["feed"]; sets: string[] }>(null);
  const track = useContext(Activity);
  const [failure, setFailure] = useState<unknown>(null);
  if (failure) throw failure;

  useLayoutEffect(() => {
    const element = box.current!;
    const width = () => Math.max((element.clientWidth || 360) - padding.left - padding.right, 20);
    const params = spec.params.map(({ name }) => ({ name, value: feed[name] }));
    const sized = { ...spec, params, width: width(), height, padding, autosize: "none", background: null };
    const vega = compile(sized as unknown as TopLevelSpec, { config: { aria: false } }).spec;
    const sets = vega.data!.map((set) => set.name).filter((name) => name in feed);
    const view = new View(parse(vega, undefined, { ast: true }), {
      expr: expressionInterpreter,
      renderer: "svg",
      container: element,
      tooltip: new Handler().call,
    });
    // The chart is one picture to assistive technology; its numbers stand beside it as text.
    element.querySelector("svg")!.ariaHidden = "true";
    Object.assign(element, { role: "img", ariaLabel: label, ariaRoleDescription: null });
    Object.assign(view, { error: setFailure }); // Vega would only log it.
    // Vega takes no change while it runs, so changes wait in line.
    let line: Promise<unknown> = Promise.resolve();
    const push = (change: () => void) => track(line = line.then(() => (change(), view.runAsync())).catch(setFailure));
    push(() => sets.forEach((name) => view.insert(name, copies(feed[name]))));
    const fit = (most = Infinity) => element.clientWidth && push(() => view.width(Math.min(width(), most)).resize());
    const [size, stop] = [new ResizeObserver(() => fit()), new AbortController()];
    size.observe(element);
    addEventListener("beforeprint", () => fit(ON_PAPER), stop);
    addEventListener("afterprint", () => fit(), stop);
    drawn.current = { view, push, feed, sets };
    return () => [size.disconnect(), stop.abort(), view.finalize()];
  }, [spec, height]);

  useLayoutEffect(() => {
    const { view, push, feed: before, sets } = drawn.current!;
    const changed = Object.keys(feed).filter((name) => feed[name] !== before[name]);
    drawn.current!.feed = feed;
    if (!changed.length) return;
    push(() => {
      for (const name of changed) {
        if (sets.includes(name)) view.change(name, changes(view.data(name), feed[name] as object[]));
        else if (spec.params.some((param) => param.name === name)) view.signal(name, feed[name]);
      }
    });
  });

  function drag(event: PointerEvent) {
    const element = box.current!;
    if (event.type === "pointerdown" && event.button === 0) element.setPointerCapture(event.pointerId);
    if (!element.hasPointerCapture(event.pointerId)) return;
    const { view } = drawn.current!;
    const { left, top } = element.getBoundingClientRect();
    const [x, y] = [event.clientX - left - padding.left, event.clientY - top - padding.top];
    onDrag!(view.scale("x").invert(x), view.scale("y").invert(y));
  }

  // A saved chart takes the light colours, which stand in each variable as its fallback.
  const svg = async () => (await drawn.current!.view.toSVG()).replace(/var\(--cl-\w+, (#\w+)\)/g, "$1");
  return (
    <div class="cl-figure">
      <div
        ref={box}
        class={onDrag ? "cl-chart cl-drag" : "cl-chart"}
        style={{ height: `${height + padding.top + padding.bottom}px` }}
        role="img"
        aria-label={label}
        onPointerDown={onDrag && drag}
        onPointerMove={onDrag && drag}
      />
      <Download name={label} kind="svg" make={svg} />
    </div>
  );
}

/** A marker is changed in place, which keeps its elements. */
function changes(before: object[], rows: object[]) {
  const change = changeset();
  if (rows.length !== 1 || before.length !== 1) return change.remove(() => true).insert(copies(rows));
  for (const [field, value] of Object.entries(rows[0])) change.modify(before[0], field, value);
  return change;
}

/** Vega writes into the rows that it is given, and charts share theirs. */
function copies(rows: unknown): object[] {
  return (rows as object[]).map((row) => ({ ...row }));
}
