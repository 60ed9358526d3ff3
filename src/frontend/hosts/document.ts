// A page in a report or in ordinary HTML output, with no kernel behind it.

import type { Host } from "../model/scene.ts";
import type { Subject } from "../page.ts";

export function documentHost({ threshold, selection = null }: Subject): Host {
  let state = { threshold, selection, extra: null };
  const changes = new EventTarget();
  return {
    get: () => state,
    set(change) {
      state = { ...state, ...change };
      changes.dispatchEvent(new Event("change"));
    },
    subscribe(listener) {
      changes.addEventListener("change", listener);
      return () => changes.removeEventListener("change", listener);
    },
  };
}
