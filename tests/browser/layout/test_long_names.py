"""A long name shows whole in every chart, at any width, whatever fonts are installed."""

import numpy as np
import pytest
import vl_convert
from bs4 import BeautifulSoup

import cutline as cl

NAMES = [
    "gradient_boosting_2026_12_v1",
    "gradient_boosting_2026_12_v2",
    "experiments/2026-12/distilbert-base-uncased-finetuned-sst-2-english_lr3e-5_seed42_checkpoint-12000",
    "RANDOM_FOREST_WITH_MONOTONE_CONSTRAINTS_AND_DOWNSAMPLED_NEGATIVES",
    "0123456789abcdef" * 4,
]
SECONDARY = "median_latency_in_milliseconds_on_one_core_of_the_production_server"
HIDDEN_TEXT = """svg => {
    const frame = svg.getBoundingClientRect(), box = (svg.closest(".cl-chart") ?? svg).getBoundingClientRect();
    return [...svg.querySelectorAll("text")].filter(text => {
        const {left, right, bottom} = text.getBoundingClientRect();
        return text.textContent.length > 20 && (left < frame.left || right > frame.right || bottom > box.bottom);
    }).map(text => text.textContent);
}"""


@pytest.fixture(scope="module")
def compared():
    random, actual = np.random.default_rng(0), np.arange(60) % 2
    models = {name: cl.evaluate(actual, (actual + 2 * random.random(60)) / 3) for name in NAMES}
    return cl.compare(models, secondary={name: {SECONDARY: place} for place, name in enumerate(NAMES)})


@pytest.fixture(scope="module")
def report(compared, write_report):
    return write_report(compared)


def assert_whole(svg):
    texts = svg.locator("text").all_text_contents()
    assert [texts.count(name) for name in NAMES] == [1] * len(NAMES)
    assert svg.evaluate(HIDDEN_TEXT) == []


@pytest.mark.parametrize("width", [360, 700])
def test_a_live_chart_holds_each_models_whole_name(report, open_report, width):
    shown = open_report(report, width=width)
    for view in ("roc", "pr", "tradeoff"):
        assert_whole(shown.view(view).locator("svg"))
    assert SECONDARY in shown.view("tradeoff").locator("svg").text_content()


def test_a_still_chart_holds_each_models_whole_name(report, open_file):
    charts = open_file(report, java_script_enabled=False).locator("figure svg").all()
    assert len(charts) == 2
    for svg in charts:
        assert_whole(svg)


def test_a_chart_that_stands_alone_holds_each_whole_name(compared):
    classes = cl.evaluate(NAMES, predicted=NAMES)
    for subject, view, times in [(compared, "roc", 1), (compared, "tradeoff", 1), (classes, "matrix", 2)]:
        svg = BeautifulSoup(vl_convert.vegalite_to_svg(cl.chart(subject, view).to_dict()), "html.parser")
        texts = [text.get_text().partition(": AUC")[0] for text in svg.select("text") if text.get("opacity") != "0"]
        assert [texts.count(name) for name in NAMES] == [times] * len(NAMES)


def test_the_matrix_and_the_histogram_hold_each_classs_whole_name(open_report):
    headings = open_report(cl.evaluate(NAMES, predicted=NAMES), width=360).view("matrix").locator("th button")
    assert sorted(headings.all_text_contents()) == sorted(NAMES * 2)
    assert headings.evaluate_all("all => all.every(e => e.scrollWidth <= e.clientWidth + 1)")
    assert headings.evaluate_all("all => all.every(e => e.scrollHeight <= e.clientHeight + 1)")
    scores = open_report(cl.evaluate(NAMES[2:4], [0.9, 0.1], positive=NAMES[2]), width=360).view("scores")
    for name in NAMES[2:4]:
        assert scores.get_by_text(name).evaluate("e => e.scrollHeight <= e.clientHeight")
