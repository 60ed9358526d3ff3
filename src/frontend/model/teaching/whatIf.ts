// Adjusts a binary task's counts to other costs, or to another prevalence.

import type { Fields } from "./formula.ts";

export type WhatIf = (fields: Fields) => Fields;

/** Replaces the given costs. It is null if there are none to replace. */
export function withCosts(prices: Fields): WhatIf | null {
  return Object.keys(prices).length ? (fields) => ({ ...fields, ...prices }) : null;
}

const BY_CLASS = [
  {
    total: "positives",
    cells: ["tp", "fn", "open_positives"],
    sums: ["row_cost_positives", "amount_tp", "amount_total", "row_cost_zone_positives"],
    weight: "positive_weight",
  },
  {
    total: "negatives",
    cells: ["fp", "tn", "open_negatives"],
    sums: ["row_cost_negatives", "row_cost_zone_negatives"],
    weight: "negative_weight",
  },
];

/** Scales each class's weights to reach this prevalence, and keeps the total weight. `first` is applied beforehand. */
export function atPrevalence(prevalence: number, first: WhatIf | null): WhatIf {
  return (given) => {
    const fields: Fields = { ...first ? first(given) : given, projected: 1 };
    fields.row_cost_zone_negatives = fields.row_cost_zone - fields.row_cost_zone_positives;
    BY_CLASS.forEach(({ total, cells: all, sums, weight }, code) => {
      const cells = all.filter((cell) => cell in given); // Only a review zone has unanswered rows.
      const factor = (code ? 1 - prevalence : prevalence) * (given.positives + given.negatives) / given[total];
      for (const name of [total, ...cells, ...sums]) fields[name] *= factor;
      for (const name of [total, ...cells]) fields[`${name}2`] *= factor ** 2;
      fields[weight] = fields[`${total}2`] / fields[total];
    });
    fields.row_cost_zone = fields.row_cost_zone_positives + fields.row_cost_zone_negatives;
    return fields;
  };
}
