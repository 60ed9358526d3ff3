// @ts-check
// Every explorer carries its own copy of its module, so that module is only this loader. It imports the bundle when the
// explorer is first drawn, once for the whole notebook. The build copies this file as it is.

/** @typedef {import("./jupyter.ts").LoaderModel} Model */
/** @typedef {{ model: Model, el: HTMLElement }} View */
/** @typedef {Map<string, Promise<{ default: { render(view: View): unknown } }>>} Bundles */

/**
 * ipywidgets' renderer looks for a model every 100 ms, and gives up after two seconds without a last look. If the page
 * is busy just as the models are restored, it reports "model not found" for one that exists. Draw the explorer there.
 * @param {Model} model
 */
async function drawIfMissed(model) {
  const id = model.get("_id");
  for (const snapshot of document.querySelectorAll(`.cutline-snapshot[data-explorer="${id}"]`)) {
    const next = snapshot.closest(".jp-OutputArea-child")?.nextElementSibling;
    const output = next?.querySelector(".jp-OutputArea-output.jupyter-widgets:not(:has(*))");
    if (!output) continue;
    const view = await model.widget_manager.create_view(await model.widget_manager.get_model(id));
    output.replaceChildren(view.el);
  }
}

export default {
  /** @param {{ model: Model }} widget */
  initialize({ model }) {
    // JupyterLab never frees a closed model, so empty it. Backbone remembers the last value set: keep that small.
    model.on("comm:close", () => ["_page", "_css", "_esm"].forEach((name) => model.set(name, "", { silent: true })));
    setTimeout(drawIfMissed, 200, model);
  },
  /** @param {View} view */
  async render(view) {
    try {
      const bundle = await view.model.widget_manager.get_model(view.model.get("_bundle").replace("IPY_MODEL_", ""));
      const source = bundle.get("source");
      const loaded = /** @type {{ cutlineBundles?: Bundles }} */ (globalThis).cutlineBundles ??= new Map();
      if (!loaded.has(source)) {
        loaded.set(source, import(URL.createObjectURL(new Blob([source], { type: "text/javascript" }))));
      }
      return (await loaded.get(source)).default.render(view);
    } catch (error) {
      view.el.textContent = `cutline could not draw this page: ${error}`;
      throw error;
    }
  },
};
