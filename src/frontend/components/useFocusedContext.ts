// Builds the panels' context for all rows or, while the page is focused on a part of a breakdown, for that part.

import { useMemo } from "preact/hooks";
import type { Place, RowSet, ViewContext } from "../model/context.ts";
import { parsePlace, partName, partSubject, partTally } from "../model/breakdown/focus.ts";
import { scanThresholds } from "../model/goal.ts";
import { stateChanges } from "../model/localState.ts";
import { computeResults } from "../model/results.ts";
import { type CountedThreshold, findCounts, nearestOnSlider, sameThreshold } from "../model/threshold.ts";
import type { Page, PartPage, Subject, Tally } from "../schema/page.ts";
import { useTimedOut } from "./activity.ts";
import { type FromParent, useViewContext } from "./useViewContext.ts";

interface Parent extends FromParent {
  place: string | null;
  /** The part that the kernel has sent, because the page does not hold it. */
  fetched?: PartPage | null;
  setPlace(place: string | null): void;
}

export function useFocusedContext(
  page: Page,
  whole: Subject,
  counted: CountedThreshold,
  { place: text, fetched, setPlace, ...parent }: Parent,
): ViewContext {
  const { kernel, settings } = parent;
  const find = (place: Place) => [...whole.focus!.parts, fetched].find((one) => one?.place === String(place));
  const place = parsePlace(whole, text);
  const data = place && find(place);
  useTimedOut(Boolean(kernel && place && !data)); // The page shows all rows until the kernel has sent the part.

  const subject = useMemo(() => data ? partSubject(whole, place, data) : whole, [whole, data]);
  const own = useMemo(() => data ? countsOfPart(subject, place, counted) : counted, [subject, counted]);
  const snapped = !sameThreshold(own.threshold, counted.threshold);

  function showPart(to: Place | null, rows?: RowSet) {
    parent.select(rows?.kind === "cell" ? rows.cell : null);
    settings.set(stateChanges(whole, { rowSet: rows ?? null, focus: null }));
    setPlace(to && String(to));
  }

  const context = useViewContext(page, subject, own, {
    ...parent,
    kernel: kernel && data ? { ...kernel, rows: (request) => kernel.rows({ ...request, place: data.place }) } : kernel,
    part: data ? { place, name: partName(whole, place), snapped } : null,
    canShowPart: (place) => parsePlace(whole, String(place)) !== null && Boolean(kernel || find(place)),
    showPart,
  });

  const { whatIf } = context;
  const scan = useMemo(() => data && scanThresholds(page, whole, whatIf), [Boolean(data), whole, whatIf]);
  const results = useMemo(
    () => data && computeResults(page, whole, snapped ? findCounts(whole, own.threshold)! : counted, { whatIf }),
    [own, whatIf],
  );
  if (!scan || !results) return context;
  return { ...context, whole: { ...context, subject: whole, unfolded: whole, folded: [], results, scan } };
}

/** The part's counts at the same threshold. Only a label's own slider has stops at which no part is counted. */
function countsOfPart(part: Subject, place: Place, { threshold, stops }: CountedThreshold): CountedThreshold {
  // With a threshold for each group, a breakdown's own counts are all that its parts need.
  const added = (tally: Tally) =>
    tally.focus?.[String(place)] ?? (part.binary && tally.each && tally.parts?.breakdowns?.[place[0]] && {});
  const between = stops.map(({ tally }) => tally).find(added);
  const extra = between ? partTally(between, place, added(between) || {}) : null;
  return findCounts(part, threshold, extra) ?? findCounts(part, nearestOnSlider(part, threshold))!;
}
