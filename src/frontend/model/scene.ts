// What every view is handed.

import type { Cell, Page, Rows, Subject, Tally } from "../page.ts";
import type { Fields } from "./formula.ts";
import type { Survey } from "./goal.ts";
import type { Reading } from "./reading.ts";
import type { Alter } from "./whatif.ts";

/** The state that outlives the page: a widget shares it with Python. */
export interface Shared {
  threshold: number | null;
  selection: Cell | null;
}

/** What a widget can ask of Python. */
export interface Kernel {
  rows(cell: Cell, threshold: number | null, count: number): Promise<Rows>;
  part(code: number, threshold: number | null): Promise<Subject>;
}

/** Where a page lives: in a widget, or in a document. */
export interface Host {
  get(): Shared & { extra: Tally | null };
  set(change: Partial<Shared>): void;
  /** Returns the function that ends the subscription. */
  subscribe(listener: () => void): () => void;
  kernel?: Kernel;
}

/** The state that only the page has. */
export interface Local {
  tab: string | null;
  /** The class that stands against the rest. */
  focus: number | null;
  /** The prices that the reader has edited, as fields. */
  prices: Fields;
}

export interface Scene extends Local {
  page: Page;
  subject: Subject;
  reading: Reading;
  alter: Alter | null;
  survey: Survey;
  selection: Cell | null;
  kernel?: Kernel;
  /** Goes to any threshold: exactly where it can be counted, else to the nearest stop. */
  move(threshold: number): void;
  select(cell: Cell | null): void;
  change(local: Partial<Local>): void;
}

export interface ViewProps {
  scene: Scene;
}
