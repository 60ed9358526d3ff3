// Compiles one of the page's charts from Vega-Lite to Vega.

import type { Axis, Spec as VegaSpec } from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import type { Spec } from "../../schema/spec.ts";

/** The size is a placeholder. Vega reads it from signals, so it can be set afterwards. */
export function compileChart(spec: Spec): VegaSpec {
  const sized = { ...spec, width: 1, height: 1, autosize: "none", background: null };
  const vega = compile(sized as unknown as TopLevelSpec, { config: { aria: false } }).spec;
  return { ...vega, axes: withGrids(vega.axes ?? []) };
}

/** Vega-Lite makes each grid an axis of its own. Vega sets up one axis with a grid sooner than it does two. */
function withGrids(axes: Axis[]): Axis[] {
  const byPlace = new Map<string, Axis>();
  for (const axis of axes) { // A grid comes before its axis.
    const place = `${axis.scale} ${axis.orient}`;
    const grid = Object.entries(byPlace.get(place) ?? {}).filter(([property]) => property.startsWith("grid"));
    byPlace.set(place, { ...axis, ...Object.fromEntries(grid) });
  }
  return [...byPlace.values()];
}
