// One count of a matrix, as a button that is shaded by its share.

import type { ComponentProps } from "preact";

/** Spelled out, since a browser changes a colour with no variable in it without matching the cell's rules again. */
const FILLS = {
  right: "light-dark(#1f5fa8, #2b6cb8)",
  wrong: "light-dark(#c2491d, #d2592b)",
  open: "light-dark(#98a2b0, #6b7686)", // As --cl-faint.
};

interface Props extends ComponentProps<"button"> {
  kind: keyof typeof FILLS;
  /** How much colour is mixed into the paper, in per cent. */
  mix: number;
  figure: string;
  above?: string;
  below?: string | false;
}

/** The captions lie over the button, not in it, so that all that it says stands in its name, for those who speak it. */
export function CellButton({ kind, mix, figure, above, below, ...button }: Props) {
  const count = (
    <button
      type="button"
      class={`cl-cell cl-${mix ? kind : "blank"}${mix > 80 ? " cl-deep" : ""}`}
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
