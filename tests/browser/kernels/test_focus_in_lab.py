"""A widget focuses on any part through a real kernel, and an export of the notebook opens there."""

import nbformat
from playwright.sync_api import expect

import cutline as cl
from cutline.export.exporter import CutlineExporter

CODE = """
import cutline.render.focus, pandas as pd
cutline.render.focus.MAX_PARTS = 1  # The kernel has to send the other parts.
random = np.random.default_rng(0)
data = pd.DataFrame({"actual": random.integers(3, size=9_000), "site": random.choice(["a", "b", "c"], 9_000)})
data["row"] = "row " + data.index.astype(str)
scores = random.normal(np.eye(3)[data["actual"]] * np.where(data["site"] == "a", 0.5, 2)[:, None])
ev = cl.evaluate("actual", scores, data=data, logits=True, group="site")
"""
SAVED_STATE = (
    "jupyterapp.shell.currentWidget.model.toJSON().cells.flatMap(cell => cell.outputs)"
    ".findLast(output => output.metadata?.cutline?.state).metadata.cutline.state"
)


def test_a_focused_widget_equals_where_and_is_exported_so(lab, tmp_path, open_file, explorer_in, monkeypatch):
    monkeypatch.setattr("cutline.render.focus.MAX_PARTS", 1)
    exec("import numpy as np\n" + CODE, names := {"cl": cl})
    site_b = names["ev"].where("site == 'b'")
    shown = lab.show(CODE + "w = cl.explore(ev, columns='row')\nw").tab("Breakdown")
    shown.view("breakdown").get_by_role("button", name="b", exact=True).first.click()
    expect(shown.view("focus")).to_contain_text("Only site = b")
    expect(shown.view("focus")).to_be_in_viewport()
    shown.ready().slide(0.5, 0.6).agrees_with(site_b)
    shown.type(0.612345).choose(0, 0).agrees_with(site_b)
    assert shown.threshold == 0.612345

    rows = site_b.rows(0, 0, 0.612345)["row"].tolist()
    assert lab.python("w.selected_rows['row'].tolist()") == rows
    shown.root.get_by_label("Search rows").fill(rows[-1])
    expect(shown.view("rows").locator("tbody")).to_contain_text(rows[-1])

    lab.eventually(lambda: lab.page.evaluate(SAVED_STATE)["selection"], [0, 0])
    lab.command("docmanager:save")
    saved = nbformat.read(lab.folder / "a.ipynb", as_version=4)
    (tmp_path / "a.html").write_text(CutlineExporter().from_notebook_node(saved)[0], "utf-8")
    exported = explorer_in(open_file(tmp_path / "a.html"))
    exported.agrees_with(site_b)
    assert exported.threshold == 0.612345

    shown.press("Back to all rows").agrees_with(names["ev"])
