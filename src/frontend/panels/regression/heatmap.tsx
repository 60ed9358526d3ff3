// A regression's actual values against its predicted values, as a heatmap whose cells can be selected.

import { useMemo } from "preact/hooks";
import { Chart } from "../../components/chart/Chart.tsx";
import { Panel } from "../../components/Panel.tsx";
import type { ViewProps } from "../../model/context.ts";
import { count } from "../../model/formatting.ts";
import { upperValue } from "../../model/threshold.ts";
import { AllMistakes } from "../rows/RowsLink.tsx";

export const PADDING = { left: 62, right: 18, top: 8, bottom: 40 };
const ARROWS: Record<string, [number, number]> = {
  ArrowUp: [1, 0],
  ArrowDown: [-1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export function ActualByPredicted({ context }: ViewProps) {
  const { page, subject, results, selection, select } = context;
  const residuals = subject.residuals!;
  const { cells } = residuals;
  const chosen = useMemo(() => cells.filter(({ row, column }) => `${row},${column}` === String(selection)), [
    String(selection),
  ]);
  const choose = (cell?: typeof cells[0]) => select(cell ? [cell.row, cell.column] : null);

  /** A click on the chosen cell releases it. */
  function pick(x: number, y: number) {
    const cell = cells.find((cell) => cell.x <= x && x < cell.x2 && cell.y <= y && y < cell.y2);
    choose(cell === chosen[0] ? undefined : cell);
  }

  /** An arrow key selects the nearest cell in its direction that has rows. */
  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape") choose();
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    if (!selection) return choose(cells.reduce((most, cell) => cell.count > most.count ? cell : most));
    const [[up, right], [row, column]] = [ARROWS[event.key], selection];
    const distance = (cell: typeof cells[0]) => Math.hypot(cell.row - row - up, cell.column - column - right);
    const ahead = cells.filter((cell) => (cell.row - row) * up + (cell.column - column) * right > 0);
    if (ahead.length) choose(ahead.reduce((best, cell) => distance(cell) < distance(best) ? cell : best));
  }

  const descriptions = chosen.map((cell) => `actual ${cell.Actual}, predicted ${cell.Predicted}: ${count(cell.count)}`);
  return (
    <Panel
      view="heatmap"
      title="Actual against predicted"
      hint={subject.lists && "click a cell for its rows"}
      tools={<AllMistakes context={context} />}
    >
      <div
        class="cl-heatmap"
        tabIndex={0}
        role="group"
        aria-label="Heatmap. The arrow keys choose a cell."
        onKeyDown={onKeyDown}
      >
        <Chart
          spec={page.specs.heatmap}
          label="Actual against predicted"
          feed={{ ...residuals, chosen, tolerance: upperValue(results.threshold) }}
          height={270}
          padding={PADDING}
          onPick={pick}
        />
      </div>
      <div class="cl-note" role="status">
        {descriptions[0] ??
          `A stronger colour means more rows. The lines mark the tolerance.${
            residuals.clipped ? " The outer cells include outliers." : ""
          }`}
      </div>
    </Panel>
  );
}
