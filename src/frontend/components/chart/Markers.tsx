// Draws the marks that follow the threshold over a chart, from the layers of its spec.
// They are the CSS backgrounds of one element, because moving them inside Vega's SVG would repaint every curve.

import { type Fields, formula } from "../../model/teaching/formula.ts";
import { type Layer, MARKER_DATA } from "../../schema/spec.ts";

/** A text mark is shown only if it has this many pixels to extend into. */
const MIN_TEXT_SPACE = 96;

/** Converts a value on the x or y axis to a share of the plot, measured from its top left corner. */
export type Place = (axis: "x" | "y", value: number) => number;

interface Props {
  layers: Layer[];
  feed: Record<string, unknown>;
  place: Place;
  width: number;
}

export function Markers({ layers, feed, place, width }: Props) {
  const marks = layers
    .filter(({ data }) => MARKER_DATA.includes(data?.name!))
    .flatMap((layer) =>
      (feed[layer.data!.name!] as Fields[]).map((row) => ({ ...layer.mark, ...positionIn(layer, row, place) }))
    )
    .filter(({ x, y }) => Math.abs(x - 0.5) < 0.501 && Math.abs(y - 0.5) < 0.501);
  const shapes = marks.filter(({ type }) => type !== "text").reverse(); // The first background lies on top.
  const texts = marks.filter(({ type, align, x }) =>
    type === "text" && (align === "left" ? 1 - x : x) * width > MIN_TEXT_SPACE
  );
  const style = {
    backgroundImage: shapes.map(image).join(),
    backgroundSize: shapes.map(({ type }) => type === "rule" ? "12px calc(100% - 12px)" : "12px 12px").join(),
    backgroundPosition: shapes.map(({ type, x, y }) => `${cssShare(x)} ${cssShare(type === "rule" ? 0.5 : y)}`).join(),
  };
  return (
    <>
      <div class="cl-markers" style={style} />
      {texts.map(({ text, align, x, y }, i) => (
        <span key={i} class={`cl-marker-text cl-${align}-aligned`} style={{ translate: cssShare(x), top: cssShare(y) }}>
          {text}
        </span>
      ))}
    </>
  );
}

/** The position of a row in a layer. The layer's transforms must be arithmetic, like a metric's formula. */
export function positionIn({ transform = [], encoding: { x, y } }: Layer, given: Fields, place: Place) {
  const row = { ...given };
  for (const step of transform) row[step.as] = formula(step.calculate)(row);
  return { x: x ? place("x", row[x.field]) : 0, y: y ? place("y", row[y.field]) : 0 };
}

export function cssShare(share: number): string {
  return `${Math.round(share * 1e5) / 1e3}%`;
}

function image({ type, color, strokeWidth = 1 }: Layer["mark"]): string {
  return type === "rule"
    ? `linear-gradient(to right, transparent ${6 - strokeWidth / 2}px, ${color} 0 ${
      6 + strokeWidth / 2
    }px, transparent 0)`
    : `radial-gradient(${color} 4px, var(--cl-paper) 4.8px 5.4px, transparent 6px)`;
}
