"""Thresholds by group and by class, and a review zone's what-ifs, against Python."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline as cl

REVIEW = {(1, cl.NO_ANSWER): 1, (0, cl.NO_ANSWER): "fee"}
RANDOM = np.random.default_rng(0)
Y = (RANDOM.random(400) < 0.35).astype(int)
ROWS = pd.DataFrame(
    {
        "y": Y,
        "score": RANDOM.normal(0.35 + 0.3 * Y, 0.18).clip(0.01, 0.99).round(2),
        "region": RANDOM.choice(["north", "south"], 400),
        "device": RANDOM.choice(["phone", "web"], 400),
        "weight": RANDOM.integers(1, 4, 400) / 2,
        "amount": RANDOM.integers(1, 30, 400),
        "fee": RANDOM.integers(1, 3, 400),
    }
)


def binary(**options):
    return cl.evaluate("y", "score", weight="weight", data=ROWS, **options)


def enter(shown, label, value):
    box = shown.root.get_by_label(label, exact=True)
    box.fill(str(value))
    box.press("Enter")
    shown.ready()


def values(scope, attribute):
    found = scope.locator(f"[{attribute}]").evaluate_all(
        f"all => all.map(e => [e.getAttribute('{attribute}'), Number(e.dataset.value)])"
    )
    return [(name, value) for name, value in found]


def own(shown, metric):
    return [value for name, value in values(shown.view("each"), "data-own") if name == metric]


def listed(shown):
    return [int(next(iter(row.values()))) for row in shown.table("rows")]


def test_each_group_has_a_slider_and_every_number_and_row_follows_it(write_report, open_file, explorer_in):
    ev = binary(group=["region", "device"], goal=cl.Goal(costs={"fp": 4, "fn": "amount"}))
    ev = ev.at(ev.best(each="group"))
    shown = explorer_in(open_file(write_report(ev, columns=["amount"])))
    shown.agrees_with(ev)

    enter(shown, "Threshold for north, web value", 0.7)
    moved = ev.at(ev.threshold | {("north", "web"): 0.7})
    shown.agrees_with(moved)
    assert own(shown, "recall") == pytest.approx(moved.by_group()["recall"].tolist())
    first = listed(shown.choose(1, 0))
    assert first and first == moved.rows(1, 0).index[: len(first)].tolist()

    shown.page.reload()
    shown.ready().agrees_with(moved)
    shown.tab("Breakdown").press("north")
    shown.agrees_with(moved.where("region == 'north'"))


def test_the_main_slider_marks_each_groups_threshold_and_has_a_handle_only_for_a_shared_one(open_report):
    shown = open_report(binary(group="region", threshold={"north": 0.25, "south": 0.75}))
    expect(shown.slider).to_have_css("opacity", "0")
    rail, ticks = shown.root.locator(".cl-rail").bounding_box(), shown.root.locator(".cl-own-tick")
    places = [(tick.bounding_box()["x"] - rail["x"]) / rail["width"] for tick in ticks.all()]
    assert places == pytest.approx([0.25, 0.75], abs=0.01)
    assert shown.slide(0.5).threshold == pytest.approx(0.5, abs=0.02)
    expect(shown.slider).to_have_css("opacity", "1")
    expect(ticks).to_have_count(0)


def test_each_class_has_a_slider_and_every_number_and_row_follows_it(write_report, open_file, explorer_in):
    random, y = np.random.default_rng(1), np.arange(300) % 3
    scores = random.dirichlet([1, 1, 1], 300) * 0.7 + 0.3 * np.eye(3)[y] * random.random((300, 1))
    goal = cl.Goal(costs={(0, 1): 5, (2, cl.NO_ANSWER): 1})
    ev = cl.evaluate(y, scores, weight=ROWS.weight[:300].to_numpy(), threshold={0: 0.4567, 1: 0.3, 2: 0.5}, goal=goal)
    shown = explorer_in(open_file(write_report(ev)))
    shown.agrees_with(ev)

    enter(shown, "Threshold for 1 value", 0.55)
    moved = ev.at(ev.threshold | {1: 0.55})
    assert {"cost", "coverage"} <= shown.agrees_with(moved).keys()
    assert own(shown, "answer_precision") == pytest.approx(moved.per_class()["precision"].tolist())
    first = listed(shown.choose(2, cl.NO_ANSWER))
    assert first and first == moved.rows(2, cl.NO_ANSWER).index[: len(first)].tolist()

    assert shown.type(0.4).agrees_with(ev) and shown.threshold == 0.4
    shown.press("Restore the thresholds").agrees_with(ev)


def test_without_rows_a_moved_threshold_has_exact_counts_and_no_sum_of_amounts(write_report, open_file, explorer_in):
    ev = binary(group="region", threshold={"north": 0.4, "south": 0.6}, goal=cl.Goal(costs={"fp": 4, "fn": "amount"}))
    shown = explorer_in(open_file(write_report(ev, rows=0)))
    assert "cost" in shown.agrees_with(ev)
    shown.root.get_by_role("slider", name="Threshold for south", exact=True).press("Home")
    expect(shown.tab("Costs").view("costs")).to_contain_text("Unavailable")
    assert shown.counts()["1", "1"] == ev.matrix({"north": 0.4, "south": 0}).tp


def test_a_zone_has_calibration_and_follows_other_costs_and_another_prevalence(write_report, open_file, explorer_in):
    costs = {"fp": 8, "fn": "amount", **REVIEW}
    ev = binary(threshold=(0.4, 0.6), goal=cl.Goal({"coverage": 0.95}, costs=costs))
    shown = explorer_in(open_file(write_report(ev)))
    assert dict(values(shown.tab("Calibration").view("calibration"), "data-metric"))["brier"] == pytest.approx(
        ev.calibration().brier
    )
    shown.tab("Costs")
    enter(shown, "Cost of an unanswered positive", 2)
    edited = ev.at(goal=cl.Goal(costs=costs | {(1, cl.NO_ANSWER): 2}))
    shown.agrees_with(edited)
    saving = shown.view("costs").locator("[data-saving]").get_attribute("data-saving")
    assert float(saving) == pytest.approx(edited.baseline()["cost"] - edited.metrics()["cost"])

    enter(shown, "Prevalence in per cent", 20)
    projected, rarer = dict(values(shown.root, "data-projected")), edited.at_prevalence(0.2)
    assert {"coverage", "cost_per_row"} <= projected.keys()
    assert projected == pytest.approx(rarer.metrics()[list(projected)].to_dict())
    expect(shown.view("projection")).to_contain_text("That misses the goal for coverage.")
    shown.view("projection").get_by_role("button", name="Use this zone").click()
    cheapest = shown.ready().threshold
    assert rarer.metrics(cheapest)["cost"] == pytest.approx(rarer.best(zone=True).value)


def test_a_zone_saves_only_what_reviewing_every_row_would_cost_more(write_report, open_file, explorer_in):
    goal = cl.Goal(costs={"fp": 5, "fn": 20, **dict.fromkeys(REVIEW, 1)})
    ev = cl.evaluate([0, 1, 0, 1], [0.2, 0.4, 0.6, 0.8], threshold=(0.3, 0.7), goal=goal)
    shown = explorer_in(open_file(write_report(ev))).tab("Costs")
    expect(shown.view("summary")).to_contain_text("cost 2. That is 2 less than sending every row to review")
    enter(shown, "Cost of an unanswered positive", 2)
    expect(shown.view("costs")).to_contain_text("That saves 3 over the best constant answer, which costs 6.")


def test_the_cheapest_threshold_at_another_prevalence_says_that_it_misses_the_goal(
    write_report, open_file, explorer_in
):
    ev = binary(goal=cl.Goal({"recall": 0.8}, costs={"fp": 1, "fn": 2}))
    shown = explorer_in(open_file(write_report(ev))).tab("Costs")
    enter(shown, "Prevalence in per cent", 2)
    expect(shown.view("cheapest")).to_contain_text("That misses the goal for recall.")
    assert ev.matrix(shown.press("Use that threshold").threshold).tp == ev.matrix(ev.at_prevalence(0.02).best()).tp
