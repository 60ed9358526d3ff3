// The confusion matrix, and the controls for how it is shown.

import { useMemo } from "preact/hooks";
import { csv, Download } from "../../../components/Download.tsx";
import { Memo } from "../../../components/Memo.tsx";
import { Panel, Toggle } from "../../../components/Panel.tsx";
import { intensities, type Mode, MODES } from "../../../model/cells.ts";
import type { ViewContext, ViewProps } from "../../../model/context.ts";
import { hasWeightedCounts } from "../../../model/formatting.ts";
import { type Order, ordered, ORDERS } from "../../../model/order.ts";
import { hasRows } from "../../../model/rows/rowSets.ts";
import { definition } from "../../../model/results.ts";
import { choiceSetting, switchSetting } from "../../../model/settings.ts";
import { hasThreshold, traitsOf } from "../../../model/threshold.ts";
import { AllMistakes } from "../../rows/RowsLink.tsx";
import { ClassSearch } from "./ClassSearch.tsx";
import { Grid } from "./Grid.tsx";
import { LargeMatrix } from "./LargeMatrix.tsx";
import { Levels } from "./TreeControls.tsx";
import { useTarget } from "./window.ts";

const MAX_GRID_CLASSES = 24;

export function Matrix({ context }: ViewProps) {
  const { subject, results, settings } = context;
  const { binary, classes } = subject;
  const [mode, setMode] = choiceSetting(settings, "show", Object.keys(MODES) as Mode[]);
  const [order, setOrder] = choiceSetting(settings, "order", Object.keys(ORDERS) as Order[]);
  const [transposed, setTransposed] = switchSetting(settings, "transpose");
  const [mistakesOnly, setMistakesOnly] = switchSetting(settings, "mistakes_only");
  // The order is computed only when it is chosen, so that classes do not move during a drag.
  const actual = useMemo(() => ordered(subject, results, order), [subject, order]);
  const hasNoAnswerColumn = subject.noAnswer ||
    (binary ? traitsOf(results.threshold).sendsToReview : hasThreshold(results.threshold));
  const predicted = useMemo(() => hasNoAnswerColumn ? [...actual, classes.length] : actual, [
    actual,
    hasNoAnswerColumn,
  ]);
  const [down, across] = transposed ? [predicted, actual] : [actual, predicted];
  const [target, show] = useTarget(subject);
  const View = classes.length > MAX_GRID_CLASSES ? LargeMatrix : Grid;
  const clicks = [
    hasRows(context.outer?.context ?? context) && "a cell for rows",
    !binary && "a class for its metrics",
  ].filter(Boolean);
  const hints = [hasWeightedCounts(subject) && "weighted", clicks.length && `click ${clicks.join(", or ")}`];
  return (
    <Panel
      view="matrix"
      title="Confusion matrix"
      hint={hints.filter(Boolean).join(" · ") || null}
      tools={
        <>
          <Download name="Confusion matrix" kind="csv" content={() => csv(csvLines(context, actual, predicted))} />
          <AllMistakes context={context} />
        </>
      }
    >
      <div class={binary ? "cl-toolbar cl-toolbar-below" : "cl-toolbar"}>
        <Memo deps={[mode, order, transposed, mistakesOnly, subject]}>
          <span class="cl-choice" role="group" aria-label="Show">
            {Object.entries(MODES).map(([name, title]) => (
              <Toggle
                key={name}
                on={mode === name}
                set={() => setMode(name as Mode)}
              >
                {title}
              </Toggle>
            ))}
          </span>
          {!binary && <Toggle on={mistakesOnly} set={setMistakesOnly}>Mistakes only</Toggle>}
          <Toggle on={transposed} set={setTransposed}>Transpose</Toggle>
          {!binary && (
            <select
              class="cl-button"
              aria-label="Order"
              value={order}
              onChange={(event) => setOrder(event.currentTarget.value as Order)}
            >
              {Object.entries(ORDERS).map(([name, title]) => (
                <option key={name} value={name}>
                  {title.replace("recall", definition(context.page, "recall").word)}
                </option>
              ))}
            </select>
          )}
          {subject.tree && <Levels context={context} />}
        </Memo>
        {context.unfolded.classes.length > MAX_GRID_CLASSES && <ClassSearch context={context} show={show} />}
      </div>
      <View
        {...{ context, mode, transposed, mistakesOnly, down, across, target }}
        intensity={intensities(results, mode, binary)}
      />
    </Panel>
  );
}

function csvLines({ subject: { classes }, results }: ViewContext, down: number[], across: number[]) {
  const counts = classes.map(() => Array(classes.length + 1).fill(0));
  for (const { actual, predicted, count } of results.pairs) counts[actual][predicted] = count;
  return [
    ["actual \\ predicted", ...across.map((code) => classes[code] ?? "no answer")],
    ...down.map((row) => [classes[row], ...across.map((column) => counts[row][column])]),
  ];
}
