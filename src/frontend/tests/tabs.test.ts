// Tests how views are grouped into tabs.

import assert from "node:assert/strict";
import { groupIntoTabs, type TabbedView, type TabName } from "../model/tabs.ts";

const standard = (...names: TabName[]): TabbedView[] => names.map((name) => ({ name, tab: name }));
const layout = (views: TabbedView[]) => groupIntoTabs(views).map(({ title, views }) => `${title}: ${views}`);

Deno.test("the prevalence has a tab of its own only if there are no costs", () => {
  assert.deepEqual(layout(standard("costs", "breakdown", "prevalence")), [
    "Breakdown: breakdown",
    "Costs: costs,prevalence",
  ]);
  assert.deepEqual(layout(standard("curves", "prevalence")), ["Curves: curves", "Prevalence: prevalence"]);
});

Deno.test("a new panel gets a tab while there is room, and then goes under All metrics", () => {
  const added = [{ name: "first", title: "First" }, { name: "second", title: "Second" }];
  const tabs = layout([...standard("breakdown", "curves", "calibration"), ...added, ...standard("metrics", "explain")]);
  assert.deepEqual(tabs.slice(3), ["First: first", "All metrics: second,metrics", "Explain: explain"]);
});
