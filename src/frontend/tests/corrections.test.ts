// Tests which corrections the browser's storage keeps, and which page gets them.

/// <reference lib="deno.ns" />

import assert from "node:assert/strict";
import { documentCorrections, widgetCorrections } from "../hosts/corrections.ts";
import type { Correction, Page } from "../schema/page.ts";

function emptyStorage() {
  const items: Record<string, string> = Object.create({
    getItem: (name: string) => items[name],
    setItem: (name: string, value: string) => items[name] = value,
    removeItem: (name: string) => delete items[name],
  });
  Object.defineProperty(globalThis, "localStorage", { value: items, configurable: true });
}

const row = (corrected: number | null, note = ""): Correction => ({ id: 1, index: "b", actual: 0, corrected, note });
const pageWith = (made: Correction[]) => ({ subject: { corrections: { key: "k", made } } }) as Page;
const output = (...made: Correction[]) => documentCorrections(pageWith(made), { dataset: {} } as HTMLElement)!;

function widget() {
  const values = new Map<string, Correction[]>();
  const model = { get: values.get.bind(values), set: values.set.bind(values), save_changes() {}, on() {}, off() {} };
  return widgetCorrections(pageWith([]), model, { check() {} })!;
}

Deno.test("a note in a new widget leaves the earlier label to be restored", () => {
  emptyStorage();
  widget().save([row(2)]);
  const again = widget();
  again.save([row(null, "o")]);
  again.save([row(null, "odd")]);
  assert.deepEqual(again.earlier(), [row(2, "odd")]);
  again.save(again.earlier());
  assert.deepEqual([again.get().get(1), again.earlier()], [row(2, "odd"), []]);
  again.save([row(null)]);
  assert.deepEqual(widget().earlier(), []);
});

Deno.test("outputs of the same rows share their corrections, in whatever order they are drawn", () => {
  emptyStorage();
  const [first, second] = [output(), output()];
  let heard = 0;
  const unsubscribe = first.subscribe(() => heard++);
  second.save([row(2)]);
  unsubscribe();
  assert.deepEqual([heard, first.get().get(1), output().get().get(1)], [1, row(2), row(2)]);
});

Deno.test("an undo hides the correction that it undid, but not a newer one", () => {
  emptyStorage();
  output(row(1)).save([row(null)]);
  assert.equal(output(row(1)).get().size, 0);
  assert.deepEqual(output(row(2)).get().get(1), row(2));
});

Deno.test("a reader's note stays beside a label that the page has gained since", () => {
  emptyStorage();
  output().save([row(null, "odd")]);
  assert.deepEqual(output(row(2)).get().get(1), row(2, "odd"));
});
