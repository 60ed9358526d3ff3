"""The page's own intervals where a heavy class has an empty cell, and its tolerances on decimal data."""

import numpy as np
import pytest
from playwright.sync_api import expect

import cutline as cl

SIZES = [92, 120, 357]
ACTUAL, SCORE = np.repeat([1, 1, 0], SIZES), np.repeat([0.9, 0.3, 0.1], SIZES)
CLASSES = np.repeat([0, 1, 2], 50)
CASES = {
    "projected": lambda: cl.evaluate(ACTUAL, SCORE).at_prevalence(0.005),
    "zone": lambda: cl.evaluate(ACTUAL, SCORE, threshold=(0.2, 0.5)).at_prevalence(0.005),
    "sampled": lambda: cl.evaluate(ACTUAL, SCORE, weight=np.where(ACTUAL, 1, 20)),
    "several": lambda: cl.evaluate(CLASSES, np.eye(3)[CLASSES] * 0.7 + 0.1, weight=1 + 19 * (CLASSES == 2)),
}


@pytest.mark.parametrize("case", CASES)
def test_the_pages_intervals_equal_pythons(case, open_report):
    ev = CASES[case]()
    found = open_report(ev).root.locator("[data-interval]").evaluate_all("all => all.map(e => ({...e.dataset}))")
    table = ev.intervals()
    assert len(found) >= 4
    for one in found:
        expected = table.loc[one["interval"], ["low", "high"]].tolist()
        assert [float(one["low"]), float(one["high"])] == pytest.approx(expected), one


def test_a_goal_with_confidence_is_missed_in_a_projection_that_the_rows_cannot_support(open_report):
    shown = open_report(cl.evaluate(ACTUAL, SCORE, goal=cl.Goal(at_least={"precision": 0.9}, confidence=0.95)))
    assert shown.view("verdict").get_attribute("data-met") == "true"
    shown.tab("Prevalence").root.get_by_label("Prevalence in per cent").fill("0.5")
    expect(shown.view("prevalence")).to_contain_text("The goal would be missed")


def test_an_error_that_equals_the_tolerance_is_within_it(open_report):
    shown = open_report(cl.evaluate([1.0, 20.0, 0.1, 5.0], predicted=[1.3, 20.3, 0.4, 5.4], threshold=0.1))
    assert shown.type(0.3).numbers()["within_tolerance"] == 0.75
