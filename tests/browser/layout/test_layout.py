"""A calm page: few tabs, nothing that says nothing, and what moves together on one screen."""

import numpy as np
import pytest
from playwright.sync_api import expect

import cutline as cl

GOAL = cl.Goal(at_least={"recall": 0.8, "precision": 0.3}, costs={"fp": 5, "fn": 100})
SCREEN = {"width": 1280, "height": 900}


def bottom(locator):
    box = locator.bounding_box()
    return box["y"] + box["height"]


def on_screen(shown):
    shown.page.set_viewport_size(SCREEN)
    shown.page.evaluate("scrollTo(0, 0)")
    return shown.ready()


@pytest.fixture(scope="module")
def binary(keep_open):
    """It has every view that a binary task can, and a summary with a table."""
    rows = cl.examples.fraud(3000).rows()
    chosen = cl.examples.fraud(5000).best(goal=GOAL)
    folds = np.arange(len(rows)) % 3
    ev = cl.evaluate("status", "score", data=rows, positive="fraud", group="region", fold=folds, goal=GOAL)
    return keep_open(ev.at(chosen))


@pytest.fixture(scope="module")
def classes(keep_open):
    random = np.random.default_rng(0)
    actual = random.integers(0, 10, 600)
    weights = np.exp(random.normal(size=(600, 10)) + 3 * np.eye(10)[actual])
    options = {"group": actual % 2, "fold": np.arange(600) % 3, "hierarchy": {n: f"under {n % 2}" for n in range(10)}}
    scores = weights / weights.sum(axis=1, keepdims=True)
    return keep_open(cl.evaluate(actual, scores, goal=cl.Goal(costs={(0, 1): 5}), **options))


@pytest.mark.parametrize(
    ("page", "tabs"),
    [
        (
            "binary",
            {
                "Breakdown": ["breakdown"],
                "Costs": ["costs", "prevalence"],
                "Curves": ["gain", "lift"],
                "Calibration": ["calibration"],
                "All metrics": ["all_metrics"],
                "Explain": ["explain"],
            },
        ),
        (
            "classes",
            {
                "Classes": ["classes", "confusions", "hierarchy"],
                "Breakdown": ["breakdown"],
                "Costs": ["costs"],
                "Calibration": ["calibration"],
                "All metrics": ["all_metrics"],
                "Explain": ["explain"],
            },
        ),
    ],
)
def test_the_fullest_pages_have_six_tabs(page, tabs, request):
    shown = request.getfixturevalue(page)
    assert shown.root.get_by_role("tab").all_inner_texts() == list(tabs)
    for tab, views in tabs.items():
        shown.tab(tab)
        for view in views:
            expect(shown.view(view)).to_be_visible()


@pytest.mark.parametrize("page", ["binary", "classes"])
def test_a_reports_first_screen_has_the_summary_the_slider_and_the_matrix(page, request):
    shown = on_screen(request.getfixturevalue(page))
    assert bottom(shown.view("summary")) < bottom(shown.slider) < bottom(shown.view("matrix")) <= SCREEN["height"]


def test_a_notebook_shows_the_slider_the_matrix_and_the_roc_curve_in_850_pixels(
    exported_notebook, open_file, explorer_in
):
    shown = explorer_in(open_file(exported_notebook("lesson_6_costs_and_baselines.ipynb"), 1000))
    assert bottom(shown.view("roc").get_by_role("img")) - shown.view("scores").bounding_box()["y"] <= 850


@pytest.mark.parametrize("width", [1280, 800, 390])
def test_the_verdict_is_whole_and_does_not_move_the_slider(binary, width):
    binary.page.set_viewport_size({"width": width, "height": 900})
    verdict, distances = binary.view("verdict"), set()
    for threshold, text in [(0.01, "precision ≥ 30%"), (2, "recall ≥ 80%, precision ≥ 30%"), (0.3, "goal")]:
        expect(binary.type(threshold).view("verdict")).to_contain_text(text)
        assert verdict.evaluate("e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight")
        distances.add(round(bottom(binary.slider) - bottom(binary.view("summary"))))
    assert len(distances) == 1


def test_the_users_words_are_used_and_no_baseline_is_empty_or_repeated(open_report):
    shown = open_report(cl.examples.fraud(1000), metrics=["sensitivity", "specificity", "ppv", "accuracy"])
    headline = shown.type(0.05).view("metrics").locator(".cl-metric")
    assert headline.locator("> b").all_inner_texts() == ["Sensitivity", "Specificity", "PPV", "Accuracy"]
    assert [text.count("baseline") for text in headline.all_inner_texts()] == [0, 0, 1, 1]
    expect(shown.view("roc")).to_contain_text("Sensitivity")
    for tab in shown.root.get_by_role("tab").all_inner_texts():
        assert "Recall" not in shown.tab(tab).root.inner_text(), tab
    baselines = {row["Metric"]: row["Baseline"] for row in shown.tab("All metrics").table("all_metrics")}
    assert baselines["Specificity"] == "" and baselines["ROC AUC"] == "0.500"


def test_choosing_a_class_to_explain_leaves_the_tab_where_it_is(classes):
    choice = on_screen(classes).tab("Explain").root.get_by_label("Class to explain")
    choice.scroll_into_view_if_needed()
    before = choice.bounding_box()
    choice.select_option(index=3)
    expect(classes.ready().view("dots")).to_contain_text("3")
    assert choice.bounding_box() == before


def test_the_playgrounds_sliders_and_dots_share_a_screen(open_report):
    shown = on_screen(open_report(cl.playground())).tab("Explain")
    shown.view("picture").scroll_into_view_if_needed()
    for name, key in [("Distance between the classes", "Home"), ("Share of positives", "End")]:
        slider, before = shown.root.get_by_role("slider", name=name), shown.view("dots").inner_text()
        slider.press(key)
        assert shown.ready().view("dots").inner_text() != before
        expect(slider).to_be_in_viewport(ratio=1)
        expect(shown.view("dots")).to_be_in_viewport(ratio=0.99)
    assert shown.numbers()["roc_auc"] == 0.5
