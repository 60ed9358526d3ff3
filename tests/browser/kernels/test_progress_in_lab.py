"""A slow call in a real JupyterLab. It stays slow until the test has seen its progress."""

from textwrap import indent

import nbformat
import pytest
from playwright.sync_api import expect

LABELS = """\
import pathlib

def labels():
    while not pathlib.Path("seen").exists():
        time.sleep(0.05)
    pathlib.Path("seen").unlink()
    yield from [0, 1]
"""
CALL = "print('before')\nev = cl.evaluate(labels(), [0.2, 0.8])"


def run_slowly(lab, code):
    lab.python(after=LABELS)
    lab.page.evaluate(
        """code => {
            jupyterapp.shell.currentWidget.model.cells.get(0).sharedModel.setSource(code);
            window.running = jupyterapp.commands.execute("notebook:run-all-cells");
        }""",
        code,
    )
    expect(lab.output).to_contain_text("cutline: evaluate (")
    (lab.folder / "seen").touch()
    lab.page.evaluate("async () => void await running")
    expect(lab.output).to_have_text("before", use_inner_text=True)
    expect(lab.output.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)


def test_progress_takes_no_room_afterwards_and_none_of_it_is_saved(lab):
    lab.run("print('before')")
    height = lab.output.bounding_box()["height"]
    run_slowly(lab, CALL)
    assert lab.output.bounding_box()["height"] == pytest.approx(height, abs=1)
    lab.command("docmanager:save")
    printed, *rest = nbformat.read(lab.folder / "a.ipynb", 4).cells[0].outputs
    # Jupyter's protocol can empty an output, but not remove it.
    assert printed.text == "before\n" and rest == [{"output_type": "display_data", "data": {}, "metadata": {}}]


def test_progress_inside_an_output_widget_is_cleared_too(lab):
    run_slowly(lab, f"out = ipywidgets.Output()\ndisplay(out)\nwith out:\n{indent(CALL, '    ')}")
