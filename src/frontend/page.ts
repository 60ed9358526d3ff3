// The shape of the JSON page that Python writes. Classes are integer codes; users' text is only ever a value.

export const FORMAT = 1;

export interface Page {
  format: number;
  tables: Record<string, Definition[]>;
  specs: Record<string, Spec>;
  subject: Subject;
}

/** A Vega-Lite spec that holds no data. */
export interface Spec {
  params: { name: string }[];
}

/** One entry of a metric table. */
export interface Definition {
  name: string;
  title: string;
  formula: string | null;
  sentence: string;
  undefined: string;
  better: "higher" | "lower";
  percent: boolean;
  over: "macro" | "weighted" | "micro" | "actual" | null;
}

/** Actual and predicted class. */
export type Cell = [number, number];

/** One evaluation. */
export interface Subject {
  table: string;
  title: string | null;
  facts: string[];
  doubts: string[];
  classes: string[];
  binary: boolean;
  weighted: boolean;
  views: string[];
  headline: string[];
  /** `value` is set for the metrics that no threshold changes. */
  metrics: { name: string; baseline: number | null; value: number | null }[];
  threshold: number | null;
  stated: boolean;
  selection?: Cell | null;
  tally: Tally;
  slider?: Slider;
  rows?: KeptRows | { absent: "counts" | "withheld" };
  areas?: (number | null)[];
  parts?: { code: number; subject: Subject }[];
}

/** A number at each stop: the same at all, or listed. */
export type Series = number | number[];

/** Exact counts at each of some thresholds, ascending. `positions` places them on the slider's axis. */
export interface Tally {
  thresholds: number[];
  positions: number[];
  fields?: Record<string, Series>;
  pairs?: { actual: number[]; predicted: number[]; count: Series[] };
}

export interface Slider {
  axis: { kind: "linear" | "log" | "rank"; domain: [number, number]; ticks: number[]; labels: string[] };
  /** Every distinct score is a stop, so the counts at any threshold are those of the next stop up. */
  complete: boolean;
  peak: number;
  jumps: { title: string; threshold: number }[];
  bins: object[];
  tallest: [number, number];
  /** The bars are as tall as the square roots of their counts. */
  rooted: boolean;
}

export interface Rows {
  index: (number | string)[];
  actual: number[];
  predicted: number[] | null;
  score: number[] | null;
  columns: { name: string; numeric: boolean; values: (number | string | null)[] }[];
}

/** Holds at least the first `mostWrong` rows of each cell of mistakes, and `mostRight` of the others. */
export interface KeptRows extends Rows {
  mostWrong: number;
  mostRight: number;
}
