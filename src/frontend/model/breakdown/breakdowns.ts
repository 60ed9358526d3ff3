// Reads a page's breakdowns: its groups, periods, slices and folds, which are all named sets of rows.

import type { Breakdown, Counts, Page, Part, Subject, Tally } from "../../schema/page.ts";
import { computeResults, type ResultOptions, type Results } from "../results.ts";
import type { CountedThreshold } from "../threshold.ts";

export interface PageBreakdown extends Breakdown {
  /** Its position among the page's breakdowns. */
  index: number;
  /** The counts of each part, if this tally has them. */
  countsIn(tally: Tally): Counts[] | undefined;
}

export interface PartResults extends Part {
  /** Its position among the breakdown's parts. */
  index: number;
  results: Results;
}

export const PART_NOUNS = { slices: "slice", group: "group", time: "period", fold: "fold" };

/** Pages that were saved before `breakdowns` existed hold `groups` and `folds` instead. */
export function breakdownsOf(subject: Subject): PageBreakdown[] {
  if (subject.breakdowns) {
    return subject.breakdowns.map((one, index) => (
      { ...one, index, countsIn: (tally) => tally.parts?.breakdowns?.[index] }
    ));
  }
  return ([["group", "groups"], ["fold", "folds"]] as const)
    .filter(([, key]) => subject[key])
    .map(([kind, key], index) => (
      { kind, title: kind, parts: subject[key]!, index, countsIn: (tally) => tally.parts?.[key] }
    ));
}

/** The groups that a goal judges: those of the one group column, or the combinations of several. */
export function groupsOf(subject: Subject): PageBreakdown | undefined {
  return breakdownsOf(subject).findLast(({ kind }) => kind === "group");
}

/** The results of each part at this threshold. There are none if the page lacks any part's counts there. */
export function partResults(
  page: Page,
  subject: Subject,
  counted: CountedThreshold,
  breakdown: PageBreakdown,
  options: ResultOptions,
): PartResults[] {
  const isComplete = breakdown.parts.every((_, index) => isCounted(counted, breakdown, index));
  return isComplete ? countedPartResults(page, subject, counted, breakdown, options) : [];
}

/** The results of those parts whose counts the page has at this threshold. No gap or verdict may rest on them. */
export function countedPartResults(
  page: Page,
  subject: Subject,
  counted: CountedThreshold,
  breakdown: PageBreakdown,
  options: ResultOptions,
): PartResults[] {
  return breakdown.parts.flatMap((part, index) => {
    if (!isCounted(counted, breakdown, index)) return [];
    const pick = (tally: Tally) => breakdown.countsIn(tally)![index];
    return { ...part, index, results: computeResults(page, subject, counted, { ...options, pick, known: part.known }) };
  });
}

function isCounted({ stops }: CountedThreshold, breakdown: PageBreakdown, part: number): boolean {
  return stops.every(({ tally, index }) => {
    const counts = breakdown.countsIn(tally)?.[part];
    return counts && (counts.stops?.includes(index) ?? true);
  });
}
