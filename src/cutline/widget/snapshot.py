"""The output that stands in for an explorer in a saved notebook: its tables, its page and the state of its controls.

Jupyter saves only a widget's ID, so each explorer also publishes this ordinary output and keeps it up to date. The live
explorer hides it (`src/frontend/hosts/snapshot.ts`), and the exporter reads it (`cutline.export.explorers`).
"""

from typing import Any, NamedTuple

from IPython.display import publish_display_data

from cutline.render.builder import MIME_TYPE

# The first rule hides JupyterLab's "model not found" in the widget's output, which comes next and then holds only text.
# The second waits a second, so that the tables do not flash up while a live explorer loads.
STYLE = """<style>
.jp-OutputArea-child:has(> * > .cutline-snapshot) + * .lm-Panel.jp-OutputArea-output:not(:has(*)) { display: none }
.cutline-snapshot { animation: cutline-delay 1s step-end }
@keyframes cutline-delay { from { opacity: 0 } }
</style>"""
NOTE = "<p><i>These are the saved figures. Run this cell, after the cells it needs, to bring the explorer back.</i></p>"


class Snapshot(NamedTuple):
    model_id: str
    page: str
    state: dict[str, Any]
    tables: str
    text: str

    def output(self) -> dict[str, Any]:
        """The output's data and metadata, without the page, which the browser already has."""
        html = f'<div class="cutline-snapshot" data-explorer="{self.model_id}">{STYLE}{NOTE}{self.tables}</div>'
        return {
            "data": {"text/html": html, "text/plain": self.text},
            "metadata": {"cutline": {"model_id": self.model_id, "state": self.state}},
        }

    def publish(self, *, update: bool) -> None:
        output = self.output()
        data = {MIME_TYPE: self.page, **output["data"]}
        publish_display_data(data, output["metadata"], transient={"display_id": self.model_id}, update=update)
