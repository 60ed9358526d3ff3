// The rows of a label's cell, of a pair of confused labels, or of a cell of a regression's heatmap.

import { Panel } from "../../components/Panel.tsx";
import { ABSENT, listedColumns, RowTable } from "../../components/RowTable.tsx";
import type { Column } from "../../components/Table.tsx";
import type { ViewContext, ViewProps } from "../../model/context.ts";
import { counted, inText, scoreText } from "../../model/formatting.ts";
import { sum } from "../../model/formula.ts";
import { labelValue } from "../../model/threshold.ts";
import type { Cell, Lists as Data } from "../../schema/page.ts";

export function Lists({ context }: ViewProps) {
  const { subject: { lists: kept, classes, residuals }, results, selection } = context;
  const cell: Cell = selection ?? [-1, -1];
  if (!selection && !residuals) {
    return <Panel view="rows" hint="Click a count of a label, or a pair of labels, for its rows." />;
  }
  const [total, what] = residuals ? describeHeatmapCell(context, cell) : describeLabelCell(context, cell);
  const title = `${total === null ? "Rows" : counted(total, "row")}${what}`;
  if ("absent" in kept!) {
    return (
      <Panel view="rows" title={title}>
        <div class="cl-note">{ABSENT[kept.absent]}</div>
      </Panel>
    );
  }

  const listIn = (data: Data) => data.lists.find((list) => String(list.cell) === String(cell));
  const cuts = cell.map((code) => labelValue(results.threshold, code)!);

  function find(data: Data): number[] {
    const { rows = [], under, over } = listIn(data) ?? {};
    return rows.filter((_, i) => (!under || under[i] < cuts[0]) && (!over || over[i] >= cuts[1]));
  }

  function columns(data: Data, shown: number[]): Column<number>[] {
    const { rows, under, over } = listIn(data)!;
    const scores = [under, over].flatMap((values, side): Column<number>[] => {
      const value = (row: number) => values![rows.indexOf(row)];
      const show = (row: number) => scoreText(value(row), cuts[side]);
      return values ? [{ title: `Score for ${classes[cell[side]]}`, value, show, numeric: true }] : [];
    });
    return listedColumns(data, shown).toSpliced(2, 0, ...scores);
  }

  const hint = residuals
    ? `largest errors first${selection ? "" : "; click a cell of the heatmap for its rows alone"}`
    : context.subject.slider && "most confident first";
  return (
    <Panel view="rows" title={title} hint={hint}>
      <RowTable<Data>
        key={String(cell)}
        {...{ context, find, columns, total }}
        kept={kept!}
        maxRows={listIn(kept!) ? kept!.most : 0}
        truncated={!!(listIn(kept!)?.under && listIn(kept!)!.over) && listIn(kept!)!.rows.length >= kept!.most}
      />
    </Panel>
  );
}

function describeHeatmapCell({ subject }: ViewContext, [row, column]: Cell): [number, string] {
  const { cells } = subject.residuals!;
  if (row < 0) return [sum(cells, (cell) => cell.count), ""];
  const cell = cells.find((cell) => cell.row === row && cell.column === column);
  return cell ? [cell.count, ` with actual ${cell.Actual}, predicted ${cell.Predicted}`] : [0, ""];
}

function describeLabelCell(
  { subject, results: { classes, pairs } }: ViewContext,
  [missed, added]: Cell,
): [number | null, string] {
  const [first, second] = [missed, added].map((code) => inText(subject.classes[code] ?? ""));
  if (missed === added) return [classes[missed].tp, ` where ${first} is found`];
  if (added < 0) return [classes[missed].fn, ` where ${first} is missed`];
  if (missed < 0) return [classes[added].fp, ` where ${second} is added by mistake`];
  const pair = pairs.find(({ actual, predicted }) => actual === missed && predicted === added);
  return [pair?.count ?? null, ` where ${first} is missed and ${second} is added`];
}
