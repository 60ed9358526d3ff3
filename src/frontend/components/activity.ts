// Whether a page is drawn and up to date, and waiting for a kernel that may never answer.

import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";

const PATIENCE = 4000;

/** Keeps `data-cutline` at "busy" while any tracked work runs. */
export function activity(root: () => HTMLElement | null) {
  let running = 0;
  const show = () => root()?.setAttribute("data-cutline", running ? "busy" : "ready");
  return (work: Promise<unknown>) => {
    running++;
    show();
    work.catch(() => {}).then(() => (running--, show()));
  };
}

export const Activity = createContext<(work: Promise<unknown>) => void>(() => {});

/** True once `waiting` has lasted too long. Until then the page is busy. */
export function useTimedOut(waiting: boolean): boolean {
  const track = useContext(Activity);
  const [timedOut, setOverdue] = useState(false);
  useLayoutEffect(() => {
    if (!waiting) return setOverdue(false);
    let done = () => {};
    track(new Promise<void>((resolve) => done = resolve));
    const timer = setTimeout(() => [setOverdue(true), done()], PATIENCE);
    return () => [clearTimeout(timer), setTimeout(done)];
  }, [waiting]);
  return waiting && timedOut;
}

/** The kernel's answer to the question that `key` stands for. A null key asks nothing. */
export function useKernelAnswer<T>(
  key: string | null,
  ask: () => Promise<T>,
): { answer?: T; last?: T; timedOut: boolean } {
  const [heard, setHeard] = useState<{ key: string; answer: T }>();
  useLayoutEffect(() => {
    if (key === null || key === heard?.key) return;
    let wanted = true;
    // The pause spares the kernel a question for each step of a drag.
    const timer = setTimeout(() => ask().then((answer) => wanted && setHeard({ key, answer })), 60);
    return () => [wanted = false, clearTimeout(timer)];
  }, [key]);
  const answer = heard?.key === key ? heard.answer : undefined;
  return { answer, last: heard?.answer, timedOut: useTimedOut(key !== null && !answer) };
}

export const NO_KERNEL = "Python is not answering: its kernel is busy or has stopped.";
