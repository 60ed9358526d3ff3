// Builds the context that panels get for one evaluation at one threshold, and keeps the state that Python does not
// share.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { LocalState, ViewContext } from "../model/context.ts";
import { scanThresholds } from "../model/goal.ts";
import { fold } from "../model/hierarchy.ts";
import { computeResults } from "../model/results.ts";
import { type CountedThreshold, moveThreshold } from "../model/threshold.ts";
import { repriced } from "../model/whatIf.ts";
import type { Cell, Page, Subject } from "../schema/page.ts";

type Outside = Pick<ViewContext, "selection" | "kernel" | "go" | "select" | "setParameters">;

export function useViewContext(page: Page, whole: Subject, counted: CountedThreshold, outside: Outside): ViewContext {
  const [local, setLocal] = useState<LocalState>({ tab: null, focus: null, prices: {}, highlighted: null });
  const change = (update: Partial<LocalState>) => setLocal((before) => ({ ...before, ...update }));
  const whatIf = useMemo(() => repriced(local.prices), [local.prices]);

  // Folding branches changes the class codes, so the selection and the kernel's rows no longer apply.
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
    whatIf,
    folded,
    unfolded: whole,
    results: useMemo(() => {
      const stops = tree ? counted.stops.map((stop) => ({ ...stop, tally: tree.merge(stop.tally) })) : counted.stops;
      return computeResults(page, subject, { ...counted, stops }, { whatIf });
    }, [subject, counted, whatIf]),
    scan: useMemo(() => scanThresholds(page, subject, whatIf), [subject, whatIf]),
    change,
    move: (to, handle) => outside.go(moveThreshold(counted.threshold, to, handle)),
    fold: (branches) => [setFolded(branches), select(null), outside.select(null), change({ focus: null })],
  };
}
