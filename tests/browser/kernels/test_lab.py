"""The widget in a real JupyterLab."""

import nbformat
import pytest
from playwright.sync_api import expect

import cutline as cl
from cutline.export.exporter import CutlineExporter


def expect_threshold(shown, threshold):
    expect(shown.box).to_have_value(str(threshold))
    return shown.ready()


def listed(shown):
    return [int(row["Row"]) for row in shown.table("rows")]


def test_a_drag_and_a_click_reach_python_and_python_moves_the_page(lab, fraud):
    shown = lab.show("w = cl.explore(fraud, columns=['amount'])\nw")
    shown.slide(0.5, 0.3).choose("fraud", "ok").agrees_with(fraud)
    assert shown.threshold == pytest.approx(0.3, abs=0.02)
    lab.wait_until("(w.threshold, w.selection)", (shown.threshold, ("fraud", "ok")))
    missed = fraud.rows("fraud", "ok", shown.threshold).index.tolist()
    assert lab.python("w.selected_rows.index.tolist()") == missed
    assert listed(shown) == missed[:10]

    lab.python(after="w.selection = ('ok', 'fraud'); w.threshold = 0.62")
    expect_threshold(shown, 0.62).agrees_with(fraud)
    expect(shown.cell("ok", "fraud")).to_have_attribute("aria-pressed", "true")
    assert listed(shown) == fraud.rows("ok", "fraud", 0.62).index[:10].tolist()


def test_the_kernel_searches_and_sorts_the_rows_that_the_page_does_not_hold(lab, fraud):
    shown = lab.show("cl.explore(fraud, columns=['amount', 'region'])").choose("ok", "ok")
    rows = fraud.rows("ok", "ok").query("region == 'West'")
    shown.root.get_by_role("searchbox", name="Search rows").press_sequentially("west")
    expect(shown.view("rows")).to_contain_text(f"Showing 10 of {len(rows):,} matches.")
    assert listed(shown.ready()) == rows.index[:10].tolist()
    largest = rows["amount"].sort_values(ascending=False, kind="stable")
    assert listed(shown.press("amount").press("amount")) == largest.index[:10].tolist()


def test_the_kernel_counts_a_threshold_between_stops_exactly(lab, fraud):
    shown = lab.show("w = cl.explore(fraud)\nw")
    for typed in (0.1234567, 0.0765432, 0.1234567):
        assert shown.type(typed).threshold == typed
        shown.agrees_with(fraud)
        lab.wait_until("w.threshold", typed)
    lab.python(after="w.threshold = 0.2222222")
    expect_threshold(shown, 0.2222222).agrees_with(fraud)


def test_a_link_carries_the_threshold_both_ways_and_leaves_other_explorers_alone(lab, fraud):
    shown = lab.show(
        "w, other, number = cl.explore(fraud), cl.explore(fraud), ipywidgets.FloatText(description='Linked')\n"
        "ipywidgets.link((w, 'threshold'), (number, 'value'))\n"
        "ipywidgets.VBox([number, w, other])"
    )
    number = lab.output.get_by_label("Linked")
    expect(number).to_have_value(str(shown.slide(0.5, 0.7).threshold))
    number.fill("0.25")
    number.press("Enter")
    expect_threshold(shown, 0.25).agrees_with(fraud)
    assert lab.explorer_in(lab.output, 1).threshold == 0.5


def test_a_report_of_the_widget_starts_where_the_reader_left_it(lab, fraud, tmp_path, open_report):
    shown = lab.show("w = cl.explore(fraud, columns=['region'])\nw").type(0.3141592).choose("ok", "fraud")
    lab.wait_until("w.selection", ("ok", "fraud"))
    lab.python(after=f"cl.report(w, {str(tmp_path / 'now.html')!r})")
    report = open_report(tmp_path / "now.html")
    assert report.threshold == 0.3141592
    assert report.table("rows") == shown.table("rows") and "region" in report.table("rows")[0]
    report.agrees_with(fraud)


@pytest.fixture
def export_saved(lab, tmp_path, open_report):
    def exported(control, value):
        """Saves once the snapshot has caught up, and opens the export's explorer."""
        outputs = "jupyterapp.shell.currentWidget.model.cells.get(0).outputs.toJSON()"
        lab.eventually(lambda: lab.page.evaluate(f"{outputs}.at(-2).metadata.cutline.state.{control}"), value)
        lab.command("docmanager:save")
        html, _ = CutlineExporter().from_notebook_node(nbformat.read(lab.folder / "a.ipynb", as_version=4))
        (tmp_path / "a.html").write_text(html, "utf-8")
        return open_report(tmp_path / "a.html")

    return exported


def test_a_playground_is_exported_with_its_sliders_where_they_were_left(lab, export_saved):
    shown = lab.show("cl.playground()")
    start = shown.counts()
    for name in ("Separation", "Prevalence"):
        shown.root.get_by_role("slider", name=name, exact=True).press("ArrowRight")
    assert shown.ready().counts() != start
    shown.type(0.25)
    exported = export_saved("threshold", 0.25)
    assert exported.threshold == 0.25 and exported.counts() == shown.counts()
    for name in ("Separation", "Prevalence"):
        live, saved = (one.root.get_by_role("slider", name=name, exact=True) for one in (shown, exported))
        assert saved.input_value() == live.input_value()


def test_a_review_zone_that_python_set_later_is_exported(lab, fraud, export_saved):
    lab.show("w = cl.explore(fraud)\nw")
    lab.python(after="w.threshold = (0.3333333, 0.7)")
    exported = export_saved("threshold", [0.3333333, 0.7])
    assert exported.threshold == (0.3333333, 0.7)
    exported.agrees_with(fraud)


def test_a_class_that_the_page_does_not_hold_is_fetched(lab):
    shown = lab.show(
        "actual = np.arange(2200) % 22\n"
        "many = cl.evaluate(actual, np.random.default_rng(0).random((2200, 22)) + np.eye(22)[actual] / 2)\n"
        "cl.explore(many)"
    )
    best = lab.python("int(many.per_class()['f1'].idxmax())")
    part = shown.press(str(best)).part("one_vs_rest")
    for move in (lambda: part.slide(0.5, 0.8), lambda: part.type(0.7654321)):
        threshold = move().threshold
        counts = lab.python(f"many.one_vs_rest({best}).matrix({threshold}).counts.to_numpy().ravel().tolist()")
        assert list(part.counts().values()) == counts
    assert threshold == 0.7654321


def test_a_zone_and_a_threshold_for_each_label_travel_both_ways(lab, fraud):
    shown = lab.show("w = cl.explore(fraud)\nw")
    lab.python(after="w.threshold = (0.3333333, 0.7)")
    expect_threshold(shown, 0.7).agrees_with(fraud)
    zone = shown.slide(0.7, 0.8).choose("fraud", "no answer").threshold
    assert zone == (0.3333333, pytest.approx(0.8, abs=0.02))
    lab.wait_until("(w.threshold, w.selection == ('fraud', cl.NO_ANSWER))", (zone, True))
    assert listed(shown.ready()) == lab.python("w.selected_rows.index[:10].tolist()")

    tags = cl.examples.photo_tags()
    shown = lab.show("w = cl.explore(cl.examples.photo_tags())\nw").tab("All metrics")
    shown.press("lake").part("one_vs_rest").type(0.1234567)
    each = dict.fromkeys(tags.labels, 0.5) | {"lake": 0.1234567}
    lab.wait_until("w.threshold", each)
    assert "exact_match" in shown.ready().metrics_agree_with(tags.at(each))
    each["sea"] = 0.7654321
    lab.python(after=f"w.threshold = {each}; w.selection = ('sea', None)")
    expect(shown.cell("sea", "not sea")).to_have_attribute("aria-pressed", "true")
    shown.ready().metrics_agree_with(tags.at(each))
    assert listed(shown) == tags.rows("sea", threshold=each).index[:10].tolist()


def test_the_sliders_keys_do_not_move_about_the_notebook(lab):
    shown = lab.show("cl.explore(fraud)")
    shown.slider.press("ArrowUp")
    expect(shown.slider).to_be_focused()
    assert shown.ready().threshold > 0.5


def test_keys_that_work_a_button_or_a_text_box_stay_in_the_explorer(lab):
    shown = lab.show("cl.explore(fraud)")
    shown.cell("fraud", "ok").press("Enter")
    expect(shown.cell("fraud", "ok")).to_have_attribute("aria-pressed", "true")
    shown.cell("fraud", "ok").press("ArrowDown")
    expect(shown.cell("ok", "ok")).to_be_focused()
    shown.box.press("Control+a")
    shown.box.press_sequentially("0.21")  # In a notebook, 1 and 2 turn the cell into a heading.
    shown.box.press("Enter")
    lab.eventually(lambda: shown.threshold, 0.21)


def test_show_is_live_each_time_it_is_run(lab, fraud):
    for start in (0.4, 0.6):
        shown = lab.show(f"cl.show(fraud, threshold={start})")
        assert shown.threshold == start
        shown.slide(start, 0.2).agrees_with(fraud)
        assert shown.threshold == pytest.approx(0.2, abs=0.02)


def test_without_its_kernel_the_slider_works_and_the_page_says_what_does_not(lab, fraud):
    shown = lab.show("cl.explore(fraud)")
    with lab.without_kernel():
        expect(shown.root.get_by_role("status")).to_contain_text("Disconnected from Python")
        stop = shown.slide(0.5, 0.3).threshold
        assert stop == pytest.approx(0.3, abs=0.02)
        shown.type(0.1234567).agrees_with(fraud)
        assert shown.threshold == stop
        expect(shown.root.get_by_role("status")).to_contain_text("Only Python can count the threshold 0.1234567")
        shown.choose("ok", "fraud").press("Show more").press("Show more")
        expect(shown.view("rows")).to_contain_text("Python is not answering")
