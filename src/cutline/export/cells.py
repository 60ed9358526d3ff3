"""The last preprocessor, which renders each cell and gathers the headings for the template."""

from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from nbconvert.preprocessors.base import Preprocessor
from nbconvert.preprocessors.coalescestreams import CoalesceStreamsPreprocessor

from cutline.export.boxes import saved_models
from cutline.export.embed import embed
from cutline.export.offline import Images, parse
from cutline.export.outputs import foreign_html, output_html, text_html
from cutline.export.prose import Prose, highlight
from cutline.render.builder import MIME_TYPE


class Heading(NamedTuple):
    level: int
    text: str
    anchor: str


class Outline:
    def __init__(self) -> None:
        self.headings: list[Heading] = []
        self._seen: Counter[str] = Counter()

    def add(self, level: int, text: str) -> str:
        """Returns the anchor. It is spelt as in Jupyter, so that a notebook's links to its headings hold."""
        anchor = "-".join(text.split())
        self._seen[anchor] += 1
        anchor += f"-{self._seen[anchor]}" if self._seen[anchor] > 1 else ""
        self.headings.append(Heading(level, text, anchor))
        return anchor

    def anchored(self, html: str) -> str:
        soup = parse(html)
        for tag in soup.select("h1, h2, h3, h4, h5, h6"):
            tag["id"] = self.add(int(tag.name[1]), tag.get_text().strip())
        return str(soup)


class Render(Preprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        report = "report" in resources
        nb, resources = CoalesceStreamsPreprocessor().preprocess(nb, resources)
        prose, outline, models = Prose(report=report), Outline(), saved_models(nb)
        folder = Path(resources["metadata"].get("path", ""))
        language = nb.metadata.get("language_info", {})
        for cell in nb.cells:
            images = Images(folder, cell.get("attachments", {}))
            hidden = cell.metadata.get("transient", {}).get("remove_source")
            html: dict[str, Any] = {"source": "", "outputs": []}
            if cell.cell_type == "markdown" and not hidden:
                html["source"] = outline.anchored(prose.html(cell.source, images))
            elif cell.cell_type == "raw":
                html["source"] = _raw(cell, images)
            elif cell.cell_type == "code" and report:
                data = cell.outputs[0].data
                html["outputs"] = [embed(data[MIME_TYPE], data["text/html"], report=True)]
                html["anchor"] = cell.metadata.heading and outline.add(2, cell.metadata.heading)
            elif cell.cell_type == "code":
                html["source"] = highlight(cell.source, language.get("pygments_lexer", language.get("name", "python")))
                html["outputs"] = [output_html(output, prose, images, models) for output in cell.outputs]
            cell.metadata["html"] = html
        own = None if report else _lift_title(nb, outline)
        title = nb.metadata.get("title") or (own and own.get_text()) or resources["metadata"].get("name", "Notebook")
        contents = [heading for heading in outline.headings if heading.level <= 3]
        resources["document"] = {"title": title, "heading": own and str(own), "contents": contents}
        return nb, resources


def _raw(cell: Any, images: Images) -> str:
    kind = cell.metadata.get("raw_mimetype", cell.metadata.get("format", "")).lower()
    return foreign_html(cell.source, images) if kind == "text/html" else "" if kind else text_html(cell.source)


def _lift_title(nb: Any, outline: Outline) -> Any:
    """Takes out the notebook's first heading if that is a title, to stand above the table of contents."""
    if not outline.headings or outline.headings[0].level != 1:
        return None
    cell = next(cell for cell in nb.cells if cell.cell_type == "markdown" and cell.metadata.html.source.strip())
    soup = parse(cell.metadata.html.source)
    if title := soup.select_one("h1"):
        title.extract()
        cell.metadata.html.source = str(soup)
        del outline.headings[0]
    return title
