"""The real command on a notebook with explorers inside other widgets, and with outputs that the file cannot show."""

import io
import subprocess
import sys

import nbformat
import pytest
from matplotlib.figure import Figure
from matplotlib.textpath import TextPath
from nbformat import v4
from playwright.sync_api import expect

import cutline as cl

CELLS = [
    "import ipywidgets\nimport cutline as cl\nev = cl.examples.fraud(2000)",
    "out = ipywidgets.Output()\ndisplay(out)\nwith out:\n    display(cl.explore(ev, threshold=0.3))",
    "@ipywidgets.interact(t=(0.0, 1.0))\ndef show(t=0.7):\n    display(cl.explore(ev, threshold=t))",
    "ipywidgets.Tab([cl.explore(ev, threshold=0.2), ipywidgets.HBox([cl.explore(ev, threshold=0.4)])])",
    # A large output at the very end of a cell is what made nbclient miss the cell's reply, about one time in two.
    *["with ipywidgets.Output():\n    display({'text/plain': 'x' * 300_000}, raw=True)"] * 15,
]


def convert(folder, cells, *flags):
    """Returns the exported file, and the command's warnings about cells."""
    nbformat.write(v4.new_notebook(cells=cells), folder / "my.ipynb")
    command = [sys.executable, "-m", "nbconvert", "--to", "cutline", *flags, "my.ipynb"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return folder / "my.html", [line.split("WARNING | ")[1] for line in done.stderr.splitlines() if "| Cell " in line]


def showing(data):
    return v4.new_code_cell(outputs=[v4.new_output("display_data", data)])


def test_executing_gives_live_explorers_from_output_interact_and_tabs(tmp_path, open_file, explorer_in):
    path, warnings = convert(tmp_path, list(map(v4.new_code_cell, CELLS)), "--execute")
    page, ev = open_file(path), cl.examples.fraud(2000)
    expect(page.locator(".cutline-host")).to_have_count(4)
    for nth, start in enumerate([0.3, 0.7, 0.2, 0.4]):
        shown = explorer_in(page, nth)
        assert shown.threshold == start
        assert shown.slide(0.5, 0.9).agrees_with(ev) and shown.threshold > 0.8
    (slider,) = warnings
    assert slider.startswith("Cell 3: Not shown offline: a widget. It needs a running kernel.")


def test_the_command_warns_of_each_thing_left_out_and_says_how_to_get_it_in(tmp_path):
    cells = [
        showing({"application/vnd.jupyter.widget-view+json": {"model_id": "a"}, "text/plain": "Tab()"}),
        v4.new_markdown_cell("Nothing is missing here."),
        v4.new_markdown_cell("![](https://example.invalid/a.png)"),
        showing({"text/html": "<script>run()</script>"}),
    ]
    widget, image, script = convert(tmp_path, cells)[1]
    assert widget.startswith("Cell 1: ") and "--execute" in widget and "Save Widget State" in widget
    assert image.startswith("Cell 3: ") and "a.png" in image and "Save it beside the notebook" in image
    assert script.startswith("Cell 4: ") and "a script" in script and "as an image" in script


def test_mathml_and_the_text_of_a_matplotlib_svg_are_drawn(tmp_path, open_file):
    figure, svg = Figure(), io.StringIO()
    axes = figure.subplots()
    axes.imshow([[1, 2], [3, 4]])
    axes.set_title("Recall by region", gid="title", size=12)
    figure.savefig(svg, format="svg")
    html = [svg.getvalue(), "<math><mfrac><mi>a</mi><mn>2</mn></mfrac></math>"]
    path, warnings = convert(tmp_path, [showing({"text/html": one}) for one in html])
    page = open_file(path)
    points = page.locator("#title").evaluate("title => title.getBBox().width")
    assert points == pytest.approx(TextPath((0, 0), "Recall by region", size=12).get_extents().width, rel=0.02)
    assert page.locator("svg image").get_attribute("href").startswith("data:image/png")
    expect(page.locator("#title use").first).to_have_css("stroke-linejoin", "round")  # From its own style sheet.
    above, below = (part.bounding_box() for part in page.locator("mfrac > *").all())
    assert above["y"] + above["height"] <= below["y"]
    assert not warnings and "Matplotlib" not in page.inner_text("main")
