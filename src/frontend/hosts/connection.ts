// A widget's connection to Python: it sends requests, and tracks whether Python still answers them.

import { useLayoutEffect, useState } from "preact/hooks";
import { jupyterModel, onKernelLost, restoreMessages } from "./jupyter.ts";
import { maintainSnapshot } from "./snapshot.ts";
import { controls, type Model } from "./widget.ts";

const PING_DELAY = 200;
const PING_TIMEOUT = 4000;

/** A kernel that is "unresponsive" may only be busy. One that is "lost" no longer has this explorer. */
type Status = "connected" | "unresponsive" | "lost" | "failed";

export interface Connection {
  status: Status;
  /** What Python raised, where the status is "failed". */
  error?: string;
  /** Fires "change" when the status changes. */
  events: EventTarget;
  ask<T>(request: object): Promise<T>;
  /** Checks that Python still answers. Calls in quick succession lead to one check. */
  check(): void;
}

export function connect(model: Model, signal: AbortSignal): Connection {
  const waiting = new Map<number, (answer: never) => void>();
  const connection: Connection = { status: "connected", events: new EventTarget(), ask, check };
  let pingTimer = 0;

  function setStatus(status: Status) {
    if (connection.status === "lost") return;
    connection.status = status;
    connection.events.dispatchEvent(new Event("change"));
  }

  function ask<T>(request: object): Promise<T> {
    const id = Math.random(); // Every view of the model receives every answer.
    try {
      model.send({ ...request, id });
    } catch {
      // The kernel is gone. The request stays unanswered, which the page reports.
    }
    return new Promise((resolve) => waiting.set(id, resolve));
  }

  function receive({ id, answer, error }: { id: number; answer: never; error?: string }) {
    if (error === undefined) waiting.get(id)?.(answer);
    waiting.delete(id);
    connection.error = error ?? connection.error;
    setStatus(error === undefined ? "connected" : "failed");
  }

  function check() {
    clearTimeout(pingTimer);
    pingTimer = setTimeout(() => {
      const timeout = setTimeout(() => setStatus("unresponsive"), PING_TIMEOUT);
      ask({ kind: "ping" }).then(() => clearTimeout(timeout));
    }, PING_DELAY);
  }

  model.on("msg:custom", receive);
  signal.addEventListener("abort", () => {
    model.off("msg:custom", receive);
    clearTimeout(pingTimer);
  });

  jupyterModel(model).then((jupyter) => {
    if (!jupyter || signal.aborted) return;
    restoreMessages(jupyter);
    onKernelLost(jupyter, () => setStatus("lost"), signal);
    maintainSnapshot(model, jupyter, signal);
    ask({ kind: "sync", state: controls(model) });
  });
  return connection;
}

export function useConnectionStatus(connection?: Connection): Status {
  const [status, setStatus] = useState<Status>("connected");
  useLayoutEffect(() => {
    if (!connection) return;
    const update = () => setStatus(connection.status);
    update();
    connection.events.addEventListener("change", update);
    return () => connection.events.removeEventListener("change", update);
  }, [connection]);
  return status;
}
