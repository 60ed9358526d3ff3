"""A page as a piece of HTML that draws itself."""

from cutline.page.assets import build


def embed(page_json: str, plain: str, *, report: bool = False) -> str:
    """The page beside its plain tables, which the script replaces."""
    data = page_json.replace("<", "\\u003c")  # A saved notebook's page may have been edited.
    marks = f'data-build="{build()}"' + " data-report" * report
    return f'<div class="cutline-host" {marks}><script type="application/json">{data}</script>{plain}</div>'
