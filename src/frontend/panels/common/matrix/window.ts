// Which classes the window on a large matrix has to show: those that a search found, or that a fold brought in.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Subject } from "../../../schema/page.ts";

/** Each request is a new object, so that asking for the same classes again moves the window back to them. */
export interface Target {
  subject: Subject;
  /** With no classes, the window returns to where it opened. */
  actual: number[];
  predicted: number[];
  /** The reader folded or unfolded one branch, with a button in the matrix. */
  isBranch?: boolean;
}

export type Show = (actual: number[], predicted: number[]) => void;

export function useTarget(subject: Subject): [Target | null, Show] {
  const [target, setTarget] = useState<Target | null>(null);
  const previous = useRef(subject.classes);
  useLayoutEffect(() => {
    const known = new Set(previous.current);
    previous.current = subject.classes;
    const added = [...subject.classes.keys()].filter((code) => !known.has(subject.classes[code]));
    if (!added.length) return;
    const branch = { subject, actual: added, predicted: added, isBranch: added.length < subject.classes.length };
    // A search that unfolded the branch has already named its own class.
    setTarget((current) => current?.subject === subject ? current : branch);
  }, [subject]);
  return [
    target?.subject === subject ? target : null,
    (actual, predicted) => setTarget({ subject, actual, predicted }),
  ];
}
