"""The front end's megabyte of script, as a hidden widget that a kernel's explorers share."""

from functools import cache

import traitlets

from cutline.page.assets import asset
from cutline.widget.lifetime import Transient, jupyter_shell

# Every explorer carries its own copy of its module, so that is only a loader. It imports the bundle when the explorer
# is first drawn, once for the whole notebook.
LOADER = """
// ipywidgets' renderer looks for a model every 100 ms, and gives up after two seconds without a last look. If the page
// is busy just as the models are restored, it reports "model not found" for one that exists. Draw the explorer there.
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
  initialize({ model }) {
    // JupyterLab never frees a closed model, so empty it. Backbone remembers the last value set: keep that small.
    model.on("comm:close", () => ["_page", "_css", "_esm"].forEach((name) => model.set(name, "", { silent: true })));
    setTimeout(drawIfMissed, 200, model);
  },
  async render(view) {
    try {
      const bundle = await view.model.widget_manager.get_model(view.model.get("_bundle").replace("IPY_MODEL_", ""));
      const [source, loaded] = [bundle.get("source"), globalThis.cutlineBundles ??= new Map()];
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
"""


class Bundle(Transient):
    _esm = "export default {};"
    source = traitlets.Unicode(asset("cutline.js")).tag(sync=True)


_shared = cache(Bundle)


def bundle() -> Bundle:
    """Only Jupyter can share one: marimo closes a widget with the cell that made it."""
    return _shared() if jupyter_shell() else Bundle()
