"""With clusters, an interval on the page equals Python's at the threshold on show, or reads "unavailable"."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline as cl


def visits():
    """Several visits of each of 40 patients, whose scores share an error."""
    random = np.random.default_rng(1)
    patient = random.integers(40, size=300)
    sick, kind = random.random(300) < 0.4, random.integers(3, size=300)
    shared = random.normal(size=(40, 3))[patient]
    odds = np.exp(1.5 * np.eye(3)[kind] + shared + random.normal(0, 0.5, (300, 3)))
    table = pd.DataFrame(odds / odds.sum(axis=1, keepdims=True), columns=["p0", "p1", "p2"])
    score = 1 / (1 + np.exp((1 - 2 * sick) * (1 + shared[:, 0]) + random.normal(size=300)))
    names = [f"MRN-{one}" for one in patient]
    table["site"] = np.where(shared[:, 0] < -0.8, "north", np.where(patient % 2, "south", "east"))
    return table.assign(patient=names, sick=sick, kind=kind, score=score, weight=random.uniform(1, 3, 300))


VISITS = visits()


def evaluate(actual="sick", score="score", **options):
    return cl.evaluate(actual, score, data=VISITS, cluster="patient", **options)


def intervals_equal_pythons(shown, ev):
    """Asserts it of every interval on show, and returns the names of their metrics."""
    own = "all => all.filter(e => !e.closest('[data-view=one_vs_rest]')).map(e => ({...e.dataset, title: e.title}))"
    found, table = shown.root.locator("[data-interval]").evaluate_all(own), ev.intervals()
    for one in found:
        low, high, method = table.loc[one["interval"], ["low", "high", "method"]]
        assert [float(one["low"]), float(one["high"])] == pytest.approx([low, high]), one
        assert one["title"] == f"95% interval ({method})"
    return {one["interval"] for one in found}


def test_intervals_and_the_goals_bound_follow_the_slider(open_report):
    goal = cl.Goal(at_least={"recall": 0.9}, confidence=0.95)
    ev = evaluate(weight="weight", goal=goal, group="site")
    shown = open_report(ev)
    expect(shown.root).to_contain_text("300 weighted rows in 40 clusters")
    expect(shown.root).to_contain_text("intervals treat each cluster (patient) as one unit")
    best = ev.best("flagged").threshold
    too_sure = cl.evaluate("sick", "score", data=VISITS, weight="weight").best("flagged", goal)
    assert not ev.at(too_sure.threshold).check()
    for threshold, met in [(best, "true"), (too_sure.threshold, "false"), (0.01, "true")]:
        assert intervals_equal_pythons(shown.type(threshold), ev.at(threshold)) >= {"precision", "recall", "f1"}
        expect(shown.view("verdict")).to_have_attribute("data-met", met)
    expect(shown.page.get_by_text("Intervals take the clusters as independent")).to_be_attached()
    for threshold in (0.5, 0.7):
        shown.type(threshold).parts_agree_with(ev.by_group(threshold), "recall")


def test_several_classes_follow_the_slider(open_report):
    ev = evaluate("kind", ["p0", "p1", "p2"], threshold=0.5)
    shown = open_report(ev)
    assert intervals_equal_pythons(shown, ev) >= {"coverage", "accuracy", "f1_macro"}
    assert intervals_equal_pythons(shown.type(0.7), ev.at(0.7)) >= {"coverage", "accuracy"}


def test_a_zones_coverage_has_an_interval_only_at_the_start(open_report):
    ev = evaluate(threshold=(0.3, 0.6))
    shown = open_report(ev)
    assert intervals_equal_pythons(shown, ev) >= {"precision", "recall", "npv", "coverage"}
    moved = intervals_equal_pythons(shown.type(0.7), ev.at((0.3, 0.7)))
    assert moved >= {"precision", "recall", "npv"}
    assert "coverage" not in moved
    expect(shown.view("metrics")).to_contain_text("unavailable")


def test_a_projections_precision_has_an_interval_only_at_the_start(open_report):
    ev = evaluate().at_prevalence(0.05)
    shown = open_report(ev)
    assert intervals_equal_pythons(shown, ev) == {"precision", "recall", "f1", "accuracy"}
    assert intervals_equal_pythons(shown.type(0.7), ev.at(0.7)) == {"recall"}
