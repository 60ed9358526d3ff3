// One count of a matrix, as a button that is shaded by its share.

import type { ComponentProps } from "preact";

/**
 * These are literal colours, because a browser can change a colour that uses no CSS variable without restyling the
 * cell.
 */
const FILLS = {
  right: "light-dark(#1f5fa8, #2b6cb8)",
  wrong: "light-dark(#c2491d, #d2592b)",
  open: "light-dark(#98a2b0, #6b7686)", // The same as --cl-faint.
};

interface Props extends ComponentProps<"button"> {
  kind: keyof typeof FILLS;
  /** How much of the fill colour is mixed into the background, in per cent. */
  mix: number;
  figure: string;
  above?: string;
  below?: string | false;
}

/**
 * The captions lie over the button, not in it. For voice control, all of a button's text must be in its accessible
 * name.
 */
export function CellButton({ kind, mix, figure, above, below, ...button }: Props) {
  const count = (
    <button
      type="button"
      class={`cl-cell cl-${mix ? kind : "blank"}${mix > 80 ? " cl-strong" : ""}`}
      style={{ backgroundColor: mix ? `color-mix(in srgb, ${FILLS[kind]} ${Math.round(mix)}%, transparent)` : null }}
      {...button}
    >
      {figure}
    </button>
  );
  if (!below) return count;
  return [
    count,
    <span key="captions" class="cl-captions">
      {above && <span>{above}</span>}
      <span>{below}</span>
    </span>,
  ];
}
