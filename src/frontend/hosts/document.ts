// A page in a report or in ordinary HTML output, with no kernel behind it.

import type { Host, SharedState } from "../model/context.ts";
import { cutText, nearestCounted, same } from "../model/stops.ts";
import type { Cell, Cut, Subject } from "../schema/page.ts";

/** With a `suffix`, the state is kept in the address: `#threshold=0.4&cell=0,1`, then `threshold2` and so on. */
export function documentHost(subject: Subject, suffix: string | null): Host {
  const start = { threshold: subject.threshold, selection: subject.selection ?? null };
  const changes = new EventTarget();
  const address = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
  let state: SharedState = start;
  let timer = 0;

  function load(): SharedState {
    const numbers = (name: string) => address().get(name + suffix)?.split(",").map((text) => Number(text || NaN));
    const [ends = [], cell] = [numbers("threshold"), numbers("cell")];
    const zoned = Array.isArray(start.threshold);
    const isCut = subject.slider && ends.length === 1 + +zoned && ends.every(Number.isFinite) &&
      ends[0] <= ends.at(-1)!;
    const none = subject.withholding && address().get(`threshold${suffix}`) === "none";
    const each = numbers("labels");
    const isEach = subject.tally.labels && subject.slider && each?.length === subject.classes.length &&
      each.every(Number.isFinite);
    const [first, size] = [
      subject.tally.labels ? -1 : 0,
      subject.residuals ? subject.residuals.edges.length - 1 : subject.classes.length,
    ];
    const fits = (code: number, end: number) => Number.isInteger(code) && code >= first && code < end;
    const isCell = cell?.length === 2 && fits(cell[0], size) && fits(cell[1], size + +!subject.lists) &&
      Math.max(...cell) >= 0;
    const cut = isEach ? { each } : isCut ? (zoned ? ends as Cut : ends[0]) : none ? null : start.threshold;
    return {
      threshold: nearestCounted(subject, cut),
      selection: cell ? (isCell ? cell as Cell : null) : start.selection,
    };
  }

  function save() {
    const params = address();
    const { threshold, selection } = state;
    for (const name of ["threshold", "labels", "cell"]) params.delete(name + suffix);
    if (!same(threshold, start.threshold)) {
      params.set(("each" in Object(threshold) ? "labels" : "threshold") + suffix, cutText(threshold));
    }
    if (String(selection) !== String(start.selection)) params.set(`cell${suffix}`, String(selection ?? "none"));
    history.replaceState(null, "", `#${String(params).replaceAll("%2C", ",")}`);
  }

  function set(change: Partial<SharedState>) {
    state = { ...state, ...change };
    changes.dispatchEvent(new Event("change"));
    clearTimeout(timer);
    if (suffix !== null) timer = setTimeout(save, 80); // Browsers limit how often the address may change.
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
