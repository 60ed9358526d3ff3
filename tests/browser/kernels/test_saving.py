"""The quickstart from its first run to the next morning. The tests are steps of one session, and run in order."""

from pathlib import Path

import nbformat
import pytest
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from cutline.export.exporter import CutlineExporter
from cutline.render.builder import MIME_TYPE

QUICKSTART = nbformat.read(Path(__file__).parents[3] / "notebooks" / "quickstart.ipynb", as_version=4)
CELLS = [cell.source for cell in QUICKSTART.cells if cell.cell_type == "code"]
PANEL = "jupyterapp.shell.currentWidget"


@pytest.fixture(scope="module", params=["JupyterLab", "Notebook"])
def notebook(open_notebook, request):
    with open_notebook(request.param, CELLS) as notebook:
        notebook.wait_for_kernel()
        notebook.command("notebook:run-all-cells")
        yield notebook


@pytest.fixture(scope="module")
def tumours():
    exec(CELLS[0], names := {})
    return names["cl"].evaluate("diagnosis", "score", data=names["data"], positive="malignant")


@pytest.fixture
def export(tmp_path, open_file, explorer_in):
    def exported(saved):
        (tmp_path / "a.html").write_text(CutlineExporter().from_notebook_node(saved)[0], "utf-8")
        page = open_file(tmp_path / "a.html")
        assert page.locator(".cutline-host").count() == 2 and not page.get_by_role("note").count()
        return explorer_in(page)

    return exported


def explorer_cell(notebook):
    notebook.page.wait_for_function("() => window.jupyterapp?.shell.currentWidget?.content?.widgets?.length > 1")
    notebook.page.evaluate(f"async () => void await {PANEL}.content.scrollToItem(1, 'start')")
    return notebook.page.locator(".jp-CodeCell", has_text="w = cl.explore(")


def save_with_keys(notebook, threshold):
    """Presses Ctrl+S with the focus where the user left it, and returns the notebook from the disk."""
    in_browser = f"{PANEL}.model.cells.get(1).outputs.toJSON().at(-2).metadata.cutline.state.threshold"
    notebook.eventually(lambda: notebook.page.evaluate(in_browser), threshold)
    notebook.page.keyboard.press("Control+s")
    notebook.page.wait_for_function(f"() => !{PANEL}.model.dirty")
    return nbformat.read(notebook.folder / "a.ipynb", as_version=4)


def matrix_in(scope):
    return [
        int(text) for text in scope.locator("table", has_text="Confusion matrix").first.locator("td").all_inner_texts()
    ]


def test_a_click_on_the_false_negatives_lists_them_as_the_quickstart_says(notebook, tumours):
    shown = notebook.explorer_in(explorer_cell(notebook))
    expect(shown.cell("benign", "malignant")).to_have_attribute("aria-pressed", "true")  # Python has moved the page.
    shown.choose("malignant", "benign")
    missed = tumours.rows("malignant", "benign", shown.threshold).index[:10].tolist()
    assert [int(row["Row"]) for row in shown.table("rows")] == missed


def test_ctrl_s_saves_after_a_drag_and_the_export_opens_there(notebook, tumours, export):
    cell = explorer_cell(notebook)
    threshold = notebook.explorer_in(cell).slide(0.5, 0.25).threshold
    assert threshold == pytest.approx(0.25, abs=0.02)
    saved = save_with_keys(notebook, threshold)
    expect(cell.locator(".cutline-snapshot")).to_have_css("display", "none")
    snapshot, widget = saved.cells[1].outputs[-2:]
    assert len(str(widget)) < 500 and len(str(snapshot)) < len(snapshot.data[MIME_TYPE]) + 15_000

    exported = export(saved)
    assert exported.threshold == threshold
    expect(exported.cell("malignant", "benign")).to_have_attribute("aria-pressed", "true")
    exported.agrees_with(tumours)


def test_shift_enter_runs_on_after_a_drag(notebook):
    notebook.explorer_in(explorer_cell(notebook)).slide(0.25, 0.4)
    before = notebook.page.evaluate(f"{PANEL}.model.cells.get(1).executionCount")
    notebook.page.keyboard.press("Shift+Enter")
    notebook.page.wait_for_function(f"() => {PANEL}.model.cells.get(1).executionCount > {before}")
    assert notebook.page.evaluate(f"{PANEL}.content.activeCellIndex") == 2


def test_changes_after_a_reload_are_saved_too(notebook, tumours, export):
    notebook.explorer_in(explorer_cell(notebook))
    notebook.reload()
    notebook.explorer_in(explorer_cell(notebook)).choose("benign", "benign").type(0.1234567)  # Between two stops.
    exported = export(save_with_keys(notebook, 0.1234567))
    assert exported.threshold == 0.1234567
    expect(exported.cell("benign", "benign")).to_have_attribute("aria-pressed", "true")
    exported.agrees_with(tumours)


def test_after_a_restart_the_explorer_says_that_it_is_disconnected(notebook):
    shown = notebook.explorer_in(explorer_cell(notebook))
    expect(shown.root.get_by_text("Disconnected")).to_have_count(0)
    notebook.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
    expect(shown.root.get_by_role("status")).to_contain_text("Disconnected from Python")


def test_a_reopened_notebook_shows_the_figures_as_they_were_left(notebook, tumours):
    notebook.reload()
    cell = explorer_cell(notebook)
    expect(cell.get_by_text("Error displaying widget: model not found")).to_be_attached(timeout=120_000)
    expect(cell.get_by_text("model not found")).to_be_hidden()
    expect(cell.get_by_text("Run this cell")).to_be_visible()
    expect(cell.get_by_text("Threshold: 0.1234567")).to_be_visible()
    assert matrix_in(cell) == tumours.matrix(0.1234567).counts.to_numpy().ravel().tolist()


def test_a_static_viewer_shows_those_figures_once(notebook, tumours, browser):
    html, _ = HTMLExporter(template_name="basic").from_filename(notebook.folder / "a.ipynb")
    with browser.new_context(offline=True, java_script_enabled=False) as context:
        page = context.new_page()
        page.set_content(html)
        cell = page.locator(".code_cell").nth(1)
        assert cell.locator(".output").inner_text().count("Accuracy") == 1 and "Run this cell" in cell.inner_text()
        assert matrix_in(cell) == tumours.matrix(0.1234567).counts.to_numpy().ravel().tolist()
