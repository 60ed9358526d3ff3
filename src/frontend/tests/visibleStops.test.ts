// Tests which stops are drawn.

/// <reference lib="deno.ns" />

import assert from "node:assert/strict";
import { visibleStops } from "../model/slider/visibleStops.ts";
import type { Slider, Tally } from "../schema/page.ts";

const SLIDER = { axis: { domain: [0, 1] }, halves: [{ field: "tp" }, { field: "fp" }] } as unknown as Slider;
const positions = Array.from({ length: 4001 }, (_, i) => i / 4000);

function drawn(tp: (i: number) => number, fp: (i: number) => number) {
  const fields = { tp: positions.map((_, i) => tp(i)), fp: positions.map((_, i) => fp(i)) };
  return visibleStops({ thresholds: positions, positions, fields } as Tally, SLIDER);
}

Deno.test("a straight line keeps about one stop for each pixel, and both ends", () => {
  const kept = drawn((i) => 4000 - i, (i) => 4000 - i);
  assert.ok(kept.length > 230 && kept.length < 255);
  assert.deepEqual([kept[0], ...kept.slice(-2)], [0, 3999, 4000]);
});

Deno.test("a jump keeps the stops on both of its sides", () => {
  const kept = drawn((i) => i < 1234 ? 100 : 50, () => 100);
  assert.ok(kept.includes(1233) && kept.includes(1234));
});
