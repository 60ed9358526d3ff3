// Compiles one of the page's charts from Vega-Lite to Vega.

import type { Spec as VegaSpec } from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import type { Spec } from "../../schema/spec.ts";

/** The size is a placeholder. Vega reads it from signals, so it can be set afterwards. */
export function compileChart(spec: Spec): VegaSpec {
  const sized = { ...spec, width: 1, height: 1, autosize: "none", background: null };
  return compile(sized as unknown as TopLevelSpec, { config: { aria: false } }).spec;
}
