// A matrix of many classes: an overview of all cells, a window that shows their counts, and a search for any cell.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Grid, type GridProps } from "./Grid.tsx";
import { clampStart, Overview, WINDOW } from "./Overview.tsx";

export function LargeMatrix(props: GridProps) {
  const { context, transposed, down, across } = props;
  const { subject: { classes }, selection, focus } = context;
  const [[row, column], setCorner] = useState([0, 0]);
  const [list] = useState(() => `cutline-${Math.random()}`); // The id must differ between the explorers on a page.
  const place = (row: number, column: number) =>
    setCorner([clampStart(row, WINDOW, down.length), clampStart(column, WINDOW, across.length)]);
  const [top, left] = [clampStart(row, WINDOW, down.length), clampStart(column, WINDOW, across.length)];

  /** Moves the window only if the cell lies outside it. */
  function reveal(cell: number[] | null) {
    if (!cell) return;
    const [rowCode, columnCode] = transposed ? cell.toReversed() : cell;
    const [y, x] = [down.indexOf(rowCode), across.indexOf(columnCode)];
    if (y < top || y >= top + WINDOW || x < left || x >= left + WINDOW) place(y - WINDOW / 2, x - WINDOW / 2);
  }

  useLayoutEffect(() => reveal(focus === null ? null : [focus, focus]), [focus, down[0], down.at(-2)]);
  useLayoutEffect(() => reveal(selection), [String(selection), transposed, down[0], down.at(-2)]);

  function searchBox(label: string, found: (code: number) => void) {
    function search({ currentTarget: box }: { currentTarget: HTMLInputElement }) {
      const text = box.value.trim().toLowerCase();
      const near = classes.findIndex((name) => name.toLowerCase() === text);
      const code = [classes.indexOf(box.value), near, classes.findIndex((name) => name.toLowerCase().includes(text))]
        .find((code) => code >= 0);
      box.setAttribute("aria-invalid", String(code === undefined));
      if (text && code !== undefined) found(code);
    }
    return (
      <input
        type="search"
        class="cl-box cl-search"
        list={list}
        aria-label={label}
        placeholder={label}
        onChange={search}
      />
    );
  }

  return (
    <div class="cl-large-matrix">
      <Overview {...props} top={top} left={left} centre={(y, x) => place(y - WINDOW / 2, x - WINDOW / 2)} />
      <div class="cl-panel">
        <div class="cl-toolbar">
          {searchBox("Find a class", (code) => context.change({ focus: code }))}
          {focus !== null && searchBox("… predicted as", (code) => context.select([focus, code]))}
          <Names id={list} names={classes} />
        </div>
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

function Names({ id, names }: { id: string; names: string[] }) {
  return useMemo(() => <datalist id={id}>{names.map((name) => <option key={name} value={name} />)}</datalist>, [names]);
}
