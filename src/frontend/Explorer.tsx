// One page: its state, its heading and its views.

import { useContext, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useHostTheme } from "./hosts/theme.ts";
import { imagine, tallyOf } from "./model/playground.ts";
import { useScene } from "./components/useViewContext.ts";
import type { Host } from "./model/context.ts";
import { countable, cutOf, cutText, findStop } from "./model/stops.ts";
import type { Page } from "./schema/page.ts";
import { Activity, activity, NO_KERNEL, useOverdue } from "./components/activity.ts";
import { Guard } from "./components/ErrorBoundary.tsx";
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
    // The class keeps MathJax from reading users' text as maths; the attribute keeps JupyterLab's shortcuts out.
    <div ref={root} class="cutline tex2jax_ignore mathjax_ignore" data-lm-suppress-shortcuts="true">
      <Activity.Provider value={track}>
        <Guard what="this page">
          <Content {...props} />
        </Guard>
      </Activity.Provider>
    </div>
  );
}

function Content({ page, host }: Props) {
  const track = useContext(Activity);
  const [{ threshold, selection, knobs, extra: counted }, setShared] = useState(host.get);
  const { playground } = page.subject;
  const subject = useMemo(
    () => playground ? imagine(page, knobs ?? playground) : page.subject,
    [knobs?.separation, knobs?.prevalence],
  );
  // A playground counts any threshold by itself.
  const extra = useMemo(
    () => playground ? tallyOf(playground.rows, subject.playground!, [threshold as number]) : counted,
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
  const overdue = useOverdue(!exact);

  const scene = useScene(page, subject, shown.current, {
    selection,
    kernel: host.kernel,
    select: (cell) => host.set({ selection: cell }),
    turn: (knobs) => host.set({ knobs }),
    go: (to) => host.set({ threshold: host.kernel || playground ? to : countable(subject, to) }),
  });
  return (
    <>
      <Header scene={scene} />
      {overdue && (
        <div class="cl-warning" role="status">
          {NO_KERNEL} Only it can count the threshold {cutText(threshold)}, so the page stays at{" "}
          {cutText(cutOf(scene.reading))}. The slider still works.
        </div>
      )}
      <Layout scene={scene} />
    </>
  );
}
