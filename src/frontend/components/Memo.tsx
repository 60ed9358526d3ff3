// Spares a drag the work of going through what it does not change.

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";

/** Its children are drawn again only when something in `deps` changes, which must name all that they read. */
export function Memo({ deps, children }: { deps: unknown[]; children: ComponentChildren }) {
  return useMemo(() => <>{children}</>, deps);
}
