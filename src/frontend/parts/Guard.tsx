// Shows a message where drawing fails, and leaves the other views standing.

import type { ComponentChildren } from "preact";
import { useErrorBoundary } from "preact/hooks";

export function Guard({ what, children }: { what: string; children: ComponentChildren }) {
  const [error] = useErrorBoundary();
  if (!error) return <>{children}</>;
  return <div class="cl-warning" role="alert">cutline could not draw {what}: {String(error)}</div>;
}
