// An evaluation inside another, such as one class against the rest, with a slider of its own.

import { type ComponentChildren, type ComponentType, createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { DownloadScope } from "../../components/Download.tsx";
import { Panel } from "../../components/Panel.tsx";
import { useFocusedContext } from "../../components/useFocusedContext.ts";
import { Verdict } from "../../components/Verdict.tsx";
import type { RowSet, ViewContext, ViewProps } from "../../model/context.ts";
import { CELL_FIELDS } from "../../model/results.ts";
import { cellSetting, type Settings } from "../../model/settings.ts";
import { findCounts, nearestCounted, type Threshold, thresholdKey, upperValue } from "../../model/threshold.ts";
import type { Cell, Page, Subject } from "../../schema/page.ts";
import { Focused } from "../focus/Focused.tsx";

/** `Layout.tsx` provides its component here. Importing it would be a cycle, because it imports the nested panels. */
export const LayoutComponent = createContext<ComponentType<ViewProps>>(() => null);

/** A bordered panel that scrolls into view when it appears. */
export function Frame(props: { view: string; title: string; hint: string; children: ComponentChildren }) {
  const anchor = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => anchor.current!.scrollIntoView({ block: "nearest" }), []);
  return (
    <div class="cl-nested">
      <div ref={anchor} class="cl-anchor" />
      <DownloadScope.Provider value={props.title}>
        <Panel {...props} />
      </DownloadScope.Provider>
    </div>
  );
}

interface Props {
  page: Page;
  subject: Subject;
  settings: Settings;
  threshold: Threshold;
  go(to: Threshold): void;
  /** For one class against the rest: the evaluation that has the rows, and the class's code in it. */
  within?: { context: ViewContext; code: number };
}

/** If the page has no counts for the threshold, it shows the nearest stop and that stop's threshold. */
export function Nested(
  { page, subject: given, settings, threshold, go, within }: Props,
) {
  const listsOuterRows = within?.context.subject.views.some((view) => view === "rows" || view === "lists");
  const subject = useMemo(() => listsOuterRows ? { ...given, views: [...given.views, "rows"] } : given, [given]);
  const { selection, select } = cellSetting(settings, "cell", subject);
  const counted = useMemo(
    () => findCounts(subject, nearestCounted(subject, threshold))!,
    [subject, thresholdKey(threshold)],
  );
  const Layout = useContext(LayoutComponent);
  const own = useFocusedContext(page, subject, counted, {
    ...{ selection, select, go, settings },
    place: settings.get("part"),
    setPlace: (place) => settings.set({ part: place }),
  });
  const outer = within && { context: within.context, set: selection && outerSet(own, within, selection) };
  const context = { ...own, outer };
  return (
    <>
      {subject.goal && !context.part && <Verdict context={context} />}
      <Focused context={context}>
        <Layout context={context} />
      </Focused>
    </>
  );
}

/** A cell of one class's own matrix, as rows of the evaluation around it. */
function outerSet({ results }: ViewContext, { context, code }: NonNullable<Props["within"]>, cell: Cell): RowSet {
  const field = CELL_FIELDS[cell[0]][cell[1]];
  if (context.subject.tally.labels && field !== "tn") {
    return { kind: "cell", cell: [cell[0] ? -1 : code, cell[1] ? -1 : code] };
  }
  return { kind: "rest", code, cell, threshold: upperValue(results.threshold), total: results.fields[field] };
}
