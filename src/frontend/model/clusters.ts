// The critical value that turns Wilson's interval for independent rows into the interval for rows in clusters.
// `intervals/design_effect.py` has the same arithmetic, and explains it.

import type { Definition } from "../schema/page.ts";
import type { Fields } from "./teaching/formula.ts";

type Sides = NonNullable<Definition["sides"]>;

const MIN_FREEDOM = 1e-3;
/** The cells that a review zone's unanswered rows are in, at its lower end and at its upper end. */
const OPEN_CELLS_AT_ENDS: Record<string, string>[] = [
  { open_positives: "tp", open_negatives: "fp" },
  { open_positives: "fn", open_negatives: "tn" },
];

/** It is NaN if the fields lack the products of the cells' counts within clusters. */
export function clusteredZ(fields: Fields, [part, rest]: Sides, z: number): number {
  const total = (names: string[], suffix = "") => names.reduce((sum, name) => sum + fields[name + suffix], 0);
  const influence = (name: string) => part.includes(name) ? total(rest) : -total(part);
  const names = [...part, ...rest];
  let [independent, clustered, alike, sizes] = [0, 0, 0, 0];
  for (const a of names) {
    independent += influence(a) ** 2 * fields[`${a}2`];
    for (const b of names) {
      const product = fields[`${a}_by_${b}`] ?? fields[`${b}_by_${a}`] ?? NaN;
      clustered += influence(a) * influence(b) * product;
      alike += influence(a) ** 2 * product;
      sizes += product;
    }
  }
  if (!(independent > 0)) return z * Math.sqrt(sizes / total(names, "2"));
  const clusters = total(names) ** 2 / sizes;
  const effect = Math.max(clustered / independent, 1) * clusters / Math.max(clusters - 1, MIN_FREEDOM);
  const estimated = student(z, Math.max(clusters * fields.clustered - 1, MIN_FREEDOM)) * Math.sqrt(effect);
  return Math.min(estimated, z * Math.sqrt(alike / independent));
}

/**
 * The same for a review zone, from the counts at its two ends. Recall, for one, is a share of the cells at the upper
 * end. It is NaN for a share that depends on both ends, such as coverage.
 */
export function clusteredZoneZ(ends: Fields[], sides: Sides, z: number): number {
  const sideOf = (name: string) => sides.findIndex((side) => side.includes(name));
  const end = OPEN_CELLS_AT_ENDS.findIndex((cells) =>
    Object.entries(cells).every(([open, cell]) => sideOf(open) === sideOf(cell))
  );
  if (end < 0) return NaN;
  const [part, rest] = sides.map((side) => side.filter((name) => !(name in OPEN_CELLS_AT_ENDS[end])));
  return clusteredZ(ends[end], [part, rest], z);
}

function student(z: number, freedom: number): number {
  const first = (z ** 3 + z) / 4;
  const second = (5 * z ** 5 + 16 * z ** 3 + 3 * z) / 96;
  const third = (3 * z ** 7 + 19 * z ** 5 + 17 * z ** 3 - 15 * z) / 384;
  return z + first / freedom + second / freedom ** 2 + Math.abs(third) / freedom ** 3;
}
