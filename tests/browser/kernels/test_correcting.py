"""Correcting labels in a real JupyterLab: in Python, after a reload, in an export, and after the cell is run again."""

import nbformat
from playwright.sync_api import expect

from cutline.export.exporter import CutlineExporter

CELL = "w = cl.explore([0, 1, 0, 1], [0.2, 0.6, 0.7, 0.9])\nw"
MADE = {2: {"actual": 0, "corrected": 1, "note": "add a b"}}  # The note's letters are shortcuts of the notebook.
IN_SNAPSHOT = "jupyterapp.shell.currentWidget.model.cells.get(0).outputs.toJSON()[0].metadata.cutline.state.corrections"


def test_corrections_reach_python_and_are_not_lost(notebook, open_file, explorer_in, tmp_path):
    rows = notebook.show(CELL).choose(0, 1).view("rows")
    rows.get_by_role("button", name="Open row 2").click()
    rows.get_by_role("button", name="Use the prediction").click()
    rows.get_by_label("Note").press_sequentially("add a b")
    notebook.wait_until("w.corrections.to_dict('index')", MADE)
    assert notebook.python("w.evaluation.relabel(w.corrections).matrix().fp") == 0

    notebook.eventually(lambda: notebook.page.evaluate(f"{IN_SNAPSHOT}[0]?.note"), "add a b")
    notebook.reload()
    expect(notebook.explorer_in(notebook.output).view("rows")).to_contain_text("label → 1 · note")

    saved = nbformat.read(notebook.folder / "a.ipynb", as_version=4)
    (tmp_path / "a.html").write_text(CutlineExporter().from_notebook_node(saved)[0], "utf-8")
    expect(explorer_in(open_file(tmp_path / "a.html")).view("rows")).to_contain_text("1 label corrected, 1 note")

    shown = notebook.show(CELL).choose(0, 1)
    assert notebook.python("len(w.corrections)") == 0
    shown.press("Restore 1 earlier correction")
    notebook.wait_until("w.corrections.to_dict('index')", MADE)
