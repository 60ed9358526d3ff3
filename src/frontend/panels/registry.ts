// The tabs that have controls of their own. The build imports each file in panels/*/, so a file can register itself.

import type { ComponentType } from "preact";
import type { ViewProps } from "../model/context.ts";
import type { TabData } from "../schema/page.ts";

export interface TabProps extends ViewProps {
  name: string;
  tab: TabData;
}

export const registeredTabs = new Map<string, ComponentType<TabProps>>();

/** Draws the Python panel of this name with `component`, in place of the plain table and charts. */
export function registerTab(name: string, component: ComponentType<TabProps>) {
  registeredTabs.set(name, component);
}
