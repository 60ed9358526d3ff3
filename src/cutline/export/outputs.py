"""Renders a cell's output to HTML, using the richest of its MIME types that works offline."""

import json
from collections.abc import Iterable
from html import escape
from typing import Any

from nbconvert.filters.ansi import strip_ansi

from cutline.export.altair import chart_html, find_spec
from cutline.export.boxes import VIEW
from cutline.export.embed import embed
from cutline.export.offline import AS_IMAGE, Images, data_uri, note, omitted, parse, sanitize
from cutline.export.prose import MarkdownRenderer, highlight
from cutline.render.builder import FORMAT, MIME_TYPE
from cutline.version import __version__

IMAGE_TYPES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp")
# Colab adds the second to any string or number.
PLAIN_TYPES = ("text/plain", "application/vnd.google.colaboratory.intrinsic+json")
NO_STATE = (
    "The notebook does not hold its contents. To include the explorers and outputs inside it, export with --execute, "
    "or turn on Settings > Save Widget State Automatically in Jupyter, run the cell and save."
)
NEEDS_KERNEL = "It needs a running kernel. Print or display its value instead."


def outputs_html(outputs: Iterable[Any], prose: MarkdownRenderer, images: Images, models: dict[str, Any]) -> list[str]:
    """One piece of HTML for each output that shows something. A row of controls gets one note, not one each."""
    pieces: list[str] = []
    for output in outputs:
        html = output_html(output, prose, images, models)
        repeats_note = pieces[-1:] == [html] and html == omitted("a widget", NEEDS_KERNEL)
        if html and not repeats_note:
            pieces.append(html)
    return pieces


def output_html(output: Any, prose: MarkdownRenderer, images: Images, models: dict[str, Any]) -> str:
    if output.output_type == "stream":
        # A progress bar that cleared itself leaves only spaces.
        return text_html(output.text, "stderr" if output.name == "stderr" else "") if output.text.strip() else ""
    if output.output_type == "error":
        return text_html("\n".join(output.traceback) or f"{output.ename}: {output.evalue}", "error")
    data = output.data
    if MIME_TYPE in data:
        fallback = _fallback(data.get("text/html", ""), images) or note("This explorer needs scripts.")
        return _page(data[MIME_TYPE], fallback)
    if spec := find_spec(data):
        return chart_html(spec)
    picture = next((_image(output, kind) for kind in IMAGE_TYPES if kind in data), None)
    if "text/html" in data and not (picture and "<script" in data["text/html"]):
        return sanitized_html(data["text/html"], images)
    if picture:
        return picture
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return f'<div class="prose">{prose.html(data[kind], images)}</div>'
    if VIEW in data:
        return omitted("a widget", NEEDS_KERNEL if data[VIEW].get("model_id") in models else NO_STATE)
    if "application/javascript" in data:
        return omitted("a script", AS_IMAGE)
    if "application/json" in data:
        return highlight(json.dumps(data["application/json"], indent=2, ensure_ascii=False), "json")
    text = text_html(data["text/plain"]) if "text/plain" in data else ""
    if others := [kind for kind in data if kind not in PLAIN_TYPES]:
        return text + omitted(f"an output of type {', '.join(others)}", AS_IMAGE)
    return text


def text_html(text: str, kind: str = "") -> str:
    return f'<pre class="text {kind}" tabindex="0">\n{escape(strip_ansi(text).rstrip())}</pre>'


def sanitized_html(html: str, images: Images) -> str:
    soup = sanitize(html, images)
    # An output's own colours were chosen for a white background, so it keeps one in the dark theme.
    coloured = any("color" in tag.get_text() for tag in soup.select("style")) or soup.select('svg, [style*="color"]')
    return f'<div class="foreign{" paper" if coloured else ""}">{soup}</div>'


def _image(output: Any, kind: str) -> str:
    metadata = output.metadata.get(kind, output.metadata)
    width = f' width="{escape(str(metadata["width"]))}"' if "width" in metadata else ""
    label = escape(metadata.get("alt") or output.data.get("text/plain", "Image"))
    return f'<img class="picture" src="{escape(data_uri(kind, output.data[kind]))}" alt="{label}"{width}>'


def _fallback(html: str, images: Images) -> str:
    """The HTML of `show` also carries the bundle, which the file needs only once."""
    return str(sanitize(str(parse(html).select_one(".cutline-plain") or ""), images))


def _page(page: str, plain: str) -> str:
    try:
        saved = json.loads(page)["format"]
    except (ValueError, TypeError, KeyError):
        return note("This explorer's saved page is damaged. Run its cell again.") + plain
    if saved == FORMAT:
        return embed(page, plain)
    age = "a newer" if isinstance(saved, int) and saved > FORMAT else "another"
    fix = "Update cutline or run its cell again, then export again."
    return note(f"This explorer was saved in {age} format than cutline {__version__} reads. {fix}") + plain
