// Tells the reader when a typed threshold was replaced by the nearest stop.

import { useLayoutEffect, useState } from "preact/hooks";
import { thresholdText } from "../model/formatting.ts";
import { nearestValue, stopText } from "../model/stops.ts";
import type { Subject } from "../schema/page.ts";

export function snapNote(subject: Subject, wanted: number): string {
  const nearest = stopText(subject, nearestValue(subject, wanted));
  return `This page has no counts at ${thresholdText(wanted)}, so it shows the nearest stop, ${nearest}.`;
}

/** Returns the note, which lasts while that stop is among the `current` values, and a function to call on typing. */
export function useSnapNote(subject: Subject, current: (number | null)[]): [string | null, (typed: number) => void] {
  const [typed, setTyped] = useState<number | null>(null);
  const hasSnapped = typed !== null && !current.includes(typed) && current.includes(nearestValue(subject, typed));
  useLayoutEffect(() => {
    if (!hasSnapped) setTyped(null);
  }, [String(current)]);
  return [hasSnapped ? snapNote(subject, typed) : null, setTyped];
}
