// Has Vega draw a spec once, and after that sends it only the data that changed.

import type { Spec as VegaSpec } from "vega";
import { Handler } from "vega-tooltip";
import { MARKER_DATA, type Spec } from "../../schema/spec.ts";
import { expressions } from "./expressions.ts";
// @ts-types="vega"
import { parse, View } from "./vegaCore.js";

/** Named data sets and parameters. Each is sent again only when it is a new object. */
export type ChartData = Record<string, unknown>;
export type Padding = Record<"left" | "right" | "top" | "bottom", number>;
type Scale = ((value: number) => number) & { invert(pixel: number): number };

/** The area inside the axes, as last drawn. */
export interface Plot {
  spec: Spec;
  x: Scale;
  y: Scale;
  width: number;
  /** The bottom padding, which may have grown to fit a legend. */
  bottom: number;
  /** The padding as percentages of the whole chart, so that it stays right when printing shrinks the chart. */
  inset: string;
}

export interface ChartView {
  update(feed: ChartData): void;
  /** Returns the chart as SVG, with its markers and in the light theme's colours. */
  save(): Promise<string>;
  remove(): void;
}

interface Frame {
  /** The chart takes its width from this element. */
  box: HTMLElement;
  container: HTMLElement;
  height: number;
  padding: Padding;
  /** The bottom padding grows to fit whatever is drawn there. */
  grows: boolean;
}

interface Listeners {
  track(work: Promise<unknown>): void;
  onDrawn(plot: Plot): void;
  onFailure(error: unknown): void;
}

/** The bundle that has Vega-Lite fills this in. Without it, every spec must be compiled already. */
export const vegaLite: { compile?(spec: Spec): VegaSpec } = {};

/** In print, a wider chart would be shrunk to fit the paper, and its text with it. */
const MAX_PRINT_WIDTH = 620;

export function createChartView(
  spec: Spec,
  feed: ChartData,
  frame: Frame,
  { track, onDrawn, onFailure }: Listeners,
): ChartView {
  const { box, container, height, padding, grows } = frame;
  const { top, right, left } = padding;
  let { bottom } = padding;
  const plotWidth = () => Math.max((box.clientWidth || 360) - left - right, 20);
  const params = spec.params.map(({ name }) => name);
  const compiled = spec.vega ?? vegaLite.compile!(spec);
  const signals = compiled.signals?.map((one) => params.includes(one.name) ? { ...one, value: feed[one.name] } : one);
  let askedWidth = plotWidth();
  const vega = { ...compiled, signals, width: askedWidth, height, padding } as VegaSpec;
  const sets = [...new Set([spec, ...spec.layer ?? []].flatMap(({ data }) => data?.name ?? []))];
  const names = [...sets, ...params];
  for (const name of names) if (!(name in feed)) throw new Error(`Its chart reads “${name}”, which is missing.`);
  const drawnByVega = names.filter((name) => !MARKER_DATA.includes(name));
  const tooltip = new Handler().call;
  const view = new View(runtime(withoutMarkers(vega)), {
    expr: expressions,
    renderer: "svg",
    container,
    tooltip,
  });
  Object.assign(view, { error: onFailure }); // By default Vega only logs errors.

  function send(to: View, chosen: string[], from: ChartData) {
    for (const name of chosen) {
      // The rows are copied, because Vega modifies them and several charts share them.
      if (sets.includes(name)) to.data(name, (from[name] as object[]).map((row) => ({ ...row })));
      else to.signal(name, from[name]);
    }
    return to;
  }

  async function grow() {
    const { root } = view.scenegraph() as unknown as { root: { bounds: { y2: number } } };
    const needed = Math.max(Math.ceil(root.bounds.y2 - height) + 4, padding.bottom);
    if (needed === bottom) return;
    bottom = needed;
    await view.padding({ ...padding, bottom }).runAsync();
  }

  // Vega accepts no change while it is running, so changes are queued.
  let queue = Promise.resolve();
  function enqueue(change: () => View) {
    queue = queue.then(() => change().runAsync()).then(async () => {
      if (grows) await grow();
      const width = view.width();
      const [across, down] = [left + width + right, top + height + bottom];
      const inset = [top / down, right / across, bottom / down, left / across].map((share) => `${100 * share}%`);
      onDrawn({ spec, x: view.scale("x"), y: view.scale("y"), width, bottom, inset: inset.join(" ") });
    }).catch(onFailure);
    track(queue);
  }

  let sent: ChartData = {};
  function fit(maxWidth = Infinity) {
    const width = Math.min(plotWidth(), maxWidth);
    if (!box.clientWidth || width === askedWidth) return;
    askedWidth = width;
    enqueue(() => view.width(width).resize());
  }
  const [size, stop] = [new ResizeObserver(() => fit()), new AbortController()];
  size.observe(box);
  addEventListener("beforeprint", () => fit(MAX_PRINT_WIDTH), stop);
  addEventListener("afterprint", () => fit(), stop);
  return {
    update(now) {
      const changed = drawnByVega.filter((name) => now[name] !== sent[name]);
      sent = now;
      if (changed.length) enqueue(() => send(view, changed, now));
    },
    async save() {
      const copy = new View(runtime(vega), { expr: expressions, renderer: "none" }).width(view.width())
        .padding(
          view.padding(),
        );
      return (await send(copy, names, sent).toSVG()).replace(/var\(--cl-\w+, (#\w+)\)/g, "$1");
    },
    remove() {
      size.disconnect();
      stop.abort();
      view.finalize();
    },
  };
}

function runtime(vega: VegaSpec) {
  return parse(vega, undefined, { ast: true });
}

/** On the page the markers' data sets stay empty, so Vega need not set up their transforms and marks. */
function withoutMarkers(vega: VegaSpec): VegaSpec {
  const empty = new Set<unknown>(MARKER_DATA);
  for (const set of vega.data ?? []) if ("source" in set && empty.has(set.source)) empty.add(set.name);
  return {
    ...vega,
    data: vega.data?.map((set) => empty.has(set.name) ? { name: set.name } : set),
    marks: vega.marks?.filter(({ from }) => !(from && "data" in from && empty.has(from.data))),
  };
}
