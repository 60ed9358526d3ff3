// Builds the context that panels get for one evaluation at one threshold.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { LocalState, ViewContext } from "../model/context.ts";
import { scanThresholds } from "../model/goal.ts";
import { fold } from "../model/hierarchy.ts";
import { branchesText, readBranches, readState, stateChanges } from "../model/localState.ts";
import { computeResults } from "../model/results.ts";
import { cellSetting } from "../model/settings.ts";
import { type CountedThreshold, moveThreshold } from "../model/threshold.ts";
import { withCosts } from "../model/teaching/whatIf.ts";
import type { Page, Subject } from "../schema/page.ts";

export type FromParent = Pick<ViewContext, "selection" | "kernel" | "go" | "select" | "setParameters" | "settings">;
type Focusing = Pick<ViewContext, "part" | "canShowPart" | "showPart">;

export function useViewContext(
  page: Page,
  unfolded: Subject,
  counted: CountedThreshold,
  parent: FromParent & Focusing,
): ViewContext {
  const { settings } = parent;

  // Folding branches changes the class codes, so the selection and the kernel's rows no longer apply.
  const foldedText = parent.selection ? null : settings.get("fold");
  const folded = useMemo(() => readBranches(unfolded, foldedText), [unfolded, foldedText]);
  const tree = useMemo(() => folded.length ? fold(page, unfolded, folded) : null, [unfolded, folded]);
  const subject = tree?.subject ?? unfolded;
  const own = tree ? { ...cellSetting(settings, "fold.cell", subject), kernel: undefined } : parent;
  useLayoutEffect(() => {
    // Python can select a cell at any time, and it means the unfolded classes.
    if (parent.kernel && parent.selection) settings.set({ fold: null, rows: null });
  }, [String(parent.selection)]);

  const stored = readState(settings, subject);
  const rowSet = useMemo(() => stored.rowSet, [JSON.stringify(stored.rowSet)]);
  const whatIf = useMemo(() => withCosts(stored.prices), [JSON.stringify(stored.prices)]);
  const [highlighted, setHighlighted] = useState<LocalState["highlighted"]>(null);

  function change({ highlighted, ...update }: Partial<LocalState>) {
    if (highlighted !== undefined) setHighlighted(highlighted);
    if (Object.keys(update).length) settings.set(stateChanges(subject, update));
  }

  return {
    ...stored,
    ...parent,
    ...own,
    rowSet,
    highlighted,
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
    select(cell) {
      own.select(cell);
      if (cell) change({ rowSet: null });
    },
    showRows(set) {
      own.select(set?.kind === "cell" ? set.cell : null);
      change({ rowSet: set });
    },
    move: (to, handle) => parent.go(moveThreshold(counted.threshold, to, handle)),
    fold(branches) {
      parent.select(null);
      settings.set({ fold: branchesText(unfolded, branches), ...stateChanges(subject, { focus: null, rowSet: null }) });
    },
  };
}
