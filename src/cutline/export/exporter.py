"""The nbconvert exporter, which writes a notebook's pages into one offline file."""

import base64
import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import mistune
import traitlets
from nbconvert.exporters.templateexporter import TemplateExporter

from cutline.export.embed import embed
from cutline.version import __version__
from cutline.views.assets import asset
from cutline.views.page import MIME_TYPE

PACKAGE = Path(__file__).parents[1]
TEMPLATES = PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parents[1] / "templates"


class CutlineExporter(TemplateExporter):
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

    def default_filters(self) -> Iterator[tuple[str, Any]]:
        yield from TemplateExporter.default_filters(self)
        yield "embed", embed
        yield "markdown", mistune.create_markdown(escape=True, plugins=["table", "strikethrough"])

    def _init_resources(self, resources: Any) -> Any:
        resources = TemplateExporter._init_resources(self, resources)
        script = asset("cutline.js")
        resources["cutline"] = {
            "mime_type": MIME_TYPE,
            "version": __version__,
            "style": asset("cutline.css"),
            "script": script,
            "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            "licences": asset("licences.txt"),
        }
        return resources
