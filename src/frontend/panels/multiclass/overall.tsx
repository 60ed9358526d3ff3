// The headline metrics of a multi-class task, and the precision and recall of the chosen class.

import { Panel } from "../../components/Panel.tsx";
import type { ViewProps } from "../../model/context.ts";
import { count, percent } from "../../model/formatting.ts";
import { definition, metricFunction } from "../../model/results.ts";
import { Metrics } from "../common/metrics.tsx";

export function Overall({ context }: ViewProps) {
  return (
    <div class="cl-stack">
      <Metrics context={context} />
      {context.focus !== null && <Focus context={context} />}
    </div>
  );
}

function Focus({ context: { page, subject, results, focus, change } }: ViewProps) {
  const cells = results.classes[focus!];
  const [tp, fp, fn] = [cells.tp, cells.fp, cells.fn].map(count);
  const result = (name: string) => <b>{percent(metricFunction(page, name)(cells))}</b>;
  const clear = <button type="button" class="cl-link" onClick={() => change({ focus: null })}>Clear</button>;
  return (
    <Panel view="class" title={subject.classes[focus!]} hint="against the rest" tools={clear}>
      <div>{definition(page, "precision").title} = TP / (TP + FP) = {tp} / ({tp} + {fp}) = {result("precision")}</div>
      <div>{definition(page, "recall").title} = TP / (TP + FN) = {tp} / ({tp} + {fn}) = {result("recall")}</div>
    </Panel>
  );
}
