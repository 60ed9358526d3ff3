"""The nbconvert exporter, which writes a notebook into one offline file."""

import base64
import copy
import hashlib
from pathlib import Path
from typing import Any

import traitlets
import zmq
from nbconvert.exporters.templateexporter import TemplateExporter
from nbconvert.preprocessors.execute import ExecutePreprocessor
from nbconvert.writers.files import FilesWriter
from traitlets.config import Application

from cutline.export.altair import fix_mime_types
from cutline.export.writer import AtomicWriter
from cutline.page.assets import asset
from cutline.version import __version__

PACKAGE = Path(__file__).parents[1]
TEMPLATES = PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parents[1] / "templates"


class Execute(ExecutePreprocessor):
    """`--execute`, made to survive `Output` widgets and the charts of Altair's "mimetype" renderer."""

    def process_message(self, msg: dict[str, Any], cell: Any, cell_index: int) -> Any:
        fix_mime_types(msg["content"].get("data", {}))
        output = super().process_message(msg, cell, cell_index)
        # nbclient sends what an `Output` widget captured back to the kernel, on the socket where it awaits the cell's
        # reply. If the reply has just arrived, that send consumes ZeroMQ's edge-triggered signal, and nbclient waits
        # for ever. Reading EVENTS makes pyzmq look at the socket again.
        assert self.kc
        self.kc.shell_channel.socket.get(zmq.EVENTS)
        return output


class CutlineExporter(TemplateExporter):
    """`jupyter nbconvert --to cutline`. The template's conf.json adds the preprocessors that render the cells."""

    export_from_notebook = "Offline HTML (cutline)"
    output_mimetype = "text/html"

    @traitlets.default("file_extension")
    def _html_extension(self) -> str:
        return ".html"

    @traitlets.default("template_name")
    def _cutline_template(self) -> str:
        return "cutline"

    @traitlets.default("extra_template_basedirs")
    def _template_folders(self) -> list[str]:
        return [str(TEMPLATES)]

    @traitlets.default("default_preprocessors")
    def _with_our_execute(self) -> list[Any]:
        usual = TemplateExporter.default_preprocessors.default()
        return [Execute if name.endswith(".ExecutePreprocessor") else name for name in usual]

    def __init__(self, config: Any = None, **options: Any) -> None:
        TemplateExporter.__init__(self, config, **options)
        # nbconvert's command chooses its writer before its exporter, and offers an exporter no say in it.
        app: Any = Application.instance() if Application.initialized() else None
        if type(getattr(app, "writer", None)) is FilesWriter and not app.writer.files:
            app.writer = AtomicWriter(parent=app)

    def from_notebook_node(self, nb: Any, resources: Any = None, **options: Any) -> Any:
        nb = copy.deepcopy(nb)
        for cell in nb.cells:
            for output in cell.get("outputs", []):
                fix_mime_types(output.get("data", {}))
        resources = dict(resources or {})
        resources["cutline"] = _assets(needs_vega_lite=not resources.get("charts_are_compiled"))
        html, resources = TemplateExporter.from_notebook_node(self, nb, resources, **options)
        # A notebook may hold a lone surrogate, which cannot be written as UTF-8.
        return html.encode(errors="replace").decode(), resources


def _assets(needs_vega_lite: bool) -> dict[str, str]:
    script = asset("cutline.js" if needs_vega_lite else "without_vega_lite.js")
    return {
        "version": __version__,
        "style": asset("cutline.css"),
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "licences": asset("licences.txt"),
    }
