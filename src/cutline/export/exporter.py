"""The nbconvert exporter, which writes a notebook into one offline file."""

import base64
import hashlib
from pathlib import Path
from typing import Any

import traitlets
from nbconvert.exporters.templateexporter import TemplateExporter

from cutline.version import __version__
from cutline.views.assets import asset

PACKAGE = Path(__file__).parents[1]
TEMPLATES = PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parents[1] / "templates"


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
