// Run by the build hook. It compiles the stored Vega-Lite specs to Vega, so that a browser does not have to.

/// <reference lib="deno.ns" />

import { compileChart } from "../components/chart/compile.ts";
import { MARKER_DATA, type Spec } from "./spec.ts";

type StoredCharts = Record<string, Record<string, { spec: Spec; compiled?: object }>>;

const [path] = Deno.args;
const panels: StoredCharts = JSON.parse(Deno.readTextFileSync(path));
for (const chart of Object.values(panels).flatMap((charts) => Object.values(charts))) {
  const { data, params, usermeta, layer } = chart.spec;
  // The page still draws the markers from their layers. Of the other layers, it needs only the data set's name.
  const layers = layer?.map((one) => MARKER_DATA.includes(one.data?.name!) ? one : { data: { name: one.data?.name } });
  chart.compiled = { data, params, usermeta, layer: layers, vega: compileChart(chart.spec) };
}
Deno.writeTextFileSync(path, JSON.stringify(panels));
