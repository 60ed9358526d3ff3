// The reader's choices that Python does not see, such as the tab or an edited cost. They are kept as text by name, so
// that a report can put them in its address. Anyone can edit an address, so every reader here validates its text.

import type { Cell, Subject } from "../schema/page.ts";

export type SettingValues = Record<string, string>;

/** Null removes a setting, which restores its default. */
export type SettingChanges = Record<string, string | null>;

export interface Settings {
  /** A name must not end in a digit, because the address numbers the explorers of a report that way. */
  get(name: string): string | null;
  set(changes: SettingChanges): void;
}

/** Changing a setting also removes those nested in it: another `class` starts without the old `class.threshold`. */
export function withChanges(values: SettingValues, changes: SettingChanges): SettingValues {
  const changed = Object.keys(changes).filter((name) => changes[name] !== (values[name] ?? null));
  const kept = Object.entries(values).filter(([name]) => !changed.some((outer) => name.startsWith(`${outer}.`)));
  const merged = Object.entries({ ...Object.fromEntries(kept), ...changes });
  return Object.fromEntries(merged.filter((entry): entry is [string, string] => entry[1] !== null));
}

/** The name of the setting that holds the chosen class, label or model. */
export function focusName(subject: Subject): string {
  return subject.comparison ? "model" : "class";
}

/** The settings of an evaluation that is shown inside another, under the name of the setting that opened it. */
export function nestedSettings(settings: Settings, outer: string): Settings {
  return {
    get: (name) => settings.get(`${outer}.${name}`),
    set: (changes) =>
      settings.set(Object.fromEntries(Object.entries(changes).map(([name, text]) => [`${outer}.${name}`, text]))),
  };
}

export function parseNumber(text: string | null): number | null {
  const value = text?.trim() ? Number(text) : NaN;
  return Number.isFinite(value) ? value : null;
}

/** A position in a list of this length. */
export function parseIndex(text: string | null, length: number): number | null {
  const value = parseNumber(text);
  return value !== null && Number.isInteger(value) && value >= 0 && value < length ? value : null;
}

export function parseCell(text: string | null, subject: Subject): Cell | null {
  const codes = text?.split(",").map((code) => parseNumber(code) ?? NaN);
  if (codes?.length !== 2) return null;
  const first = subject.tally.labels ? -1 : 0;
  const rows = subject.residuals ? subject.residuals.edges.length - 1 : subject.classes.length;
  const columns = subject.lists ? rows : rows + 1; // The extra column is "no answer".
  const fits = (code: number, end: number) => Number.isInteger(code) && code >= first && code < end;
  return fits(codes[0], rows) && fits(codes[1], columns) && Math.max(...codes) >= 0 ? codes as Cell : null;
}

/** One of several options, of which the first is the default. It is used like `useState`. */
export function choiceSetting<Option extends string>(
  settings: Settings,
  name: string,
  options: readonly Option[],
): [Option, (option: Option) => void] {
  return [
    options.find((option) => option === settings.get(name)) ?? options[0],
    (option) => settings.set({ [name]: option === options[0] ? null : option }),
  ];
}

/** A switch that starts off. It is used like `useState`. */
export function switchSetting(settings: Settings, name: string): [boolean, (on: boolean) => void] {
  return [settings.get(name) === "on", (on) => settings.set({ [name]: on ? "on" : null })];
}

/** A selected cell that the host does not hold: that of a folded hierarchy, or of a nested evaluation. */
export function cellSetting(settings: Settings, name: string, subject: Subject) {
  return {
    selection: parseCell(settings.get(name), subject),
    select: (cell: Cell | null) => settings.set({ [name]: cell && String(cell) }),
  };
}
