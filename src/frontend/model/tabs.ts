// Groups a page's views into at most six tabs.

export const MAX_TABS = 6;

/** By the name that a report's address uses. */
const TITLES = {
  classes: "Classes",
  labels: "Labels",
  breakdown: "Breakdown",
  costs: "Costs",
  curves: "Curves",
  calibration: "Calibration",
  prevalence: "Prevalence",
  tests: "Paired tests",
  disagreements: "Disagreements",
  metrics: "All metrics",
  explain: "Explain",
};

export type TabName = keyof typeof TITLES;

/** A view either belongs in one of the standard tabs, or asks for a tab of its own with this title. */
export type TabbedView = { name: string; tab: TabName } | { name: string; title: string };

export interface Tab {
  name: string;
  title: string;
  views: string[];
}

/** Tabs follow the order of their views. A view that asks for a seventh tab goes under "All metrics". */
export function groupIntoTabs(views: TabbedView[]): Tab[] {
  const standard = new Set<TabName>(views.flatMap((view) => "tab" in view ? [view.tab] : []));
  // Another prevalence changes the costs, so the two share a tab. A multi-label task's classes are its labels.
  const merged = new Map<TabName, TabName>();
  if (standard.has("costs")) merged.set("prevalence", "costs");
  if (standard.has("labels")) merged.set("classes", "labels");
  const taken = new Set([...standard, "metrics" as const].map((name) => merged.get(name) ?? name));
  const withOwnTab = views.filter((view) => "title" in view).slice(0, Math.max(MAX_TABS - taken.size, 0));

  function tabOf(view: TabbedView) {
    if ("title" in view && withOwnTab.includes(view)) return view;
    const name = "tab" in view ? merged.get(view.tab) ?? view.tab : "metrics";
    return { name, title: TITLES[name] };
  }

  const tabs: Tab[] = [];
  for (const view of views) {
    const { name, title } = tabOf(view);
    const tab = tabs.find((one) => one.name === name);
    if (tab) tab.views.push(view.name);
    else tabs.push({ name, title, views: [view.name] });
  }
  // Where the model fails matters before what that costs, though pages list the costs first.
  const [costs, breakdown] = ["costs", "breakdown"].map((name) => tabs.findIndex((tab) => tab.name === name));
  if (costs >= 0 && breakdown > costs) tabs.splice(costs, 0, ...tabs.splice(breakdown, 1));
  return tabs;
}
