"""Every way to move the threshold in a report, and the numbers that follow."""

import math

import numpy as np
import pytest
from playwright.sync_api import expect

import cutline as cl


def test_the_numbers_equal_pythons_wherever_the_slider_goes(open_report, fraud_report, fraud):
    shown = open_report(fraud_report).tab("All metrics")
    for share in (0.001, 0.07, 0.35, 0.62, 0.93, 0.999):
        numbers = shown.slide(0.5, share, steps=1).agrees_with(fraud)
        assert set(numbers) == set(fraud.metrics().index)
        assert shown.threshold == pytest.approx(share, abs=0.02)


def test_a_drag_on_any_chart_moves_every_chart_and_number(open_report, fraud_report, fraud):
    shown = open_report(fraud_report)
    charts = {view: shown.view(view).get_by_role("img").first for view in ("scores", "thresholds", "roc", "pr")}
    # Two points on each chart, of which the second stands for the higher threshold.
    drags = {
        "scores": [(0.2, 0.5), (0.7, 0.5)],
        "thresholds": [(0.3, 0.4), (0.8, 0.4)],
        "roc": [(0.6, 0.05), (0.17, 0.5)],
        "pr": [(0.9, 0.6), (0.3, 0.1)],
    }
    for view, (low, high) in drags.items():
        lower = shown.drag(charts[view], low).threshold
        before = {name: chart.inner_html() for name, chart in charts.items()}
        shown.drag(charts[view], low, high, steps=1).agrees_with(fraud)
        assert shown.threshold > lower + 0.2, view
        assert not [name for name, chart in charts.items() if chart.inner_html() == before[name]]


def test_the_jumps_land_on_pythons_optima(open_report, fraud_report, fraud):
    shown = open_report(fraud_report)
    assert shown.press("Equal error").threshold == fraud.best("eer").threshold
    assert shown.press("Peak F1").threshold == fraud.best("f1").threshold
    expect(shown.root).to_contain_text("picked on these rows")


def test_a_typed_threshold_snaps_to_a_stop_and_nonsense_changes_nothing(open_report, fraud_report, fraud):
    shown = open_report(fraud_report)
    stop = shown.type(0.1234567).threshold
    assert stop != 0.1234567 and stop == pytest.approx(0.1234567, abs=0.001)
    text, counts = shown.box.input_value(), shown.counts()
    expect(shown.view("scores")).to_contain_text(f"no counts at 0.1234567, so it shows the nearest stop, {text}.")
    shown.agrees_with(fraud)
    assert shown.type("30%").threshold == 0.3
    expect(shown.view("scores")).not_to_contain_text("nearest stop")
    assert shown.type(text).threshold == float(text) and shown.counts() == counts
    assert shown.type("0,35").threshold == 0.35
    for nonsense in ("", "half", "NaN", "Infinity"):
        assert shown.type(nonsense).threshold == 0.35
        assert shown.box.input_value() == "0.35"


def test_a_comma_between_thousands_is_no_decimal_mark(open_report):
    shown = open_report(cl.evaluate([0, 1, 0, 1], [1, 900, 1100, 2500], threshold=5))
    assert [shown.type(text).threshold for text in ("1,000", "1,5", "$2,000.5")] == [1000, 1.5, 2000.5]


def test_everything_can_be_done_from_the_keyboard(open_report, fraud_report, fraud):
    shown = open_report(fraud_report)

    def keys(*names):
        for name in names:
            shown.page.keyboard.press(name)
        return shown.ready()

    def reach(target):
        for _ in range(60):
            if target.evaluate("element => element === document.activeElement"):
                return
            shown.page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {target}")

    reach(shown.slider)
    start = shown.counts()
    assert keys("ArrowRight").threshold > 0.5 and shown.counts() != start
    assert keys("PageDown").threshold == pytest.approx(0.45, abs=0.002)
    assert keys("Home").agrees_with(fraud)["recall"] == 1
    assert keys("End").agrees_with(fraud)["recall"] == 0
    reach(shown.box)
    assert keys("ControlOrMeta+a", ".", "3", "Enter").threshold == 0.3
    reach(shown.cell("fraud", "fraud"))
    keys("ArrowDown", "Enter")
    assert {(row["Actual"], row["Predicted"]) for row in shown.table("rows")} == {("ok", "fraud")}
    reach(shown.root.get_by_role("tab", selected=True).first)
    keys("End")
    expect(shown.root.get_by_role("tab").last).to_have_attribute("aria-selected", "true")


def test_a_float32_score_just_under_the_line_is_not_flagged(open_report):
    ev = cl.evaluate([1, 0], np.float32([0.7, 0.1]))
    shown = open_report(ev).type(0.7)
    assert shown.threshold == 0.7 and shown.counts()["1", "1"] == 0
    assert math.isnan(shown.numbers()["precision"])
    expect(shown.root.locator("[data-metric=precision]").first).to_have_text("undefined")
    assert float(shown.press("All mistakes").table("rows")[0]["Score"]) < 0.7
    assert shown.type(0.6999999).counts()["1", "1"] == 1


def test_the_slider_parts_close_scores(open_report):
    shown = open_report(cl.evaluate([0, 0, 1, 1], [1e-12, 2e-12, 3e-12, 4e-12]))
    assert shown.slide(0.9, 0.5).numbers()["accuracy"] == 1
    assert 2e-12 < shown.threshold <= 3e-12
    shown.slider.press("Home")
    flagged = []
    for _ in range(5):
        flagged.append(shown.ready().counts()["0", "1"] + shown.counts()["1", "1"])
        shown.slider.press("ArrowRight")
    assert flagged == [4, 3, 2, 1, 0]


@pytest.mark.parametrize(
    ("note", "squash"),
    [("Log axis", lambda z: 10 ** (z - 6)), ("spaced by rank", lambda z: 1 - 10 ** (-z - 6))],
    ids=["log", "rank"],
)
@pytest.mark.filterwarnings("ignore:No score is under 0.5")  # Scores that crowd against 1 look like confidences.
def test_crowded_scores_are_spread_along_the_slider(open_report, note, squash):
    actual = np.arange(6000) % 2
    ev = cl.evaluate(actual, squash(np.random.default_rng(0).normal(actual, 1.2)))
    shown = open_report(ev).tab("All metrics")
    expect(shown.view("scores")).to_contain_text(note)
    flagged = [shown.slide(0.05, share, steps=1).agrees_with(ev)["flagged"] for share in (0.3, 0.5, 0.7)]
    assert flagged[0] - flagged[1] > 0.1 and flagged[1] - flagged[2] > 0.1


def test_a_million_distinct_scores_make_a_small_file_that_counts_every_row(write_report, open_report):
    random = np.random.default_rng(0)
    score = random.random(1_000_000)
    actual = random.random(len(score)) < score
    path = write_report(cl.evaluate(actual, score))
    assert path.stat().st_size < 2_000_000
    shown = open_report(path).slide(0.5, 0.777)
    assert sum(shown.counts().values()) == 1_000_000
    assert shown.counts()["True", "True"] == (actual & (score >= shown.threshold)).sum()
