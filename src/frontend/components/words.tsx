// Keeps the words of a class's name whole in a narrow heading.

import { Fragment } from "preact";

/** Matches the places after "_", "/" and ".", where a browser would not break a line by itself. */
const AFTER_SEPARATOR = /(?<=[_/]|\.(?!\d))/;
/** The page's font, as in `base.css`, at the size of a matrix's headings. */
const FONT = '13px Inter, system-ui, "Segoe UI", Helvetica, Arial, sans-serif';

const widths = new Map<string, number>();
let pen: CanvasRenderingContext2D | undefined;

/** A name that can also wrap after its separators, as in "large_carnivores". */
export function Wrappable({ children }: { children: string }) {
  const parts = children.split(AFTER_SEPARATOR);
  return <>{parts.map((part, i) => <Fragment key={i}>{i > 0 && <wbr />}{part}</Fragment>)}</>;
}

/** The width in pixels that the longest word of these names needs in a heading. */
export function widestWord(names: string[]): number {
  return Math.max(0, ...names.map(widestWordOf));
}

function widestWordOf(name: string): number {
  if (!widths.has(name)) {
    pen ??= document.createElement("canvas").getContext("2d")!;
    pen.font = FONT;
    const words = name.split(AFTER_SEPARATOR).flatMap((part) => part.split(/\s/));
    widths.set(name, Math.ceil(Math.max(...words.map((word) => pen!.measureText(word).width))));
  }
  return widths.get(name)!;
}
