"""Pages that were saved in a notebook open whole, with no kernel, whichever release saved them."""

from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest

import cutline as cl
from cutline.export.exporter import CutlineExporter
from cutline.page.assets import build
from cutline.render.builder import FORMAT

SAVED = Path(__file__).parents[1] / "saved"


def as_saved(ev, data):
    """The saved regression holds counts that made no allowance for float rounding at the tolerance."""
    metrics = ev.metrics().copy()
    if ev.task == "regression":
        metrics["within_tolerance"] = ((data["other"] - data["score"]).abs() <= ev.threshold).mean()
    return SimpleNamespace(metrics=lambda: metrics)


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_saved_notebook_exports_with_every_view_live(version, tmp_path, open_file, explorer_in):
    notebook = nbformat.read(SAVED / f"format_{version}.ipynb", as_version=4)
    (tmp_path / "saved.html").write_text(CutlineExporter().from_notebook_node(notebook)[0], "utf-8")
    page = open_file(tmp_path / "saved.html")
    setup, *cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert page.locator(".cutline-host").count() == len(cells) > 10

    for nth, cell in enumerate(cells):
        shown = explorer_in(page, nth)
        for tab in shown.root.get_by_role("tab").all_inner_texts():
            assert shown.tab(tab).root.get_by_role("tabpanel", name=tab).inner_text()

        # The cell's program still runs, and gives the numbers that the saved page works out.
        exec(setup.source + "\n" + cell.source, names := {})
        if "ev" in names:
            shown.tab("All metrics").metrics_agree_with(as_saved(names["ev"], names["data"]))
        if "ev" in names and (start := shown.threshold) is not None:
            assert shown.slide(0.7, 0.95).threshold != start
            shown.metrics_agree_with(as_saved(names["ev"].at(shown.threshold), names["data"]))

    binary, _, classes, labels, *_ = (explorer_in(page, nth) for nth in range(5))
    assert [row["amount"] for row in binary.type(0.5).choose(1, 0).table("rows")] == ["40.0"]
    assert "roc_auc" in classes.press("fish").part("one_vs_rest").numbers()
    assert "roc_auc" in labels.press("large").part("one_vs_rest").numbers()
    assert "roc_auc" in explorer_in(page, 7).press("score").part("model").numbers()


def test_a_notebook_with_snapshots_exports_each_explorer_once_and_as_it_was_left(tmp_path, open_file, explorer_in):
    notebook = nbformat.read(SAVED / "format_1_snapshots.ipynb", as_version=4)
    (tmp_path / "saved.html").write_text(CutlineExporter().from_notebook_node(notebook)[0], "utf-8")
    page = open_file(tmp_path / "saved.html")
    assert page.locator(".cutline-host").count() == 2 and not page.get_by_role("note").count()
    binary, playground = explorer_in(page, 0), explorer_in(page, 1)
    assert binary.threshold == 0.2345678
    assert binary.counts() == {("1", "1"): 2, ("1", "0"): 0, ("0", "1"): 1, ("0", "0"): 1}
    assert [row["Row"] for row in binary.table("rows")] == ["2"]
    assert playground.threshold == 0.25
    assert playground.root.get_by_role("slider", name="Separation", exact=True).input_value() == "3"


def test_another_releases_bundle_leaves_a_page_alone(tmp_path, open_file, explorer_in):
    def output(name):
        return cl.show(cl.from_counts([[1, 2], [3, 4]], rows="actual", labels=["a", "b"], name=name))._repr_html_()

    older = output("Older").replace(build(), "0ld").replace("Confusion matrix", "An older matrix")
    (tmp_path / "both.html").write_text(f"<!doctype html><meta charset=utf-8>{older}{output('Newer')}", "utf-8")
    page = open_file(tmp_path / "both.html")
    assert ["An older matrix" in explorer_in(page, nth).root.inner_text() for nth in (0, 1)] == [True, False]
