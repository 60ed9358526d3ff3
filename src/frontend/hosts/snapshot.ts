// Keeps the snapshot up to date. That is the output which a notebook saves beside an explorer: see widget/snapshot.py.

import type { JupyterModel, Output } from "./jupyter.ts";
import { type Model, onControlChange } from "./widget.ts";

const PAGE_TYPE = "application/vnd.cutline.page";
const PAUSE = 150;

/** Hides the snapshot while this view exists, and asks Python to update it when the controls stop changing. */
export function maintainSnapshot(model: Model, jupyter: JupyterModel, signal: AbortSignal) {
  const id = model.get<string>("_id");
  const selector = `.cutline-snapshot[data-explorer="${id}"]`;
  // The second selector removes the padding around the output. It must not match an `Output` widget's own output.
  const wrapper = `.jp-OutputArea-child:has(> * > ${selector})`;
  const style = document.head.appendChild(document.createElement("style"));
  style.textContent = `${selector}, ${wrapper} { display: none !important }`;

  let timer = 0;
  const unsubscribe = onControlChange(model, () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (!jupyter.comm_live) return;
      model.set("_pause", Math.random());
      model.save_changes();
    }, PAUSE);
  });

  /** A reload makes JupyterLab forget its outputs' display IDs, so Python's own update then changes nothing. */
  function writeToNotebook({ snapshot }: { snapshot?: Output }) {
    if (!snapshot) return;
    for (const { outputs } of jupyter.widget_manager.context?.model.cells ?? []) {
      for (let index = 0; outputs && index < outputs.length; index++) {
        const saved = outputs.get(index).metadata.cutline;
        if (saved?.model_id !== id || JSON.stringify(saved) === JSON.stringify(snapshot.metadata.cutline)) continue;
        const data = { ...snapshot.data, [PAGE_TYPE]: model.get<string>("_page") };
        outputs.set(index, { output_type: "display_data", data, metadata: snapshot.metadata });
      }
    }
  }

  model.on("msg:custom", writeToNotebook);
  signal.addEventListener("abort", () => {
    model.off("msg:custom", writeToNotebook);
    unsubscribe();
    clearTimeout(timer);
    style.remove();
  });
}
