// A confusion matrix, or a window on a large one, as a table of buttons that the arrow keys move through.

import { useState } from "preact/hooks";
import { CellButton } from "../../../components/CellButton.tsx";
import { Memo } from "../../../components/Memo.tsx";
import { widestWord, Wrappable } from "../../../components/words.tsx";
import { CELL_METRICS, CELL_NAMES, mixPercent, type Mode, shares } from "../../../model/cells.ts";
import type { Pair } from "../../../model/classes.ts";
import type { ViewContext } from "../../../model/context.ts";
import { count, percent, valueText } from "../../../model/formatting.ts";
import { highlightOf } from "../../../model/teaching/formulaText.ts";
import { CELL_FIELDS, definition, limitsOn, metricFunction } from "../../../model/results.ts";
import { traitsOf } from "../../../model/threshold.ts";
import { Branch, leafName } from "./TreeControls.tsx";

export interface GridProps {
  context: ViewContext;
  mode: Mode;
  /** A cell's colour intensity, from 0 to 1. */
  intensity(pair: Pair): number;
  transposed: boolean;
  mistakesOnly: boolean;
  /** The class of each row, and of each column. */
  down: number[];
  across: number[];
  /** Called when an arrow key would move past the edge. */
  pan?(down: number, across: number): void;
}

const ARROWS: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** A longer name does not fit in the caption inside a cell. */
const MAX_CAPTION_NAME_LENGTH = 12;
/** The widths of a matrix, in pixels, below which `matrix.css` can rotate its headings. */
const ROTATION_WIDTHS = [400, 550, 700];

/** The size class of the matrix, which decides how much of the page's width it takes. */
export function matrixSize({ subject: { binary, classes, views, noAnswer }, results }: ViewContext) {
  if (!views.includes("matrix")) return undefined;
  return binary
    ? (traitsOf(results.threshold).sendsToReview || noAnswer ? "zone" : "two")
    : classes.length > 14
    ? "many"
    : "few";
}

export function Grid({ context, mode, intensity, transposed, mistakesOnly, down, across, pan }: GridProps) {
  const { page, subject, results, selection, focus, highlighted } = context;
  const { binary, classes } = subject;
  const [names, none] = [[...classes, "no answer"], classes.length];
  const [cursor, setCursor] = useState([0, 0]);
  const wanted = new Uint8Array(none);
  for (const code of transposed ? across : down) wanted[code] = 1;
  const counts = new Map(
    results.pairs.filter((pair) => wanted[pair.actual])
      .map((pair) => [pair.actual * (none + 1) + pair.predicted, pair.count]),
  );
  const share = shares(results, mode);
  const sides = transposed ? ["Predicted", "Actual"] : ["Actual", "Predicted"];
  const margins = transposed ? ["precision", "recall"] : ["recall", "precision"];
  const size = binary ? "cl-two" : `cl-${matrixSize(context)}${subject.tree ? " cl-tree" : ""}`;
  const digits = Math.max(
    mode === "all" ? 5 : mode === "counts" ? 3 : 4,
    ...[...counts.values()].map((one) => count(one).length),
  );
  const [rowNames, columnNames] = [down, across].map((codes) =>
    codes.map((code) => code === none ? "No answer" : leafName(subject, code))
  );
  const longest = Math.max(...[...rowNames, ...columnNames].map((name) => name.length));
  const columnWord = widestWord(columnNames);
  // A hierarchy's row heading also names the branches above, beside a button to fold or unfold.
  const headingWidth = subject.tree
    ? widestWord(down.flatMap((code) => subject.tree!.paths[code] ?? [])) + 26
    : widestWord([...rowNames, ...binary ? ["Predicted"] : margins.map((name) => definition(page, name).title)]) + 10;
  const headingClass = binary
    ? ""
    : rotationClass(across.length, longest, columnWord, subject.tree ? 180 : headingWidth);

  function heading(code: number, side: number) {
    if (code === none) return <span class="cl-none">No answer</span>;
    if (binary) return <Wrappable>{`${sides[side] === "Actual" ? "Actually" : "Predicted"} ${names[code]}`}</Wrappable>;
    const choose = () => context.change({ focus: focus === code ? null : code });
    return (
      <button type="button" title={names[code]} tabIndex={-1} aria-pressed={focus === code} onClick={choose}>
        <Wrappable>{leafName(subject, code)}</Wrappable>
      </button>
    );
  }

  function margin(code: number, side: number) {
    const value = code === none ? NaN : metricFunction(page, margins[side])(results.classes[code]);
    return <td key={code} class="cl-margin">{Number.isNaN(value) ? "–" : percent(value, 0)}</td>;
  }

  function shareText(pair: Pair) {
    const value = share(pair);
    if (Number.isNaN(value)) return "–";
    if (!binary) return percent(value, mode === "all" ? 1 : 0);
    const limits = limitsOn(subject, CELL_METRICS[mode][pair.actual]?.[pair.predicted]);
    return valueText({ percent: true, bounded: true, limits }, value);
  }

  /** A binary cell's captions: its name, and the count or share that the current mode does not show. */
  function captions({ actual, predicted }: Pair, other: string) {
    const ofActual = /^\p{L}/u.test(names[actual]) ? names[actual] : `actual ${names[actual]}`;
    const whole = { counts: ofActual, actual: ofActual, predicted: `predicted ${names[predicted]}`, all: "all" };
    const fits = classes.every((name) => name.length <= MAX_CAPTION_NAME_LENGTH);
    const unnamed = { counts: "actual", actual: "actual", predicted: "predicted", all: "all" };
    const kind = predicted === none
      ? (traitsOf(results.threshold).sendsToReview ? "for review" : "unanswered")
      : `${CELL_NAMES[actual][predicted]}s`;
    return { above: kind[0].toUpperCase() + kind.slice(1), below: `${other} of ${(fits ? whole : unnamed)[mode]}` };
  }

  /** The formula fields that this cell counts towards. */
  function fieldsOf({ actual, predicted }: Pair): string[] {
    if (binary) return [CELL_FIELDS[actual][predicted]];
    const positive = context.explained;
    const own = CELL_FIELDS[actual === positive ? 0 : 1][predicted === positive ? 0 : 1];
    return [own, "total", actual === predicted ? "right" : predicted === none ? "unanswered" : "wrong"];
  }

  function cell(row: number, column: number) {
    const [actual, predicted] = transposed ? [across[column], down[row]] : [down[row], across[column]];
    const pair = { actual, predicted, count: counts.get(actual * (none + 1) + predicted) ?? 0 };
    const right = actual === predicted;
    const role = actual === focus ? (right ? "TP" : "FN") : predicted === focus && "FP";
    const selected = selection?.[0] === actual && selection[1] === predicted;
    const rows = count(pair.count);
    const figure = mode === "counts" ? rows : shareText(pair);
    const place = `actual ${names[actual]}, predicted ${names[predicted]}`;
    const label = `${place}: ${rows}${figure === rows ? "" : ` (${figure})`}`;
    const isTabStop = Math.min(cursor[0], down.length - 1) === row && Math.min(cursor[1], across.length - 1) === column;
    return (
      <td key={column}>
        <CellButton
          kind={right ? "right" : predicted === none ? "open" : "wrong"}
          mix={pair.count && !(right && mistakesOnly) ? mixPercent(right, intensity(pair)) : 0}
          figure={figure}
          {...binary ? captions(pair, mode === "counts" ? shareText(pair) : rows) : { below: role }}
          data-lit={highlighted ? highlightOf(highlighted, fieldsOf(pair)) : undefined}
          data-role={role || undefined}
          aria-label={label}
          title={place}
          aria-pressed={selected}
          tabIndex={isTabStop ? 0 : -1}
          onFocus={() => setCursor([row, column])}
          onClick={() => context.select(selected ? null : [actual, predicted])}
        />
      </td>
    );
  }

  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLTableSectionElement }) {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [rows, columns] = ARROWS[event.key];
    const next = event.currentTarget.rows[cursor[0] + rows]?.querySelectorAll<HTMLElement>(
      ".cl-cell",
    )[cursor[1] + columns];
    if (next) next.focus();
    else pan?.(rows, columns);
  }

  const style = {
    "--cl-classes": across.length,
    "--cl-digits": digits,
    "--cl-longest": longest,
    "--cl-heading": `${headingWidth}px`,
    "--cl-word": `${columnWord}px`,
  };
  return (
    <div class={`cl-scroll cl-matrix${binary ? "" : " cl-shaded"}`}>
      <table class={`cl-grid ${size} ${headingClass}${pan ? " cl-window" : ""}`} style={style}>
        <Memo deps={[subject, focus, transposed, String(across)]}>
          <thead>
            <tr>
              <td class="cl-corner">
                {!binary && (
                  <>
                    <span>{sides[1]} →</span>
                    <span>{sides[0]} ↓</span>
                  </>
                )}
              </td>
              {across.map((code, i) => <th key={i} scope="col">{heading(code, 1)}</th>)}
              {!binary && <th scope="col" class="cl-margin">{definition(page, margins[0]).title}</th>}
            </tr>
          </thead>
        </Memo>
        <tbody onKeyDown={onKeyDown}>
          {down.map((code, row) => (
            <tr key={row}>
              <th scope="row">
                {subject.tree && code !== none
                  ? <Branch context={context} code={code} above={down[row - 1]}>{heading(code, 0)}</Branch>
                  : heading(code, 0)}
              </th>
              {across.map((_, column) => cell(row, column))}
              {!binary && margin(code, 0)}
            </tr>
          ))}
        </tbody>
        {!binary && (
          <tfoot>
            <tr>
              <th scope="row">{definition(page, margins[1]).title}</th>
              {across.map((code) => margin(code, 1))}
            </tr>
          </tfoot>
        )}
      </table>
    </div>
  );
}

/** Column headings are rotated if they are long, and wherever the matrix is too narrow for their words. */
function rotationClass(columns: number, longest: number, wordWidth: number, headingWidth: number): string {
  if (wordWidth <= 26 && longest <= 3) return ""; // The narrowest column holds it.
  const rowHeadings = Math.max(headingWidth, 84, Math.min(longest * 7 + 10, 170));
  const needed = rowHeadings + columns * (wordWidth + 5) + 64;
  const width = ROTATION_WIDTHS.find((one) => one >= needed);
  return width === undefined || longest > 62 / columns ? "cl-rotated" : `cl-rotated-under-${width}`;
}
