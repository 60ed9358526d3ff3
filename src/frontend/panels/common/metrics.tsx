// The headline metrics, each with a bar, its interval, its baseline, its goal and a plain sentence.

import { Memo } from "../../components/Memo.tsx";
import { IntervalText, Panel, Value } from "../../components/Panel.tsx";
import type { ViewContext, ViewProps } from "../../model/context.ts";
import { limitText, sentence, valueText } from "../../model/formatting.ts";
import { formulaFields } from "../../model/teaching/formulaText.ts";
import { checkRequirements, type RequirementCheck } from "../../model/goal.ts";
import { baselineWarning, informativeBaseline, type Metric } from "../../model/results.ts";
import { stopText } from "../../model/stops.ts";
import { hasThreshold, startingThreshold, upperValue } from "../../model/threshold.ts";

export function Metrics({ context }: ViewProps) {
  const { subject, results } = context;
  const { goal } = subject;
  const headline = headlineMetrics(context);
  const title = upperValue(results.threshold) === null || subject.residuals ? "Metrics" : "At this threshold";
  const hasLongTitles = headline.some((name) => results.metrics[name].title.length > 9);
  const checks = goal ? checkRequirements(goal, results) : [];
  const hint = (
    <Memo deps={[goal]}>
      with 95% intervals · <i class="cl-tick" /> baseline {goal && (
        <span class="cl-nowrap">
          <i class="cl-tick cl-limit" /> goal
        </span>
      )}
    </Memo>
  );
  return (
    <Panel view="metrics" title={title} hint={hint}>
      <div class={hasLongTitles ? "cl-headline cl-long-titles" : "cl-headline"}>
        {headline.map((name) => (
          <MetricRow
            key={name}
            context={context}
            metric={results.metrics[name]}
            limits={checks.filter((one) => one.metric === name)}
          />
        ))}
      </div>
    </Panel>
  );
}

/** A page that starts with some rows unanswered keeps those metrics under "Answer all", so they can be compared. */
export function headlineMetrics({ subject, results }: ViewContext): string[] {
  const withholds = [results.threshold, startingThreshold(subject)].some(hasThreshold);
  return withholds && subject.withholding || subject.headline;
}

/** A value from 0 to 1 as a CSS percentage. */
export function barPercent(value: number | null): string {
  return `${100 * Math.min(Math.max(value || 0, 0), 1)}%`;
}

function MetricRow({ context, metric, limits }: { context: ViewContext; metric: Metric; limits: RequirementCheck[] }) {
  function highlight() {
    if (metric.formula && !metric.over && context.subject.views.includes("matrix")) {
      context.change({ highlighted: formulaFields(metric.formula) });
    }
  }

  const baseline = informativeBaseline(metric);
  const sentenceHasBaseline = context.subject.watched.includes(metric.name) && baselineWarning(metric);
  return (
    <div class="cl-metric">
      <b onPointerEnter={highlight} onPointerLeave={() => context.change({ highlighted: null })}>{metric.title}</b>
      <Value metric={metric} />
      <span class="cl-bar" style={{ visibility: metric.bounded ? undefined : "hidden" }}>
        <span style={{ clipPath: `inset(0 ${barPercent(1 - (metric.value || 0))} 0 0 round 4px)` }} />
        {baseline !== null && <i class="cl-tick" style={{ left: barPercent(baseline) }} />}
        {limits.map((one) => <i key={one.rule} class="cl-tick cl-limit" style={{ left: barPercent(one.value) }} />)}
      </span>
      <span class="cl-aside">
        <IntervalText metric={metric} />
      </span>
      <span class="cl-sentence">
        <span>
          {explanation(context, metric)}
          {limits.map((one) => [" ", <Limit key={one.rule} {...one} />])}
        </span>
        <span title="The score of the best constant answer">
          {baseline !== null && !sentenceHasBaseline && `baseline ${valueText(metric, baseline)}`}
        </span>
      </span>
    </div>
  );
}

function Limit(check: RequirementCheck) {
  const { rule, met, boundMisses, reached, bound } = check;
  const goal = `Goal: ${rule.replace("_", " ")} ${limitText(reached, check.value)}`;
  if (boundMisses) {
    return (
      <>
        <b class="cl-caution">{goal}, but the {met ? "interval reaches" : "bound is"} {valueText(reached, bound)}.</b>
      </>
    );
  }
  return <>{met === false ? <b class="cl-alarm">{goal}.</b> : `${goal}.`}</>;
}

function explanation({ subject, results }: ViewContext, metric: Metric) {
  const warning = subject.watched.includes(metric.name) && baselineWarning(metric);
  if (warning) {
    const { classes } = results;
    const mostCommon = classes.reduce((most, c, i) => c.tp + c.fn > classes[most].tp + classes[most].fn ? i : most, 0);
    const code = { accuracy: mostCommon, precision: 0, f1: 0, npv: 1 }[metric.name];
    let baseline = "a constant answer";
    if (subject.residuals) baseline = "always predicting the mean";
    else if (code !== undefined) baseline = `always predicting “${subject.classes[code]}”`;
    return (
      <>
        <b class="cl-alarm">{warning}:</b> {baseline} scores {valueText(metric, metric.baseline)}.
      </>
    );
  }
  const peak = results.metrics.peak_f1?.value;
  if (metric.name === "f1" && peak && !Number.isNaN(metric.value)) {
    const at = subject.slider!.peak; // A page without rows may have no stop at the peak.
    return `Peaks at ${valueText(metric, peak)}${at === null ? "" : `, at a threshold of ${stopText(subject, at)}`}.`;
  }
  return sentence(metric, results.fields, subject);
}
