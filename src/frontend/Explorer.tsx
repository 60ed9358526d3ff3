// One page: its state, its heading and its views.

import { useContext, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useHostTheme } from "./hosts/theme.ts";
import { playgroundSubject, playgroundTally } from "./model/playground.ts";
import { useViewContext } from "./components/useViewContext.ts";
import type { Host } from "./model/context.ts";
import { cutOf, cutText, findStop, nearestCounted } from "./model/stops.ts";
import type { Page } from "./schema/page.ts";
import { Activity, activity, NO_KERNEL, useTimedOut } from "./components/activity.ts";
import { ErrorBoundary } from "./components/ErrorBoundary.tsx";
import { Header } from "./panels/Header.tsx";
import { Layout } from "./panels/Layout.tsx";

interface Props {
  page: Page;
  host: Host;
}

export function Explorer(props: Props) {
  const root = useRef<HTMLDivElement>(null);
  const track = useMemo(() => activity(() => root.current), []);
  useHostTheme(root);
  return (
    // The class keeps MathJax from results users' text as maths; the attribute keeps JupyterLab's shortcuts out.
    <div ref={root} class="cutline tex2jax_ignore mathjax_ignore" data-lm-suppress-shortcuts="true">
      <Activity.Provider value={track}>
        <ErrorBoundary what="this page">
          <Content {...props} />
        </ErrorBoundary>
      </Activity.Provider>
    </div>
  );
}

function Content({ page, host }: Props) {
  const track = useContext(Activity);
  const [{ threshold, selection, parameters, extra: counted }, setShared] = useState(host.get);
  const { playground } = page.subject;
  const subject = useMemo(
    () => playground ? playgroundSubject(page, parameters ?? playground) : page.subject,
    [parameters?.separation, parameters?.prevalence],
  );
  // A playground counts any threshold by itself.
  const extra = useMemo(
    () => playground ? playgroundTally(playground.rows, subject.playground!, [threshold as number]) : counted,
    [subject, counted, playground && threshold],
  );

  useLayoutEffect(() => {
    const untilDrawn = () => track(new Promise((resolve) => setTimeout(resolve)));
    untilDrawn();
    return host.subscribe(() => [untilDrawn(), setShared(host.get())]);
  }, [host]);

  // While the kernel counts a threshold between stops, the page stays whole at the one before.
  const exact = useMemo(
    () => findStop(subject, threshold, extra),
    [subject, JSON.stringify(threshold), extra],
  );
  const shown = useRef(findStop(subject, subject.threshold)!);
  shown.current = exact ?? shown.current;
  const timedOut = useTimedOut(!exact);

  const context = useViewContext(page, subject, shown.current, {
    selection,
    kernel: host.kernel,
    select: (cell) => host.set({ selection: cell }),
    setParameters: (parameters) => host.set({ parameters }),
    go: (to) => host.set({ threshold: host.kernel || playground ? to : nearestCounted(subject, to) }),
  });
  return (
    <>
      <Header context={context} />
      {timedOut && (
        <div class="cl-warning" role="status">
          {NO_KERNEL} Only it can count the threshold {cutText(threshold)}, so the page stays at{" "}
          {cutText(cutOf(context.results))}. The slider still works.
        </div>
      )}
      <Layout context={context} />
    </>
  );
}
