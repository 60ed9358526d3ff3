// Finds the cheapest review zone among the slider's stops, for costs or a prevalence that the reader has set.

import type { Page, Subject } from "../../schema/page.ts";
import { metricFunction } from "../results.ts";
import { fieldsAt, zoneFields } from "../stops.ts";
import type { WhatIf } from "../teaching/whatIf.ts";
import { type Threshold, zone } from "../threshold.ts";

/**
 * The cost is a term for the low end plus one for the high end, so a running minimum finds the best pair. It is null
 * if a review is free, since reviewing every doubtful row would then always win.
 */
export function cheapestZone(page: Page, subject: Subject, whatIf: WhatIf | null): Threshold | null {
  const { tally, prices } = subject;
  const stops = tally.thresholds.map((_, index) => fieldsAt(tally, index));
  if (!prices || !stops.length) return null;
  const adjusted = whatIf ?? ((fields) => fields);
  const { price_open_positives, price_open_negatives } = adjusted(stops[0]);
  const hasAmounts = prices.some(({ cell, price }) => cell[1] === 2 && typeof price === "string");
  if (!price_open_positives && !price_open_negatives && !hasAmounts) return null;

  const formula = metricFunction(page, "cost", "zone");
  const cost = (low: number, high: number) => formula(adjusted(zoneFields(stops[low], stops[high])));
  const byLow = stops.map((_, low) => cost(low, stops.length - 1));
  const isNoWorse = (value: number, than: number) => value <= than + 1e-13 * Math.abs(than);
  let [low, best] = [0, { low: 0, high: 0, cost: Infinity }];
  for (const high of stops.keys()) {
    if (isNoWorse(byLow[high], byLow[low])) low = high;
    const found = cost(low, high);
    if (isNoWorse(found, best.cost)) best = { low, high, cost: found };
  }
  return zone(tally.thresholds[best.low], tally.thresholds[best.high]);
}
