// Tracks whether the page has finished drawing, and waits for a kernel that may never answer.

import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";

const TIMEOUT_MS = 4000;

/** Keeps `data-cutline` at "busy" while any tracked work runs. */
export function activity(root: () => HTMLElement | null) {
  let running = 0;
  const show = () => root()?.setAttribute("data-cutline", running ? "busy" : "ready");
  return (work: Promise<unknown>) => {
    running++;
    show();
    work.catch(() => {}).then(() => {
      running--;
      show();
    });
  };
}

export const Activity = createContext<(work: Promise<unknown>) => void>(() => {});

/** Returns true once `waiting` has been true for too long. Until then the page counts as busy. */
export function useTimedOut(waiting: boolean): boolean {
  const track = useContext(Activity);
  const [timedOut, setTimedOut] = useState(false);
  useLayoutEffect(() => {
    if (!waiting) return setTimedOut(false);
    let done = () => {};
    track(new Promise<void>((resolve) => done = resolve));
    const timer = setTimeout(() => {
      setTimedOut(true);
      done();
    }, TIMEOUT_MS);
    return () => {
      clearTimeout(timer);
      setTimeout(done);
    };
  }, [waiting]);
  return waiting && timedOut;
}

/**
 * Asks the kernel whenever `key` changes, unless it is null. `last` is the latest answer, even if it is for an older
 * key.
 */
export function useKernelAnswer<T>(
  key: string | null,
  ask: () => Promise<T>,
  delay = 60,
): { answer?: T; last?: T; timedOut: boolean } {
  const [received, setReceived] = useState<{ key: string; answer: T }>();
  useLayoutEffect(() => {
    if (key === null || key === received?.key) return;
    let wanted = true;
    // The delay avoids sending a request for every step of a drag.
    const timer = setTimeout(() => ask().then((answer) => wanted && setReceived({ key, answer })), delay);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key]);
  const answer = received?.key === key ? received.answer : undefined;
  return { answer, last: received?.answer, timedOut: useTimedOut(key !== null && !answer) };
}

export const NO_KERNEL = "Python is not answering: its kernel is busy or has stopped.";
