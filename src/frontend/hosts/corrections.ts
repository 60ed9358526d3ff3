// Keeps corrections: a report in the browser's storage, and a widget in its model.

import { byRow, type CorrectionStore, isEmpty } from "../model/rows/corrections.ts";
import type { Correction, Page } from "../schema/page.ts";

/** The part of a widget's model that holds the corrections. */
interface Model {
  get(name: "_corrections"): Correction[] | undefined;
  set(name: "_corrections", value: Correction[]): void;
  save_changes(): void;
  on(event: string, listener: () => void): void;
  off(event: string, listener: () => void): void;
}

/** `over` is the correction that came with the page on which this one was made. */
type Stored = Correction & { over?: Correction };

/** The outputs of one notebook hear of each other's changes by this event, since "storage" only reaches other tabs. */
const CHANGE = "cutline-corrections";

/** Each row is an item of its own, so two tabs that correct different rows cannot overwrite each other. */
function browserStorage(key: string, place: number | "output" | "widget") {
  const prefix = `cutline:corrections:${key}:${place}:`;
  return {
    /** Returns null if the browser allows no storage. */
    read(): Stored[] | null {
      try {
        const names = Object.keys(localStorage).filter((name) => name.startsWith(prefix));
        return names.map((name) => JSON.parse(localStorage.getItem(name)!));
      } catch {
        return null;
      }
    },
    /** Returns whether the browser stored it. Null removes the item. */
    write(id: number, correction: Stored | null): boolean {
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

/** A label or a note that the page has gained since the reader's change is newer than that change. */
function withNewer({ over, ...stored }: Stored, given?: Correction): Correction {
  if (!given) return stored;
  const hasNewLabel = given.corrected !== null && String(given.corrected) !== String(over?.corrected);
  const hasNewNote = given.note !== "" && given.note !== over?.note;
  return { ...stored, corrected: (hasNewLabel ? given : stored).corrected, note: (hasNewNote ? given : stored).note };
}

/** Explorers of the same rows are told apart by their order, but only in a report: a notebook's outputs come and go. */
function placeOf(element: HTMLElement, key: string): number | "output" {
  if (!("report" in element.dataset)) return "output";
  element.dataset.rowsKey = key;
  return [...document.querySelectorAll(`[data-rows-key="${key}"]`)].indexOf(element);
}

/** The reader's own changes lie over the corrections that came with the page. */
export function documentCorrections(page: Page, element: HTMLElement): CorrectionStore | null {
  if (!page.subject.corrections) return null;
  const { key, made } = page.subject.corrections;
  const storage = browserStorage(key, placeOf(element, key));
  const given = byRow(page.state?.corrections ?? made);
  const stored = () => (storage.read() ?? []).map((one) => withNewer(one, given.get(one.id)));
  const unstored = new Map<number, Correction>();
  return {
    get: () => byRow([...given.values(), ...stored(), ...unstored.values()]),
    save(corrections) {
      for (const one of corrections) {
        // Undoing a correction that came with the page must be stored too.
        const isNeeded = !isEmpty(one) || given.has(one.id);
        if (storage.write(one.id, isNeeded ? { ...one, over: given.get(one.id) } : null)) unstored.delete(one.id);
        else unstored.set(one.id, one);
      }
      dispatchEvent(new Event(CHANGE));
    },
    isAtRisk: () => byRow([...unstored.values()]).size > 0,
    earlier: () => [],
    subscribe(listener) {
      const ended = new AbortController();
      addEventListener(CHANGE, listener, { signal: ended.signal });
      addEventListener("storage", listener, { signal: ended.signal }); // Another tab has made a change.
      return () => ended.abort();
    },
  };
}

/** Takes the label or the note that a correction lacks from an earlier one. */
function filledIn(own: Correction, earlier?: Correction): Correction {
  return { ...own, corrected: own.corrected ?? earlier?.corrected ?? null, note: own.note || earlier?.note || "" };
}

/** Running a cell again makes a new widget, so the browser keeps a copy that the new one can offer to restore. */
export function widgetCorrections(page: Page, model: Model, connection: { check(): void }): CorrectionStore | null {
  if (!page.subject.corrections) return null;
  const copy = browserStorage(page.subject.corrections.key, "widget");
  const get = () => byRow(model.get("_corrections") ?? []);

  /** The labels and notes of the browser's copy that this widget lacks. */
  function unrestored(): Map<number, Correction> {
    const own = get();
    return byRow((copy.read() ?? []).map((one) => {
      const { corrected = null, note = "" } = own.get(one.id) ?? {};
      return { ...one, corrected: corrected === null ? one.corrected : null, note: note ? "" : one.note };
    }));
  }

  return {
    get,
    save(corrections) {
      const earlier = unrestored();
      for (const one of corrections) {
        const kept = filledIn(one, earlier.get(one.id));
        copy.write(one.id, isEmpty(kept) ? null : kept);
      }
      model.set("_corrections", [...byRow([...get().values(), ...corrections]).values()]);
      model.save_changes();
      connection.check();
    },
    isAtRisk: () => false, // The explorer itself warns when Python does not see its changes.
    earlier() {
      const own = get();
      return [...unrestored().values()].map((one) => filledIn(own.get(one.id) ?? one, one));
    },
    subscribe(listener) {
      model.on("change:_corrections", listener);
      return () => model.off("change:_corrections", listener);
    },
  };
}
