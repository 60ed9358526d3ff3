// The buttons that focus the page on a part of a breakdown, and the note on the parts that it cannot show.

import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import type { Place, RowSet, ViewContext, ViewProps } from "../../model/context.ts";
import { count } from "../../model/formatting.ts";
import { hasRows } from "../../model/rows/rowSets.ts";
import { Departure } from "./Focused.tsx";

interface Props extends ViewProps {
  place: Place;
  label?: string;
  children: ComponentChildren;
}

/** Returns a click handler that focuses the page, and remembers where the way back leads. */
export function useShowPart({ showPart }: ViewContext) {
  const departure = useContext(Departure);
  return (event: Event, place: Place, rows?: RowSet) => {
    const opener = event.currentTarget as HTMLElement;
    departure.current = { opener, top: opener.getBoundingClientRect().top - scrollerTop(opener) };
    showPart(place, rows);
  };
}

/** A notebook scrolls inside a panel, and a report in the window. */
function scrollerTop(element: Element): number {
  return element.closest(".jp-WindowedPanel-outer")?.getBoundingClientRect().top ?? 0;
}

/** A part's name. It is plain text if the page cannot be focused on that part. */
export function PartButton({ context, place, label, children }: Props) {
  const show = useShowPart(context);
  if (!context.canShowPart(place)) return <>{children}</>;
  const isShown = String(context.part?.place) === String(place);
  return (
    <button
      type="button"
      class="cl-link"
      aria-label={label}
      aria-pressed={isShown}
      onClick={(event) => isShown ? context.showPart(null) : show(event, place)}
    >
      {children}
    </button>
  );
}

/** Whether a count can lead to a part's rows. */
export function canShowPartRows(context: ViewContext, place: Place): boolean {
  return hasRows(context) && context.canShowPart(place);
}

/** A count that leads to some of a part's rows. It is plain text if the page cannot show them. */
export function PartRowsLink({ context, place, set, label, children }: Props & { set: RowSet }) {
  const show = useShowPart(context);
  if (!canShowPartRows(context, place)) return <>{children}</>;
  return (
    <button type="button" class="cl-link" aria-label={label} onClick={(event) => show(event, place, set)}>
      {children}
    </button>
  );
}

/** Says why some parts of the breakdown at this position cannot be opened. */
export function FocusLimit({ context, breakdown }: ViewProps & { breakdown: number }) {
  const { focus, breakdowns } = context.subject;
  if (!focus) return null;
  const { parts } = breakdowns![breakdown];
  const held = focus.parts.filter(({ place }) => place.startsWith(`${breakdown},`)).length;
  const some = `only ${count(held)} of these ${count(parts.length)}: the clearly worse, then those with most mistakes`;
  let text = `To stay small, this page can open ${held ? some : "none of these"}. An explorer in a notebook opens any.`;
  if (focus.withheld.includes(breakdown)) text = "These cannot be opened, as some are small enough to reveal rows.";
  else if (context.kernel || held === parts.length) return null;
  return <div class="cl-note" data-view="focus_limit">{text}</div>;
}
