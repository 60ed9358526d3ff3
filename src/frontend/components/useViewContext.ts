// Builds the context that panels get for one evaluation at one threshold, and keeps the state that Python does not
// share.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { LocalState, ViewContext } from "../model/context.ts";
import { scanThresholds } from "../model/goal.ts";
import { fold } from "../model/hierarchy.ts";
import { computeResults } from "../model/results.ts";
import { type CountedThreshold, moveThreshold } from "../model/threshold.ts";
import { withCosts } from "../model/whatIf.ts";
import type { Cell, Page, Subject } from "../schema/page.ts";

type FromParent = Pick<ViewContext, "selection" | "kernel" | "go" | "select" | "setParameters">;

export function useViewContext(
  page: Page,
  unfolded: Subject,
  counted: CountedThreshold,
  parent: FromParent,
): ViewContext {
  const [local, setLocal] = useState<LocalState>({
    tab: null,
    focus: null,
    prices: {},
    highlighted: null,
    rowSet: null,
  });
  const change = (update: Partial<LocalState>) => setLocal((before) => ({ ...before, ...update }));
  const whatIf = useMemo(() => withCosts(local.prices), [local.prices]);

  // Folding branches changes the class codes, so the selection and the kernel's rows no longer apply.
  const [folded, setFolded] = useState<string[]>([]);
  const [selection, select] = useState<Cell | null>(null);
  const tree = useMemo(() => folded.length ? fold(page, unfolded, folded) : null, [unfolded, folded]);
  const subject = tree?.subject ?? unfolded;
  const own = tree ? { selection, select, kernel: undefined } : parent;
  useLayoutEffect(() => {
    if (parent.selection) setFolded([]);
  }, [String(parent.selection)]);
  useLayoutEffect(() => {
    if (own.selection) change({ rowSet: null });
  }, [String(own.selection)]);

  return {
    ...local,
    ...parent,
    ...own,
    page,
    subject,
    whatIf,
    folded,
    unfolded,
    results: useMemo(() => {
      const stops = tree ? counted.stops.map((stop) => ({ ...stop, tally: tree.merge(stop.tally) })) : counted.stops;
      return computeResults(page, subject, { ...counted, stops }, { whatIf });
    }, [subject, counted, whatIf]),
    scan: useMemo(() => scanThresholds(page, subject, whatIf), [subject, whatIf]),
    change,
    showRows(set) {
      own.select(set?.kind === "cell" ? set.cell : null);
      change({ rowSet: set?.kind === "cell" ? null : set });
    },
    move: (to, handle) => parent.go(moveThreshold(counted.threshold, to, handle)),
    fold(branches) {
      setFolded(branches);
      select(null);
      parent.select(null);
      change({ focus: null, rowSet: null });
    },
  };
}
