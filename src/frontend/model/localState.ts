// Reads a view's local state from its settings, and writes it back. Text that does not suit the page is ignored.

import type { Subject } from "../schema/page.ts";
import type { LocalState, RowSet } from "./context.ts";
import type { Fields } from "./teaching/formula.ts";
import { branchesAt } from "./hierarchy.ts";
import { CELL_FIELDS } from "./results.ts";
import { focusName, parseIndex, parseNumber, type SettingChanges, type Settings } from "./settings.ts";

/** The pointer's highlight is no part of the view. */
export type StoredState = Omit<LocalState, "highlighted">;

const PRICED_CELLS = [[0, 0], [0, 1], [1, 0], [1, 1], [0, 2], [1, 2]];
const CLASS_COUNTS = ["rows", "fp", "fn"] as const;

export function readState(settings: Settings, subject: Subject): StoredState {
  const choices = subject.comparison?.models.length ?? subject.classes.length;
  const focus = subject.binary || subject.residuals ? null : parseIndex(settings.get(focusName(subject)), choices);
  return {
    tab: settings.get("tab"),
    focus,
    explained: subject.binary ? 0 : parseIndex(settings.get("explain"), choices) ?? focus ?? 0,
    prices: readPrices(settings, subject),
    rowSet: readRowSet(settings.get("rows"), subject),
  };
}

export function stateChanges(subject: Subject, update: Partial<StoredState>): SettingChanges {
  const { tab, focus, explained, prices, rowSet } = update;
  const changes: SettingChanges = {};
  if (tab !== undefined) changes.tab = tab;
  if (focus !== undefined) {
    changes[focusName(subject)] = focus === null ? null : String(focus);
    changes.explain = null;
  }
  if (explained !== undefined) changes.explain = String(explained);
  if (rowSet !== undefined) changes.rows = rowSetText(rowSet);
  if (prices) {
    for (const [actual, predicted] of PRICED_CELLS) {
      const field = CELL_FIELDS[actual][predicted];
      changes[`cost_${field}`] = prices[`price_${field}`]?.toString() ?? null;
    }
  }
  return changes;
}

/** Only the costs that the Costs tab lets the reader edit. */
function readPrices(settings: Settings, { prices, constants, table }: Subject): Fields {
  const edited: Fields = {};
  if (!prices || !constants) return edited;
  for (const [actual, predicted] of PRICED_CELLS) {
    const field = CELL_FIELDS[actual][predicted];
    const given = prices.find(({ cell }) => cell[0] === actual && cell[1] === predicted);
    const isEditable = given
      ? typeof given.price === "number"
      : actual !== predicted && (predicted < 2 || table === "zone");
    const price = parseNumber(settings.get(`cost_${field}`));
    if (isEditable && price !== null) edited[`price_${field}`] = price;
  }
  return edited;
}

/** "mistakes", or a class and one of its counts, such as "3,fp". The other sets follow from a selected cell. */
function rowSetText(set: RowSet | null): string | null {
  if (set?.kind === "class") return `${set.code},${set.count}`;
  if (set?.kind === "rest") return `${set.code},tn`;
  if (set?.kind === "distance") return `${set.steps},steps`;
  return set?.kind === "mistakes" ? "mistakes" : null;
}

function readRowSet(text: string | null, subject: Subject): RowSet | null {
  if (text === null) return null;
  if (text === "mistakes") return { kind: "mistakes" };
  const [codeText, countText] = text.split(",");
  if (countText === "steps") {
    const steps = parseIndex(codeText, Infinity);
    return steps && subject.tree ? { kind: "distance", steps } : null;
  }
  const code = subject.residuals ? null : parseIndex(codeText, subject.classes.length);
  if (code !== null && countText === "tn" && subject.tally.labels) {
    return { kind: "rest", code, cell: [1, 1], threshold: null, total: 0 }; // `openSet` fills in the last two.
  }
  const count = CLASS_COUNTS.find((one) => one === countText);
  return code !== null && count ? { kind: "class", code, count } : null;
}

function allBranches({ tree }: Subject): string[] {
  const paths = tree?.paths ?? [];
  const depth = Math.max(0, ...paths.map((path) => path.length));
  return Array.from({ length: depth }, (_, i) => branchesAt(paths, i + 1)).flat();
}

/** Folded branches are kept as their positions among all branches, because their names can be long. */
export function branchesText(subject: Subject, folded: string[]): string | null {
  const all = allBranches(subject);
  return folded.map((key) => all.indexOf(key)).join(",") || null;
}

export function readBranches(subject: Subject, text: string | null): string[] {
  if (!text) return [];
  const all = allBranches(subject);
  const positions = text.split(",").map((position) => parseIndex(position, all.length));
  return positions.filter((position) => position !== null).map((position) => all[position]);
}
