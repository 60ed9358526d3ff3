// The headline metrics, each with a bar, its interval, its baseline, its goal and a plain sentence.

import { Memo } from "../../components/Memo.tsx";
import { Panel, Range, Value } from "../../components/Panel.tsx";
import type { ViewContext, ViewProps } from "../../model/context.ts";
import { limitText, roughly, sentence, valueText } from "../../model/formatting.ts";
import { formulaFields } from "../../model/formulaText.ts";
import { checkRequirements, type RequirementCheck } from "../../model/goal.ts";
import type { Metric } from "../../model/results.ts";
import { upperValue } from "../../model/threshold.ts";

export function Metrics({ context }: ViewProps) {
  const { subject, results } = context;
  const { goal } = subject;
  const headline = headlineMetrics(context);
  const title = upperValue(results.threshold) === null || subject.residuals ? "Metrics" : "At this threshold";
  const wordy = headline.some((name) => results.metrics[name].title.length > 9);
  const found = goal ? checkRequirements(goal, results) : [];
  const hint = (
    <Memo deps={[goal]}>
      with 95% intervals · <i class="cl-tick" /> baseline {goal && (
        <span class="cl-whole">
          <i class="cl-tick cl-limit" /> goal
        </span>
      )}
    </Memo>
  );
  return (
    <Panel view="metrics" title={title} hint={hint}>
      <div class={wordy ? "cl-headline cl-wordy" : "cl-headline"}>
        {headline.map((name) => (
          <Line
            key={name}
            context={context}
            metric={results.metrics[name]}
            limits={found.filter((one) => one.metric === name)}
          />
        ))}
      </div>
    </Panel>
  );
}

export function headlineMetrics({ subject, results }: ViewContext): string[] {
  return upperValue(results.threshold) !== null && subject.withholding || subject.headline;
}

export function along(value: number | null): string {
  return `${100 * Math.min(Math.max(value || 0, 0), 1)}%`;
}

function Line({ context, metric, limits }: { context: ViewContext; metric: Metric; limits: RequirementCheck[] }) {
  const light = () =>
    metric.formula && !metric.over && context.subject.views.includes("matrix") &&
    context.change({ highlighted: formulaFields(metric.formula) });
  return (
    <div class="cl-line">
      <b onPointerEnter={light} onPointerLeave={() => context.change({ highlighted: null })}>{metric.title}</b>
      <Value metric={metric} />
      <span class="cl-bar" style={{ visibility: metric.bounded ? undefined : "hidden" }}>
        <span style={{ clipPath: `inset(0 ${along(1 - (metric.value || 0))} 0 0 round 4px)` }} />
        {metric.baseline !== null && <i class="cl-tick" style={{ left: along(metric.baseline) }} />}
        {limits.map((one) => <i key={one.rule} class="cl-tick cl-limit" style={{ left: along(one.value) }} />)}
      </span>
      <span class="cl-aside">
        <Range metric={metric} />
      </span>
      <span class="cl-sentence">
        <span>
          {remark(context, metric)}
          {limits.map((one) => [" ", <Limit key={one.rule} {...one} />])}
        </span>
        <span title="What the best constant answer scores">
          {metric.name === "recall" && metric.baseline === 1
            ? "flag all: 100%"
            : `baseline ${valueText(metric, metric.baseline)}`}
        </span>
      </span>
    </div>
  );
}

function Limit(finding: RequirementCheck) {
  const { rule, met, lucky, reached, bound } = finding;
  const goal = `Goal: ${rule.replace("_", " ")} ${limitText(reached, finding.value)}`;
  if (lucky) {
    return (
      <>
        <b class="cl-caution">{goal}, but the {met ? "interval reaches" : "bound is"} {valueText(reached, bound)}.</b>
      </>
    );
  }
  return <>{met === false ? <b class="cl-alarm">{goal}.</b> : `${goal}.`}</>;
}

function remark({ subject, results }: ViewContext, metric: Metric) {
  const lead = subject.watched.includes(metric.name) && shortfall(metric);
  if (lead) {
    const { classes } = results;
    const commonest = classes.reduce((most, c, i) => c.tp + c.fn > classes[most].tp + classes[most].fn ? i : most, 0);
    const code = { accuracy: commonest, precision: 0, f1: 0, npv: 1 }[metric.name];
    const answer = subject.residuals
      ? "always answering the mean"
      : code === undefined
      ? "a constant answer"
      : `always answering “${subject.classes[code]}”`;
    return (
      <>
        <b class="cl-alarm">{lead}:</b> {answer} scores {valueText(metric, metric.baseline)}.
      </>
    );
  }
  const peak = results.metrics.peak_f1?.value;
  if (metric.name === "f1" && peak && !Number.isNaN(metric.value)) {
    const at = subject.slider!.peak; // A page without rows may have no stop at the peak.
    return `Peaks at ${valueText(metric, peak)}${at === null ? "" : `, at a threshold of ${roughly(at)}`}.`;
  }
  return sentence(metric, results.fields, subject.classes);
}

/** How the metric fails to beat a constant answer. One that a constant answer aces, like recall, never does. */
export function shortfall({ value, baseline, better, percent }: Metric): string | null {
  if (baseline === null || better === "zero" || (percent && baseline === +(better === "higher"))) return null;
  const lead = (value - baseline) * (better === "higher" ? 1 : -1);
  return lead < -1e-12 ? "Worse than the baseline" : lead < 1e-12 ? "No better than the baseline" : null;
}
