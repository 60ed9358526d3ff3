// A binary task's counts under other prices, or at another prevalence.

import type { Fields } from "./formula.ts";

export type Alter = (fields: Fields) => Fields;

export function repriced(prices: Fields): Alter | null {
  return Object.keys(prices).length ? (fields) => ({ ...fields, ...prices }) : null;
}

const BY_CLASS = [
  { total: "positives", cells: ["tp", "fn"], sums: ["row_cost_positives", "amount_tp", "amount_total"] },
  { total: "negatives", cells: ["fp", "tn"], sums: ["row_cost_negatives"] },
];

/** Scales each class's weights, and keeps their total. */
export function atPrevalence(prevalence: number, first: Alter | null): Alter {
  return (given) => {
    const fields = { ...first ? first(given) : given };
    BY_CLASS.forEach(({ total, cells, sums }, code) => {
      const factor = (code ? 1 - prevalence : prevalence) * (given.positives + given.negatives) / given[total];
      for (const name of [total, ...cells, ...sums]) fields[name] *= factor;
      for (const name of cells) fields[`${name}2`] *= factor ** 2;
    });
    return fields;
  };
}
