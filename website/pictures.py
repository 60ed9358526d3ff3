"""Takes the manual's screenshots. Each shows the result of the examples on the page that it illustrates."""

import argparse
import contextlib
import io
import re
import shlex
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.sync_api import Page, sync_playwright

import cutline as cl
from cutline.cli import main

DOCS = Path(__file__).resolve().parents[1] / "docs"
WIDTH, MARGIN, SCALE = 1100, 4, 1.5
TABS, MATRIX_AND_METRICS, CURVES = ".cl-tabs", ".cl-main", ".cl-charts"
# The histogram's caption lies above its panel, so an element's top edge is that of its highest descendant.
TOP_EDGE = """element => Math.min(...[element, ...element.querySelectorAll("*")]
    .map(part => part.getBoundingClientRect()).filter(box => box.height).map(box => box.top))"""


@dataclass(frozen=True)
class Picture:
    page: str  # Its examples are run first.
    source: str  # An HTML file that the examples write, or a variable that they set.
    top: str  # The CSS selectors of the first and the last element in the picture.
    bottom: str
    tab: str | None = None


def view(name: str) -> str:
    return f"[data-view={name}]"


PICTURES = {
    "explorer": Picture("guides/share-a-report.md", "fraud.html", view("scores"), CURVES),
    "getting-started-explorer": Picture("getting-started.md", "validation", view("scores"), MATRIX_AND_METRICS),
    "getting-started-report": Picture("getting-started.md", "decision.html", "h1", view("scores")),
    "choose-a-threshold": Picture("guides/choose-a-threshold.md", "ev", TABS, TABS, tab="Costs"),
    "find-failures": Picture("guides/find-failures.md", "explorer", TABS, TABS, tab="Breakdown"),
    "read-the-mistakes": Picture("guides/read-the-mistakes.md", "digits.html", MATRIX_AND_METRICS, view("rows")),
    "compare-models": Picture("guides/compare-models.md", "comparison", view("models"), CURVES),
    "send-to-review": Picture("guides/send-to-review.md", "ev", ".cl-top", MATRIX_AND_METRICS),
    "evaluate-several-classes": Picture(
        "guides/evaluate-several-classes.md", "ev", MATRIX_AND_METRICS, MATRIX_AND_METRICS
    ),
    "evaluate-multi-label": Picture("guides/evaluate-multi-label.md", "ev", view("labels"), view("labels")),
    "evaluate-regression": Picture("guides/evaluate-regression.md", "ev", ".cl-top", MATRIX_AND_METRICS),
    "other-tools": Picture("guides/other-tools.md", "ev", MATRIX_AND_METRICS, MATRIX_AND_METRICS),
    "evaluate-a-large-table": Picture("guides/evaluate-a-large-table.md", "large.html", "h1", view("scores")),
    "share-a-report": Picture("guides/share-a-report.md", "fraud.html", "h1", view("scores")),
    "check-in-ci": Picture("guides/check-in-ci.md", "check.html", "h1", view("summary")),
    "teaching": Picture("guides/teaching.md", "homework.html", TABS, TABS, tab="Explain"),
}


def write_report(picture: Picture) -> Path:
    """Runs a page's examples in the working directory, and returns the report to photograph."""
    text = (DOCS / picture.page).read_text("utf-8")
    variables: dict[str, Any] = {}
    for code in re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        exec(code, variables)
    if picture.source in variables:
        return cl.report(variables[picture.source], "picture.html")
    if not Path(picture.source).exists():
        for command in re.findall(r"^cutline (report .*)", text.replace("\\\n", ""), re.MULTILINE):
            main(shlex.split(command))
    return Path(picture.source)


def screenshot(page: Page, report: Path, picture: Picture) -> bytes:
    page.goto(report.resolve().as_uri())
    if picture.tab:
        page.get_by_role("tab", name=picture.tab, exact=True).click()
        page.mouse.move(0, 0)
    explorer = page.locator("[data-cutline=ready]").bounding_box()
    first, last = (page.locator(selector).first for selector in (picture.top, picture.bottom))
    top = first.evaluate(TOP_EDGE)
    bottom = last.evaluate("element => element.getBoundingClientRect().bottom")
    clip = {
        "x": explorer["x"] - MARGIN,
        "y": top - MARGIN,
        "width": explorer["width"] + 2 * MARGIN,
        "height": bottom - top + 2 * MARGIN,
    }
    return page.screenshot(animations="disabled", clip=clip)


def save(png: bytes, path: Path) -> None:
    """Saves a screenshot with a palette of 256 colours, which makes the file much smaller."""
    image = Image.open(io.BytesIO(png)).convert("RGB")
    image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(path, optimize=True)


def take(names: list[str]) -> None:
    with sync_playwright() as playwright:
        # Subpixel text has coloured fringes, which would use up the palette.
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-lcd-text"])
        for name in names:
            path = DOCS / "images" / f"{name}.png"
            # The window is tall enough for a whole report, so that nothing scrolls.
            page = browser.new_page(viewport={"width": WIDTH, "height": 2400}, device_scale_factor=SCALE, offline=True)
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), page:
                with contextlib.redirect_stdout(io.StringIO()):
                    report = write_report(PICTURES[name])
                save(screenshot(page, report, PICTURES[name]), path)
            print(f"{path.name}: {path.stat().st_size / 1000:.0f} KB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"by default all of: {', '.join(PICTURES)}")
    take(parser.parse_args().names or list(PICTURES))
