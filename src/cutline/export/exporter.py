"""The nbconvert exporter, which writes a notebook into one offline file."""

import base64
import copy
import hashlib
from pathlib import Path
from typing import Any

import traitlets
from nbconvert.exporters.templateexporter import TemplateExporter
from nbconvert.preprocessors.execute import ExecutePreprocessor

from cutline.export.altair import respell
from cutline.page.assets import asset
from cutline.version import __version__

PACKAGE = Path(__file__).parents[1]
TEMPLATES = PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parents[1] / "templates"


class Execute(ExecutePreprocessor):
    """`--execute`, which would stop at the first chart of Altair's "mimetype" renderer."""

    def process_message(self, msg: dict[str, Any], cell: Any, cell_index: int) -> Any:
        respell(msg["content"].get("data", {}))
        return super().process_message(msg, cell, cell_index)


class CutlineExporter(TemplateExporter):
    """`jupyter nbconvert --to cutline`. The template's conf.json adds the preprocessor that renders the cells."""

    export_from_notebook = "Offline HTML (cutline)"
    output_mimetype = "text/html"

    @traitlets.default("file_extension")
    def _file_extension_default(self) -> str:
        return ".html"

    @traitlets.default("template_name")
    def _template_name_default(self) -> str:
        return "cutline"

    @traitlets.default("extra_template_basedirs")
    def _default_extra_template_basedirs(self) -> list[str]:
        return [str(TEMPLATES)]

    @traitlets.default("default_preprocessors")
    def _default_preprocessors_default(self) -> list[Any]:
        usual = TemplateExporter.default_preprocessors.default()
        return [Execute if name.endswith(".ExecutePreprocessor") else name for name in usual]

    def from_notebook_node(self, nb: Any, resources: Any = None, **options: Any) -> Any:
        html, resources = TemplateExporter.from_notebook_node(self, nb, resources, **options)
        # nbconvert empties the earlier file before it encodes, so half a surrogate pair would cost both files.
        return html.encode(errors="replace").decode(), resources

    def _preprocess(self, nb: Any, resources: Any) -> Any:
        nb = copy.deepcopy(nb)
        for output in (output for cell in nb.cells for output in cell.get("outputs", [])):
            respell(output.get("data", {}))
        return TemplateExporter._preprocess(self, nb, resources)

    def _init_resources(self, resources: Any) -> Any:
        resources = TemplateExporter._init_resources(self, resources)
        script = asset("cutline.js")
        resources["cutline"] = {
            "version": __version__,
            "style": asset("cutline.css"),
            "script": script,
            "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            "licences": asset("licences.txt"),
        }
        return resources
