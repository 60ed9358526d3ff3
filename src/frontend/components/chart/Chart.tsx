// Draws an Altair spec with Vega, puts the threshold's markers over it, and reports drags.

import type { ComponentChildren } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Spec } from "../../schema/spec.ts";
import { Activity } from "../activity.ts";
import { Download } from "../Download.tsx";
import { Memo } from "../Memo.tsx";
import { Markers, type Place } from "./Markers.tsx";
import { withTitle } from "./title.ts";
import { type ChartData, type ChartView, createChartView, type Padding, type Plot } from "./vegaView.ts";

interface Props {
  spec: Spec;
  label: string;
  /** Lines under the title of the download, for what the page says beside the chart. */
  notes?: string[];
  feed: ChartData;
  height: number;
  padding?: Padding;
  /** The chart grows to fit its legend, which may take any number of lines if it holds users' names. */
  grows?: boolean;
  /** Called while the pointer drags, with its place in the units of the x and y axes. */
  onDrag?(x: number, y: number, place: Place): void;
  /** Called on a click, with its place in the same units. */
  onPick?(x: number, y: number): void;
  /** Draws further elements over the plot. */
  children?(place: Place): ComponentChildren;
}

const AXES: Padding = { left: 58, right: 18, top: 8, bottom: 40 };
/** The padding for a chart with a legend under it. */
export const WITH_LEGEND: Padding = { left: 40, right: 12, top: 8, bottom: 58 };

export function Chart(
  { spec, label, notes = [], feed, height, padding = AXES, grows = false, onDrag, onPick, children }: Props,
) {
  const [box, container] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const view = useRef<ChartView>(null);
  const touchStart = useRef<PointerEvent | null>(null);
  const track = useContext(Activity);
  const [plot, onDrawn] = useState<Plot | null>(null);
  const [failure, onFailure] = useState<unknown>(null);
  if (failure) throw failure;

  useLayoutEffect(() => {
    const frame = { box: box.current!, container: container.current!, height, padding, grows };
    view.current = createChartView(spec, feed, frame, { track, onDrawn, onFailure });
    return view.current.remove;
  }, [spec, height]);
  useLayoutEffect(() => view.current!.update(feed));

  function drag(event: PointerEvent) {
    const element = box.current!;
    if (event.type === "pointerdown" && event.button === 0) {
      element.setPointerCapture(event.pointerId);
      touchStart.current = event.pointerType === "touch" ? event : null;
    }
    if (!plot || !element.hasPointerCapture(event.pointerId)) return;
    // A touch may be meant to scroll the page. It counts only if it moves sideways or ends as a tap.
    const from = touchStart.current;
    const sideways = from &&
      Math.abs(event.clientX - from.clientX) > Math.max(Math.abs(event.clientY - from.clientY), 8);
    const isTap = event.type === "pointerup" && from;
    const isDrag = event.type !== "pointerup" && (!from || sideways);
    if (!isTap && !isDrag) return;
    touchStart.current = null;
    onDrag!(...pointAt(event), place);
  }

  function pointAt({ clientX, clientY }: MouseEvent): [number, number] {
    const { left, top } = box.current!.getBoundingClientRect();
    return [plot!.x.invert(clientX - left - padding.left), plot!.y.invert(clientY - top - padding.top)];
  }

  const place: Place = (axis, value) => plot![axis](value) / (axis === "x" ? plot!.width : height);
  return (
    <div class="cl-figure">
      <div
        ref={box}
        class={onDrag || onPick ? "cl-chart cl-drag" : "cl-chart"}
        style={{ height: `${height + padding.top + (plot?.bottom ?? padding.bottom)}px` }}
        role="img"
        aria-label={label}
        onClick={onPick && ((event) => plot && onPick(...pointAt(event)))}
        onPointerDown={onDrag && drag}
        onPointerMove={onDrag && drag}
        onPointerUp={onDrag && drag}
      >
        {/* Assistive technology sees the chart as one image. Its numbers are shown beside it as text. */}
        <div class="cl-drawing" aria-hidden="true">
          <div ref={container} />
          {plot?.spec === spec && (
            <div class="cl-plot" style={{ inset: plot.inset }}>
              {children?.(place)}
              <Markers layers={spec.layer ?? []} feed={feed} place={place} width={plot.width} />
            </div>
          )}
        </div>
      </div>
      <Memo deps={[label, notes.join()]}>
        <Download
          name={label}
          kind="svg"
          content={async (title) => withTitle(await view.current!.save(), title, notes)}
        />
      </Memo>
    </div>
  );
}
