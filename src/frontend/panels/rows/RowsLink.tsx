// The buttons that open the rows panel from a count, or on all mistakes.

import type { ComponentChildren } from "preact";
import type { RowSet, ViewProps } from "../../model/context.ts";
import { hasRows, openSet, setKey } from "../../model/rows/rowSets.ts";

export function AllMistakes({ context }: ViewProps) {
  if (!hasRows(context)) return null;
  const isOpen = openSet(context)?.kind === "mistakes";
  return (
    <button
      type="button"
      class="cl-link cl-all-mistakes"
      aria-expanded={isOpen}
      onClick={() => context.showRows(isOpen ? null : { kind: "mistakes" })}
    >
      All mistakes
    </button>
  );
}

/** A count that leads to its rows. It is plain text on a page that has no rows. */
export function RowsLink(
  { context, set, label, children }: ViewProps & { set: RowSet; label?: string; children: ComponentChildren },
) {
  if (!hasRows(context)) return <>{children}</>;
  const isOpen = setKey(openSet(context)) === setKey(set);
  return (
    <button
      type="button"
      class="cl-link"
      aria-label={label}
      aria-expanded={isOpen}
      onClick={() => context.showRows(isOpen ? null : set)}
    >
      {children}
    </button>
  );
}
