// The counts with a threshold for each group or class. They are the sums of each one's counts at its own threshold.

import type { Counts, Subject, Tally } from "../../schema/page.ts";
import { fieldsAt, stopAt, valueAt } from "../stops.ts";
import { type Fields, sum } from "../teaching/formula.ts";

/** Where one group's or class's counts are. */
interface Source {
  tally: Tally;
  index: number;
}

const ADDS_UP = /^((tp|fp|positives|negatives|right|wrong|unanswered|total)2?|cost|(row_cost|amount)_\w+)$/;
const CONSTANT = /^(price_\w+|beta|projected|(positive|negative)_weight)$/;
const FROM_AMOUNTS = /^(cost|(row_cost|amount)_\w+)$/;

/** Null if the page has no counts for some group or class at its threshold. */
export function tallyOfEach(subject: Subject, values: number[], extra: Tally | null): Tally | null {
  const tallies = [...subject.slider!.counted, ...extra?.each ? [extra] : []];
  const exact = tallies.find(({ each }) => String(each) === String(values));
  if (exact || !subject.each) return exact ?? null;

  const sources: Source[] = [];
  for (const [code, value] of values.entries()) {
    const counted = tallies.find(({ each }) => each![code] === value);
    const source = counted ? { tally: counted, index: 0 } : stopAt(subject, value);
    if (!source) return null;
    sources.push(source);
  }
  // After the classes come the rows that have no top class. No threshold changes their counts.
  if (!subject.binary) sources.push({ tally: subject.tally, index: 0 });
  const byEach = sources.map(({ tally, index }, code) => countsAt(tally.byEach![code], index));
  const breakdowns = subject.each.members.map((parts, breakdown) =>
    parts?.map((codes, part) => {
      const own = codes.map((code) => byEach[code]);
      return own.length === 1 ? own[0] : added(subject.tally.parts!.breakdowns![breakdown][part], own);
    })
  );
  return {
    thresholds: [],
    positions: [],
    each: values,
    ...added(subject.tally, byEach),
    ...!subject.binary && { pairs: pairsOf(sources) },
    byEach,
    parts: { breakdowns: breakdowns as Counts[][] }, // The other breakdowns cut across the groups, and have no counts.
  };
}

function countsAt({ fields = {}, withheld }: Counts, index: number): Counts {
  const entries = Object.entries(fields).map(([name, series]) => [name, valueAt(series, index)]);
  return { fields: Object.fromEntries(entries), withheld };
}

/** The sums of the parts' counts. `whole` gives the fields that no threshold changes, such as the costs. */
function added(whole: Counts, parts: Counts[]): Counts {
  const { withheld } = parts[0];
  const fields: Fields = {};
  for (const [name, series] of Object.entries(whole.fields!)) {
    if (withheld && FROM_AMOUNTS.test(name)) fields[name] = NaN;
    else if (ADDS_UP.test(name)) fields[name] = sum(parts, (part) => valueAt(part.fields![name] ?? 0, 0));
    else if (CONSTANT.test(name) || series === 0) fields[name] = valueAt(series, 0);
    else fields[name] = NaN; // Only some intervals read such a field, and those are then unavailable.
  }
  return { fields, withheld };
}

/** The matrix's entries, each answered or not at the threshold of its top class. */
function pairsOf(sources: Source[]): Counts["pairs"] {
  const entries = [...new Set(sources.map(({ tally }) => tally))].flatMap((tally) => {
    const { actual, predicted, count, until } = tally.pairs!;
    return [...count.keys()].filter((i) => sources[predicted[i]].tally === tally).map((i) => ({
      actual: actual[i],
      predicted: predicted[i],
      count: count[i],
      until: Number(sources[predicted[i]].index < until![i]),
    }));
  }).sort((a, b) => a.actual - b.actual || a.predicted - b.predicted);
  const column = (name: keyof typeof entries[number]) => entries.map((entry) => entry[name]);
  return { actual: column("actual"), predicted: column("predicted"), count: column("count"), until: column("until") };
}

/** One group's counts, or those of the rows whose top class is this one. */
export function fieldsOfOne({ tally, index }: Source, code: number): Fields {
  return fieldsAt(tally.byEach![code], index);
}
