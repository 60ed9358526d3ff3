// Plots precision, recall and F1 against the threshold. Dragging on the chart moves the threshold.

import { Chart, WITH_LEGEND } from "../../components/chart/Chart.tsx";
import { useSweep } from "../../components/chart/useSweep.ts";
import { Panel } from "../../components/Panel.tsx";
import type { ViewProps } from "../../model/context.ts";
import { thresholdAt } from "../../model/stops.ts";
import { traitsOf } from "../../model/threshold.ts";

export function Thresholds({ context }: ViewProps) {
  const { page, subject, move } = context;
  const sweep = useSweep(context);
  return (
    <Panel
      view="thresholds"
      title={`${subject.binary ? "Metrics" : "Micro averages"} by threshold`}
      hint={sweep.peak.length > 0 && "◇ peak F1"}
    >
      <Chart
        spec={page.specs.thresholds}
        label="Precision, recall and F1 by threshold"
        feed={traitsOf(context.results.threshold).isShared ? sweep : { ...sweep, marker: [] }}
        height={180}
        padding={WITH_LEGEND}
        onDrag={(x) => move(thresholdAt(subject.tally, subject.slider!, x))}
      />
    </Panel>
  );
}
