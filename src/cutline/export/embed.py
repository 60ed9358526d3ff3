"""A page as a piece of HTML that draws itself."""

import base64
import gzip

from cutline.page.assets import build

LARGE_PAGE = 1_500_000  # Bytes of JSON. A smaller page stays readable as text, and is drawn without waiting.


def embed(page_json: str, plain: str, *, report: bool = False) -> str:
    """The page's JSON beside its static HTML, which the script replaces."""
    attributes = f'data-build="{build()}"'
    if report:
        attributes += " data-report"
    return f'<div class="cutline-host" {attributes}>{_script(page_json)}{plain}</div>'


def _script(page_json: str) -> str:
    """A large page is compressed, unless that saves little, as it does for pictures."""
    if len(encoded := page_json.encode(errors="replace")) > LARGE_PAGE:
        compressed = base64.b64encode(gzip.compress(encoded, 6, mtime=0)).decode()
        if len(compressed) < 0.75 * len(encoded):
            return f'<script type="application/gzip">{compressed}</script>'
    data = page_json.replace("<", "\\u003c")  # A saved notebook's page may have been edited.
    return f'<script type="application/json">{data}</script>'
