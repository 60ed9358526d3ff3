import json
import logging
import subprocess
import sys

import altair as alt
import ipywidgets
import nbformat
import pandas as pd
import pytest
from ipywidgets.embed import dependency_state
from nbformat import v4

import cutline as cl
from cutline.export.exporter import CutlineExporter
from cutline.page.assets import asset
from cutline.render.builder import FORMAT, MIME_TYPE


@pytest.fixture(scope="module")
def widget():
    return cl.explore(cl.examples.contracts())._repr_mimebundle_()[0]


def notes(page):
    return [note.text for note in page.select("[role=note]")]


def test_the_bundle_is_in_the_file_once_and_the_rest_of_the_widget_state_not_at_all(export, widget):
    shown = cl.show(cl.examples.news())._repr_mimebundle_()
    state = {"application/vnd.jupyter.widget-state+json": {"state": {"_esm": asset("cutline.js"), "x": "unwanted"}}}
    page = export(widget, shown, shown, metadata={"widgets": state})
    assert len(page.select(".cutline-host > .cutline-plain")) == 3 and not page.select("[data-report]")
    assert str(page).count(asset("cutline.js")) == str(page).count(asset("cutline.css")) == 1
    assert "unwanted" not in str(page)


@pytest.mark.parametrize(("saved", "said"), [(json.dumps({"format": FORMAT + 1}), "a newer format"), ("{", "damaged")])
def test_a_page_that_cannot_be_read_says_so_and_shows_its_plain_table(export, widget, saved, said):
    page = export(widget | {MIME_TYPE: saved})
    assert said in notes(page)[0] and not page.select(".cutline-host")
    assert [cell.text for cell in page.table.select("td")] == ["1", "4", "1", "94"]


def test_explorers_in_boxes_are_drawn_from_the_saved_widget_state(export):
    first, second, elsewhere = (cl.explore([0, 1], [0.2, 0.9], threshold=start) for start in (0.3, 0.7, 0.4321))
    box = ipywidgets.VBox([first, ipywidgets.IntSlider(), ipywidgets.Tab([second])])
    saved = {"application/vnd.jupyter.widget-state+json": {"state": dependency_state([box, elsewhere])}}
    page = export(box._repr_mimebundle_(), metadata={"widgets": saved})
    pages = [json.loads(data.string) for data in page.select(".cutline-host > script")]
    assert [one["subject"]["threshold"] for one in pages] == [0.3, 0.7] and "0.4321" not in str(page.main)
    assert notes(page).count("Not shown offline: a widget.") == 1
    assert notes(export(box._repr_mimebundle_())) == ["Not shown offline: a widget."]


def test_a_saved_notebook_runs_no_code(tmp_path):
    cell = v4.new_code_cell("open('ran', 'w')", outputs=[v4.new_output("stream", text="saved earlier")])
    nbformat.write(v4.new_notebook(cells=[cell]), tmp_path / "my.ipynb")
    subprocess.run([sys.executable, "-m", "nbconvert", "--to", "cutline", "my.ipynb"], cwd=tmp_path, check=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["my.html", "my.ipynb"]
    assert "saved earlier" in (tmp_path / "my.html").read_text("utf-8")


def test_code_is_highlighted_unless_it_is_left_out(export):
    cell = v4.new_code_cell("if a < b: pass")
    code = export(cell).select_one("pre.code")
    assert code.text == "if a < b: pass" and [span.text for span in code.select(".k")] == ["if", "pass"]
    assert not export(cell, exclude_input=True).pre


def test_streams_and_errors_are_text_without_terminal_codes(export):
    outputs = [
        v4.new_output("stream", text="10%"),
        v4.new_output("stream", text="\r100% <b>\n"),
        v4.new_output("stream", name="stderr", text="careful"),
        v4.new_output("error", ename="E", evalue="", traceback=["\x1b[31mValueError\x1b[0m", "in <module>"]),
    ]
    page = export(v4.new_code_cell(outputs=outputs))
    assert [pre.text.strip() for pre in page.select("pre")] == ["100% <b>", "careful", "ValueError\nin <module>"]


@pytest.mark.parametrize(
    ("forms", "what"),
    [
        (ipywidgets.IntSlider()._repr_mimebundle_(), "a widget"),
        ({"application/javascript": "run()", "text/plain": "<Javascript>"}, "a script"),
        ({"text/html": "<script>run()</script><script src='a.js'></script>"}, "a script"),
        ({"text/html": "<iframe src='https://example.invalid'></iframe>"}, "an embedded page"),
        ({"application/pdf": "AAAA"}, "an output of type application/pdf"),
        (
            alt.Chart("https://example.invalid/a.csv").mark_bar()._repr_mimebundle_(),
            "a chart that loads its data or images from an address",
        ),
    ],
)
def test_what_cannot_be_shown_offline_gets_a_note(export, forms, what):
    page = export(forms)
    assert notes(page) == [f"Not shown offline: {what}."] and not page.select("main script, iframe")


def test_an_outputs_html_keeps_no_way_to_fetch_or_run(export):
    html = """<link rel="stylesheet" href="a.css"><meta http-equiv="refresh" content="0; url=a.css">
        <style>@import "a.css"; p { background: url(a.css) }</style><svg><image href="a.css"/></svg>
        <p onclick="a.css" style="background: url('a.css')">kept</p><input type="image" src="a.css">"""
    main = export({"text/html": html}).main
    assert main.find(string="The image a.css was not found.").extract()
    assert main.p.text == "kept" and "a.css" not in str(main)


def test_a_picture_is_preferred_to_html_that_needs_a_script(export):
    output = v4.new_output("display_data", {"text/html": "<script></script>", "image/png": "AA\nAA\n"})
    output.metadata = {"image/png": {"width": 320}}
    image = export(v4.new_code_cell(outputs=[output])).img
    assert (image["src"], image["width"]) == ("data:image/png;base64,AAAA", "320")


@pytest.mark.parametrize("renderer", ["default", "mimetype"])
def test_an_altair_chart_keeps_its_spec_whatever_its_data_says(export, renderer):
    chart = alt.Chart(pd.DataFrame({"url": ["</p>})({", "b"]})).mark_bar().encode(x="url:N", y="count()")
    with alt.renderers.enable(renderer):
        forms = chart._repr_mimebundle_()
    page = export(forms[0] if isinstance(forms, tuple) else forms)
    assert json.loads(page.select_one(".cutline-altair > script").string) == chart.to_dict()


def test_a_broken_chart_does_not_stop_the_export(export):
    page = export({"application/vnd.vegalite.v5+json": {"mark": "nothing"}}, "after")
    assert "could not be drawn" in notes(page)[0] and "after" in page.main.text


def test_mathml_in_html_and_in_markdown_is_kept(export):
    mathml = '<math display="block"><mfrac linethickness="2px"><mi>a</mi><mn>2</mn></mfrac></math>'
    page = export({"text/html": mathml}, mathml)
    assert [str(found) for found in page.select("main math")] == [mathml, mathml] and not notes(page)


@pytest.mark.parametrize(
    ("html", "what"),
    [
        ("<canvas></canvas>", "a canvas"),
        ('<link rel="stylesheet" href="a.css">', "a linked style sheet"),
        ('<b onclick="run()"></b>', "a script"),
        ('<a href="file:///a.csv"></a>', "the target of a file: link"),
        ('<b style="background: url(a.png)"></b>', "an image, font or style sheet that a style loads"),
        ("<my-plot></my-plot>", "a <my-plot> element"),
        ('<svg><use xlink:href="icons.svg#a"/><circle r="1"/></svg>', "a part of another SVG file"),
        ('<svg><script>run()</script><circle r="1"/></svg>', "a script"),
        ('<svg><foreignObject><p>a</p></foreignObject><circle r="1"/></svg>', "HTML inside an SVG"),
        ('<video><source src="a.mp4"><img src="a.png"></video>', "a video"),
    ],
)
def test_whatever_is_removed_from_html_gets_a_note_and_the_rest_stays(export, html, what):
    page = export({"text/html": f"{html}<p>kept</p>"})
    assert notes(page) == [f"Not shown offline: {what}."] and page.select_one("[role=note]")["title"]
    assert page.main.p.text == "kept" and len(page.select("svg > circle")) == html.count("<circle")


def test_an_output_that_falls_back_to_its_text_says_so(export):
    page = export({"application/vnd.plotly.v1+json": {}, "text/plain": "Figure"})
    assert page.pre.text.strip() == "Figure"
    assert notes(page) == ["Not shown offline: an output of type application/vnd.plotly.v1+json."]
    assert not notes(export({"application/vnd.google.colaboratory.intrinsic+json": {}, "text/plain": "'a'"}))


@pytest.mark.parametrize("colab", [False, True])
def test_tabs_and_output_widgets_are_unpacked_from_the_saved_widget_state(export, widget, colab):
    out = ipywidgets.Output()
    out.append_stdout("printed")
    shown = [widget, out._repr_mimebundle_()]  # The second is the widget inside itself.
    out.outputs += tuple({"output_type": "display_data", "data": data, "metadata": {}} for data in shown)
    tabs = ipywidgets.Tab([out, cl.explore([0, 1], [0.2, 0.9])], titles=["<First>", "Second"])
    state = dependency_state([tabs])
    saved = {"application/vnd.jupyter.widget-state+json": state if colab else {"state": state}}
    page = export(tabs._repr_mimebundle_(), metadata={"widgets": saved})
    parts = ["explorer" if part.select(".cutline-host") else part.text.strip() for part in page.select(".output")]
    assert parts == ["<First>", "printed", "explorer", "Second", "explorer"]


def test_a_notebook_that_was_never_run_gets_a_warning(caplog):
    exporter = CutlineExporter(log=logging.getLogger("export"))
    exporter.from_notebook_node(v4.new_notebook(cells=[v4.new_code_cell("cl.explore(ev)")]))
    assert "Export it with --execute" in caplog.text
