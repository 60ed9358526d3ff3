// The labels and notes that a reader gives to rows, and the file in which they are downloaded.

import type { Correction, RowLabel, Subject } from "../../schema/page.ts";

/** Where a page keeps its corrections. */
export interface CorrectionStore {
  /** The corrections by row ID. */
  get(): Map<number, Correction>;
  /** Saves corrections. One that has neither a label nor a note is removed. */
  save(corrections: Correction[]): void;
  /** Whether a reload would lose some corrections. */
  isAtRisk(): boolean;
  /** The corrections of these rows that an earlier explorer left in this browser, and that this one lacks. */
  earlier(): Correction[];
  /** Returns the function that ends the subscription. */
  subscribe(listener: () => void): () => void;
}

export function isEmpty({ corrected, note }: Correction): boolean {
  return corrected === null && note === "";
}

/** The corrections by row ID, in ascending order. A later one replaces an earlier one, or removes it if it is empty. */
export function byRow(corrections: Correction[]): Map<number, Correction> {
  const latest = [...new Map(corrections.map((one) => [one.id, one])).values()];
  return new Map(latest.filter((one) => !isEmpty(one)).sort((a, b) => a.id - b.id).map((one) => [one.id, one]));
}

/** Giving a row its own label again undoes the correction. */
export function withLabel(correction: Correction, label: RowLabel | null): Correction {
  return { ...correction, corrected: String(label) === String(correction.actual) ? null : label };
}

export function labelText({ classes }: Subject, label: RowLabel): string {
  if (Array.isArray(label)) return label.map((code) => classes[code]).join(", ") || "no label";
  return classes.length ? classes[label] : String(label);
}

/** The lines of the corrections file, which `cutline.corrections` reads. */
export function fileLines(subject: Subject, corrections: Correction[]): (string | number | null)[][] {
  const { spellings, fingerprint } = subject.corrections!;
  function written(label: RowLabel | null) {
    if (Array.isArray(label)) return JSON.stringify(label.map((code) => subject.classes[code]));
    return label === null || !spellings.length ? label : spellings[label];
  }
  // An index that would not be read back as it stands is written as a JSON string.
  const row = (index: string) => /^["']|^\s*$|\p{Cc}/u.test(index) ? JSON.stringify(index) : index;
  return [
    ["row", "actual", "corrected", "note", "position", "fingerprint"],
    ...corrections.map((
      one,
    ) => [row(one.index), written(one.actual), written(one.corrected), one.note, one.id, fingerprint]),
  ];
}
