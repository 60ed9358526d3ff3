// The adapter between the widget's model and the page.

import type { Host } from "../model/context.ts";
import type { SettingValues } from "../model/settings.ts";
import type { Controls } from "../schema/page.ts";
import type { Connection } from "./connection.ts";

/** The model as anywidget presents it in every host. */
export interface Model {
  get<T>(name: string): T;
  set(name: string, value: unknown): void;
  save_changes(): void;
  send(message: object): void;
  on(event: string, listener: (message: never) => void): void;
  off(event: string, listener: (message: never) => void): void;
  widget_manager: { get_model(id: string): Promise<unknown> };
}

/** The names in Python of the state that is not public there. */
const TRAITS: Record<string, string> = { parameters: "_knobs", place: "_place" };

/** Calls `listener` whenever the page or Python changes a control. Returns the function that unsubscribes. */
export function onControlChange(model: Model, listener: () => void): () => void {
  const events = ["threshold", "selection", "_extra", "_knobs", "_corrections", "_place", "_part"]
    .map((trait) => `change:${trait}`);
  events.forEach((event) => model.on(event, listener));
  return () => events.forEach((event) => model.off(event, listener));
}

export function controls(model: Model): Controls {
  return {
    threshold: model.get("threshold"),
    selection: model.get("selection"),
    extra: model.get("_extra"),
    knobs: model.get("_knobs"),
    corrections: model.get("_corrections"),
    place: model.get("_place"),
    part: model.get("_part"),
  };
}

export function widgetHost(model: Model, connection: Connection): Host {
  let settings: SettingValues = {};
  const settingChanges = new EventTarget();
  return {
    get() {
      const { knobs, ...others } = controls(model);
      return { ...others, parameters: knobs, settings };
    },
    set({ settings: newSettings, ...change }) {
      if (newSettings) {
        settings = newSettings;
        settingChanges.dispatchEvent(new Event("change"));
      }
      if (!Object.keys(change).length) return;
      for (const [name, value] of Object.entries(change)) model.set(TRAITS[name] ?? name, value);
      model.save_changes();
      connection.check();
    },
    subscribe(listener) {
      const unsubscribe = onControlChange(model, listener);
      settingChanges.addEventListener("change", listener);
      return () => {
        unsubscribe();
        settingChanges.removeEventListener("change", listener);
      };
    },
    kernel: {
      rows: (request) => connection.ask({ kind: "rows", ...request }),
      pictures: (keys) => connection.ask({ kind: "pictures", keys }),
      part: (code, threshold) => connection.ask({ kind: "part", code, threshold }),
    },
  };
}
