// Opens an exported explorer with its controls as they were when the notebook was saved.

import type { Host } from "../model/context.ts";
import type { Page } from "../schema/page.ts";

export function withSavedState(host: Host, { state }: Page): Host {
  if (!state) return host;
  const { threshold, selection, extra, knobs, place, part } = state;
  host.set({ threshold, selection, parameters: knobs, place });
  return { ...host, get: () => ({ ...host.get(), extra, part }) };
}
