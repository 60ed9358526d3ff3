// The host for a page that has no kernel: one in a report, or in ordinary HTML output.

import type { Host, SharedState } from "../model/context.ts";
import {
  addressParameter,
  decodeThreshold,
  encodeThreshold,
  nearestCounted,
  sameThreshold,
  startingThreshold,
  thresholdFromAddress,
} from "../model/threshold.ts";
import type { Cell, Subject } from "../schema/page.ts";

/** With a `suffix`, the state is kept in the URL, as in `#threshold=0.4&cell=0,1` or `#threshold2=0.4`. */
export function documentHost(subject: Subject, suffix: string | null): Host {
  const start = { threshold: subject.threshold, selection: subject.selection ?? null };
  const changes = new EventTarget();
  const address = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
  let state: SharedState = start;
  let timer = 0;

  function load(): SharedState {
    const parameter = (name: string) => address().get(name + suffix);
    const cell = parameter("cell")?.split(",").map((text) => Number(text || NaN));
    const [first, size] = [
      subject.tally.labels ? -1 : 0,
      subject.residuals ? subject.residuals.edges.length - 1 : subject.classes.length,
    ];
    const fits = (code: number, end: number) => Number.isInteger(code) && code >= first && code < end;
    const isCell = cell?.length === 2 && fits(cell[0], size) && fits(cell[1], size + +!subject.lists) &&
      Math.max(...cell) >= 0;
    const threshold = encodeThreshold(nearestCounted(subject, thresholdFromAddress(subject, parameter)));
    return {
      threshold,
      selection: cell ? (isCell ? cell as Cell : null) : start.selection,
    };
  }

  function save() {
    const params = address();
    const { selection } = state;
    const threshold = decodeThreshold(state.threshold);
    for (const name of ["threshold", "labels", "cell"]) params.delete(name + suffix);
    if (!sameThreshold(threshold, startingThreshold(subject))) {
      const { name, text } = addressParameter(threshold);
      params.set(name + suffix, text);
    }
    if (String(selection) !== String(start.selection)) params.set(`cell${suffix}`, String(selection ?? "none"));
    history.replaceState(null, "", `#${String(params).replaceAll("%2C", ",")}`);
  }

  function set(change: Partial<SharedState>) {
    state = { ...state, ...change };
    changes.dispatchEvent(new Event("change"));
    clearTimeout(timer);
    if (suffix !== null) timer = setTimeout(save, 80); // Browsers limit how often the URL may change.
  }

  if (suffix !== null) {
    state = load();
    addEventListener("hashchange", () => location.hash.includes("=") && set(load()));
  }
  return {
    get: () => ({ ...state, extra: null }),
    set,
    subscribe(listener) {
      changes.addEventListener("change", listener);
      return () => changes.removeEventListener("change", listener);
    },
  };
}
