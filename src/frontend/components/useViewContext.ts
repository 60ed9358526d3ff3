// Builds the scene of one subject at one stop, and keeps the state that only the page has.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Cell, Page, Subject } from "../schema/page.ts";
import { survey } from "../model/goal.ts";
import { read } from "../model/results.ts";
import type { Local, Scene } from "../model/context.ts";
import { moved, type Stop } from "../model/stops.ts";
import { fold } from "../model/hierarchy.ts";
import { repriced } from "../model/whatIf.ts";

type Outside = Pick<Scene, "selection" | "kernel" | "go" | "select" | "turn">;

export function useScene(page: Page, whole: Subject, stop: Stop, outside: Outside): Scene {
  const [local, setLocal] = useState<Local>({ tab: null, focus: null, prices: {}, lit: null });
  const change = (update: Partial<Local>) => setLocal((before) => ({ ...before, ...update }));
  const alter = useMemo(() => repriced(local.prices), [local.prices]);

  // With branches folded the classes are others, so Python's selection and rows do not apply.
  const [folded, setFolded] = useState<string[]>([]);
  const [selection, select] = useState<Cell | null>(null);
  const tree = useMemo(() => folded.length ? fold(page, whole, folded) : null, [whole, folded]);
  const subject = tree?.subject ?? whole;
  const own = tree ? { selection, select, kernel: undefined } : outside;
  useLayoutEffect(() => void (outside.selection && setFolded([])), [String(outside.selection)]);
  useLayoutEffect(() => void (own.selection && change({ tab: whole.lists ? "lists" : "rows" })), [
    String(own.selection),
  ]);

  return {
    ...local,
    ...outside,
    ...own,
    page,
    subject,
    alter,
    folded,
    unfolded: whole,
    reading: useMemo(
      () => read(page, subject, tree ? { ...stop, tally: tree.merge(stop.tally) } : stop, { alter }),
      [subject, stop, alter],
    ),
    survey: useMemo(() => survey(page, subject, alter), [subject, alter]),
    change,
    move: (to, end) => outside.go(moved(stop, to, end)),
    fold: (branches) => [setFolded(branches), select(null), outside.select(null), change({ focus: null })],
  };
}
