// A panel's frame and heading, and the small elements that most panels use: a metric's value, its interval, a toggle.

import type { ComponentChildren } from "preact";
import { valueText } from "../model/formatting.ts";
import type { Metric } from "../model/results.ts";

interface Props {
  view: string;
  title?: ComponentChildren;
  hint?: ComponentChildren;
  tools?: ComponentChildren;
  children?: ComponentChildren;
}

export function Panel({ view, title, hint, tools, children }: Props) {
  return (
    <div class="cl-panel" data-view={view}>
      {(title || hint || tools) && (
        <div class="cl-heading">
          <span>
            <b>{title}</b>
            {title && hint ? " · " : ""}
            {hint}
          </span>
          {tools}
        </div>
      )}
      {children}
    </div>
  );
}

export function Value({ metric }: { metric: Metric }) {
  const { name, value } = metric;
  if (metric.unavailable) return <span class="cl-undefined" data-value="null">unavailable</span>;
  if (Number.isNaN(value)) return <span class="cl-undefined" data-metric={name} data-value="null">undefined</span>;
  return <span data-metric={name} data-value={value}>{valueText(metric, value)}</span>;
}

/** A metric's 95% interval. */
export function IntervalText({ metric }: { metric: Metric }) {
  const interval = metric.interval();
  if (Number.isNaN(metric.value)) return null;
  if (!interval) {
    return (
      <span title="The page cannot compute this interval at this threshold. Call intervals() in Python.">
        unavailable
      </span>
    );
  }
  const { low, high, method } = interval;
  if (low === null || high === null) return <span title={method}>none</span>;
  return (
    <span title={`95% interval (${method})`} data-interval={metric.name} data-low={low} data-high={high}>
      {valueText(metric, low) + (low < 0 ? " to " : "–") + valueText(metric, high)}
    </span>
  );
}

export function Toggle(props: { on: boolean; set(on: boolean): void; children: ComponentChildren }) {
  return (
    <button type="button" class="cl-button" aria-pressed={props.on} onClick={() => props.set(!props.on)}>
      {props.children}
    </button>
  );
}
