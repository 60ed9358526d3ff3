// Numbers and sentences as the page words them.

import type { Definition } from "../page.ts";
import { type Fields, sum } from "./formula.ts";
import type { Metric } from "./reading.ts";

const formats = new Map<number, Intl.NumberFormat>();

export function fixed(value: number, digits: number): string {
  // Several times quicker than Intl, and a drag writes many.
  if (value >= 0 && value < 999) return value.toFixed(digits);
  if (value > 0 && !digits && Number.isSafeInteger(value)) return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
  if (!formats.has(digits)) {
    const options = { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay: "negative" } as const;
    formats.set(digits, new Intl.NumberFormat("en-US", options));
  }
  return formats.get(digits)!.format(value).replace("-", "−");
}

/** In full, never "1.2e+3". A sum of weights keeps two decimals, or three digits. */
export function count(value: number): string {
  if (Number.isInteger(value)) return fixed(value, 0);
  return Math.abs(value) >= 1 ? fixed(value, 2) : String(+value.toPrecision(3));
}

export function counted(value: number, noun: string, plural = `${noun}s`): string {
  return `${count(value)} ${value === 1 ? noun : plural}`;
}

/** With more digits where rounding would claim all or nothing: 99.96% is not "100.0%". */
export function percent(share: number, digits = 1): string {
  if (Number.isNaN(share)) return "undefined";
  const gap = 100 * Math.min(Math.abs(share), Math.abs(1 - share));
  while (digits < 6 && gap > 5e-10 && gap < 0.5001 * 10 ** -digits) digits++;
  return `${fixed(share * 100, digits)}%`;
}

export function valueText(metric: Pick<Definition, "percent" | "bounded">, value: number | null): string {
  if (value === null || Number.isNaN(value)) return "undefined";
  if (!Number.isFinite(value)) return "∞";
  return metric.percent ? percent(value) : metric.bounded ? fixed(value, 3) : amount(value);
}

/** A number with no upper limit, such as a cost. */
export function amount(value: number): string {
  const size = Math.abs(value);
  if (size && size < 0.01) return String(+value.toPrecision(3)).replace("-", "−");
  return fixed(value, Number.isInteger(value) || size >= 1000 ? 0 : size >= 1 ? 2 : 3);
}

/** Short, but with the digits that tell it apart from 0, 1 and the threshold. */
export function scoreText(score: number, threshold: number | null = null): string {
  const misleads = (shown: number) =>
    shown !== score && (shown === 1 || (threshold !== null && shown >= threshold !== score >= threshold));
  if (score !== 0 && Math.abs(score) < 0.001) {
    let digits = 2;
    while (digits < 16 && misleads(+score.toExponential(digits))) digits++;
    return score.toExponential(digits);
  }
  let digits = 4;
  while (digits < 17 && misleads(+score.toFixed(digits))) digits++;
  return fixed(score, digits);
}

/** "0.35" when that is exact, else "about 0.545". */
export function roughly(threshold: number): string {
  const short = +threshold.toPrecision(3);
  return short === threshold ? String(short) : `about ${short === 1 ? scoreText(threshold) : short}`;
}

/** A name inside a sentence, in quotes unless it is one plain word: "174 “8” rows". */
export function inText(name: string): string {
  return /^\p{L}[\p{L}-]*$/u.test(name) ? name : `“${name}”`;
}

/** The metric's plain sentence with the counts filled in, or why it has no value. */
export function sentence(metric: Metric, fields: Fields, classes: string[]): string {
  if (metric.unavailable) return "It needs whole rows, which this page has counted at some thresholds only.";
  const template = Number.isNaN(metric.value) ? metric.undefined : metric.sentence;
  return template.replace(/\{(.+?)\}/g, (_, key: string) => {
    if (key === "positive" || key === "negative") return inText(classes[+(key === "negative")]);
    return count(sum(key.split(" + "), (name) => fields[name]));
  });
}
