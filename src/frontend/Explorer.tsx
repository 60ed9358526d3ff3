// The root component of a page. It holds the page's state, and draws the header and the panels.

import { useContext, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Connection, useConnectionStatus } from "./hosts/connection.ts";
import { keepOwnKeys } from "./hosts/keys.ts";
import { useHostTheme } from "./hosts/theme.ts";
import { playgroundSubject, playgroundTally } from "./model/teaching/playground.ts";
import { useFocusedContext } from "./components/useFocusedContext.ts";
import type { Host } from "./model/context.ts";
import { withChanges } from "./model/settings.ts";
import {
  addressParameter,
  decodeThreshold,
  encodeThreshold,
  findCounts,
  nearestCounted,
  startingThreshold,
  thresholdKey,
  upperValue,
} from "./model/threshold.ts";
import type { Page } from "./schema/page.ts";
import { Activity, activity, NO_KERNEL, useTimedOut } from "./components/activity.ts";
import { ErrorBoundary } from "./components/ErrorBoundary.tsx";
import { Focused } from "./panels/focus/Focused.tsx";
import { Header } from "./panels/Header.tsx";
import { Layout } from "./panels/Layout.tsx";

const DISCONNECTED = "Disconnected from Python: the kernel has stopped or restarted. Run this cell again to reconnect.";

interface Props {
  page: Page;
  host: Host;
  /** The connection to Python, which only a widget has. */
  connection?: Connection;
}

export function Explorer(props: Props) {
  const root = useRef<HTMLDivElement>(null);
  const track = useMemo(() => activity(() => root.current), []);
  useHostTheme(root);
  return (
    // The class keeps MathJax from reading users' text as maths.
    <div ref={root} class="cutline tex2jax_ignore mathjax_ignore" onKeyDown={keepOwnKeys}>
      <Activity.Provider value={track}>
        <ErrorBoundary what="this page">
          <Content {...props} />
        </ErrorBoundary>
      </Activity.Provider>
    </div>
  );
}

function Content({ page, host, connection }: Props) {
  const track = useContext(Activity);
  const [{ threshold: encoded, selection, parameters, extra: counted, settings, place, part }, setShared] = useState(
    host.get,
  );
  const threshold = decodeThreshold(encoded);
  const { playground } = page.subject;
  const subject = useMemo(
    () => playground ? playgroundSubject(page, parameters ?? playground) : page.subject,
    [parameters?.separation, parameters?.prevalence],
  );
  // A playground computes the counts at any threshold in the browser, without the kernel.
  const extra = useMemo(
    () => playground ? playgroundTally(playground.rows, subject.playground!, [upperValue(threshold)!]) : counted,
    [subject, counted, playground && encoded],
  );

  useLayoutEffect(() => {
    const untilDrawn = () => track(new Promise((resolve) => setTimeout(resolve)));
    untilDrawn();
    return host.subscribe(() => [untilDrawn(), setShared(host.get())]);
  }, [host]);

  // While the kernel counts a threshold between stops, the whole page keeps showing the previous threshold.
  const exact = useMemo(
    () => findCounts(subject, threshold, extra),
    [subject, thresholdKey(threshold), extra],
  );
  const shown = useRef(findCounts(subject, startingThreshold(subject))!);
  shown.current = exact ?? shown.current;
  const timedOut = useTimedOut(!exact);
  const status = useConnectionStatus(connection);

  const context = useFocusedContext(page, subject, shown.current, {
    place: place ?? null,
    fetched: part,
    setPlace: (place) => host.set({ place }),
    selection,
    kernel: host.kernel,
    settings: {
      get: (name) => settings[name] ?? null,
      set: (changes) => host.set({ settings: withChanges(host.get().settings, changes) }),
    },
    select: (cell) => host.set({ selection: cell }),
    setParameters: (parameters) => host.set({ parameters }),
    go: (to) => host.set({ threshold: encodeThreshold(host.kernel || playground ? to : nearestCounted(subject, to)) }),
  });
  return (
    <>
      <Header context={context} link={host.link} />
      {status === "failed" && <div class="cl-warning" role="status">Python could not answer. {connection!.error}</div>}
      {status !== "failed" && (timedOut || status !== "connected") && (
        <div class="cl-warning" role="status">
          {status === "lost" ? DISCONNECTED : NO_KERNEL} {timedOut
            ? `Only Python can count the threshold ${addressParameter(threshold).text}, so the page stays at ${
              addressParameter(context.results.threshold).text
            }. The slider still works.`
            : "The slider still works, but Python does not see the changes."}
        </div>
      )}
      <Focused context={context}>
        <Layout context={context} />
      </Focused>
    </>
  );
}
