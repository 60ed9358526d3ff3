// The shape of the JSON page that Python writes. Classes are integer codes; users' text is only ever a value.

export interface Page {
  format: number;
  tables: Record<string, Definition[]>;
  specs: Record<string, Spec>;
  /** The views that are one chart of the stops, under the spec of their name. `figures` names metrics. */
  curves: Record<string, { title: string; label: string; figures: Record<string, string> }>;
  subject: Subject;
}

/** A Vega-Lite spec that holds no data. The names of the data sets and parameters that it reads are part of the format. */
export interface Spec {
  data?: Layer["data"];
  params: { name: string }[];
  layer?: Layer[];
  /** A histogram's colours above and below the line, for each stretch of its axis. */
  usermeta?: { colours: [string, string][] };
}

/** As much of a layer as a marker needs. */
export interface Layer {
  data?: { name?: string };
  transform?: { calculate: string; as: string }[];
  mark: { type: string; color?: string; strokeWidth?: number; text?: string; align?: string };
  encoding: { x?: { field: string }; y?: { field: string } };
}

/** One entry of a metric table. */
export interface Definition {
  name: string;
  title: string;
  /** The title inside a sentence. */
  word: string;
  formula: string | null;
  /** The two ends of Wilson's interval, which also read `z`. */
  bounds: [string, string] | null;
  /** Terms that `bounds` reads as `s0`, `s1` and so on. Each may read those before it. */
  steps?: string[];
  /** The bounds at a stated prevalence, where they differ. */
  projected?: { bounds: [string, string]; steps: string[] };
  /** It cannot pass 1. */
  bounded: boolean;
  sentence: string;
  undefined: string;
  better: "higher" | "lower" | "zero";
  percent: boolean;
  over: "macro" | "weighted" | "micro" | "actual" | null;
}

/** A threshold, the two ends of a review zone, one threshold for each label, or none. */
export type Cut = number | [number, number] | { each: number[] } | null;

/**
 * Actual and predicted class; the code of no answer is the number of classes. With several labels a row, the missed
 * and the added label, or −1 for any. In a regression, the row and the column of the heatmap.
 */
export type Cell = [number, number];

/** One evaluation. */
export interface Subject {
  table: string;
  title: string | null;
  facts: string[];
  doubts: string[];
  classes: string[];
  binary: boolean;
  /** The given labels may hold no answer, so the matrix has that column at any threshold. */
  noAnswer?: boolean;
  weighted: boolean;
  views: string[];
  headline: string[];
  /** The headline while some rows get no answer, where that differs. */
  withholding?: string[];
  /** Each class's nodes from the top down. */
  tree?: { paths: string[][]; separator: string | null };
  /** The metrics that raise an alarm when they do not beat their baseline. */
  watched: string[];
  metrics: { name: string; baseline: number | null }[];
  known?: Known;
  goal?: Goal | null;
  summary: Summary | null;
  /** The share of positives that the weights were scaled to. */
  projected?: number | null;
  /** The starting threshold was picked on these rows. */
  tuned?: boolean;
  threshold: Cut;
  stated: boolean;
  selection?: Cell | null;
  tally: Tally;
  /** A binary task's counts when every row is flagged, and when none is. */
  constants?: Counts;
  slider?: Slider;
  rows?: KeptRows | { absent: "counts" | "withheld" };
  lists?: Lists & { most: number } | { absent: "withheld" };
  residuals?: Residuals;
  areas?: (number | null)[];
  /** Single classes against the rest or, in a comparison, the models. */
  nested?: { code: number; subject: Subject }[];
  /** A price that is text names a column of amounts. */
  prices?: { cell: Cell; price: number | string }[];
  groups?: Part[];
  folds?: Part[];
  calibration?: { brier: number; log_loss: number; ece: number; reliability: object[] };
  comparison?: Comparison;
  playground?: Knobs & { rows: number };
}

export interface Knobs {
  separation: number;
  prevalence: number;
}

export interface Residuals {
  cells: {
    row: number;
    column: number;
    count: number;
    x: number;
    x2: number;
    y: number;
    y2: number;
    Actual: string;
    Predicted: string;
  }[];
  errors: object[];
  edges: number[];
  /** The outer bins take in far outliers. */
  clipped: boolean;
}

/** Rows by cell. A row stays in a list while `under` is under the missed label's threshold, and `over` is not. */
export interface Lists extends Listed {
  lists: { cell: Cell; rows: number[]; under: number[] | null; over: number[] | null }[];
}

export interface Interval {
  low: number | null;
  high: number | null;
  method: string;
}

/** What the page cannot work out, by metric. Intervals of moving metrics hold at the starting threshold only. */
export type Known = Record<string, { value?: number | null; interval?: Interval; bound?: Interval }>;

export interface Requirement {
  metric: string;
  rule: "at_least" | "at_most";
  value: number;
}

export interface Goal {
  requirements: Requirement[];
  confidence: number | null;
  z: number;
}

export interface Summary {
  verdict: { met: boolean; title: string; text: string } | null;
  lines: string[];
  table: string[][] | null;
}

/** A group or a fold. */
export interface Part {
  name: string;
  rows: number;
  known: Known;
}

export interface Comparison {
  primary: string;
  metrics: string[];
  baseline: string | null;
  /** What the paired test compares. */
  tested: "auc" | "mae";
  limited: boolean;
  secondary: string[];
  models: Model[];
  pairs: { test: Record<string, number | null>; sides: [Side, Side] }[];
  curves: object[];
  thresholds: object[];
  tradeoffs: { name: string; titles: object[]; points: object[]; key?: object[] }[];
}

export interface Model {
  name: string;
  threshold: Cut;
  chosen: "stated" | "best" | "nearest miss" | "shared" | "none";
  meets_goal: boolean;
  beats_baseline: boolean;
  pareto: boolean;
  values: Record<string, number | null>;
  secondary: (number | null)[];
}

/** The rows that the model `right` gets right and `wrong` does not. */
export interface Side {
  right: string;
  wrong: string;
  count: number;
  rows: Listed;
}

/** A number at each stop: the same at all, listed, or listed at the stops where it changes. */
export type Series = number | null | (number | null)[] | { at: number[]; value: (number | null)[] };

export interface Counts {
  /** What formulas read. */
  fields?: Record<string, Series>;
  /** Sorted by cell. A cell can have several entries: each is answered at the stops before `until`, and then is not. */
  pairs?: { actual: number[]; predicted: number[]; count: number[]; until?: number[] };
  /** Metrics that come ready made. */
  values?: Record<string, Series>;
  /** Metrics whose fields are left out, to keep rows' amounts private. */
  withheld?: string[];
  /** Those that move with the threshold. */
  baselines?: Record<string, Series>;
  labels?: Counts[];
  /** The rows that miss one label and add another. */
  swaps?: { cell: Cell; count: Series }[];
}

/** Exact counts at each of some thresholds, ascending. `positions` places them on the slider's axis. */
export interface Tally extends Counts {
  thresholds: number[];
  positions: number[];
  /** In place of `thresholds`: it counts one threshold for each label. */
  each?: number[];
  /** Set on the page, where branches are folded: the tally that this one was merged from. */
  unfolded?: Tally;
  parts?: { groups?: Counts[]; folds?: Counts[] };
}

/** `metric` is set where other costs move the optimum; `within` keeps it to the goal. */
export interface Jump {
  title: string;
  threshold: Cut;
  metric?: string;
  within?: boolean;
}

export interface Slider {
  /** The histogram: its spec, and for each half its name and the field that counts it from a threshold up. */
  chart: string;
  halves: { name: string; field: string }[];
  /** The phrase beside the box: `["Flags", "flagged"]`. */
  aside: [string, string] | null;
  name: "Threshold" | "Tolerance";
  /** The cuts with a threshold for each label that the page starts at or jumps to. */
  counted: Tally[];
  note: string | null;
  axis: { kind: "linear" | "log" | "rank"; domain: [number, number]; ticks: number[]; labels: string[] };
  /** Every distinct score is a stop, so the counts at any threshold are those of the next stop up. */
  complete: boolean;
  peak: number | null;
  jumps: Jump[];
  /** The thresholds that flag a share of the rows or, with several classes, reach a precision. */
  budgets: { share: number; threshold: number }[];
  bins: Bin[];
  tallest: [number, number];
  /** The bars are as tall as the square roots of their counts. */
  rooted: boolean;
}

export type Listed = Pick<Rows, "index" | "indexName" | "columns">;

/** A bar of the histogram. `from` counts its half's rows from its left edge up, and `beyond` from its right edge up. */
export interface Bin {
  side: number;
  left: number;
  right: number;
  from: number;
  beyond: number;
}

export interface Rows {
  index: (number | string)[];
  indexName?: string;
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
