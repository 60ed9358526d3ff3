// Skips re-rendering the parts of a panel that a drag does not change.

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";

/** Renders its children again only when something in `deps` changes. `deps` must list everything that they read. */
export function Memo({ deps, children }: { deps: unknown[]; children: ComponentChildren }) {
  return useMemo(() => <>{children}</>, deps);
}
