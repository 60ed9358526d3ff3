// The headline metrics, each with a bar, its baseline and a plain sentence.

import type { Metric } from "../model/reading.ts";
import type { Scene, ViewProps } from "../model/scene.ts";
import { percent, roughly, sentence, valueText } from "../model/text.ts";
import { Panel, Value } from "../parts/Panel.tsx";

export function Headline({ scene }: ViewProps) {
  const { subject, reading } = scene;
  const title = reading.threshold === null ? "Metrics" : "At this threshold";
  const wordy = subject.headline.some((name) => reading.metrics[name].title.length > 9);
  return (
    <Panel view="metrics" title={title} hint="the tick marks the best constant answer">
      <div class={wordy ? "cl-headline cl-wordy" : "cl-headline"}>
        {subject.headline.map((name) => <Line key={name} scene={scene} metric={reading.metrics[name]} />)}
      </div>
    </Panel>
  );
}

function Line({ scene, metric }: { scene: Scene; metric: Metric }) {
  const along = (value: number) => `${100 * Math.min(Math.max(value || 0, 0), 1)}%`;
  const bounded = metric.percent || ["mcc", "kappa", "roc_auc", "average_precision"].includes(metric.name);
  return (
    <div class="cl-line">
      <b>{metric.title}</b>
      <Value metric={metric} />
      <span class="cl-bar" style={{ visibility: bounded ? undefined : "hidden" }}>
        <span style={{ width: along(metric.value) }} />
        {metric.baseline !== null && <i style={{ left: along(metric.baseline) }} />}
      </span>
      <span class="cl-aside">baseline {valueText(metric, metric.baseline)}</span>
      <span class="cl-sentence">
        <Remark scene={scene} metric={metric} />
      </span>
    </div>
  );
}

export function Remark({ scene: { subject, reading }, metric }: { scene: Scene; metric: Metric }) {
  const lead = shortfall(metric);
  if (lead) {
    const { classes } = reading;
    const commonest = classes.reduce((most, c, i) => c.tp + c.fn > classes[most].tp + classes[most].fn ? i : most, 0);
    const code = !subject.binary || metric.name === "accuracy"
      ? commonest
      : { precision: 0, f1: 0, npv: 1 }[metric.name];
    const answer = code === undefined ? "a constant answer" : `always answering “${subject.classes[code]}”`;
    return (
      <>
        <b class="cl-alarm">{lead}:</b> {answer} scores {valueText(metric, metric.baseline)}.
      </>
    );
  }
  const peak = reading.metrics.peak_f1?.value;
  if (metric.name === "f1" && peak && !Number.isNaN(metric.value)) {
    return <>Peaks at {percent(peak)}, at a threshold of {roughly(subject.slider!.peak)}.</>;
  }
  return <>{sentence(metric, reading.fields, subject.classes)}</>;
}

/** How the metric fails to beat a constant answer. One that a constant answer aces, like recall, never does. */
function shortfall({ value, baseline, better, percent }: Metric): string | null {
  if (baseline === null || (percent && baseline === +(better === "higher"))) return null;
  const lead = (value - baseline) * (better === "higher" ? 1 : -1);
  return lead < -1e-12 ? "Worse than the baseline" : lead < 1e-12 ? "No better than the baseline" : null;
}
