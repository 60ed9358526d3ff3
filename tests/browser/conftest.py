"""One Chromium for the session, and an explorer as a reader meets it: by role and name, never by layout."""

import math
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

import cutline as cl

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
MAX_IN_GRID, WINDOW = 24, 12  # A larger matrix is a map, with a window on its counts.
PATIENCE = 30_000  # Milliseconds.
expect.set_options(timeout=PATIENCE)


class Shown:
    """The explorer at or within the locator `root`, on the Playwright page `page`."""

    def __init__(self, root):
        self.root, self.page = root, root.page
        self.slider = root.get_by_role("slider", name="Threshold", exact=True).first
        self.box = root.get_by_label("Threshold value", exact=True).first

    def ready(self):
        """Waits until the explorer is drawn and up to date, and fails if it could not draw a view."""
        expect(self.root.locator("xpath=ancestor-or-self::*[@data-cutline]")).to_have_attribute("data-cutline", "ready")
        assert not self.root.get_by_text("cutline could not draw").all_inner_texts()
        return self

    def view(self, name):
        return self.root.locator(f"[data-view={name}]").first

    def part(self, name):
        """A view that has a slider or matrix of its own, such as "one_vs_rest"."""
        return Shown(self.view(name)).ready()

    def press(self, name, role="button"):
        self.root.get_by_role(role, name=name, exact=True).first.click()
        return self.ready()

    def tab(self, name):
        return self.press(name, role="tab")

    def cell(self, actual, predicted):
        start = re.escape(f"actual {actual}, predicted {predicted}: ").replace("/", r"\/")
        return self.root.get_by_label(re.compile(f"^{start}")).first

    def choose(self, actual, predicted):
        self.cell(actual, predicted).click()
        return self.ready()

    def type(self, threshold):
        self.box.fill(str(threshold))
        self.box.press("Enter")
        return self.ready()

    def drag(self, target, *points, steps=3):
        """Drags through points (x, y), given as shares of the target's width and height from its top left."""
        target.scroll_into_view_if_needed()
        box, mouse = target.bounding_box(), self.page.mouse
        first, *rest = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in points]
        mouse.move(*first)
        mouse.down()
        for point in rest:
            mouse.move(*point, steps=steps)
        mouse.up()
        return self.ready()

    def slide(self, *shares, steps=3):
        return self.drag(self.slider, *((share, 0.5) for share in shares), steps=steps)

    @property
    def threshold(self):
        """A number, the two ends of a zone, or None."""
        numbers = self.numbers()
        high = numbers.get("threshold")
        return (numbers["threshold_low"], high) if "threshold_low" in numbers else high

    def numbers(self):
        """Each metric on show, unrounded. A metric that stands twice must have one value."""
        numbers = {}
        for name, text in self._own("[data-metric]", "[e.dataset.metric, e.dataset.value]"):
            assert numbers.setdefault(name, text) == text, name
        return {name: math.nan if text == "null" else float(text) for name, text in numbers.items()}

    def counts(self):
        """The matrix by (actual, predicted), as its cells are read aloud."""
        labels = self._own("[data-view=matrix] [aria-label^='actual ']", "e.ariaLabel")
        cells = (re.fullmatch(r"actual (.*), predicted (.*): (.*)", label, re.DOTALL).groups() for label in labels)
        return {(actual, predicted): float(count.replace(",", "")) for actual, predicted, count in cells}

    def table(self, view):
        """The text of a view's table, as one {heading: text} for each row of its body."""
        rows = self.view(view).evaluate(
            "v => [...v.querySelectorAll('thead tr, tbody tr')].map(r => [...r.cells].map(c => c.textContent.trim()))"
        )
        return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]

    def break_down(self, by=None, metric=None):
        """Opens the Breakdown tab, and chooses the rows' division and the metric."""
        view = self.tab("Breakdown").view("breakdown")
        if by:
            view.get_by_role("group", name="Break down by").get_by_role("button", name=by, exact=True).click()
        if metric:
            view.get_by_role("combobox", name="Metric").select_option(metric)
        return self.ready()

    def parts(self):
        """The Breakdown tab's parts by name: the unrounded `value`, and whether it is marked as `worse`."""
        lines = (
            self.view("breakdown")
            .locator("[data-part]")
            .evaluate_all(
                "all => all.map(e => [e.closest('tr').cells[0].textContent, +e.dataset.value, /▼/.test(e.textContent)])"
            )
        )
        return pd.DataFrame(lines, columns=["name", "value", "worse"]).set_index("name")

    def parts_agree_with(self, expected, metric):
        """Asserts that this metric's values and marks are those of a table such as `by_group` gives."""
        found, expected = self.break_down(metric=metric).parts(), expected.rename(index=str)
        assert found["value"].to_dict() == pytest.approx(expected[metric].to_dict(), rel=1e-9, nan_ok=True)
        marked = expected.index[expected[f"{metric}_worse"]] if f"{metric}_worse" in expected else []
        assert set(found.index[found["worse"]]) == set(marked)
        return found

    def agrees_with(self, ev):
        """Asserts that every number and cell on show is Python's at the threshold on show, and returns the numbers."""
        ev, counts = ev.at(self.threshold), self.counts()
        cells = {(str(actual), str(predicted)): n for (actual, predicted), n in ev.matrix().counts.stack().items()}
        if len(ev.labels) > MAX_IN_GRID:
            assert len(counts) == WINDOW**2
            cells = {cell: cells[cell] for cell in counts}
        assert counts == pytest.approx(cells, rel=0, abs=0.00501)  # Sums of weights show two decimals.
        return self.metrics_agree_with(ev)

    def metrics_agree_with(self, ev):
        """The same for the metrics alone, at the evaluation's own threshold."""
        numbers = {name: value for name, value in self.numbers().items() if not name.startswith("threshold")}
        assert numbers == pytest.approx(ev.metrics()[list(numbers)].to_dict(), rel=1e-9, abs=1e-12, nan_ok=True)
        assert numbers
        return numbers

    def _own(self, selector, value):
        """A value from each match, but not from those in a one-against-the-rest view further in."""
        return self.root.evaluate(
            f"""(root, selector) => [...root.querySelectorAll(selector)]
                .filter(e => (e.closest('[data-view=one_vs_rest]') ?? root) === root).map(e => {value})""",
            selector,
        )


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def explorer_in():
    """`explorer_in(page_or_locator, nth=0)` waits for an explorer there, and returns it as `Shown`."""
    return lambda scope, nth=0: Shown(scope.locator("[data-cutline]").nth(nth)).ready()


@pytest.fixture(scope="session")
def write_report(tmp_path_factory):
    """`cl.report` without the path. Charts take seconds to write, so share a file through a module's fixture."""
    return lambda subject, **options: cl.report(subject, tmp_path_factory.mktemp("report") / "report.html", **options)


@pytest.fixture(scope="session")
def exported_notebook(tmp_path_factory):
    """`exported_notebook(name)` runs one of the project's notebooks, once for the session, and gives its HTML file."""

    @cache
    def exported(name):
        path = shutil.copytree(NOTEBOOKS, tmp_path_factory.mktemp("export") / "notebooks") / name
        command = [sys.executable, "-m", "nbconvert", "--to", "cutline", "--execute", "--no-input", path]
        subprocess.run(command, check=True)
        return path.with_suffix(".html")

    return exported


@contextmanager
def offline_pages(browser):
    contexts, complaints = [], []

    def opened(path, width=1200, **options):
        context = browser.new_context(offline=True, viewport={"width": width, "height": 1000}, **options)
        context.set_default_timeout(PATIENCE)
        contexts.append(context)
        page, address = context.new_page(), path.resolve().as_uri()
        page.on("request", lambda request: request.url == address or complaints.append(f"request: {request.url}"))
        page.on("console", lambda said: said.type in ("warning", "error") and complaints.append(said.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.goto(address)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not complaints


@pytest.fixture
def open_file(browser):
    """`open_file(path)` is a page read from disk, offline. A request, a warning or an error fails the test.

    Keywords, such as `color_scheme` or `java_script_enabled`, go to Playwright's `new_context`.
    """
    with offline_pages(browser) as opened:
        yield opened


@pytest.fixture(scope="module")
def keep_open(browser, write_report, explorer_in):
    """`keep_open(subject, **report_options)` is a report's first explorer, for a module's tests to share."""
    with offline_pages(browser) as opened:
        yield lambda subject, **options: explorer_in(opened(write_report(subject, **options)))


@pytest.fixture
def open_report(open_file, write_report, explorer_in):
    """`open_report(path)`, or `open_report(subject, **report_options)`, is the report's first explorer."""

    def opened(subject, *, width=1200, color_scheme="light", **options):
        path = subject if hasattr(subject, "as_uri") else write_report(subject, **options)
        return explorer_in(open_file(path, width, color_scheme=color_scheme))

    return opened


@pytest.fixture(scope="session")
def download():
    """`download(view)` is the view's table as a DataFrame, and `download(view, "SVG")` its chart as text."""

    def saved(view, kind="CSV"):
        with view.page.expect_download() as started:
            view.get_by_role("button", name=re.compile(f"^Download (these rows )?as {kind}")).first.click()
        path = started.value.path()
        return pd.read_csv(path) if kind == "CSV" else path.read_text("utf-8")

    return saved


@pytest.fixture(scope="session")
def fraud():
    return cl.examples.fraud()


@pytest.fixture(scope="session")
def fraud_report(fraud, write_report):
    return write_report(fraud, columns=["amount", "region"])


@pytest.fixture(scope="session")
def contrast():
    """`contrast(shown)` is the lowest WCAG contrast ratio of any of the explorer's text with what lies behind it."""
    return lambda shown: shown.root.evaluate(
        """root => {
            const pixel = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
            function luminance(layers) {
                for (pixel.fillStyle of ["white", ...layers]) pixel.fillRect(0, 0, 1, 1);
                const [r, g, b] = Array.from(pixel.getImageData(0, 0, 1, 1).data, byte => byte / 255)
                    .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
                return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
            }
            const parent = e => e.parentElement ?? e.getRootNode().host;
            const under = e => e.matches(".cl-captions") ? e.previousElementSibling : parent(e);
            const behind = e => e ? [...behind(under(e)), getComputedStyle(e).backgroundColor] : [];
            root.getAnimations({subtree: true}).forEach(animation => animation.finish());
            const ratios = [...root.querySelectorAll("*")]
                .filter(e => e.checkVisibility() && [...e.childNodes].some(n => n.nodeType === 3 && n.data.trim()))
                .map(e => {
                    const ink = getComputedStyle(e)[e instanceof SVGElement ? "fill" : "color"];
                    const ratio = luminance([...behind(e), ink]) / luminance(behind(e));
                    return Math.max(ratio, 1 / ratio);
                });
            return ratios.reduce((a, b) => Math.min(a, b));
        }"""
    )
