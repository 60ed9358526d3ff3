// The decision curve. It appears only if the page's author asked for net benefit, in `metrics` or in the goal.

import { useMemo } from "preact/hooks";
import { Chart, WITH_LEGEND } from "../../components/chart/Chart.tsx";
import { Panel, Value } from "../../components/Panel.tsx";
import type { ViewProps } from "../../model/context.ts";
import { metricFunction } from "../../model/results.ts";
import { fieldsAt, nearestValue, stopAt } from "../../model/stops.ts";
import { odds, upperValue } from "../../model/threshold.ts";

const STEPS = 200;
const PADDING = { ...WITH_LEGEND, left: 66, right: 18 };

export function NetBenefit({ context }: ViewProps) {
  const isAsked = context.subject.headline.includes("net_benefit") && "net_benefit" in context.results.metrics;
  return isAsked ? <DecisionCurve context={context} /> : null;
}

function DecisionCurve({ context: { page, subject, results, move } }: ViewProps) {
  const curves = useMemo(() => {
    const netBenefit = metricFunction(page, "net_benefit");
    const thresholds = new Set(Array.from({ length: STEPS }, (_, i) => nearestValue(subject, i / STEPS)));
    return [...thresholds].map((threshold) => {
      const { tally, index } = stopAt(subject, threshold)!;
      const fields = { ...fieldsAt(tally, index), odds: odds(threshold) };
      return { model: "Model", threshold, net_benefit: netBenefit(fields) };
    });
  }, [subject]);
  const metric = results.metrics.net_benefit;
  const { tp, fp, fn, tn } = results.fields;
  const marker = [{ threshold: upperValue(results.threshold), net_benefit: metric.value }];
  return (
    <Panel
      view="net_benefit"
      title="Decision curve"
      hint={
        <>
          ● net benefit at this threshold: <Value metric={metric} />
        </>
      }
    >
      <Chart
        spec={page.specs.net_benefit}
        label="Net benefit against the threshold"
        feed={{ curves, marker, prevalence: +((tp + fn) / (tp + fp + fn + tn)).toPrecision(6) }}
        height={200}
        padding={PADDING}
        onDrag={(threshold) => move(nearestValue(subject, Math.round(threshold * STEPS) / STEPS))}
      />
    </Panel>
  );
}
