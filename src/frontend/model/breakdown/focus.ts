// Turns a page's subject into that of one part of a breakdown: a group, a period, a slice or a fold.

import type {
  Bin,
  Counts,
  KeptLists,
  KeptRows,
  PartPage,
  Residuals,
  Slider,
  Subject,
  Tally,
} from "../../schema/page.ts";
import type { Place } from "../context.ts";
import { count } from "../formatting.ts";
import { parseIndex } from "../settings.ts";

/** Null unless the text is the place of a part that this page may show. */
export function parsePlace({ breakdowns = [], focus }: Subject, text: string | null): Place | null {
  const [first, second = null] = text?.split(",") ?? [null];
  const breakdown = parseIndex(first, breakdowns.length);
  if (!focus || breakdown === null || focus.withheld.includes(breakdown)) return null;
  const part = parseIndex(second, breakdowns[breakdown].parts.length);
  return part === null ? null : [breakdown, part];
}

/** Such as "race = Asian", "fold 2" or, for a slice, its conditions. */
export function partName({ breakdowns }: Subject, [breakdown, part]: Place): string {
  const { kind, title, parts } = breakdowns![breakdown];
  const { name } = parts[part];
  if (kind === "slices") return name;
  return kind === "group" ? `${title} = ${name}` : `${title} ${name}`;
}

/** The part's counts in place of those of all rows. `added` has those that its breakdown does not hold. */
export function partTally(tally: Tally, [breakdown, part]: Place, added: Counts): Tally {
  const { thresholds, positions, each, shortest } = tally;
  const counts = tally.parts!.breakdowns![breakdown][part];
  return {
    ...{ thresholds, positions, each, shortest },
    ...counts,
    ...added,
    fields: { ...counts.fields, ...added.fields },
    values: { ...counts.values, ...added.values },
  };
}

/** What describes the input as a whole and holds for any of its parts. Nothing else is taken over. */
const SHARED = [
  "table",
  "title",
  "classes",
  "binary",
  "noAnswer",
  "weighted",
  "clustered",
  "tuned",
  "threshold",
  "stated",
  "corrections",
  "tree",
] as const;

export function partSubject(whole: Subject, place: Place, part: PartPage): Subject {
  const shared = Object.fromEntries(SHARED.map((name) => [name, whole[name]])) as Pick<Subject, typeof SHARED[number]>;
  const has = (name: string) => part.own.metrics.some((metric) => metric.name === name);
  return {
    ...shared,
    doubts: [],
    summary: null,
    headline: whole.headline.filter(has),
    withholding: whole.withholding?.filter(has),
    watched: whole.watched,
    tally: partTally(whole.tally, place, part.counts),
    slider: whole.slider && partSlider(whole, place, part),
    residuals: whole.residuals && partResiduals(whole.residuals, part),
    rows: whole.rows && ("absent" in whole.rows ? whole.rows : noRows(whole.rows)),
    lists: whole.lists && ("absent" in whole.lists ? whole.lists : noLists(whole.lists)),
    ...part.own,
  };
}

function partSlider({ slider, focus }: Subject, place: Place, { histogram, rooted, peak, counted }: PartPage): Slider {
  const halves = histogram.map((above, half) =>
    focus!.bars
      .map((bar, i): Bin => {
        const [from, beyond] = [above[i], above[i + 1]];
        return { ...bar, side: half ? -1 : 1, from, beyond, Rows: count(from - beyond) };
      })
      .filter(({ from, beyond }) => from !== beyond)
  );
  const [upper, lower] = halves.map((bins) => Math.max(0, ...bins.map(({ from, beyond }) => from - beyond)));
  return {
    ...slider!,
    counted: slider!.counted.map((tally, i) => partTally(tally, place, counted[i])),
    bins: halves.flat(),
    tallest: [upper, lower],
    rooted,
    peak,
  };
}

/** A part keeps the grids of all rows, so that the two can be compared and a selected cell keeps its meaning. */
function partResiduals(whole: Residuals, { grids }: PartPage): Residuals {
  function recounted<Cell extends object>(cells: Cell[], counts: number[]) {
    const most = Math.max(...counts);
    return cells
      .map((cell, i) => ({ ...cell, count: counts[i], depth: Math.sqrt(counts[i] / most), Rows: count(counts[i]) }))
      .filter((cell) => cell.count > 0);
  }
  return { ...whole, cells: recounted(whole.cells, grids[0]), errors: recounted(whole.errors, grids[1]) };
}

/** The tables of a part whose rows the page does not hold. A widget asks the kernel for them. */
function noRows({ columns, indexName, predicted, score, pictures }: KeptRows): KeptRows {
  return {
    ...{ indexName, index: [], actual: [], predicted: predicted && [], score: score && [], pictures: pictures && [] },
    columns: columns.map((column) => ({ ...column, values: [] })),
    mostWrong: 0,
    mostRight: 0,
  };
}

function noLists({ columns, indexName }: KeptLists): KeptLists {
  return { indexName, index: [], columns: columns.map((column) => ({ ...column, values: [] })), lists: [], most: 0 };
}
