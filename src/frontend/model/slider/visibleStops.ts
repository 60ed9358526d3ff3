// Chooses the stops that a chart needs. Vega's time grows with its points, and most stops share a pixel.

import type { Slider, Tally } from "../../schema/page.ts";
import { valueAt } from "../stops.ts";

/** About one pixel of a chart, as a share of its axis. */
const PIXEL = 1 / 250;

/**
 * The indices of the first and last stop, and of those at which the place on the slider, either half's share above the
 * threshold, or the precision has moved by a pixel. Before a longer jump, the stop that it starts from is kept too.
 */
export function visibleStops({ fields, positions }: Tally, { axis, halves }: Slider): number[] {
  const [upper, lower] = halves.map(({ field }) => positions.map((_, i) => valueAt(fields![field], i)));
  const place = (i: number) => [
    positions[i] / (axis.domain[1] - axis.domain[0]),
    upper[i] / upper[0],
    lower[i] / lower[0],
    upper[i] / (upper[i] + lower[i]),
  ];
  const kept = [0];
  let drawn = place(0);
  for (let i = 1; i < positions.length; i++) {
    const now = place(i);
    let distance = 0;
    for (let k = 0; k < now.length; k++) {
      // A share that becomes undefined ends its line, so the stop before is needed.
      distance = Math.max(distance, isNaN(now[k]) === isNaN(drawn[k]) ? Math.abs(now[k] - drawn[k]) || 0 : 1);
    }
    if (distance < PIXEL && i < positions.length - 1) continue;
    if (distance >= 2 * PIXEL && kept.at(-1) !== i - 1) kept.push(i - 1);
    kept.push(i);
    drawn = now;
  }
  return kept;
}
