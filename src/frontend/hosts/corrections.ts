// Keeps corrections: a report in the browser's storage, and a widget in its model.

import { byRow, type CorrectionStore, isEmpty } from "../model/corrections.ts";
import type { Correction, Page } from "../schema/page.ts";
import type { Connection } from "./connection.ts";
import type { Model } from "./widget.ts";

/** Each row is an item of its own, so two tabs that correct different rows cannot overwrite each other. */
function browserStorage(key: string, place: number | "widget") {
  const prefix = `cutline:corrections:${key}:${place}:`;
  return {
    /** Returns null if the browser allows no storage. */
    read(): Correction[] | null {
      try {
        const names = Object.keys(localStorage).filter((name) => name.startsWith(prefix));
        return names.map((name) => JSON.parse(localStorage.getItem(name)!));
      } catch {
        return null;
      }
    },
    /** Returns whether the browser stored it. Null removes the item. */
    write(id: number, correction: Correction | null): boolean {
      try {
        if (correction) localStorage.setItem(prefix + id, JSON.stringify(correction));
        else localStorage.removeItem(prefix + id);
        return true;
      } catch {
        return false;
      }
    },
  };
}

/** The reader's own changes lie over the corrections that came with the page. */
export function documentCorrections(page: Page, element: HTMLElement): CorrectionStore | null {
  if (!page.subject.corrections) return null;
  const { key, made } = page.subject.corrections;
  // Explorers of the same rows are told apart by their order in the document.
  element.dataset.rowsKey = key;
  const storage = browserStorage(key, [...document.querySelectorAll(`[data-rows-key="${key}"]`)].indexOf(element));
  const given = page.state?.corrections ?? made;
  const unstored = new Map<number, Correction>();
  const changes = new EventTarget();
  return {
    get: () => byRow([...given, ...storage.read() ?? [], ...unstored.values()]),
    save(corrections) {
      for (const one of corrections) {
        // Undoing a correction that came with the page must be stored too.
        const isNeeded = !isEmpty(one) || given.some(({ id }) => id === one.id);
        if (storage.write(one.id, isNeeded ? one : null)) unstored.delete(one.id);
        else unstored.set(one.id, one);
      }
      changes.dispatchEvent(new Event("change"));
    },
    isAtRisk: () => byRow([...unstored.values()]).size > 0,
    earlier: () => [],
    subscribe(listener) {
      const ended = new AbortController();
      changes.addEventListener("change", listener, { signal: ended.signal });
      addEventListener("storage", listener, { signal: ended.signal }); // Another tab has made a change.
      return () => ended.abort();
    },
  };
}

/** Running a cell again makes a new widget, so the browser keeps a copy that the new one can offer to restore. */
export function widgetCorrections(page: Page, model: Model, connection: Connection): CorrectionStore | null {
  if (!page.subject.corrections) return null;
  const copy = browserStorage(page.subject.corrections.key, "widget");
  const get = () => byRow(model.get("_corrections") ?? []);
  return {
    get,
    save(corrections) {
      for (const one of corrections) copy.write(one.id, isEmpty(one) ? null : one);
      model.set("_corrections", [...byRow([...get().values(), ...corrections]).values()]);
      model.save_changes();
      connection.check();
    },
    isAtRisk: () => false, // The explorer itself warns when Python does not see its changes.
    earlier() {
      const own = get();
      return (copy.read() ?? []).filter(({ id }) => !own.has(id));
    },
    subscribe(listener) {
      model.on("change:_corrections", listener);
      return () => model.off("change:_corrections", listener);
    },
  };
}
