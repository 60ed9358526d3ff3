// Metrics by threshold, ROC and precision–recall. Dragging on any of them moves the threshold.

import { measure } from "../model/reading.ts";
import type { Scene, ViewProps } from "../model/scene.ts";
import { thresholdAt } from "../model/stops.ts";
import { Chart } from "../parts/Chart.tsx";
import { Panel, Value } from "../parts/Panel.tsx";
import { useSweep } from "./feed.ts";

const HEIGHT = 200;
const WITH_KEY = { left: 40, right: 12, top: 8, bottom: 58 };

export function Thresholds({ scene }: ViewProps) {
  const { page, subject, move } = scene;
  const sweep = useSweep(scene);
  return (
    <Panel view="thresholds" title={`${subject.binary ? "Metrics" : "Micro averages"} by threshold`} hint="◇ peak F1">
      <Chart
        spec={page.specs.thresholds}
        label="Precision, recall and F1 by threshold"
        feed={scene.reading.each ? { ...sweep, marker: [] } : sweep}
        height={HEIGHT}
        padding={WITH_KEY}
        onDrag={(x) =>
          move(thresholdAt(subject.tally, subject.slider!, x))}
      />
    </Panel>
  );
}

export function Roc({ scene }: ViewProps) {
  const { roc_auc, eer } = scene.reading.metrics;
  const hint = (
    <>
      AUC <Value metric={roc_auc} /> · EER <Value metric={eer} />
    </>
  );
  return (
    <Panel view="roc" title="ROC" hint={hint}>
      <Curve scene={scene} view="roc" x="fpr" y="recall" label="Recall against the false positive rate" />
    </Panel>
  );
}

export function PrecisionRecall({ scene }: ViewProps) {
  const hint = (
    <>
      AP <Value metric={scene.reading.metrics.average_precision} />
    </>
  );
  return (
    <Panel view="pr" title="Precision–recall" hint={hint}>
      <Curve scene={scene} view="pr" x="recall" y="precision" label="Precision against recall" />
    </Panel>
  );
}

/** One metric against another. A drag goes to the stop whose point is nearest to the pointer. */
export function Curve({ scene, view, x, y, label }: { scene: Scene } & Record<"view" | "x" | "y" | "label", string>) {
  const feed = useSweep(scene);

  function drag(across: number, up: number) {
    const [xOf, yOf] = [measure(scene.page, x), measure(scene.page, y)];
    let best = { distance: Infinity, threshold: scene.reading.threshold! };
    for (const stop of feed.stops) {
      const distance = Math.hypot(xOf(stop) - across, yOf(stop) - up);
      const shorter = distance === best.distance && String(stop.threshold).length <= String(best.threshold).length;
      if (distance < best.distance || shorter) best = { distance, threshold: stop.threshold };
    }
    scene.move(best.threshold);
  }

  return <Chart spec={scene.page.specs[view]} label={label} feed={feed} height={HEIGHT} onDrag={drag} />;
}
