// The matrix as a table of buttons, walked with the arrow keys.

import { useState } from "preact/hooks";
import type { Pair } from "../model/classes.ts";
import { measure } from "../model/reading.ts";
import type { Scene } from "../model/scene.ts";
import { count, percent } from "../model/text.ts";
import { CELL_NAMES, depths, type Mode, shares, tint } from "./shading.ts";

export interface GridProps {
  scene: Scene;
  mode: Mode;
  transposed: boolean;
  mistakesOnly: boolean;
}

const ARROWS: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export function Grid({ scene, mode, transposed, mistakesOnly }: GridProps) {
  const { page, subject: { classes: names, binary }, reading, selection, focus } = scene;
  const [cursor, setCursor] = useState([0, 0]);
  const counts = new Map(reading.pairs.map((pair) => [pair.actual * names.length + pair.predicted, pair.count]));
  const [share, depth] = [shares(reading, mode), depths(reading, mode, binary)];
  const sides = transposed ? ["Predicted", "Actual"] : ["Actual", "Predicted"];
  const margins = transposed ? ["Precision", "Recall"] : ["Recall", "Precision"];
  const size = binary ? "cl-two" : names.length > 14 ? "cl-many" : "cl-few";
  const digits = Math.max(mode === "all" ? 5 : 3, ...reading.classes.map((c) => count(c.tp + c.fn).length));
  const slanted = !binary && names.some((name) => name.length > Math.max(62 / names.length, 3));

  function heading(code: number, side: number) {
    if (binary) return `${sides[side] === "Actual" ? "Actually" : "Predicted"} ${names[code]}`;
    const choose = () => scene.change({ focus: focus === code ? null : code });
    return (
      <button type="button" title={names[code]} tabIndex={-1} aria-pressed={focus === code} onClick={choose}>
        {names[code]}
      </button>
    );
  }

  function margin(code: number, side: number) {
    const value = measure(page, margins[side].toLowerCase())(reading.classes[code]);
    return <td key={code} class="cl-margin">{Number.isNaN(value) ? "–" : percent(value, 0)}</td>;
  }

  function content(pair: Pair, role: string | false) {
    const { actual, predicted } = pair;
    const part = Number.isNaN(share(pair)) ? "–" : percent(share(pair), binary || mode === "all" ? 1 : 0);
    const main = mode === "counts" ? count(pair.count) : part;
    if (!binary) {
      return (
        <>
          <b>{main}</b>
          {role && <small>{role}</small>}
        </>
      );
    }
    const whole = {
      counts: names[actual],
      actual: names[actual],
      predicted: `predicted ${names[predicted]}`,
      all: "all",
    };
    return (
      <>
        <span class="cl-kind">{CELL_NAMES[actual][predicted]}s</span>
        <b>{main}</b>
        <span>{mode === "counts" ? part : count(pair.count)} of {whole[mode]}</span>
      </>
    );
  }

  function cell(row: number, column: number) {
    const [actual, predicted] = transposed ? [column, row] : [row, column];
    const pair = { actual, predicted, count: counts.get(actual * names.length + predicted) ?? 0 };
    const right = actual === predicted;
    const role = actual === focus ? (right ? "TP" : "FN") : predicted === focus && "FP";
    const selected = selection?.[0] === actual && selection[1] === predicted;
    const mix = pair.count && !(right && mistakesOnly) ? tint(right, depth(pair)) : 0;
    const label = `actual ${names[actual]}, predicted ${names[predicted]}: ${count(pair.count)}`;
    return (
      <td key={column}>
        <button
          type="button"
          class={`cl-cell ${mix ? (right ? "cl-right" : "cl-wrong") : "cl-blank"}${mix > 80 ? " cl-deep" : ""}`}
          style={{ "--cl-mix": `${mix}%` }}
          data-role={role || undefined}
          aria-label={label}
          title={label}
          aria-pressed={selected}
          tabIndex={cursor[0] === row && cursor[1] === column ? 0 : -1}
          onFocus={() => setCursor([row, column])}
          onClick={() => scene.select(selected ? null : [actual, predicted])}
        >
          {content(pair, role)}
        </button>
      </td>
    );
  }

  function walk(event: KeyboardEvent & { currentTarget: HTMLTableSectionElement }) {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [down, across] = ARROWS[event.key];
    event.currentTarget.rows[cursor[0] + down]?.querySelectorAll<HTMLElement>(".cl-cell")[cursor[1] + across]?.focus();
  }

  return (
    <div class="cl-scroll">
      <table
        class={`cl-grid ${size}${slanted ? " cl-slanted" : ""}`}
        style={{ "--cl-classes": names.length, "--cl-digits": digits }}
      >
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
            {names.map((_, code) => <th key={code} scope="col">{heading(code, 1)}</th>)}
            {!binary && <th scope="col" class="cl-margin">{margins[0]}</th>}
          </tr>
        </thead>
        <tbody onKeyDown={walk}>
          {names.map((_, row) => (
            <tr key={row}>
              <th scope="row">{heading(row, 0)}</th>
              {names.map((_, column) => cell(row, column))}
              {!binary && margin(row, 0)}
            </tr>
          ))}
        </tbody>
        {!binary && (
          <tfoot>
            <tr>
              <th scope="row">{margins[1]}</th>
              {names.map((_, code) => margin(code, 1))}
            </tr>
          </tfoot>
        )}
      </table>
    </div>
  );
}
