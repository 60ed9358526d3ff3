// Tests that a chart's expressions give what Vega's own interpreter gives.

import assert from "node:assert/strict";
import { parse, type Spec, View } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { expressions } from "../components/chart/expressions.ts";

const ROWS = [{ a: 1, b: 3 }, { a: 0, b: 0 }, { a: 2, b: null }, { a: "4", b: 1 }, { b: 2 }, { a: 5, b: -5 }];
const IS_DEFINED = 'isValid(datum["share"]) && isFinite(+datum["share"])';

function chart(share: string): Spec {
  const [x, y] = [{ scale: "x", field: "b" }, { scale: "x", field: "share" }];
  return {
    width: 100,
    height: 100,
    signals: [{ name: "factor", value: 2 }],
    data: [{ name: "rows", values: structuredClone(ROWS), transform: [{ type: "formula", expr: share, as: "share" }] }],
    scales: [{ name: "x", type: "linear", domain: [-5, 5], range: [0, { signal: "width" }] }],
    marks: [
      { type: "line", from: { data: "rows" }, encode: { update: { x, y, defined: { signal: IS_DEFINED } } } },
      { type: "rect", from: { data: "rows" }, encode: { update: { x, x2: { value: 9 }, y, height: { value: 2 } } } },
    ],
  };
}

/** The computed values, and the drawing before and after a change of width. */
async function drawn(share: string, expr: unknown) {
  const view = new View(parse(chart(share), undefined, { ast: true }), { expr, renderer: "none" });
  const drawings = [await view.toSVG(), await view.width(300).toSVG()];
  return { drawings, shares: view.data("rows").map((row) => row.share) };
}

for (
  const share of [
    "datum.a / (datum.a + datum.b)",
    '2 * datum["a"] - toNumber(datum.b)',
    "factor * datum.a",
    "PI * datum.a",
    "datum.a < factor ? datum.b : datum.a == 4",
    "-datum.a + pow(datum.b, 2)",
    "datum[datum.a > 1 ? 'a' : 'b']",
  ]
) {
  Deno.test(`${share} is drawn as the interpreter draws it`, async () => {
    assert.deepEqual(await drawn(share, expressions), await drawn(share, expressionInterpreter));
  });
}
