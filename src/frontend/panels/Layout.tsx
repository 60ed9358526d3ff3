// Places each of the subject's panels on the page.

import type { ComponentType } from "preact";
import { ErrorBoundary } from "../components/ErrorBoundary.tsx";
import { Tabs } from "../components/Tabs.tsx";
import type { ViewContext, ViewProps } from "../model/context.ts";
import { groupIntoTabs, type TabbedView, type TabName } from "../model/tabs.ts";
import { Curve } from "./binary/Curve.tsx";
import { Gain } from "./binary/gain.tsx";
import { NetBenefit } from "./binary/net_benefit.tsx";
import { Playground } from "./binary/playground.tsx";
import { Prevalence } from "./binary/prevalence.tsx";
import { AllMetrics } from "./common/all_metrics.tsx";
import { Breakdown } from "./common/breakdown/Breakdown.tsx";
import { Calibration } from "./common/calibration.tsx";
import { Costs } from "./common/costs.tsx";
import { Each } from "./common/each.tsx";
import { Explain } from "./common/explain/Explain.tsx";
import { matrixSize } from "./common/matrix/Grid.tsx";
import { Matrix } from "./common/matrix/Matrix.tsx";
import { Metrics } from "./common/metrics.tsx";
import { LayoutComponent } from "./common/Nested.tsx";
import { Scores } from "./common/scores/Scores.tsx";
import { TableAndCharts } from "./common/TableAndCharts.tsx";
import { Thresholds } from "./common/thresholds.tsx";
import { Disagreements } from "./comparison/disagreements.tsx";
import { OneModel } from "./comparison/model.tsx";
import { Models } from "./comparison/models.tsx";
import { PrecisionRecalls, Rocs } from "./comparison/overlays.tsx";
import { Tests } from "./comparison/tests.tsx";
import { Tradeoff } from "./comparison/tradeoff.tsx";
import { AllRows } from "./focus/Focused.tsx";
import { Answers } from "./multiclass/answers.tsx";
import { Classes } from "./multiclass/classes.tsx";
import { Confusions } from "./multiclass/confusions.tsx";
import { Hierarchy } from "./multiclass/hierarchy.tsx";
import { OneVsRest } from "./multiclass/one_vs_rest.tsx";
import { Overall } from "./multiclass/overall.tsx";
import { Labels } from "./multilabel/labels.tsx";
import { Swaps } from "./multilabel/swaps.tsx";
import { registeredTabs } from "./registry.ts";
import { ActualByPredicted } from "./regression/heatmap.tsx";
import { Residuals } from "./regression/residuals.tsx";
import { Rows } from "./rows/RowsPanel.tsx";

const BANDS = ["top", "main", "charts", "below"] as const;

interface Placed {
  View: ComponentType<ViewProps & { name: string }>;
  band?: typeof BANDS[number];
  tab?: TabName;
  /** The title of a tab of its own. */
  title?: string;
}

const VIEWS: Record<string, Placed> = {
  scores: { View: Scores, band: "top" },
  each: { View: Each, band: "top" },
  pooled: { View: Scores, band: "top" },
  tolerance: { View: Scores, band: "top" },
  micro: { View: Thresholds, band: "main" },
  heatmap: { View: ActualByPredicted, band: "main" },
  residuals: { View: Residuals, band: "charts" },
  labels: { View: Labels, band: "below" },
  swaps: { View: Swaps, tab: "labels" },
  lists: { View: Rows, band: "main" },
  zone: { View: Scores, band: "top" },
  confidence: { View: Scores, band: "top" },
  answers: { View: Answers, band: "below" },
  confusions: { View: Confusions, tab: "classes" },
  hierarchy: { View: Hierarchy, tab: "classes" },
  matrix: { View: Matrix, band: "main" },
  metrics: { View: Metrics, band: "main" },
  overall: { View: Overall, band: "main" },
  thresholds: { View: Thresholds, band: "charts" },
  roc: { View: Curve, band: "charts" },
  pr: { View: Curve, band: "charts" },
  one_vs_rest: { View: OneVsRest, band: "below" },
  classes: { View: Classes, tab: "classes" },
  rows: { View: Rows, band: "main" },
  costs: { View: Costs, tab: "costs" },
  breakdown: { View: Breakdown, tab: "breakdown" },
  gain: { View: Gain, tab: "curves" },
  net_benefit: { View: NetBenefit, tab: "curves" },
  calibration: { View: Calibration, tab: "calibration" },
  prevalence: { View: Prevalence, tab: "prevalence" },
  models: { View: Models, band: "top" },
  model: { View: OneModel, band: "top" },
  rocs: { View: Rocs, band: "charts" },
  prs: { View: PrecisionRecalls, band: "charts" },
  tradeoff: { View: Tradeoff, band: "below" },
  tests: { View: Tests, tab: "tests" },
  disagreements: { View: Disagreements, tab: "disagreements" },
  all_metrics: { View: AllMetrics, tab: "metrics" },
  explain: { View: Explain, tab: "explain" },
  playground: { View: Playground, band: "top" },
};

const RENAMED: Record<string, string> = { groups: "breakdown", folds: "breakdown" };

/** A panel that is not listed above is either a table with its charts, which asks for a tab of its own, or a curve. */
function describedByPage({ subject }: ViewContext, name: string): Placed {
  const tab = subject.tabs?.[name];
  return tab ? { View: DescribedTab, title: tab.title } : { View: Curve, tab: "curves" };
}

function DescribedTab({ context, name }: ViewProps & { name: string }) {
  const View = registeredTabs.get(name) ?? TableAndCharts;
  return <View context={context} name={name} tab={context.subject.tabs![name]} />;
}

export function Layout({ context }: ViewProps) {
  // Older pages list the groups and the folds as two views.
  const views = [...new Set(context.subject.views.map((name) => RENAMED[name] ?? name))];
  const find = (name: string) => VIEWS[name] ?? describedByPage(context, name);
  const draw = (name: string) => {
    const { View } = find(name);
    const ofAllRows = name === "breakdown";
    // The other views start afresh for each part, so that none keeps anything of the last one.
    const key = ofAllRows ? name : `${name} ${context.part?.place}`;
    return (
      <ErrorBoundary key={key} state={context.results} what={`the view “${name}”`}>
        {ofAllRows
          ? <AllRows context={context}>{(whole) => <View context={whole} name={name} />}</AllRows>
          : <View context={context} name={name} />}
      </ErrorBoundary>
    );
  };
  const tabbed = views.flatMap((name): TabbedView[] => {
    const { tab, title } = find(name);
    if (tab) return [{ name, tab }];
    return title === undefined ? [] : [{ name, title }];
  });
  const tabs = groupIntoTabs(tabbed).map((tab) => ({ ...tab, content: tab.views.map(draw) }));
  // A page does not open on a projection, whose figures could be taken for measurements.
  const active = tabs.find(({ name }) => name === context.tab) ?? tabs.find(({ name }) => name !== "prevalence");
  return (
    <LayoutComponent.Provider value={Layout}>
      {BANDS.map((band) => (
        <div key={band} class={`cl-band cl-${band}`} data-matrix={band === "main" ? matrixSize(context) : undefined}>
          {views.filter((name) =>
            find(name).band === band
          ).map(draw)}
        </div>
      ))}
      {active && <Tabs tabs={tabs} active={active.name} choose={(tab) => context.change({ tab })} />}
    </LayoutComponent.Provider>
  );
}
