// A matrix of many classes: an overview of all cells, and a window that shows their counts.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { openingCorner } from "../../../model/order.ts";
import { Grid, type GridProps } from "./Grid.tsx";
import { clampStart, Overview, WINDOW } from "./Overview.tsx";
import type { Target } from "./window.ts";

export function LargeMatrix({ target, ...props }: GridProps & { target: Target | null }) {
  const { context, transposed, down, across } = props;
  const { selection, focus, results } = context;
  const element = useRef<HTMLDivElement>(null);

  function opening(): number[] {
    const corner = openingCorner(results.pairs, transposed ? across : down, WINDOW);
    return transposed ? corner.toReversed() : corner;
  }

  const [[row, column], setCorner] = useState(opening);
  const place = (row: number, column: number) =>
    setCorner([clampStart(row, WINDOW, down.length), clampStart(column, WINDOW, across.length)]);
  const [top, left] = [clampStart(row, WINDOW, down.length), clampStart(column, WINDOW, across.length)];

  /** Moves the window only if some of these classes lie outside it. If they do not fit, it shows the first. */
  function reveal(actual: number[], predicted: number[]) {
    const ys = (transposed ? predicted : actual).map((code) => down.indexOf(code));
    const xs = (transposed ? actual : predicted).map((code) => across.indexOf(code));
    const isInside = (places: number[], start: number) => places.every((one) => one >= start && one < start + WINDOW);
    if (isInside(ys, top) && isInside(xs, left)) return;
    const [y, x] = [ys, xs].map((places) => {
      const [first, last] = [Math.min(...places), Math.max(...places)];
      return Math.min(first, Math.ceil((first + last - WINDOW) / 2));
    });
    place(y, x);
  }

  useLayoutEffect(() => {
    if (focus !== null && selection?.[0] !== focus) reveal([focus], [focus]);
  }, [focus, down[0], down.at(-2)]);
  useLayoutEffect(() => {
    if (selection) reveal([selection[0]], [selection[1]]);
  }, [String(selection), transposed, down[0], down.at(-2)]);
  useLayoutEffect(() => {
    if (!target) return;
    if (target.actual.length) reveal(target.actual, target.predicted);
    else setCorner(opening());
    if (target.isBranch) element.current!.scrollIntoView({ block: "nearest" });
  }, [target]);

  return (
    <div class="cl-large-matrix">
      <Overview {...props} top={top} left={left} centre={(y, x) => place(y - WINDOW / 2, x - WINDOW / 2)} />
      <div ref={element} class="cl-panel">
        <Grid
          {...props}
          down={down.slice(top, top + WINDOW)}
          across={across.slice(left, left + WINDOW)}
          pan={(rows, columns) => place(top + rows, left + columns)}
        />
      </div>
    </div>
  );
}
