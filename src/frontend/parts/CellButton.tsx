// One count of a matrix, as a button that is shaded by its share.

import type { ComponentProps } from "preact";

interface Props extends ComponentProps<"button"> {
  kind: "right" | "wrong" | "open";
  /** How much colour is mixed into the paper, in per cent. */
  mix: number;
  figure: string;
  above?: string;
  below?: string | false;
}

/** The captions lie over the button, not in it, so that all that it says stands in its name, for those who speak it. */
export function CellButton({ kind, mix, figure, above, below, ...button }: Props) {
  return (
    <>
      <button
        type="button"
        class={`cl-cell cl-${mix ? kind : "blank"}${mix > 80 ? " cl-deep" : ""}`}
        style={{ "--cl-mix": `${mix}%` }}
        {...button}
      >
        {figure}
      </button>
      {below && (
        <span class="cl-captions">
          {above && <span>{above}</span>}
          <span>{below}</span>
        </span>
      )}
    </>
  );
}
