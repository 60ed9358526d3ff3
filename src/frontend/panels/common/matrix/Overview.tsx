// Draws every cell of a large matrix on a canvas that zooms and pans. A frame marks the window that shows the counts.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Wrappable } from "../../../components/words.tsx";
import type { Pair } from "../../../model/classes.ts";
import { count } from "../../../model/formatting.ts";
import type { GridProps } from "./Grid.tsx";

export const WINDOW = 12;
const SIDE = 420;
/** Mid tones that suit both themes, in a pixel's byte order (blue, green, red). */
const [RIGHT, WRONG, NONE] = [0xd0823b, 0x1f56e2, 0xa3948a];

/** The start nearest to `start` at which `span` entries still fit into `length`. */
export function clampStart(start: number, span: number, length: number): number {
  return Math.max(Math.min(start, length - span), 0);
}

interface Props extends GridProps {
  top: number;
  left: number;
  centre(row: number, column: number): void;
}

export function Overview(
  { context, mode, intensity, transposed, mistakesOnly, down, across, top, left, centre }: Props,
) {
  const { subject: { classes }, results } = context;
  const canvas = useRef<HTMLCanvasElement>(null);
  const [zoom, setZoom] = useState({ level: 1, x: 0, y: 0 });
  const [pointed, setPointed] = useState<Pair | null>(null);
  const drag = useRef<{ x: number; y: number; moved: boolean } | null>(null);
  const pixels = Math.round(SIDE * devicePixelRatio);
  const whole = Math.max(down.length, across.length);
  const span = Math.max(whole / zoom.level, WINDOW);
  const [x, y] = [clampStart(zoom.x, span, whole), clampStart(zoom.y, span, whole)];
  const [rows, columns] = useMemo(() => [down, across].map(positions), [down, across]);
  const rowOf = (pair: Pair) => rows[transposed ? pair.predicted : pair.actual];
  const columnOf = (pair: Pair) => columns[transposed ? pair.actual : pair.predicted];
  const image = useMemo(() => new ImageData(pixels, pixels), [pixels]);

  useLayoutEffect(() => {
    // Writing the pixels is several times quicker than drawing 10,000 rectangles.
    const data = new Uint32Array(image.data.buffer).fill(0);
    const [step, dot] = [pixels / span, pixels / SIDE];
    const size = step > 6 ? step - 1 : Math.max(step, 1.5 * dot);
    for (const pair of results.pairs) {
      const hue = pair.actual === pair.predicted ? RIGHT : pair.predicted < classes.length ? WRONG : NONE;
      if (hue === RIGHT && mistakesOnly) continue;
      const strength = Math.min(intensity(pair) * 1.6, 1);
      // If cells are smaller than a pixel, the worst mistakes are drawn larger so that they stay visible.
      const drawn = hue === WRONG ? Math.max(size, 5 * dot * strength) : size;
      const top = (rowOf(pair) + 0.5 - y) * step - drawn / 2;
      const left = (columnOf(pair) + 0.5 - x) * step - drawn / 2;
      const colour = Math.round(50 + 205 * strength) << 24 | hue;
      fillSquare(data, pixels, top, left, drawn, colour >>> 0);
    }
    canvas.current!.getContext("2d")!.putImageData(image, 0, 0);
  }, [results, mode, mistakesOnly, down, across, x, y, span, pixels]);

  // If the window leaves the visible area, the area is centred on it again.
  useLayoutEffect(() => {
    if (top < y || top + WINDOW > y + span || left < x || left + WINDOW > x + span) zoomBy(1);
  }, [top, left]);

  function zoomBy(factor: number) {
    const level = Math.min(Math.max(zoom.level * factor, 1), whole / WINDOW);
    setZoom({ level, x: left + (WINDOW - whole / level) / 2, y: top + (WINDOW - whole / level) / 2 });
  }

  /** The row, column and cell under the pointer. If cells are tiny, it takes the largest count within a few pixels. */
  function cellUnder(event: MouseEvent) {
    const step = canvas.current!.clientWidth / span;
    const [row, column] = [y + event.offsetY / step, x + event.offsetX / step];
    const reach = Math.max(0.5, 3 / step);
    let best: Pair | null = null;
    for (const pair of results.pairs) {
      const near = Math.abs(rowOf(pair) + 0.5 - row) <= reach && Math.abs(columnOf(pair) + 0.5 - column) <= reach;
      if (near && pair.count > (best?.count ?? 0) && !(mistakesOnly && pair.actual === pair.predicted)) best = pair;
    }
    return { row, column, best };
  }

  function onPointerMove(event: PointerEvent) {
    const from = drag.current;
    if (!from || !event.buttons) return setPointed(cellUnder(event).best);
    const [dx, dy, step] = [event.clientX - from.x, event.clientY - from.y, canvas.current!.clientWidth / span];
    if (!from.moved && Math.hypot(dx, dy) < 4) return;
    drag.current = { x: event.clientX, y: event.clientY, moved: true };
    setZoom({ ...zoom, x: x - dx / step, y: y - dy / step });
  }

  function onClick(event: MouseEvent) {
    if (drag.current?.moved) return;
    const { row, column, best } = cellUnder(event);
    centre(best ? rowOf(best) : Math.floor(row), best ? columnOf(best) : Math.floor(column));
    if (best) context.select([best.actual, best.predicted]);
  }

  function onWheel(event: WheelEvent) {
    if (!event.ctrlKey && !event.metaKey) return; // The wheel alone scrolls the page. A pinch sets ctrlKey.
    event.preventDefault();
    const { row, column } = cellUnder(event);
    const level = Math.min(Math.max(zoom.level * Math.exp(-event.deltaY / 200), 1), whole / WINDOW);
    const shrink = whole / level / span;
    setZoom({ level, x: column - (column - x) * shrink, y: row - (row - y) * shrink });
  }

  const cssPercent = (length: number) => `${100 * length / span}%`;
  return (
    <div class="cl-panel">
      <div class="cl-toolbar">
        <span class="cl-choice">
          <button type="button" class="cl-button" onClick={() => zoomBy(2)}>Zoom in</button>
          <button type="button" class="cl-button" onClick={() => zoomBy(0.5)}>Zoom out</button>
        </span>
        <span class="cl-aside">
          {span < whole ? `${count(Math.round(span))} of` : "All"} {count(classes.length)} classes
        </span>
      </div>
      <div class="cl-overview">
        <canvas
          ref={canvas}
          width={pixels}
          height={pixels}
          role="img"
          aria-label="Map of the whole matrix. The table beside it has the counts."
          onPointerDown={(event) => drag.current = { x: event.clientX, y: event.clientY, moved: false }}
          onPointerLeave={() => setPointed(null)}
          {...{ onPointerMove, onClick, onWheel }}
        />
        <i
          style={{
            top: cssPercent(top - y),
            left: cssPercent(left - x),
            width: cssPercent(WINDOW),
            height: cssPercent(WINDOW),
          }}
        />
      </div>
      <div class="cl-note cl-readout">
        {pointed
          ? (
            <>
              <b>{count(pointed.count)}</b> ×{" "}
              <Wrappable>{`${classes[pointed.actual]} → ${classes[pointed.predicted] ?? "no answer"}`}</Wrappable>
            </>
          )
          : "Click the map to move the frame; drag to pan."}
      </div>
    </div>
  );
}

/** Fills a square. Opacity is a colour's top byte, so where two squares overlap the more opaque one is kept. */
function fillSquare(data: Uint32Array, side: number, top: number, left: number, size: number, colour: number) {
  const from = Math.max(Math.round(left), 0);
  const to = Math.min(Math.round(left + size), side);
  const bottom = Math.min(Math.round(top + size), side);
  for (let line = Math.max(Math.round(top), 0); line < bottom; line++) {
    for (let i = line * side + from; i < line * side + to; i++) if (data[i] < colour) data[i] = colour;
  }
}

function positions(order: number[]): number[] {
  const found: number[] = [];
  order.forEach((code, position) => found[code] = position);
  return found;
}
