import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat import v4
from playwright.sync_api import expect

import cutline as cl
from cutline.page.assets import asset

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
PROSE = r"""# Choosing a threshold
A miss costs $50 and a false alarm $5. Recall is $\frac{TP}{TP + FN}$, and

$$F_\beta = (1 + \beta^2) \cdot \frac{\text{precision} \cdot \text{recall}}{\beta^2 \text{precision} + \text{recall}}$$

<details><summary>What happens to recall as the threshold rises?</summary>

It **never rises**, since `score >= threshold` holds for fewer rows.

</details>

![A dot](dot.svg) ![A logo](https://example.invalid/logo.png)
"""
CHARTS = """\
low = alt.param(value=0, bind=alt.binding_range(min=0, max=1, step=0.1, name="Lowest recall"))
chart = alt.Chart(ev.curve()[::40], title="Mine").mark_point().encode(x="recall", y="precision", tooltip="f1")
display(chart.add_params(low).transform_filter(alt.datum.recall >= low))
with alt.renderers.enable("mimetype"):
    display(chart.mark_line(color="black").properties(width="container", height=120))"""
CELLS = [
    PROSE,
    "import altair as alt, ipywidgets\nimport cutline as cl\n\nev = cl.examples.fraud(2000)  # Made up.\nev",
    "## Tables",
    "display(ev.per_class())\nev.per_class().style.highlight_max()",
    "## Charts",
    CHARTS,
    "## What needs a kernel",
    "ipywidgets.IntSlider()",
    "import sys\nprint('careful', file=sys.stderr)\n1 / 0",
    "## Explorers",
    "w = cl.explore(ev)\nw",
    "w",
    "ipywidgets.VBox([cl.explore(ev, threshold=0.3)])",
    "cl.show(ev)",
    "cl.show(ev, threshold=0.7)",
]


def convert(path, *flags):
    subprocess.run([sys.executable, "-m", "nbconvert", "--to", "cutline", "--execute", *flags, path], check=True)
    return path.with_suffix(".html")


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebook")
    dot = '<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><circle cx="10" cy="10" r="9"/></svg>'
    (folder / "dot.svg").write_text(dot)
    cells = [(v4.new_markdown_cell if source.startswith("#") else v4.new_code_cell)(source) for source in CELLS]
    nbformat.write(v4.new_notebook(cells=cells), folder / "mixed.ipynb")
    return convert(folder / "mixed.ipynb", "--allow-errors")


@pytest.mark.parametrize("name", sorted(path.name for path in NOTEBOOKS.glob("*.ipynb")))
def test_each_notebook_runs_and_its_export_is_live_offline(name, exported_notebook, open_file, explorer_in):
    page = open_file(exported_notebook(name))
    assert not page.locator(".absent, .unread, pre.error, .output > pre.code").all_inner_texts()
    assert not page.locator("a[href$='.ipynb']").count()
    explorers = [explorer_in(page, nth) for nth in range(page.locator(".cutline-host").count())]
    shown = next(shown for shown in explorers if shown.slider.count())
    assert shown.slide(0.5, 0.2).counts() != shown.slide(0.5, 0.8).counts()


def test_five_explorers_stay_independent_and_share_one_bundle(export, open_file, explorer_in):
    page, ev = open_file(export), cl.examples.fraud(2000)
    explorers = [explorer_in(page, nth) for nth in range(5)]
    thresholds = [0.5, 0.5, 0.3, 0.5, 0.7]
    for nth, moved in enumerate(explorers):
        before, thresholds[nth] = thresholds[nth], moved.slide(0.5, 0.1 + nth / 50).threshold
        assert thresholds[nth] != before
        assert [shown.threshold for shown in explorers] == thresholds
    for shown in explorers:
        shown.agrees_with(ev)
    assert export.read_text("utf-8").count(asset("cutline.js")) == 1


def test_prose_images_tables_and_text_appear(export, open_file):
    page = open_file(export)
    expect(page.get_by_text("never rises")).to_be_hidden()
    page.get_by_text("What happens to recall").click()
    expect(page.get_by_text("never rises")).to_be_visible()
    above, below = (part.bounding_box() for part in page.locator("mfrac").first.locator("> *").all())
    assert above["y"] + above["height"] <= below["y"]
    assert page.get_by_alt_text("A dot").evaluate("image => image.naturalWidth") == 20
    assert page.locator("pre.text").first.inner_text() == repr(cl.examples.fraud(2000))
    expect(page.locator(".dataframe").get_by_text("precision")).to_be_visible()
    expect(page.locator("td[id$=row1_col0]")).to_have_css("background-color", "rgb(255, 255, 0)")
    expect(page.locator("pre.error")).to_contain_text("ZeroDivisionError")
    expect(page.locator(".absent")).to_contain_text(["the image “A logo”", "a widget"])
    page.get_by_role("link", name="Explorers").click()
    expect(page.get_by_role("heading", name="Explorers")).to_be_in_viewport()


def test_a_users_chart_is_interactive(export, open_file):
    chart = open_file(export).locator(".cutline-altair").first
    recall, points = cl.examples.fraud(2000).curve()[::40].dropna(subset="precision")["recall"], ".mark-symbol path"
    expect(chart.locator(points)).to_have_count(len(recall))
    chart.get_by_role("slider").fill("0.9")
    expect(chart.locator(points)).to_have_count(int((recall >= 0.9).sum()))


def test_a_users_charts_and_tables_are_legible_in_dark(export, open_file):
    page = open_file(export, color_scheme="dark")
    expect(page.locator(".cutline-altair > img")).to_have_count(0)
    light, dark = "rgb(230, 234, 240)", "rgb(28, 36, 48)"
    plain_chart, black_line = page.locator(".cutline-altair").all()
    plain_table, yellow_table = page.locator(".foreign").all()
    expect(plain_chart.get_by_text("Mine")).to_have_css("fill", light)
    expect(plain_table.locator("td").first).to_have_css("color", light)
    expect(black_line.get_by_text("Mine")).to_have_css("fill", dark)
    expect(yellow_table.locator("td").first).to_have_css("color", dark)
    for coloured in (black_line, yellow_table):
        expect(coloured).to_have_css("background-color", "rgb(255, 255, 255)")


@pytest.mark.parametrize("scripts", [True, False])
def test_an_export_fits_a_phone(export, open_file, scripts):
    page = open_file(export, 390, java_script_enabled=scripts)
    expect(page.locator("[data-cutline=ready]" if scripts else ".cutline-plain")).to_have_count(5 if scripts else 4)
    expect(page.locator(f".cutline-altair {'svg' if scripts else 'img'}")).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_print_is_light_and_unfolds_answers(export, open_file):
    page = open_file(export, color_scheme="dark")
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert page.locator("details strong").evaluate("answer => answer.checkVisibility()")


def test_the_report_of_choose_a_model_says_which_model_to_ship_and_how_sure_that_is(exported_notebook, open_file):
    exported = exported_notebook("choose_a_model.ipynb")
    folder = exported.parent
    for path in (exported, folder / "decision.html"):
        page = open_file(path)
        summary = page.locator("[data-view=summary]").first
        expect(summary).to_contain_text("Choose “linear”")
        expect(summary).to_contain_text("which could be chance")
        text = page.inner_text("body")
        assert "Ship the linear model" in text and "best guess, and not a proven winner" in text
        assert len(re.findall(r"\bp = |p_value", text)) == 1
        intervals = re.findall(r"(?:of the difference:|interval from) (\S+ to \+[\d.]*\d)", text)
        assert len(intervals) > 1 and len(set(intervals)) == 1
        expect(page.locator("pre:visible")).to_have_count(0)
        expect(page.get_by_text("They pass the gate")).to_have_count(int(path == exported))
    assert cl.load_decision(folder / "decision.json").goal.at_least == {"recall": 0.9, "precision": 0.8}
