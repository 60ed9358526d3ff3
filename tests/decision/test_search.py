"""`best` equals a search by hand, in exact fractions."""

import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

import cutline as cl

TENTHS = st.integers(0, 10).map(lambda n: Fraction(n, 10))
ROW = st.tuples(st.integers(0, 1), TENTHS, st.integers(1, 30).map(lambda n: Fraction(n, 10)), st.integers(0, 9))
PRICE = st.sampled_from([0, 1, 3, -2, "amount"])
LIMITS = st.dictionaries(st.sampled_from(["precision", "recall", "flagged", "fpr", "f1"]), TENTHS, max_size=2)
LOWER = {"cost", "cost_per_row", "flagged", "fpr"}


def by_hand(rows, threshold, costs, beta):
    sums, cost, caught, amounts = dict.fromkeys(["tp", "fp", "fn", "tn"], 0), 0, 0, 0
    for actual, score, weight, amount in rows:
        cell = [["tn", "fp"], ["fn", "tp"]][actual][score >= threshold]
        sums[cell] += weight
        cost += weight * (amount if costs[cell] == "amount" else costs[cell])
        amounts += actual * weight * amount
        caught += (cell == "tp") * weight * amount
    tp, fp, fn, tn = sums.values()
    ratios = {
        "precision": (tp, tp + fp),
        "recall": (tp, tp + fn),
        "fpr": (fp, fp + tn),
        "flagged": (tp + fp, tp + fp + fn + tn),
        "f1": (2 * tp, 2 * tp + fp + fn),
        "fbeta": ((1 + beta**2) * tp, (1 + beta**2) * tp + beta**2 * fn + fp),
        "cost": (cost, 1),
        "cost_per_row": (cost, tp + fp + fn + tn),
        "amount_caught": (caught, amounts),
    }
    return {name: Fraction(top) / bottom for name, (top, bottom) in ratios.items() if bottom}


@pytest.mark.filterwarnings("ignore::cutline.CutlineWarning")
@settings(max_examples=400)
@given(
    st.lists(ROW, min_size=1, max_size=14),
    st.booleans(),
    st.fixed_dictionaries(dict.fromkeys(["tp", "fp", "fn", "tn"], PRICE)),
    LIMITS,
    st.sampled_from([None, "cost_per_row", "fbeta", "f1", "precision", "recall", "flagged", "amount_caught"]),
)
def test_best_equals_a_search_by_hand(rows, weighted, costs, limits, metric):
    rows = [(0, Fraction(1, 2), 1, 1), (1, Fraction(1, 2), 1, 1), *rows]
    rows = [(actual, score, weight if weighted else 1, amount) for actual, score, weight, amount in rows]
    costs = costs | {"fn": "amount"} if metric == "amount_caught" else costs
    data = pd.DataFrame(rows, columns=["y", "s", "w", "amount"], dtype=float)
    at_least, at_most = ({n: float(v) for n, v in limits.items() if (n in LOWER) == side} for side in (False, True))
    ev = cl.evaluate("y", "s", data=data, weight="w" if weighted else None, goal=cl.Goal(at_least, at_most, costs, 2))

    name = metric or "cost"
    found = {float(score): by_hand(rows, score, costs, 2) for _, score, _, _ in rows}
    found[np.nextafter(data["s"].max(), 2)] = by_hand(rows, 2, costs, 2)
    misses = {
        threshold: sum(max((values[n] - v) * (1 if n in LOWER else -1), 0) for n, v in limits.items())
        for threshold, values in found.items()
        if values.keys() >= limits.keys()
    }
    assert {t: bool(ev.check(threshold=t)) for t in found if limits} == {t: misses.get(t) == 0 for t in found if limits}
    allowed = [threshold for threshold, miss in misses.items() if miss == 0]
    if not allowed:
        with pytest.raises(cl.GoalNotMet) as miss:
            ev.best(metric)
        assert misses[miss.value.nearest.threshold] == min(misses.values())
    elif ranked := [(found[t][name] * (-1 if name in LOWER else 1), t) for t in allowed if name in found[t]]:
        best, threshold = ev.best(metric), max(ranked)[1]
        assert (best.threshold, best.value) == (threshold, pytest.approx(float(found[threshold][name])))
    else:
        with pytest.raises(cl.InputError, match="undefined at every threshold that meets the goal"):
            ev.best(metric)


@pytest.fixture(scope="module")
def sample():
    random = np.random.default_rng(1)
    actual = random.random(300) < 0.3
    return actual, (random.normal(size=300) + 2 * actual).round(1)


def test_with_confidence_the_one_sided_bound_must_meet_the_goal(sample):
    actual, score = sample
    lows = {
        t: binomtest(int((score[actual] >= t).sum()), int(actual.sum()), alternative="greater")
        .proportion_ci(0.95, "wilson")
        .low
        for t in np.unique(score)
    }
    ev, sure = cl.evaluate(actual, score), cl.Goal(at_least={"recall": 0.8}, confidence=0.95)
    best = ev.best("flagged", sure)
    assert best.threshold == max(t for t, low in lows.items() if low >= 0.8)
    assert ev.check(sure, best).table.loc["recall", "low"] == pytest.approx(lows[best.threshold])
    assert not ev.check(sure, ev.best("flagged", cl.Goal(at_least={"recall": 0.8})))


def test_best_says_when_a_metric_has_no_bound_to_search_by(sample):
    ev, goal = cl.evaluate(*sample), cl.Goal(at_least={"mcc": 0.3}, confidence=0.95)
    with pytest.raises(cl.InputError, match=r"confidence: mcc has no bound .* then \.check\(\) it"):
        ev.best(goal=goal)
    assert ev.check(goal, 1.0)


def test_a_limit_on_the_whole_curve_holds_at_every_threshold_or_at_none(sample):
    ev = cl.evaluate(*sample)
    assert ev.best(goal=cl.Goal({"roc_auc": 0.8}, confidence=0.95)).threshold == ev.best().threshold
    with pytest.raises(cl.GoalNotMet, match=r"roc_auc is 0\.\d+, and must be at least 0\.99") as miss:
        ev.best(goal=cl.Goal({"roc_auc": 0.99}))
    assert pickle.loads(pickle.dumps(miss.value)).nearest.threshold == ev.best().threshold


def test_the_equal_error_threshold_keeps_within_the_goal():
    ev = cl.evaluate([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.3, 0.4, 0.5, 0.6])
    assert (ev.best("eer").threshold, ev.best("eer", cl.Goal({"recall": 1})).threshold) == (0.4, 0.3)


def test_the_search_covers_more_thresholds_than_one_batch():
    score = np.arange(100_000)
    best = cl.evaluate(score >= 70_001, score).best("recall", cl.Goal(at_most={"flagged": 0.02}))
    assert best.threshold == 98_000
