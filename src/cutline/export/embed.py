"""A page as a piece of HTML that draws itself."""

from cutline.page.assets import build


def embed(page_json: str, plain: str, *, report: bool = False) -> str:
    """The page's JSON beside its static HTML, which the script replaces."""
    data = page_json.replace("<", "\\u003c")  # A saved notebook's page may have been edited.
    attributes = f'data-build="{build()}"'
    if report:
        attributes += " data-report"
    return f'<div class="cutline-host" {attributes}><script type="application/json">{data}</script>{plain}</div>'
