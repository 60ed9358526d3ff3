"""Other people's HTML, made fit for a file that runs none of their scripts and makes no request."""

import base64
import mimetypes
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from urllib.parse import unquote

import nh3
from bs4 import BeautifulSoup, MarkupResemblesLocatorWarning, Tag

ACTIVE = {
    "script": "a script",
    "iframe": "an embedded page",
    "object": "an embedded file",
    "embed": "an embedded file",
    "video": "a video",
    "audio": "a sound",
}
SVG = "svg g defs clipPath linearGradient stop marker path rect circle ellipse line polyline polygon text tspan"
TAGS = nh3.ALLOWED_TAGS | {*SVG.split(), "style", "section", "tfoot", "font", "label", "input"}
ATTRIBUTES = """
    id class style title lang dir role hidden open align valign width height color size type checked disabled for
    viewBox d x y dx dy x1 y1 x2 y2 cx cy r rx ry points transform fill stroke stroke-width stroke-dasharray opacity
    fill-opacity stroke-opacity offset stop-color clip-path text-anchor dominant-baseline font-size font-weight
    refX refY orient markerWidth markerHeight marker-start marker-end
"""
CLEANER = nh3.Cleaner(
    tags=TAGS,
    clean_content_tags={"script", "title"},
    attributes={**nh3.ALLOWED_ATTRIBUTES, "a": {"href", "name"}, "*": set(ATTRIBUTES.split())},
    url_schemes={"http", "https", "mailto", "data"},
    attribute_filter=lambda tag, name, value: None if name == "type" and value == "image" else value,
)
FETCHES = re.compile(r"""@import[^;]*;?|(?:url|image-set)\((?!\s*["']?(?:data:|#))[^)]*\)""", re.IGNORECASE)
REMOTE = re.compile(r"//|[a-z][a-z\d+.-]+:", re.IGNORECASE)


@dataclass(frozen=True)
class Images:
    """Where a cell's images are: beside the notebook, or attached to the cell."""

    folder: Path
    attachments: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def inline(self, address: str) -> str | None:
        if address.startswith("data:image/"):
            return address
        if address.startswith("attachment:"):
            forms = self.attachments.get(unquote(address.removeprefix("attachment:")), {})
            return next((data_uri(kind, data) for kind, data in forms.items() if kind.startswith("image/")), None)
        if REMOTE.match(address):
            return None
        path = self.folder / unquote(re.split("[?#]", address)[0])
        kind = mimetypes.guess_type(path)[0] or ""
        return data_uri(kind, path.read_bytes()) if kind.startswith("image/") and path.is_file() else None


def data_uri(kind: str, data: str | bytes) -> str:
    """A notebook holds an image in base64, unless it is SVG."""
    if isinstance(data, str) and "<" in data:
        data = data.encode()
    return f"data:{kind};base64,{base64.b64encode(data).decode() if isinstance(data, bytes) else ''.join(data.split())}"


def note(text: str) -> str:
    return f'<span class="absent" role="note">{escape(text)}</span>'


def absent(what: str) -> str:
    return note(f"Not shown offline: {what}.")


def parse(html: str) -> BeautifulSoup:
    with warnings.catch_warnings(action="ignore", category=MarkupResemblesLocatorWarning):
        return BeautifulSoup(html, "html.parser")


def offline(html: str, images: Images) -> BeautifulSoup:
    """The HTML with its images inlined, its styles kept to itself, and a note for each thing that had to go."""
    soup = parse(html)
    for name, what in ACTIVE.items():
        for number, tag in enumerate(soup.select(name)):
            tag.replace_with(parse(absent(what)) if number == 0 or name != "script" else "")
    for image in soup.select("img"):
        _inline(image, images)
    for style in soup.select("style[scoped]"):  # pandas' own table style gives way to ours.
        style.decompose()
    for style in soup.select("style"):
        style.string = f"@scope {{{FETCHES.sub('', style.get_text())}}}"
    for tag in soup.select("[style]"):
        tag["style"] = FETCHES.sub("", str(tag["style"]))
    for link in soup.select("a[href]"):
        if not REMOTE.match(address := str(link["href"])):
            link["href"] = re.sub(r"\.ipynb(?=#|$)", ".html", address)
    return parse(CLEANER.clean(str(soup)))


def _inline(image: Tag, images: Images) -> None:
    address = str(image.get("src", "")).strip()
    if uri := images.inline(address):
        image["src"] = uri
        return
    name = f"“{image['alt']}” ({address})" if image.get("alt") else address
    remote = REMOTE.match(address) and not address.startswith("attachment:")
    image.replace_with(parse(absent(f"the image {name}") if remote else note(f"The image {name} was not found.")))
