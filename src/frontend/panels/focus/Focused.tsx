// The label of a page that is focused on one part of a breakdown, with the way back to all rows.

import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import { DownloadScope } from "../../components/Download.tsx";
import { Verdict } from "../../components/Verdict.tsx";
import type { ViewContext, ViewProps } from "../../model/context.ts";
import { openSet } from "../../model/rows/rowSets.ts";

const ScopeOfAllRows = createContext("");

/** The control that the reader used to focus the page, and how far from the top of the window it was. */
export const Departure = createContext<{ current: { opener: HTMLElement; top: number } | null }>({ current: null });

export function Focused({ context, children }: ViewProps & { children: ComponentChildren }) {
  const { part } = context;
  const scope = useContext(DownloadScope);
  const [anchor, label] = [useRef<HTMLDivElement>(null), useRef<HTMLElement>(null)];
  const departure = useRef<{ opener: HTMLElement; top: number } | null>(null);
  const container = useRef<HTMLElement | null>(null);

  // The window moves only for a reader who has clicked a part, and not when a focused page loads.
  useLayoutEffect(() => {
    if (part) container.current = anchor.current!.parentElement;
    if (!departure.current) return;
    if (part) return arrive(anchor.current!, label.current!, openSet(context) !== null);
    goBack(departure.current, container.current!);
    departure.current = null;
  }, [String(part?.place)]);

  function leave() {
    departure.current ??= { opener: label.current!, top: 0 };
    context.showPart(null);
  }

  return (
    <>
      {part && <div ref={anchor} class="cl-focus-anchor" />}
      {part && (
        <section ref={label} class="cl-focus" data-view="focus" aria-label={`Only ${part.name}`} tabIndex={-1}>
          <div class="cl-focus-name">
            <span>
              Only <b>{part.name}</b>
            </span>{" "}
            <span class="cl-facts">{ownFacts(context).join(" · ")}</span>
          </div>
          <button type="button" class="cl-button" onClick={leave}>
            <span aria-hidden="true">←</span> Back to all rows
          </button>
        </section>
      )}
      {part && <Verdicts context={context} />}
      {part?.snapped && (
        <div class="cl-warning" role="status">
          These rows are not counted at the chosen threshold, so the page shows the nearest at which they are.
        </div>
      )}
      <Departure.Provider value={departure}>
        <ScopeOfAllRows.Provider value={scope}>
          <DownloadScope.Provider value={[scope, part?.name].filter(Boolean).join(": ")}>
            {children}
          </DownloadScope.Provider>
        </ScopeOfAllRows.Provider>
      </Departure.Provider>
    </>
  );
}

/** A gap, a review budget and a total cost limit only all rows together, so their verdict stands under the part's. */
function Verdicts({ context }: ViewProps) {
  const [own, whole] = [context.subject.goal, context.whole!.subject.goal];
  if (!whole) return null;
  const isPartial = Boolean(whole.gaps?.length) || whole.requirements.length > (own?.requirements.length ?? 0);
  return (
    <div class="cl-focus-goal">
      {own && <span class="cl-facts">In these rows:</span>}
      {own && <Verdict context={context} isPartial={isPartial} />}
      {isPartial && <span class="cl-facts">In all rows:</span>}
      {isPartial && <Verdict context={context.whole!} />}
    </div>
  );
}

/** The part's size, and whatever else the header does not already say of all rows. */
function ownFacts({ subject, whole }: ViewContext): string[] {
  return subject.facts.filter((fact, i) => i === 0 || !whole!.subject.facts.includes(fact));
}

/** A view that is about all rows, whatever the page is focused on. */
export function AllRows({ context, children }: ViewProps & { children(whole: ViewContext): ComponentChildren }) {
  return (
    <DownloadScope.Provider value={useContext(ScopeOfAllRows)}>
      {context.part && <div class="cl-note cl-all-rows">This tab still covers all rows.</div>}
      {children(context.whole ?? context)}
    </DownloadScope.Provider>
  );
}

/** Brings the label and the matrix into view or, if the reader asked for rows, those. The label sticks to the top. */
function arrive(anchor: HTMLElement, label: HTMLElement, showsRows: boolean) {
  const container = anchor.parentElement!;
  const rows = showsRows ? container.querySelector<HTMLElement>(".cl-rows") : null;
  anchor.scrollIntoView({ block: "start" });
  (rows ?? container.querySelector(".cl-main > *"))?.scrollIntoView({ block: "nearest" });
  (rows ?? label).focus({ preventScroll: true });
}

/** Puts the control that the reader came from where it was. If it is gone, the tabs take its place. */
function goBack({ opener, top }: { opener: HTMLElement; top: number }, container: HTMLElement) {
  if (!opener.isConnected) return container.querySelector<HTMLElement>("[role=tab][aria-selected=true]")?.focus();
  opener.style.scrollMarginTop = `${top}px`;
  opener.scrollIntoView({ block: "start" });
  opener.style.scrollMarginTop = "";
  opener.focus({ preventScroll: true });
}
