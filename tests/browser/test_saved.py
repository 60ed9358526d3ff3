"""Pages that were saved in a notebook open whole, with no kernel, whichever release saved them."""

import json
from pathlib import Path

import nbformat
import pytest

from cutline.export.exporter import CutlineExporter
from cutline.views.page import FORMAT, MIME_TYPE

SAVED = Path(__file__).parents[1] / "saved"


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_saved_notebook_exports_with_every_view_live(version, tmp_path, open_file, explorer_in):
    notebook = nbformat.read(SAVED / f"format_{version}.ipynb", as_version=4)
    (tmp_path / "saved.html").write_text(CutlineExporter().from_notebook_node(notebook)[0], "utf-8")
    page = open_file(tmp_path / "saved.html")
    setup, *cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert len(cells) == 9

    for nth, cell in enumerate(cells):
        saved = json.loads(cell.outputs[-1].data[MIME_TYPE])
        assert saved["format"] == version
        shown = explorer_in(page, nth)
        for tab in shown.root.get_by_role("tab").all_inner_texts():
            assert shown.tab(tab).root.get_by_role("tabpanel", name=tab).inner_text()

        # The cell's program still runs, and gives the numbers that the saved page works out.
        exec(setup.source + "\n" + cell.source, names := {})
        if "ev" in names:
            shown.tab("All metrics").metrics_agree_with(names["ev"])
            if "slider" in saved["subject"]:
                start = shown.threshold
                assert shown.slide(0.7, 0.85).threshold != start
                shown.metrics_agree_with(names["ev"].at(shown.threshold))
