"""Intervals where the classes weigh differently, and a cell has few rows or none."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.stats import binom, binomtest, norm

import cutline as cl
from cutline.metrics.binary import BINARY

Z = norm.ppf(0.975)
SURE = cl.Goal(at_least={"precision": 0.9}, confidence=0.95)


def ends(ev, name):
    return ev.intervals().loc[name, ["low", "high"]].tolist()


def wilson(part, rest):
    return np.array(binomtest(part, part + rest).proportion_ci(method="wilson"))


def sampled(tp=90, fn=10, fp=0, tn=300):
    """Negatives are sampled 1 in 20."""
    sizes = [tp, fn, fp, tn]
    columns = {"y": [1, 1, 0, 0], "s": [0.95, 0.25, 0.85, 0.15], "w": [1, 1, 20, 20], "amount": [7, 9, 3, 5]}
    return pd.DataFrame({name: np.repeat(values, sizes) for name, values in columns.items()})


def test_no_false_positive_among_few_negatives_does_not_make_a_projection_precise():
    rare = cl.from_counts([[92, 120], [0, 357]], rows="actual", labels=[1, 0]).at_prevalence(0.005)
    recall, least, fpr = 92 / 212, wilson(92, 120)[0], wilson(0, 357)[1]
    odds = 0.005 * (least * (2 * recall - least)) ** 0.5 / (0.995 * fpr)  # MOVER's ratio, where the divisor is 0.
    assert ends(rare, "precision") == pytest.approx([odds / (1 + odds), 1]) and odds < 0.25
    reach = np.hypot(0.005 * (recall - least), 0.995 * fpr)
    assert ends(rare, "accuracy")[0] == pytest.approx(0.005 * recall + 0.995 - reach)
    assert ends(rare, "recall") == pytest.approx(wilson(92, 120))
    assert rare.intervals().loc["precision", "method"] == "MOVER from Wilson"
    assert not rare.at(goal=SURE).check()


def test_no_false_negative_among_few_positives_does_not_make_a_projected_npv_precise():
    common = cl.from_counts([[357, 0], [120, 92]], rows="actual", labels=[1, 0]).at_prevalence(0.995)
    mirror = cl.from_counts([[92, 120], [0, 357]], rows="actual", labels=[1, 0]).at_prevalence(0.005)
    assert ends(common, "npv") == pytest.approx(ends(mirror, "precision"))


@pytest.mark.parametrize("threshold", [0.5, (0.2, 0.5)])
@pytest.mark.parametrize("lazy", [False, True])
def test_an_unseen_false_positive_weighs_as_the_negatives_do(lazy, threshold):
    data = pl.from_dict(sampled().to_dict("list")).lazy() if lazy else sampled()
    goal = cl.Goal(costs={"fp": "amount", "fn": 1})
    ev = cl.evaluate("y", "s", data=data, weight="w", threshold=threshold, goal=goal)
    least = 90 / (90 + 20 * Z**2)
    assert ends(ev, "precision") == pytest.approx([least, 1])
    assert ev.calibration().bins["low"].iloc[-1] == pytest.approx(least)
    assert ends(ev, "cost")[1] > 2 * 20 * 5  # Two false positives, at the negatives' mean amount.
    rare = ev.at_prevalence(0.001)
    assert ends(rare, "precision")[0] < 0.1 and ends(rare, "f1")[0] < 0.2 and ends(rare, "fbeta")[0] < 0.25
    for one in (ev, rare):
        with pytest.raises(cl.GoalNotMet):
            one.best(goal=SURE)


def test_an_unseen_false_negative_weighs_as_the_positives_do():
    ev = cl.evaluate("y", "s", data=sampled(fn=0), weight="w")
    assert ends(ev, "npv") == pytest.approx([6000 / (6000 + Z**2), 1])


def test_a_group_without_negatives_takes_their_weight_from_the_whole():
    data = sampled().assign(g=["few"] * 30 + ["most"] * 370)
    ev = cl.evaluate("y", "s", data=data, weight="w", group="g")
    expected = [30 / (30 + 20 * Z**2), 60 / (60 + 20 * Z**2)]
    assert ev.by_group()["precision_low"].tolist() == pytest.approx(expected)
    assert ev.at_prevalence(100 / 6100).by_group()["precision_low"].tolist() == pytest.approx(expected)


def test_a_heavy_class_without_mistakes_may_still_make_some():
    actual = np.repeat([0, 1, 2], 50)
    ev = cl.evaluate(actual, np.eye(3)[actual] * 0.7 + 0.1, weight=np.array([1, 1, 20])[actual])
    for one in (ev, ev.at(0.5)):
        assert ends(one, "accuracy") == pytest.approx([1100 / (1100 + 20 * Z**2), 1])
    assert ends(ev, "precision_macro")[0] < (2 + 50 / 70) / 3  # One heavy row given a light class.
    with pytest.raises(cl.GoalNotMet):
        ev.best(goal=cl.Goal(at_least={"answer_precision": 0.955}, confidence=0.95))


def exact_coverage(name, recall, fpr, prevalence, positives=200, negatives=350):
    """Over every matrix that a sample can give, each at its binomial probability."""
    tp, fp = np.meshgrid(np.arange(positives + 1), np.arange(negatives + 1))
    chance = binom.pmf(tp, positives, recall) * binom.pmf(fp, negatives, fpr)
    p, n = prevalence / positives, (1 - prevalence) / negatives
    cells = {"tp": (tp, p), "fn": (positives - tp, p), "fp": (fp, n), "tn": (negatives - fp, n)}
    record = {cell + end: rows * w**k for cell, (rows, w) in cells.items() for end, k in [("", 1), ("2", 2)]}
    low, high = BINARY[name].interval(record | {"projected": 1}, Z)
    truth = true_metrics(recall, fpr, prevalence)[name]
    return chance[(low <= truth) & (truth <= high)].sum()


def true_metrics(recall, fpr, prevalence):
    tp, fn, fp, tn = (
        prevalence * recall,
        prevalence * (1 - recall),
        (1 - prevalence) * fpr,
        (1 - prevalence) * (1 - fpr),
    )
    return pd.Series(
        {
            "precision": tp / (tp + fp),
            "npv": tn / (tn + fn),
            "f1": 2 * tp / (2 * tp + fp + fn),
            "accuracy": tp + tn,
            "flagged": tp + fp,
            "mcc": (tp * tn - fp * fn) / ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) ** 0.5,
            "fbeta": 5 * tp / (5 * tp + 4 * fn + fp),
            "cost_per_row": fp + 20 * fn,
        }
    )


@pytest.mark.parametrize("name", ["precision", "npv", "f1", "accuracy", "flagged"])
def test_projected_bounds_cover_the_truth_at_about_95_percent(name):
    cases = [(0.43, 0.001, 0.005), (0.43, 0.005, 0.005), (0.8, 0.1, 0.02), (0.995, 0.3, 0.9), (0.9, 0.02, 0.5)]
    covered = np.array([exact_coverage(name, *case) for case in cases])
    assert ((covered > 0.93) & (covered < 0.98)).all(), covered


@pytest.mark.parametrize("projected", [True, False])
def test_intervals_cover_the_truth_where_a_third_of_the_samples_have_an_empty_cell(projected, monkeypatch):
    monkeypatch.setattr("cutline.intervals.bootstrap.RESAMPLES", 400)
    random, goal = np.random.default_rng(0), cl.Goal(costs={"fp": 1, "fn": 20}, beta=2)
    truth, covered, empty = true_metrics(0.45, 0.003, 0.005 if projected else 200 / 7200), [], 0
    for seed in range(200):
        positives = 200 if projected else random.binomial(550, 200 / 550)
        tp, fp = random.binomial([positives, 550 - positives], [0.45, 0.003])
        data = sampled(tp, positives - tp, fp, 550 - positives - fp)
        ev = cl.evaluate(data["y"], predicted=(data["s"] > 0.5) * 1, weight=None if projected else data["w"], goal=goal)
        table = (ev.at_prevalence(0.005) if projected else ev).intervals(seed=seed).loc[truth.index]
        covered.append(truth.between(table["low"], table["high"]))
        empty += fp == 0
    # The share over 200 trials has a standard error of 0.015.
    shares = pd.DataFrame(covered).mean()
    assert empty > 50 and shares.between(0.91, 0.995).all() and shares.mean() == pytest.approx(0.95, abs=0.025), shares


def test_unseen_mistakes_do_not_widen_a_macro_average_over_many_weighted_classes():
    """The standard error of a weighted share p is about sqrt(p (1 - p) / n) at Kish's effective size n."""
    random = np.random.default_rng(0)
    actual, weight = np.arange(10_000) % 500, random.gamma(2, size=10_000)
    predicted = np.where(random.random(10_000) < 0.7, actual, random.integers(500, size=10_000))
    found = cl.evaluate(actual, predicted=predicted, weight=weight).intervals().loc["recall_macro"]
    error = np.sqrt(0.7 * 0.3 * (weight**2).sum()) / weight.sum()
    assert found.high - found.low == pytest.approx(2 * 1.96 * error, rel=0.25)
