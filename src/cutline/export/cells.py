"""The last preprocessor: it renders each cell to HTML and collects the headings for the table of contents."""

from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from nbconvert.preprocessors.base import Preprocessor

from cutline.export.boxes import saved_models, unpack
from cutline.export.embed import embed
from cutline.export.offline import Images, notes_in, parse
from cutline.export.outputs import outputs_html, sanitized_html, text_html
from cutline.export.prose import MarkdownRenderer, highlight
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
        """Record a heading and return its anchor, which matches Jupyter's so that links to headings keep working."""
        anchor = "-".join(text.split())
        self._seen[anchor] += 1
        anchor += f"-{self._seen[anchor]}" if self._seen[anchor] > 1 else ""
        self.headings.append(Heading(level, text, anchor))
        return anchor

    def add_anchors(self, html: str) -> str:
        soup = parse(html)
        for tag in soup.select("h1, h2, h3, h4, h5, h6"):
            tag["id"] = self.add(int(tag.name[1]), tag.get_text().strip())
        return str(soup)


class Render(Preprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        report = "report" in resources
        prose, outline, models = MarkdownRenderer(report=report), Outline(), saved_models(nb)
        folder = Path(resources["metadata"].get("path", ""))
        language = nb.metadata.get("language_info", {})
        for number, cell in enumerate(nb.cells, 1):
            images = Images(folder, cell.get("attachments", {}))
            hidden = cell.metadata.get("transient", {}).get("remove_source")
            html: dict[str, Any] = {"source": "", "outputs": []}
            if cell.cell_type == "markdown" and not hidden:
                html["source"] = outline.add_anchors(prose.html(cell.source, images))
            elif cell.cell_type == "raw":
                html["source"] = _raw(cell, images)
            elif cell.cell_type == "code" and report:
                data = cell.outputs[0].data
                html["outputs"] = [embed(data[MIME_TYPE], data["text/html"], report=True)]
                html["anchor"] = cell.metadata.heading and outline.add(2, cell.metadata.heading)
            elif cell.cell_type == "code":
                html["source"] = highlight(cell.source, language.get("pygments_lexer", language.get("name", "python")))
                html["outputs"] = outputs_html(unpack(cell.outputs, models), prose, images, models)
            cell.metadata["html"] = html
            if not report:
                for message in notes_in([html["source"], *html["outputs"]]):
                    self.log.warning("Cell %d: %s", number, message)
        code_cells = [cell for cell in nb.cells if cell.cell_type == "code"]
        if code_cells and not any(cell.outputs or cell.execution_count for cell in code_cells):
            self.log.warning("No cell of this notebook has been run, so it has no explorer. Export it with --execute.")
        h1 = None if report else _extract_title(nb, outline)
        title = nb.metadata.get("title") or (h1 and h1.get_text()) or resources["metadata"].get("name", "Notebook")
        contents = [heading for heading in outline.headings if heading.level <= 3]
        resources["document"] = {"title": title, "heading": h1 and str(h1), "contents": contents}
        return nb, resources


def _raw(cell: Any, images: Images) -> str:
    kind = cell.metadata.get("raw_mimetype", cell.metadata.get("format", "")).lower()
    if kind == "text/html":
        return sanitized_html(cell.source, images)
    return "" if kind else text_html(cell.source)  # A cell of another type is meant for another exporter.


def _extract_title(nb: Any, outline: Outline) -> Any:
    """Remove and return the notebook's first heading if it is an h1, so that it can go above the table of contents."""
    if not outline.headings or outline.headings[0].level != 1:
        return None
    for cell in nb.cells:
        if cell.cell_type != "markdown":
            continue
        soup = parse(cell.metadata.html.source)
        if title := soup.select_one("h1"):  # A cell without headings, such as Colab's badge, may come first.
            title.extract()
            cell.metadata.html.source = str(soup)
            del outline.headings[0]
            return title
    return None
