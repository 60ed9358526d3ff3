// Plots each model's metric against a secondary measure, such as latency, and marks the Pareto front.

import { Chart } from "../../components/chart/Chart.tsx";
import { Panel } from "../../components/Panel.tsx";
import type { ViewProps } from "../../model/context.ts";

export function Tradeoff({ context: { page, subject } }: ViewProps) {
  const { tradeoffs, limited } = subject.comparison!;
  const hint = `blue is the Pareto front: no model is both better and cheaper${limited ? " · ✕ misses the goal" : ""}`;
  const padding = { left: 66, right: 18, top: 8, bottom: 42 };
  return (
    <Panel view="tradeoff" title="Performance against cost to run" hint={hint}>
      <div class="cl-small-multiples">
        {tradeoffs.map((one) => (
          <Chart
            key={one.name}
            spec={page.specs.tradeoff}
            label={`Trade-off with ${one.name}`}
            feed={one}
            height={200}
            padding={padding}
            grows
          />
        ))}
      </div>
    </Panel>
  );
}
