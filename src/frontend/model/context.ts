// The types of the context that every panel gets, and of the host that the page runs in.

import type { Cell, Knobs, Lists, Page, PartPage, Pictures, Rows, Subject, Tally } from "../schema/page.ts";
import type { Fields } from "./teaching/formula.ts";
import type { FormulaFields } from "./teaching/formulaText.ts";
import type { ThresholdScan } from "./goal.ts";
import type { Results } from "./results.ts";
import type { Settings, SettingValues } from "./settings.ts";
import type { Handle, Threshold, ThresholdJson } from "./threshold.ts";
import type { WhatIf } from "./teaching/whatIf.ts";

/** The state that the host keeps. A widget shares all but `settings` with Python, and a report puts it in its address. */
export interface SharedState {
  threshold: ThresholdJson;
  selection: Cell | null;
  /** Only a playground has these. */
  parameters?: Knobs | null;
  /** The place of the part that the page is focused on, as text. */
  place?: string | null;
  settings: SettingValues;
}

/** The position of a breakdown among the page's, and that of a part within it. */
export type Place = [breakdown: number, part: number];

/** The group, period, slice or fold that the page is focused on. */
export interface FocusedPart {
  place: Place;
  /** Such as "race = Asian". */
  name: string;
  /** The page has no counts for it at the chosen threshold, and shows the nearest that it has. */
  snapped: boolean;
}

/** The rows behind one count on the page. */
export type RowSet =
  | { kind: "cell"; cell: Cell }
  | { kind: "mistakes" }
  /** All rows of a class, its false positives or its false negatives. */
  | { kind: "class"; code: number; count: "rows" | "fp" | "fn" }
  /** A cell of the 2×2 matrix of one class against the rest, at a threshold on that class's score. */
  | { kind: "rest"; code: number; cell: Cell; threshold: number | null; total: number }
  /** The mistakes that are this many steps apart in a hierarchy. */
  | { kind: "distance"; steps: number };

export interface RowSort {
  key: string | number;
  descending: boolean;
}

export interface RowQuery {
  search: string;
  sort: RowSort | null;
  count: number;
}

/** The first rows that match. `onlyAmong` is the number of rows that were searched, if that is not the whole set. */
export type FetchedRows = (Rows | Lists) & { matches: number; onlyAmong: number | null };

/** What a widget can ask of Python. */
export interface Kernel {
  /** For a distance, `cells` names the cells of the matrix that are that far apart. */
  rows(
    request: RowQuery & { set: RowSet & { cells?: Cell[] }; threshold: ThresholdJson; place?: string },
  ): Promise<FetchedRows>;
  pictures(keys: number[]): Promise<Pictures>;
  part(code: number, threshold: number | null): Promise<Subject>;
}

/** Where a page runs: in a widget, or in an HTML document. */
export interface Host {
  get(): SharedState & { extra: Tally | null; part?: PartPage | null };
  set(change: Partial<SharedState>): void;
  /** Returns the function that ends the subscription. */
  subscribe(listener: () => void): () => void;
  kernel?: Kernel;
  /** The address of the current view. Only a report has one. */
  link?(): string;
}

/** The state that several panels read. All but `highlighted` is kept in the settings. */
export interface LocalState {
  tab: string | null;
  /** The class, label or model that the reader has chosen. */
  focus: number | null;
  /** The class or label whose formulas the Explain tab shows. */
  explained: number;
  /** The costs that the reader has edited, by field name. */
  prices: Fields;
  /** The fields of the formula under the pointer. */
  highlighted: FormulaFields | null;
  /** The rows that are open while no cell is selected. */
  rowSet: RowSet | null;
}

export interface ViewContext extends LocalState {
  page: Page;
  subject: Subject;
  results: Results;
  folded: string[];
  /** The subject as Python sent it, before any branches were folded. */
  unfolded: Subject;
  whatIf: WhatIf | null;
  scan: ThresholdScan;
  /** A panel keeps its own choices here, so that they outlast a change of tab and go into a report's address. */
  settings: Settings;
  selection: Cell | null;
  kernel?: Kernel;
  /** One class against the rest lists the rows of the evaluation around it. */
  outer?: { context: ViewContext; set: RowSet | null };
  /** While this is set, `subject` and `results` are the part's own. */
  part: FocusedPart | null;
  /** While the page is focused on a part, the context of all rows at the same threshold. */
  whole?: ViewContext;
  canShowPart(place: Place): boolean;
  /** Focuses the page on a part, or on all rows again. It can also open some of the part's rows. */
  showPart(place: Place | null, rows?: RowSet): void;
  /** Sets the threshold. If its exact counts cannot be had, the nearest stop is used. */
  go(threshold: Threshold): void;
  /** Moves the slider to a value. In a review zone it moves the given handle, or else the nearer one. */
  move(threshold: number, handle?: Handle): void;
  /** Folds the hierarchy's branches that have these keys, and unfolds all others. */
  fold(branches: string[]): void;
  setParameters?(parameters: Knobs): void;
  select(cell: Cell | null): void;
  /** Opens the rows panel on these rows, or closes it. */
  showRows(set: RowSet | null): void;
  change(local: Partial<LocalState>): void;
}

export interface ViewProps {
  context: ViewContext;
}
