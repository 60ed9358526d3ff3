// Draws the rows as dots, coloured by their cell of the confusion matrix.

import { count, counted, inText } from "../../../model/formatting.ts";
import { type Fields, sum } from "../../../model/teaching/formula.ts";
import { type FormulaFields, highlightOf } from "../../../model/teaching/formulaText.ts";

const DOTS_PER_LINE = 32;
const MAX_DOTS = 600;
const DOT_SPACING = 12;
const KINDS = [
  [
    { field: "tp", name: "caught (TP)", style: "cl-dot-right cl-dot-full" },
    { field: "open_positives", name: "with no answer", style: "cl-dot-open" },
    { field: "fn", name: "missed (FN)", style: "cl-dot-wrong" },
  ],
  [
    { field: "fp", name: "false alarms (FP)", style: "cl-dot-wrong cl-dot-full" },
    { field: "open_negatives", name: "with no answer", style: "cl-dot-open" },
    { field: "tn", name: "correctly not flagged (TN)", style: "cl-dot-right" },
  ],
];

/** How many rows a dot stands for: 1, 2 or 5 times a power of ten. */
function rowsPerDot(total: number): number {
  const power = 10 ** Math.floor(Math.log10(total / MAX_DOTS));
  const unit = [1, 2, 5, 10].map((factor) => factor * power).find((unit) => total / unit <= MAX_DOTS)!;
  return total >= 10 ? Math.max(unit, 1) : Number.isInteger(total) ? 1 : unit;
}

function circles(from: number, to: number): string {
  let path = "";
  for (let i = from; i < to; i++) {
    path += `M${(i % DOTS_PER_LINE) * DOT_SPACING + 2},${
      Math.floor(i / DOTS_PER_LINE) * DOT_SPACING + 6
    }a4,4 0 1,0 8,0a4,4 0 1,0 -8,0`;
  }
  return path;
}

export function Dots(
  { cells, names, noun, highlighted }: {
    cells: Fields;
    names: string[];
    noun: string;
    highlighted: FormulaFields | null;
  },
) {
  const halves = KINDS.map((kinds) => kinds.filter(({ field }) => field in cells));
  const rows = (kinds: typeof KINDS[0]) => sum(kinds, ({ field }) => cells[field]);
  const unit = rowsPerDot(rows(halves.flat()));
  return (
    <div class="cl-dots" data-view="dots" data-unit={unit}>
      {halves.map((kinds, code) => {
        // A dot keeps its position, and only changes its style as the threshold passes it.
        const upTo = (end: number) => Math.round(rows(kinds.slice(0, end)) / unit);
        const lines = Math.ceil(upTo(kinds.length) / DOTS_PER_LINE);
        return (
          <div key={code}>
            <div>
              <b>Actually {inText(names[code])}</b> <span class="cl-aside">· {counted(rows(kinds), noun)}</span>
            </div>
            <svg viewBox={`0 0 ${DOTS_PER_LINE * DOT_SPACING} ${lines * DOT_SPACING}`} aria-hidden="true">
              {kinds.map(({ field, style }, i) => (
                <path
                  key={field}
                  class={style}
                  data-dots={field}
                  data-lit={highlightOf(highlighted, [field])}
                  d={circles(upTo(i), upTo(i + 1))}
                />
              ))}
            </svg>
            <div class="cl-key">
              {kinds.map(({ field, name, style }) => (
                <span key={field} data-lit={highlightOf(highlighted, [field])}>
                  <svg viewBox="0 0 12 12" aria-hidden="true">
                    <path class={style} d={circles(0, 1)} />
                  </svg>
                  {count(cells[field])} {cells[field] === 1 ? name.replace("alarms", "alarm") : name}
                </span>
              ))}
            </div>
          </div>
        );
      })}
      <div class="cl-note">
        A dot is {unit === 1 ? `one ${noun}` : `about ${count(unit)} ${noun}s`}. Filled dots are flagged.
      </div>
    </div>
  );
}
