"""A cell's saved output as HTML, in the richest of its forms that works offline."""

import json
from html import escape
from typing import Any

from nbconvert.filters.ansi import strip_ansi

from cutline.export.altair import chart_html, find_spec
from cutline.export.boxes import VIEW, contents
from cutline.export.embed import embed
from cutline.export.offline import Images, absent, data_uri, note, offline, parse
from cutline.export.prose import Prose, highlight
from cutline.render.builder import FORMAT, MIME_TYPE
from cutline.version import __version__

PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp")
ABSENT = {VIEW: "a widget", "application/javascript": "a script"}


def output_html(output: Any, prose: Prose, images: Images, models: dict[str, Any]) -> str:
    if output.output_type == "stream":
        # A progress line that was wiped leaves only spaces.
        return text_html(output.text, "stderr" if output.name == "stderr" else "") if output.text.strip() else ""
    if output.output_type == "error":
        return text_html("\n".join(output.traceback) or f"{output.ename}: {output.evalue}", "error")
    data = output.data
    if MIME_TYPE in data:
        return _page(data[MIME_TYPE], _fallback(data.get("text/html", ""), images))
    if VIEW in data and any(pages := list(contents(data[VIEW]["model_id"], models))):
        still = note("This explorer needs scripts.")
        return "".join(_page(page, still) if page else absent(ABSENT[VIEW]) for page in pages)
    if spec := find_spec(data):
        return chart_html(spec)
    picture = next((_picture(output, kind) for kind in PICTURES if kind in data), None)
    if "text/html" in data and not (picture and "<script" in data["text/html"]):
        return foreign_html(data["text/html"], images)
    if picture:
        return picture
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return f'<div class="prose">{prose.html(data[kind], images)}</div>'
    for kind, what in ABSENT.items():
        if kind in data:
            return absent(what)
    if "application/json" in data:
        return highlight(json.dumps(data["application/json"], indent=2, ensure_ascii=False), "json")
    if "text/plain" in data:
        return text_html(data["text/plain"])
    return absent(f"an output of type {', '.join(data)}") if data else ""


def text_html(text: str, kind: str = "") -> str:
    return f'<pre class="text {kind}" tabindex="0">\n{escape(strip_ansi(text).rstrip())}</pre>'


def foreign_html(html: str, images: Images) -> str:
    soup = offline(html, images)
    # Colours that an output brings with it were chosen for a white page.
    coloured = any("color" in tag.get_text() for tag in soup.select("style")) or soup.select('svg, [style*="color"]')
    return f'<div class="foreign{" paper" if coloured else ""}">{soup}</div>'


def _picture(output: Any, kind: str) -> str:
    stated = output.metadata.get(kind, output.metadata)
    width = f' width="{escape(str(stated["width"]))}"' if "width" in stated else ""
    label = escape(stated.get("alt") or output.data.get("text/plain", "Image"))
    return f'<img class="picture" src="{escape(data_uri(kind, output.data[kind]))}" alt="{label}"{width}>'


def _fallback(html: str, images: Images) -> str:
    """The HTML of `show` also carries the bundle, which the file needs only once."""
    return str(offline(str(parse(html).select_one(".cutline-plain") or ""), images))


def _page(page: str, plain: str) -> str:
    try:
        saved = json.loads(page)["format"]
    except (ValueError, TypeError, KeyError):
        return note("This explorer's saved page is damaged. Run its cell again.") + plain
    if saved == FORMAT:
        return embed(page, plain)
    age = "a newer" if isinstance(saved, int) and saved > FORMAT else "another"
    fix = "Update cutline or run its cell again, then export anew."
    return note(f"This explorer was saved in {age} format than cutline {__version__} reads. {fix}") + plain
