"""Net benefit depends on the threshold itself, and not only on its counts."""

import pytest
from playwright.sync_api import expect

import cutline as cl

EV = cl.evaluate([1, 0, 1, 0, 0], [0.6, 0.2, 0.9, 0.6, 0.1])


def test_net_benefit_and_its_baseline_follow_a_threshold_between_two_scores(open_report):
    shown = open_report(EV, metrics=["net_benefit", "youden"]).tab("Curves")
    expect(shown.view("net_benefit").locator("svg")).to_be_visible()
    for threshold, expected in [(0.25, (2 - 1 / 3) / 5), (0.5, (2 - 1) / 5)]:
        assert shown.type(threshold).agrees_with(EV)["net_benefit"] == pytest.approx(expected)
    table = shown.type(0.25).tab("All metrics").table("all_metrics")
    assert [row["Baseline"] for row in table if row["Metric"] == "Net benefit"] == ["0.200"]  # (2 − 3 / 3) / 5


def test_the_decision_curve_appears_only_when_asked_for(open_report):
    shown = open_report(EV).tab("Curves")
    expect(shown.view("gain")).to_be_visible()
    expect(shown.view("net_benefit")).to_have_count(0)
