// What every view is handed.

import type { Cell, Knobs, Lists, Page, Rows, Subject, Tally } from "../schema/page.ts";
import type { Fields } from "./formula.ts";
import type { FormulaFields } from "./formulaText.ts";
import type { ThresholdScan } from "./goal.ts";
import type { Results } from "./results.ts";
import type { Handle, Threshold, ThresholdJson } from "./threshold.ts";
import type { WhatIf } from "./whatIf.ts";

/** The state that outlives the page: a widget shares it with Python. */
export interface SharedState {
  threshold: ThresholdJson;
  selection: Cell | null;
  /** A playground's. */
  parameters?: Knobs | null;
}

/** What a widget can ask of Python. */
export interface Kernel {
  rows<Answer extends Rows | Lists>(cell: Cell, threshold: ThresholdJson, count: number): Promise<Answer>;
  part(code: number, threshold: number | null): Promise<Subject>;
}

/** Where a page lives: in a widget, or in a document. */
export interface Host {
  get(): SharedState & { extra: Tally | null };
  set(change: Partial<SharedState>): void;
  /** Returns the function that ends the subscription. */
  subscribe(listener: () => void): () => void;
  kernel?: Kernel;
}

/** The state that only the page has. */
export interface LocalState {
  tab: string | null;
  /** The class that stands against the rest. */
  focus: number | null;
  /** The prices that the reader has edited, as fields. */
  prices: Fields;
  /** The formula that is pointed at. */
  highlighted: FormulaFields | null;
}

export interface ViewContext extends LocalState {
  page: Page;
  subject: Subject;
  results: Results;
  folded: string[];
  /** The subject as Python sent it. */
  unfolded: Subject;
  whatIf: WhatIf | null;
  scan: ThresholdScan;
  selection: Cell | null;
  kernel?: Kernel;
  /** Goes to any cut: exactly where it can be counted, else to the nearest stop. */
  go(threshold: Threshold): void;
  /** The same for one threshold. In a review zone it moves `end`, or else the nearer end. */
  move(threshold: number, handle?: Handle): void;
  /** Folds the hierarchy's branches that have these keys, and unfolds all others. */
  fold(branches: string[]): void;
  setParameters?(parameters: Knobs): void;
  select(cell: Cell | null): void;
  change(local: Partial<LocalState>): void;
}

export interface ViewProps {
  context: ViewContext;
}
