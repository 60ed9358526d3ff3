// The panels `rocs` and `prs`: every model’s curve in one chart.

import { Chart } from "../../components/chart/Chart.tsx";
import { Panel } from "../../components/Panel.tsx";
import type { ViewContext, ViewProps } from "../../model/context.ts";

function overlay({ page, subject }: ViewContext, view: string, title: string) {
  return (
    <Panel view={view} title={title} hint="a dot is a model’s threshold">
      <Chart
        spec={page.specs[`${view}_overlay`]}
        label={`${title} of each model`}
        feed={{ ...subject.comparison }}
        height={230}
        grows
      />
    </Panel>
  );
}

export const Rocs = ({ context }: ViewProps) => overlay(context, "roc", "ROC");
export const PrecisionRecalls = ({ context }: ViewProps) => overlay(context, "pr", "Precision–recall");
