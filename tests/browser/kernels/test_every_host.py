"""One notebook in each host that the manual calls tested. Its observers write down what Python has heard."""

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

CELLS = [
    """\
import pathlib, time
import cutline as cl

fraud = cl.examples.fraud()
w = cl.explore(fraud, threshold=0.1)

def heard(change):
    time.sleep(0.15)
    pathlib.Path(change.name).write_text(str(change.new))
    if change.new == ("ok", "ok"):
        w.threshold, w.selection = 0.6234567, ("ok", "fraud")

w.observe(heard, ["threshold", "selection"])
w""",
    "cl.explore(cl.examples.news())",
    "cl.show(fraud, threshold=0.4)",
]
# Blocks the page as the widgets' state arrives, past the two seconds for which ipywidgets' renderer awaits a model.
STALL = """
const {set} = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
Object.defineProperty(WebSocket.prototype, "onmessage", {set(handler) {
    set.call(this, (event) => {
        if (event.data.byteLength > 500_000) for (const end = Date.now() + 2500; Date.now() < end;);
        handler(event);
    });
}});
"""
JUPYTER = ("JupyterLab", "Notebook")


def appears(widget):
    try:
        widget.wait_for(state="attached")
    except PlaywrightTimeout:
        return False
    return True


def wait_for_explorers(notebook):
    assert appears(notebook.page.locator("[data-cutline]:not(cutline-lifecycle > *)").nth(1)), notebook.account()


@pytest.fixture(scope="module", params=["JupyterLab", "Notebook", "Voila", "marimo"])
def host(request):
    return request.param


@pytest.fixture(scope="module")
def notebook(open_notebook, host):
    with open_notebook(host, CELLS) as notebook:
        if host in JUPYTER:
            notebook.wait_for_kernel()
            notebook.command("notebook:run-all-cells")
        wait_for_explorers(notebook)
        yield notebook


@pytest.fixture
def shown(notebook, explorer_in):
    return explorer_in(notebook.page)


def expect_heard(notebook, trait, value):
    path = notebook.folder / trait
    notebook.eventually(lambda: path.exists() and path.read_text(), str(value))


def test_a_fast_drag_reaches_a_slow_python_and_never_jumps_back(notebook, shown):
    shown.root.locator("[data-metric=threshold]").evaluate(
        """number => {
            window.seen = [];
            new MutationObserver(() => seen.push(+number.dataset.value)).observe(number, {attributes: true});
        }"""
    )
    last = shown.slide(0.1, 0.9, steps=25).threshold
    expect_heard(notebook, "threshold", last)
    seen = notebook.page.evaluate("seen")
    assert len(seen) > 10 and seen == sorted(seen)
    assert shown.ready().threshold == last == pytest.approx(0.9, abs=0.02)


def test_the_saved_figures_are_hidden_while_the_explorers_are_live(notebook, host):
    snapshots = notebook.page.locator(".cutline-snapshot")
    expect(snapshots).to_have_count(0 if host == "marimo" else 2)
    expect(snapshots.filter(visible=True)).to_have_count(0)


def test_a_click_reaches_python_and_python_moves_the_page(notebook, shown, fraud):
    shown.choose("fraud", "ok")
    expect_heard(notebook, "selection", ("fraud", "ok"))
    shown.choose("ok", "ok")
    expect(shown.box).to_have_value("0.6234567")
    expect(shown.cell("ok", "fraud")).to_have_attribute("aria-pressed", "true")
    shown.ready().agrees_with(fraud)


def test_the_kernel_lists_rows_past_those_that_the_page_holds(notebook, shown, fraud):
    shown.type(0.3).choose("fraud", "fraud").press("Show more").press("Show more")
    assert [int(row["Row"]) for row in shown.table("rows")] == fraud.rows("fraud", "fraud", 0.3).index[:300].tolist()
    for area in notebook.page.locator(".jp-Cell-outputArea").all()[:1]:  # Notebook 7 folds a long output.
        assert area.bounding_box()["height"] > 1000


def test_the_page_follows_the_hosts_theme(notebook, host, contrast, explorer_in):
    page = notebook.page
    for theme in ("dark", "light"):
        if host == "marimo":
            page.emulate_media(color_scheme=theme)
        elif host == "Voila":
            page.goto(f"{page.url.split('?')[0]}?theme={theme}")
            wait_for_explorers(notebook)
        else:
            name = f"JupyterLab {theme.title()}"
            notebook.command("apputils:change-theme", theme=name)
            # Jupyter sets this name once the theme has loaded, and then hides its whole window for one frame.
            expect(page.locator("body")).to_have_attribute("data-jp-theme-name", name)
        shown = explorer_in(page)
        expect(shown.root).to_be_visible()
        expect(shown.root).to_have_css("color-scheme", theme)
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        assert contrast(shown) >= 4.5


def test_show_is_live(notebook, host, fraud, explorer_in):
    shown = explorer_in(notebook.page.frame_locator("iframe")) if host == "marimo" else explorer_in(notebook.page, 2)
    assert shown.threshold == 0.4
    shown.slide(0.4, 0.2).agrees_with(fraud)
    assert shown.threshold == pytest.approx(0.2, abs=0.02)


def test_after_a_reload_that_stalls_the_explorer_is_back_and_still_reaches_python(notebook, host, fraud, explorer_in):
    if host in JUPYTER:
        notebook.command("docmanager:save")
    notebook.page.add_init_script(STALL)
    notebook.page.reload()
    wait_for_explorers(notebook)
    explorer_in(notebook.page).type(0.7654321).agrees_with(fraud)
    expect_heard(notebook, "threshold", 0.7654321)


def test_marimo_reruns_the_cells_that_read_a_wrapped_explorer(open_notebook, explorer_in, fraud):
    cells = [
        "import cutline as cl, marimo as mo\nw = mo.ui.anywidget(cl.explore(cl.examples.fraud()))\nw",
        "mo.md(f'Python counts {w.evaluation.matrix().fp}, and starts another at {cl.explore(w).threshold}.')",
    ]
    with open_notebook("marimo", cells) as notebook:
        notebook.page.locator("[data-cutline]").wait_for()
        explorer_in(notebook.page).type(0.3)
        said = f"Python counts {fraud.matrix(0.3).fp}, and starts another at 0.3."
        expect(notebook.page.get_by_text(said)).to_be_visible()
