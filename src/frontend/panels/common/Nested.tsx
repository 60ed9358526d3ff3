// An evaluation inside another, such as one class against the rest, with a slider of its own.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Panel } from "../../components/Panel.tsx";
import { useViewContext } from "../../components/useViewContext.ts";
import { Verdict } from "../../components/Verdict.tsx";
import { findCounts, nearestCounted, type Threshold, thresholdKey } from "../../model/threshold.ts";
import type { Page, Subject } from "../../schema/page.ts";
import { Layout } from "../Layout.tsx";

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
  const context = useViewContext(page, subject, counted, { selection: null, select() {}, go });
  return (
    <>
      {subject.goal && <Verdict context={context} />}
      <Layout context={context} />
    </>
  );
}
