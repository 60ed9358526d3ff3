// The one adapter between the widget's model and the page.

import type { Host } from "../model/context.ts";

export interface Model {
  get<T>(name: string): T;
  set(name: string, value: unknown): void;
  save_changes(): void;
  send(message: object): void;
  on(event: string, listener: (message: never) => void): void;
  off(event: string, listener: (message: never) => void): void;
}

const CHANGES = ["change:threshold", "change:selection", "change:_extra", "change:_knobs"];

export function widgetHost(model: Model): Host {
  const waiting = new Map<number, (answer: never) => void>();

  function ask<T>(request: object): Promise<T> {
    const id = Math.random(); // Every view of the model hears every answer.
    try {
      model.send({ ...request, id });
    } catch {
      // The kernel is gone. The question stays unanswered, which the page reports.
    }
    return new Promise((resolve) => waiting.set(id, resolve));
  }

  function hear({ id, answer }: { id: number; answer: never }) {
    waiting.get(id)?.(answer);
    waiting.delete(id);
  }

  return {
    get: () => ({
      threshold: model.get("threshold"),
      selection: model.get("selection"),
      extra: model.get("_extra"),
      parameters: model.get("_knobs"),
    }),
    set(change) {
      for (const [name, value] of Object.entries(change)) model.set(name === "parameters" ? "_knobs" : name, value);
      model.save_changes();
    },
    subscribe(listener) {
      CHANGES.forEach((event) => model.on(event, listener));
      model.on("msg:custom", hear);
      return () => {
        CHANGES.forEach((event) => model.off(event, listener));
        model.off("msg:custom", hear);
      };
    },
    kernel: {
      rows: (cell, threshold, count) => ask({ kind: "rows", cell, threshold, count }),
      part: (code, threshold) => ask({ kind: "part", code, threshold }),
    },
  };
}
