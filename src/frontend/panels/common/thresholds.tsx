// Precision, recall and F1 as lines over the threshold, which a drag moves.

import type { ViewProps } from "../../model/context.ts";
import { thresholdAt } from "../../model/stops.ts";
import { Chart, WITH_KEY } from "../../components/chart/Chart.tsx";
import { Panel } from "../../components/Panel.tsx";
import { useSweep } from "../../components/chart/useSweep.ts";

export function Thresholds({ scene }: ViewProps) {
  const { page, subject, move } = scene;
  const sweep = useSweep(scene);
  return (
    <Panel view="thresholds" title={`${subject.binary ? "Metrics" : "Micro averages"} by threshold`} hint="◇ peak F1">
      <Chart
        spec={page.specs.thresholds}
        label="Precision, recall and F1 by threshold"
        feed={scene.reading.each ? { ...sweep, marker: [] } : sweep}
        height={200}
        padding={WITH_KEY}
        onDrag={(x) =>
          move(thresholdAt(subject.tally, subject.slider!, x))}
      />
    </Panel>
  );
}
