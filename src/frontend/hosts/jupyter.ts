// What an explorer needs from Jupyter's own widget model, which anywidget keeps behind a proxy.

import type { Model } from "./widget.ts";

interface Signal<T> {
  connect(slot: (sender: unknown, value: T) => void): void;
  disconnect(slot: (sender: unknown, value: T) => void): void;
}

export interface Output {
  data: Record<string, string>;
  metadata: { cutline?: { model_id?: string; state?: object } };
}

interface Outputs {
  length: number;
  get(index: number): Output;
  set(index: number, output: Output & { output_type: string }): void;
}

export interface JupyterModel extends Pick<Model, "on" | "off"> {
  comm?: { on_msg(handler: (message: unknown) => void): void };
  comm_live: boolean;
  widget_manager: {
    /** These signals exist in JupyterLab, Notebook 7 and Voilà. */
    kernel?: { statusChanged?: Signal<string>; disposed?: Signal<void> } | null;
    /** The open notebook, in JupyterLab and Notebook 7. */
    context?: { model: { cells: Iterable<{ outputs?: Outputs }> } };
  };
}

/** The parts of a model that widgetLoader.js uses. */
export interface LoaderModel extends Pick<Model, "on"> {
  get(name: string): string;
  set(name: string, value: string, options: { silent: boolean }): void;
  widget_manager: {
    get_model(id: string): Promise<LoaderModel>;
    create_view(model: LoaderModel): Promise<{ el: HTMLElement }>;
  };
}

/** Returns Jupyter's model, or null in a host such as marimo, which has its own kind of model. */
export async function jupyterModel(model: Model): Promise<JupyterModel | null> {
  const found = await model.widget_manager.get_model(model.get("_id")) as JupyterModel;
  return "comm_live" in found ? found : null;
}

/**
 * If a model takes over two seconds to initialise, as it does when the browser stalls, anywidget discards all of
 * Python's messages to it from then on. This passes them straight to ipywidgets' handler, which anywidget overrides.
 */
export function restoreMessages(model: JupyterModel) {
  const ipywidgets = Object.getPrototypeOf(Object.getPrototypeOf(model));
  model.comm?.on_msg(ipywidgets._handle_comm_msg.bind(model));
}

/** Calls `listener` when the kernel stops or restarts, and at once for a model that was loaded from saved state. */
export function onKernelLost(model: JupyterModel, listener: () => void, signal: AbortSignal) {
  const { kernel } = model.widget_manager;
  const checkComm = () => model.comm_live || listener();
  const checkStatus = (_: unknown, status: string) => ["autorestarting", "dead"].includes(status) && listener();
  checkComm();
  model.on("comm_live_update", checkComm);
  kernel?.statusChanged?.connect(checkStatus);
  kernel?.disposed?.connect(listener);
  signal.addEventListener("abort", () => {
    model.off("comm_live_update", checkComm);
    kernel?.statusChanged?.disconnect(checkStatus);
    kernel?.disposed?.disconnect(listener);
  });
}
