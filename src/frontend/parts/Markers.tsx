// The marks that follow the threshold, drawn over a chart from the layers of its spec.
// Moving them inside Vega's picture would paint every curve again; out here a move is only a transform.

import type { JSX } from "preact";
import { type Fields, formula } from "../model/formula.ts";
import type { Layer } from "../page.ts";

/** The data sets and parameters that the page draws by itself. */
export const MOVING = ["marker", "lower", "upper", "lowCut", "cut"];
/** A word needs this many pixels on its side. */
const ROOM = 96;

/** Where a value of the x or the y axis lies, as a share of the plot from its top left. */
export type Place = (axis: "x" | "y", value: number) => number;

interface Props {
  layers: Layer[];
  feed: Record<string, unknown>;
  place: Place;
  width: number;
}

export function Markers({ layers, feed, place, width }: Props) {
  return layers.flatMap((layer, i) =>
    MOVING.includes(layer.data?.name!)
      ? (feed[layer.data!.name!] as Fields[]).map((row, j) => {
        const [[x, y], { mark }] = [placed(layer, row, place), layer];
        const room = mark.type !== "text" || (mark.align === "left" ? 1 - x : x) * width > ROOM;
        const shown = room && [x, y].every((share) => Math.abs(share - 0.5) < 0.501);
        const style = shown ? { transform: `translate(${100 * x}%, ${100 * y}%)` } : { opacity: 0 };
        return <div key={`${i} ${j}`} class="cl-marker" style={style}>{drawn(mark)}</div>;
      })
      : []
  );
}

/** Where a layer puts a row. Its steps are arithmetic, as a metric's formula is. */
export function placed({ transform = [], encoding: { x, y } }: Layer, given: Fields, place: Place): [number, number] {
  const row = { ...given };
  for (const step of transform) row[step.as] = formula(step.calculate)(row);
  return [x ? place("x", row[x.field]) : 0, y ? place("y", row[y.field]) : 0];
}

function drawn({ type, color, strokeWidth = 1, text, align }: Layer["mark"]): JSX.Element {
  if (type === "text") return <span class={`cl-to-${align === "left" ? "right" : "left"}`}>{text}</span>;
  return <i class={`cl-${type}`} style={{ background: color, width: type === "rule" ? `${strokeWidth}px` : null }} />;
}
