// Shows a message in place of a panel that fails to draw. It tries again when `state` changes.

import type { ComponentChildren } from "preact";
import { useErrorBoundary, useLayoutEffect } from "preact/hooks";

export function ErrorBoundary(
  { what, state, children }: { what: string; state?: unknown; children: ComponentChildren },
) {
  const [error, retry] = useErrorBoundary();
  useLayoutEffect(() => {
    if (error) retry();
  }, [state]);
  return error ? <Failure what={what} error={error} /> : <>{children}</>;
}

export function Failure({ what, error }: { what: string; error: unknown }) {
  return <div class="cl-warning" role="alert">cutline could not draw {what}: {String(error)}</div>;
}
