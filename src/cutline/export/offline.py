"""Sanitizes a notebook's HTML, so that it runs no script and makes no request."""

import base64
import mimetypes
import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from urllib.parse import unquote

import nh3
from bs4 import BeautifulSoup, Tag, UnusualUsageWarning

AS_IMAGE = "Display it as an image, or as HTML without scripts."
AS_LINK = "Link to it instead."
REMOVED = {  # By CSS selector: what the note calls it, and how to get it into the file.
    "script": ("a script", AS_IMAGE),
    "canvas": ("a canvas", AS_IMAGE),
    "iframe, frame": ("an embedded page", AS_LINK),
    "object, embed": ("an embedded file", AS_LINK),
    "video": ("a video", AS_LINK),
    "audio": ("a sound", AS_LINK),
    "link[rel~=stylesheet i]": ("a linked style sheet", "Put its rules in a <style> element."),
    "input[type=image i]": ("an image button", "Use an <img> element."),
    "svg :is(animate, animatemotion, animatetransform, set)": ("an animation", "Display the SVG as an image."),
    "svg foreignobject": ("HTML inside an SVG", "Display the SVG as an image."),
}
# These show nothing in a notebook either, so they go without a note.
INVISIBLE = "meta, base, link, source, template, title:not(svg title), svg metadata, annotation-xml"
HTML = "style section tfoot font label input button select option optgroup textarea fieldset legend progress meter"
SVG = """
    svg g defs symbol use image title desc switch clipPath mask pattern linearGradient radialGradient stop marker path
    rect circle ellipse line polyline polygon text tspan textPath filter feBlend feColorMatrix feComposite feDropShadow
    feFlood feGaussianBlur feMerge feMergeNode feOffset
"""
MATHML = """
    math semantics annotation maction menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts
    mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover none
"""
TAGS = nh3.ALLOWED_TAGS | {*HTML.split(), *SVG.split(), *MATHML.split()}
ATTRIBUTES = """
    id class style title lang dir role hidden open align valign width height color size type checked disabled for
    value min max selected bgcolor face
    viewBox preserveAspectRatio d x y dx dy x1 y1 x2 y2 cx cy r rx ry fx fy points transform rotate opacity visibility
    overflow fill fill-opacity fill-rule stroke stroke-width stroke-opacity stroke-dasharray stroke-dashoffset
    stroke-linecap stroke-linejoin stroke-miterlimit vector-effect shape-rendering image-rendering paint-order
    offset stop-color stop-opacity gradientUnits gradientTransform patternUnits patternContentUnits patternTransform
    clip-path clip-rule clipPathUnits mask maskUnits filter filterUnits in in2 result mode operator values stdDeviation
    flood-color flood-opacity text-anchor text-decoration dominant-baseline alignment-baseline baseline-shift
    font-family font-size font-style font-weight letter-spacing textLength startOffset
    refX refY orient markerUnits markerWidth markerHeight marker-start marker-mid marker-end
    display displaystyle scriptlevel mathvariant mathsize mathcolor mathbackground encoding notation accent accentunder
    form fence separator stretchy symmetric largeop movablelimits lspace rspace minsize maxsize linethickness depth
    voffset columnalign columnspan rowspan
"""
SVG_REFERENCES = ("use", "textPath", "pattern", "linearGradient", "radialGradient")  # Their href names an element.
SCHEMES = {"http", "https", "mailto", "data"}
CLEANER = nh3.Cleaner(
    tags=TAGS,
    clean_content_tags={"script"},
    attributes={
        **nh3.ALLOWED_ATTRIBUTES,
        **{name: {"href"} for name in (*SVG_REFERENCES, "image")},
        "a": {"href", "name"},
        "*": set(ATTRIBUTES.split()),
    },
    url_schemes=SCHEMES,
)
KNOWN = {name.lower() for name in TAGS} | {"html", "head", "body"}
CSS_REQUESTS = re.compile(r"""@import[^;]*;?|(?:url|image-set)\((?!\s*["']?(?:data:|#))[^)]*\)""", re.IGNORECASE)
REMOTE = re.compile(r"//|[a-z][a-z\d+.-]+:", re.IGNORECASE)


@dataclass(frozen=True)
class Images:
    """Where a cell's images are: beside the notebook, or attached to the cell."""

    folder: Path
    attachments: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def inline(self, url: str) -> str | None:
        if url.startswith("data:image/"):
            return url
        if url.startswith("attachment:"):
            bundle = self.attachments.get(unquote(url.removeprefix("attachment:")), {})
            return next((data_uri(kind, data) for kind, data in bundle.items() if kind.startswith("image/")), None)
        if REMOTE.match(url):
            return None
        path = self.folder / unquote(re.split("[?#]", url)[0])
        kind = mimetypes.guess_type(path)[0] or ""
        return data_uri(kind, path.read_bytes()) if kind.startswith("image/") and path.is_file() else None


def data_uri(kind: str, data: str | bytes) -> str:
    """A notebook holds an image in base64, unless it is SVG."""
    if isinstance(data, str) and "<" in data:
        data = data.encode()
    return f"data:{kind};base64,{base64.b64encode(data).decode() if isinstance(data, bytes) else ''.join(data.split())}"


def note(text: str, fix: str = "") -> str:
    """What a reader sees in place of something. `fix` is its tooltip, and goes into the command's warning."""
    title = f' title="{escape(fix)}"' if fix else ""
    return f'<span class="absent" role="note"{title}>{escape(text)}</span>'


def omitted(what: str, fix: str) -> str:
    return note(f"Not shown offline: {what}.", fix)


def notes_in(pieces: Iterable[str]) -> list[str]:
    """Each distinct note with its fix, except those that only a reader without scripts sees."""
    soups = [parse(html) for html in pieces if 'class="absent"' in html]
    notes = [tag for soup in soups for tag in soup.select(".absent:not(.cutline-host *)")]
    return list(dict.fromkeys(f"{tag.get_text()} {tag.get('title', '')}".strip() for tag in notes))


def parse(html: str) -> BeautifulSoup:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):  # It may look like XML or a URL.
        return BeautifulSoup(html, "html.parser")


def sanitize(html: str, images: Images) -> BeautifulSoup:
    """Inline the images, scope the style sheets, and put a note in place of whatever is removed."""
    soup = parse(html)
    notes = _Notes(soup)
    for selector, (what, fix) in REMOVED.items():
        for tag in soup.select(selector):
            notes.replace(tag, omitted(what, fix))
    for tag in soup.select(f"{INVISIBLE}, style[scoped]"):  # The template's table style replaces pandas' own.
        tag.extract()
    for tag in soup.find_all():
        if any(name.startswith("on") for name in tag.attrs):
            notes.add(tag, omitted(*REMOVED["script"]))
        if "xlink:href" in tag.attrs:
            tag["href"] = tag.attrs.pop("xlink:href")
        if tag.name in ("img", "image"):
            _inline(tag, images, notes)
        elif tag.name in map(str.lower, SVG_REFERENCES) and not str(tag.get("href", "#")).startswith("#"):
            notes.replace(tag, omitted("a part of another SVG file", "Copy that part into this SVG."))
        elif tag.name == "a" and tag.get("href"):
            _relink(tag, notes)
        elif tag.name not in KNOWN and not tag.contents:  # Of any other unknown element, the contents stay.
            notes.replace(tag, omitted(f"a <{tag.name}> element", AS_IMAGE))
    for tag in soup.select("[style]"):
        tag["style"] = _without_requests(str(tag["style"]), tag, notes)
    for style in soup.select("style"):
        style.string = f"@scope {{{_without_requests(style.get_text(), style, notes)}}}"
        if svg := style.find_parent("svg"):  # A scope is the style's parent, and matplotlib puts its style in <defs>.
            svg.insert(0, style)
    return parse(CLEANER.clean(str(soup)))


class _Notes:
    """Places the notes in one piece of HTML, each at most once."""

    def __init__(self, soup: BeautifulSoup) -> None:
        self._soup = soup
        self._placed: set[str] = set()

    def add(self, tag: Tag, html: str) -> None:
        removed_already = not any(parent is self._soup for parent in tag.parents)
        if html not in self._placed and not removed_already:
            self._placed.add(html)
            outermost = [tag, *tag.find_parents(["svg", "math"])][-1]  # A <span> inside these would end them.
            outermost.insert_after(parse(html))

    def replace(self, tag: Tag, html: str) -> None:
        self.add(tag, html)
        tag.extract()


def _without_requests(css: str, tag: Tag, notes: _Notes) -> str:
    css, removed = CSS_REQUESTS.subn("", css)
    if removed:
        notes.add(tag, omitted("an image, font or style sheet that a style loads", "Embed it as a data: URL."))
    return css


def _relink(link: Tag, notes: _Notes) -> None:
    url = str(link["href"]).strip()
    if not REMOTE.match(url):
        link["href"] = re.sub(r"\.ipynb(?=#|$)", ".html", url)
    elif not url.startswith("//") and (scheme := url.partition(":")[0].lower()) not in SCHEMES:
        notes.add(link, omitted(f"the target of a {scheme}: link", "Use a relative path or a web address."))


def _inline(image: Tag, images: Images, notes: _Notes) -> None:
    attribute = "href" if image.name == "image" else "src"
    url = str(image.get(attribute, "")).strip()
    name = f"“{image['alt']}” ({url})" if image.get("alt") else url
    if uri := images.inline(url):
        image[attribute] = uri
    elif REMOTE.match(url) and not url.startswith("attachment:"):
        notes.replace(image, omitted(f"the image {name}", "Save it beside the notebook, and use its file name."))
    else:
        notes.replace(image, note(f"The image {name} was not found.", "Its path starts at the notebook's folder."))
