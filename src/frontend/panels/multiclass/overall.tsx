// Beside a matrix of several classes: the headline figures, and the chosen class's own.

import { measure } from "../../model/results.ts";
import type { ViewProps } from "../../model/context.ts";
import { count, percent } from "../../model/formatting.ts";
import { Panel } from "../../components/Panel.tsx";
import { Headline } from "../common/metrics.tsx";

export function Overall({ scene }: ViewProps) {
  return (
    <div class="cl-stack">
      <Headline scene={scene} />
      {scene.focus !== null && <Focus scene={scene} />}
    </div>
  );
}

function Focus({ scene: { page, subject, reading, focus, change } }: ViewProps) {
  const cells = reading.classes[focus!];
  const [tp, fp, fn] = [cells.tp, cells.fp, cells.fn].map(count);
  const result = (name: string) => <b>{percent(measure(page, name)(cells))}</b>;
  const clear = <button type="button" class="cl-link" onClick={() => change({ focus: null })}>Clear</button>;
  return (
    <Panel view="class" title={subject.classes[focus!]} hint="against the rest" tools={clear}>
      <div>Precision = TP / (TP + FP) = {tp} / ({tp} + {fp}) = {result("precision")}</div>
      <div>Recall = TP / (TP + FN) = {tp} / ({tp} + {fn}) = {result("recall")}</div>
    </Panel>
  );
}
