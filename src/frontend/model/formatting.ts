// Formats numbers and sentences for the page. Python formats them alike, and `tests/formatting.json` tests both.

import type { Subject } from "../schema/page.ts";
import type { Definition } from "../schema/page.ts";
import { type Fields, sum } from "./teaching/formula.ts";
import type { Metric } from "./results.ts";

/**
 * The significant digits that a float always holds. With more, 100 * (23 / 80) is 28.749999999999996 and rounds down.
 */
const RELIABLE_DIGITS = 15;
/** A goal allows a relative error of 1e-12, so a limit written with this many digits gives the same verdict. */
const LIMIT_DIGITS = 13;

/** How a metric is written, and the goal's limits on it. */
export type Style = Pick<Definition, "percent" | "bounded"> & { limits?: number[] };

const formats = new Map<string, Intl.NumberFormat>();

/** Rounds a number that is written in decimal. A tie goes away from zero. */
function format(decimal: string, options: Intl.NumberFormatOptions): string {
  const key = JSON.stringify(options);
  if (!formats.has(key)) formats.set(key, new Intl.NumberFormat("en-US", { ...options, signDisplay: "negative" }));
  return formats.get(key)!.format(decimal as `${number}`).replace("-", "−");
}

function decimalOf(value: number): string {
  return Number.isInteger(value) ? String(value) : value.toPrecision(RELIABLE_DIGITS);
}

function withDecimals(decimal: string, digits: number): string {
  return format(decimal, { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** Reads back a number that this module formatted. */
function parse(text: string): number {
  return parseFloat(text.replaceAll(",", "").replace("−", "-"));
}

export function fixed(value: number, digits: number): string {
  // A drag formats many numbers, and toFixed is several times quicker than Intl. But it rounds 1.005 down to 1.00.
  const nearTie = Math.abs(value * 10 ** digits % 1 - 0.5) < 1e-4;
  if (value >= 0 && value < 999 && digits <= 6 && !nearTie) return value.toFixed(digits);
  if (value > 0 && !digits && Number.isSafeInteger(value)) return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
  return withDecimals(decimalOf(value), digits);
}

/** Formats with at most this many significant digits. An exponent is used only below 1e-6 and from 1e21. */
export function significant(value: number, digits: number): string {
  // Intl takes a twentieth of a report's opening to load. It is needed only for a sign or a separator.
  if (value >= 0 && value < 900) {
    const decimal = Number(decimalOf(value));
    const pastTie = decimal * (1 + 2 * Number.EPSILON); // toPrecision alone rounds 1.005 down to 1.00.
    return String(digits < RELIABLE_DIGITS ? Number(pastTie.toPrecision(digits)) : decimal);
  }
  const text = format(decimalOf(value), { maximumSignificantDigits: digits });
  const shortest = String(parse(text));
  return shortest.includes("e") ? shortest.replace(/^-/, "−") : text;
}

/** Formats a count in full, never as "1.2e+3". A sum of weights keeps two decimals or, below 1, three digits. */
export function count(value: number): string {
  if (Number.isInteger(value)) return fixed(value, 0);
  return Math.abs(value) >= 1 ? fixed(value, 2) : significant(value, 3);
}

export function counted(value: number, noun: string, plural = `${noun}s`): string {
  return `${count(value)} ${value === 1 ? noun : plural}`;
}

/** Formats a share. It adds digits where rounding would give 0% or 100%, so 99.96% is not shown as "100.0%". */
export function percent(share: number, digits = 1): string {
  if (Number.isNaN(share)) return "undefined";
  const distance = 100 * Math.min(Math.abs(share), Math.abs(1 - share));
  while (distance > 5e-10 && distance < 0.5001 * 10 ** -digits) digits++;
  return `${fixed(share * 100, digits)}%`;
}

/** Formats a share that the user gave, such as a confidence or a prevalence: "95%", "0.25%". */
export function statedPercent(share: number): string {
  return `${significant(share * 100, 6)}%`;
}

/**
 * Formats a metric's value. It adds digits until the text is on the same side of each goal limit as the value, so that
 * 79.96% is not shown as "80.0%" beside a limit of 80%.
 */
export function valueText(metric: Style, value: number | null): string {
  if (value === null || Number.isNaN(value)) return "undefined";
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "−∞";
  const { limits = [] } = metric;
  const equal = limits.find((limit) => !side(value, limit));
  for (let extra = 0; extra < (equal === undefined ? RELIABLE_DIGITS : 1); extra++) {
    const text = withExtraDigits(metric, value, extra);
    const agrees = (limit: number) => side(parse(text) / (metric.percent ? 100 : 1), limit) === side(value, limit);
    if (limits.every(agrees)) return text;
  }
  return limitText(metric, equal ?? value);
}

function withExtraDigits(metric: Style, value: number, extra: number): string {
  if (metric.percent) return percent(value, 1 + extra);
  return metric.bounded ? fixed(value, 3 + extra) : amount(value, extra);
}

/** Formats a goal's limit as the user gave it, with no rounding. */
export function limitText(metric: Style, limit: number): string {
  return metric.percent ? `${significant(limit * 100, LIMIT_DIGITS)}%` : significant(limit, LIMIT_DIGITS);
}

/** A difference between two percentages is in percentage points: "5%" becomes "5 points". */
export function inPoints(text: string): string {
  return text === "1%" ? "1 point" : text.replace("%", " points");
}

/** Returns -1 below the limit, 1 above it, and 0 if a goal treats the two as equal. */
function side(value: number, limit: number): number {
  return Math.abs(value - limit) <= 1e-12 * Math.abs(limit) ? 0 : Math.sign(value - limit);
}

/** Formats a number that has no upper limit, such as a cost, with `extra` digits more than usual. */
export function amount(value: number, extra = 0): string {
  const size = Math.abs(value);
  if (size && size < 0.01) return significant(value, 3 + extra);
  return fixed(value, (Number.isInteger(value) || size >= 1000 ? 0 : size >= 1 ? 2 : 3) + extra);
}

/** Formats a score briefly, but with enough digits to tell it apart from 0, 1 and the threshold. */
export function scoreText(score: number, threshold: number | null = null): string {
  const misleads = (shown: number) =>
    shown !== score && (shown === 1 || (threshold !== null && (shown >= threshold) !== (score >= threshold)));
  if (score !== 0 && Math.abs(score) < 0.001) {
    let digits = 2;
    while (digits < 16 && misleads(+score.toExponential(digits))) digits++;
    return score.toExponential(digits);
  }
  let digits = 4;
  while (digits < 17 && misleads(+score.toFixed(digits))) digits++;
  return withDecimals(score.toFixed(digits), digits);
}

/** Formats a threshold with all of its digits, since rounding could change the counts. `shownValue` shortens one. */
export function thresholdText(threshold: number): string {
  const text = significant(threshold, RELIABLE_DIGITS);
  return !Number.isFinite(threshold) || parse(text) === threshold ? text : String(threshold).replace(/^-/, "−");
}

/** Puts a name in quotes for use in a sentence, unless it is one plain word: "174 “8” rows". */
export function inText(name: string): string {
  return /^\p{L}[\p{L}-]*$/u.test(name) ? name : `“${name}”`;
}

type Weighting = Pick<Subject, "weighted" | "projected">;

/** Whether counts are sums of weights, as they are in a projection too, and not numbers of rows. */
export function hasWeightedCounts({ weighted, projected }: Weighting): boolean {
  return weighted || Boolean(projected);
}

/** The noun for what a subject's counts count. */
export function rowNoun(subject: Weighting): string {
  return hasWeightedCounts(subject) ? "weighted row" : "row";
}

/** Matches the first count in a sentence that a noun follows: the second one in "{tp} of the {tp + fn} rows". */
const COUNT_BEFORE_NOUN = /\{(?!positive|negative)[^}]+\}(?! of )/;

/** The metric's plain sentence with the counts filled in, or why it has no value. */
export function sentence(metric: Metric, fields: Fields, subject: Weighting & Pick<Subject, "classes">): string {
  if (metric.unavailable) {
    return "This metric is computed from whole rows, and the page has it only at some thresholds.";
  }
  let template = Number.isNaN(metric.value) ? metric.undefined : metric.sentence;
  if (hasWeightedCounts(subject)) template = template.replace(COUNT_BEFORE_NOUN, "$& weighted");
  return template.replace(/\{(.+?)\}/g, (_, key: string) => {
    if (key === "positive" || key === "negative") return inText(subject.classes[key === "positive" ? 0 : 1]);
    return count(sum(key.split(" + "), (name) => fields[name]));
  });
}

const listFormats: Partial<Record<Intl.ListFormatType, Intl.ListFormat>> = {};

/** Writes "a, b and c", or "a, b or c". */
export function listed(items: string[], type: Intl.ListFormatType = "conjunction"): string {
  return (listFormats[type] ??= new Intl.ListFormat("en-GB", { type })).format(items);
}
