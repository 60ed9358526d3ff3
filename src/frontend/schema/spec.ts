// The parts of a Vega-Lite spec that the front end reads. To Python a spec is any JSON that Altair writes.

import type { Spec as VegaSpec } from "vega";

/** The data sets and parameters that the page draws itself, and so does not send to Vega. */
export const MARKER_DATA = ["marker", "lower", "upper", "lowCut", "cut"];

/** A Vega-Lite spec that holds no data. The names of the data sets and parameters that it reads are part of the format. */
export interface Spec {
  data?: Layer["data"];
  params: { name: string }[];
  layer?: Layer[];
  /** A histogram's colours above and below the line, for each stretch of its axis. */
  usermeta?: { colours: [string, string][] };
  /** The chart, already compiled. Only the markers' layers are then whole. */
  vega?: VegaSpec;
}

/** As much of a layer as a marker needs. */
export interface Layer {
  data?: { name?: string };
  transform?: { calculate: string; as: string }[];
  mark: { type: string; color?: string; strokeWidth?: number; text?: string; align?: string };
  encoding: { x?: { field: string }; y?: { field: string } };
}
