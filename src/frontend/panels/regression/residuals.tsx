// A regression’s errors against its predicted values.

import { Chart } from "../../components/chart/Chart.tsx";
import { Panel } from "../../components/Panel.tsx";
import type { ViewProps } from "../../model/context.ts";
import { upperValue } from "../../model/threshold.ts";
import { PADDING } from "./heatmap.tsx";

export function Residuals({ context: { page, subject, results, move } }: ViewProps) {
  return (
    <Panel view="residuals" title="Errors" hint="a trend or a widening spread shows where the model goes wrong">
      <Chart
        spec={page.specs.residuals}
        label="Errors by predicted value"
        feed={{ ...subject.residuals, tolerance: upperValue(results.threshold) }}
        height={190}
        padding={PADDING}
        onDrag={(_, error) => move(+Math.abs(error).toPrecision(2))}
      />
    </Panel>
  );
}
