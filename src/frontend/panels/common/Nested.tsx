// An evaluation inside another, such as one class against the rest, with a slider of its own.

import { type ComponentChildren, type ComponentType, createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Panel } from "../../components/Panel.tsx";
import { useViewContext } from "../../components/useViewContext.ts";
import { Verdict } from "../../components/Verdict.tsx";
import type { ViewProps } from "../../model/context.ts";
import { findCounts, nearestCounted, type Threshold, thresholdKey } from "../../model/threshold.ts";
import type { Page, Subject } from "../../schema/page.ts";

/** `Layout.tsx` provides its component here. Importing it would be a cycle, because it imports the nested panels. */
export const LayoutComponent = createContext<ComponentType<ViewProps>>(() => null);

/** A bordered panel that scrolls into view when it appears. */
export function Frame(props: { view: string; title: string; hint: string; children: ComponentChildren }) {
  const anchor = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => anchor.current!.scrollIntoView({ block: "nearest" }), []);
  return (
    <div class="cl-nested">
      <div ref={anchor} class="cl-anchor" />
      <Panel {...props} />
    </div>
  );
}

/** If the page has no counts for the threshold, it shows the nearest stop and that stop's threshold. */
export function Nested(
  { page, subject, threshold, go }: { page: Page; subject: Subject; threshold: Threshold; go(to: Threshold): void },
) {
  const counted = useMemo(
    () => findCounts(subject, nearestCounted(subject, threshold))!,
    [subject, thresholdKey(threshold)],
  );
  const Layout = useContext(LayoutComponent);
  const context = useViewContext(page, subject, counted, { selection: null, select() {}, go });
  return (
    <>
      {subject.goal && <Verdict context={context} />}
      <Layout context={context} />
    </>
  );
}
