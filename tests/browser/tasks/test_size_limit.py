"""A report in which only some groups, periods or folds follow the slider, against Python's numbers."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline as cl
from cutline.render import size_limit

ROWS, PARTS = 3000, 120
RANDOM = np.random.default_rng(0)
ACTUAL = RANDOM.random(ROWS) < 0.4
SCORE = 1 / (1 + np.exp(-RANDOM.normal(2 * ACTUAL - 1)))
CLASSES = RANDOM.integers(3, size=ROWS)
SHARES = np.exp(RANDOM.normal(2 * np.eye(3)[CLASSES]))
PART = np.arange(ROWS) % PARTS
WEIGHT = RANDOM.random(ROWS) + 0.1
GROUPED = {"weight": WEIGHT, "group": PART}


@pytest.fixture(autouse=True)
def _no_room(monkeypatch):
    monkeypatch.setattr(size_limit, "MAX_BYTES", 0)


def finding(shown):
    return shown.view("breakdown").locator("[data-finding]")


def downloaded(shown, download):
    table = download(shown.view("breakdown"))
    return table.set_index(table.columns[0]).sort_index()


@pytest.mark.parametrize(
    ("ev", "metric", "title", "elsewhere"),
    [
        (cl.evaluate(ACTUAL, SCORE, **GROUPED), "recall", "Recall", 0.3),
        (cl.evaluate(CLASSES, SHARES / SHARES.sum(axis=1, keepdims=True), **GROUPED), "accuracy", "Accuracy", 0.7),
        (cl.evaluate(SCORE, predicted=SCORE * WEIGHT, **GROUPED), "within_tolerance", "Within tolerance", 0.3),
    ],
    ids=["binary", "classes", "regression"],
)
def test_all_groups_are_there_at_the_start_and_ten_elsewhere(ev, metric, title, elsewhere, open_report, download):
    shown = open_report(ev).break_down(metric=metric)
    assert downloaded(shown, download)[title].tolist() == pytest.approx(ev.by_group()[metric].tolist(), nan_ok=True)
    gap = shown.view("breakdown").locator("[data-gap]")
    assert float(gap.get_attribute("data-value")) == pytest.approx(ev.gaps().loc[metric, "gap"])

    expected = ev.by_group(shown.type(elsewhere).threshold)
    expect(finding(shown)).to_contain_text("only 10 of the 120 groups follow the slider")
    expect(gap).to_have_count(0)
    expect(shown.view("breakdown").locator(".cl-download")).to_contain_text("only 10 of 120 groups")
    listed = downloaded(shown, download)
    assert len(listed) == 10
    assert listed[title].tolist() == pytest.approx(expected.loc[listed.index, metric].tolist(), nan_ok=True)
    shown.parts_agree_with(expected.loc[listed.index], metric)
    shown.metrics_agree_with(ev.at(shown.threshold))


def test_a_review_zone_has_all_groups_between_its_two_ends(open_report, download):
    ev = cl.evaluate(ACTUAL, SCORE, threshold=(0.3, 0.6), **GROUPED)
    listed = downloaded(open_report(ev).break_down(metric="recall"), download)
    assert listed["Recall"].tolist() == pytest.approx(ev.by_group()["recall"].tolist(), nan_ok=True)


def test_the_status_line_judges_all_groups_or_none(open_report):
    ev = cl.evaluate(ACTUAL, SCORE, goal=cl.Goal({"recall": 0.85}), threshold=0.4, **GROUPED)
    shown, missing = open_report(ev), (ev.by_group()["recall"] < 0.85).sum()
    expect(shown.view("verdict")).to_have_text(f"✓ Meets the goal, but not in {missing} groups")
    expect(shown.type(0.3).view("verdict")).to_have_text("✓ Meets the goal overall; not every group is checked")
    expect(shown.type(0.4).view("verdict")).to_have_text(f"✓ Meets the goal, but not in {missing} groups")


def test_a_group_that_is_focused_on_follows_the_slider(open_report):
    ev = cl.evaluate(ACTUAL, SCORE, **GROUPED)
    shown = open_report(ev).type(0.3).break_down(metric="recall")
    name = shown.parts().index[0]
    shown.view("breakdown").get_by_role("button", name=name, exact=True).click()
    rows = int(name) == PART
    own = cl.evaluate(ACTUAL[rows], SCORE[rows], weight=WEIGHT[rows])
    assert shown.type(0.6).numbers()["recall"] == pytest.approx(own.metrics(0.6)["recall"])


def test_the_trend_and_the_mean_of_the_folds_need_every_part(open_report):
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(PART, "D")
    ev = cl.evaluate(ACTUAL, SCORE, weight=WEIGHT, time=days, fold=PART)
    shown = open_report(ev, period="day").break_down("day", "recall")
    expect(shown.view("trend")).to_be_visible()
    expect(shown.break_down("fold").view("breakdown")).to_contain_text("Mean of the folds")
    expect(shown.type(0.3).view("breakdown")).not_to_contain_text("Mean of the folds")
    parts = shown.break_down("day").parts()
    expect(finding(shown)).to_contain_text("It has them all at its starting threshold (0.5)")
    expect(shown.view("trend")).to_have_count(0)
    expected = ev.by_time(0.3, period="day").rename(index=str)
    assert parts["value"].tolist() == pytest.approx(expected.loc[parts.index, "recall"].tolist())


@pytest.mark.parametrize(("rows", "has_steps"), [(ROWS, False), (60, True)])
def test_a_curve_has_steps_only_where_the_stops_hold_every_score(rows, has_steps, open_report):
    shown = open_report(cl.evaluate(ACTUAL[:rows], SCORE[:rows], weight=WEIGHT[:rows], group=PART[:rows]))
    for view in ("thresholds", "pr"):
        path = shown.view(view).locator(".mark-line path").first.get_attribute("d")
        points = np.array(re.findall(r"[ML]([-\d.e]+),([-\d.e]+)", path), float)
        assert (np.diff(points, axis=0) == 0).any(axis=1).all() == has_steps
