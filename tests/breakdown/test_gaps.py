"""Gaps between groups: their values against Fairlearn, and their intervals against published and simulated ones."""

import itertools

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics as fairlearn
from sklearn import metrics as sklearn

import cutline as cl
from cutline.api.evaluation import unwrap
from cutline.breakdown.gaps import gap_table
from cutline.intervals import extremes


@pytest.mark.parametrize(("columns", "weighted"), [(["race"], False), (["race", "sex"], True)])
def test_gaps_and_ratios_equal_fairlearns(shared, columns, weighted):
    data = pd.read_csv(shared / "compas.csv")
    actual, flagged = data["two_year_recid"], (data["decile_score"] >= 5).astype(int)
    weight = data["age"] / 30 if weighted else None
    functions = {
        "flagged": fairlearn.selection_rate,
        "recall": fairlearn.true_positive_rate,
        "fpr": fairlearn.false_positive_rate,
        "accuracy": sklearn.accuracy_score,
    }
    frame = fairlearn.MetricFrame(
        metrics=functions,
        y_true=actual,
        y_pred=flagged,
        sensitive_features=data[columns],
        sample_params={name: {"sample_weight": weight} for name in functions},
    )
    ev = cl.evaluate(actual, data["decile_score"], group=data[columns], weight=weight, threshold=5)
    gaps = ev.gaps().loc[list(functions)]
    assert gaps["gap"].to_dict() == pytest.approx(frame.difference().to_dict())
    assert gaps["ratio"].to_dict() == pytest.approx(frame.ratio().to_dict())
    assert gaps["highest"].to_dict() == frame.by_group.idxmax().to_dict()
    odds = fairlearn.equalized_odds_difference(actual, flagged, sensitive_features=data[columns], sample_weight=weight)
    assert gaps.loc[["recall", "fpr"], "gap"].max() == pytest.approx(odds)


@pytest.mark.parametrize(
    ("counts", "interval"),
    [
        ((56, 70, 48, 80), (0.0524, 0.3339)),
        ((9, 10, 3, 10), (0.1705, 0.8090)),
        ((10, 10, 0, 20), (0.6791, 1)),
    ],
)
def test_two_groups_get_newcombes_interval(counts, interval):
    """Newcombe (1998), Statistics in Medicine 17, table II, method 10."""
    a, m, b, n = counts
    predicted = np.repeat([1, 0, 1, 0], [a, m - a, b, n - b])
    with pytest.warns(cl.CutlineWarning):
        ev = cl.evaluate(np.ones(m + n, int), predicted=predicted, group=np.repeat(["a", "b"], [m, n]))
    assert ev.gaps().loc["recall", ["low", "high"]].tolist() == pytest.approx(interval, abs=5e-5)


@pytest.mark.parametrize(
    ("rates", "sizes"),
    [([0.2] * 8, 80), ([0.1, 0.2, 0.3], 150), ([0.02] * 13, [2_000] + [3] * 12)],
    ids=["equal", "spread", "tiny groups"],
)
def test_the_interval_covers_the_true_gap_although_the_extremes_are_picked(rates, sizes):
    random, group = np.random.default_rng(0), np.repeat(np.arange(len(rates)), sizes)
    gap, ratio, covered = max(rates) - min(rates), (1 - max(rates)) / (1 - min(rates)), []
    for _ in range(120):
        actual = random.random(len(group)) < 0.5
        wrong = random.random(len(group)) < np.array(rates)[group]
        found = gap_table(unwrap(cl.evaluate(actual, predicted=actual ^ wrong, group=group)), "group", ["accuracy"])
        found = found.iloc[0]
        covered.append([found["low"] <= gap <= found["high"], found["ratio_low"] <= ratio <= found["ratio_high"]])
    assert (np.mean(covered, axis=0) >= 0.95).all()


def test_the_bounds_are_the_most_extreme_of_all_pairs():
    random = np.random.default_rng(0)
    for size in (2, 3, 40):
        value = random.uniform(0.2, 0.8, size).round(1)
        down, up = random.uniform(0, 0.15, (2, size))
        groups, pairs = extremes.Estimates(value, value - down, value + up), itertools.permutations(range(size), 2)
        i, j = np.array(list(pairs)).T
        assert extremes.highest_gap(groups) == pytest.approx((value[i] - value[j] + np.hypot(up[i], down[j])).max())
        lowest = (value[i] - value[j] - np.hypot(down[i], up[j])).max()
        assert extremes.lowest_gap(groups) == pytest.approx(max(lowest, 0))
        # At a bound of the ratio, the nearest pair's bound of `lowest - ratio * highest` is 0.
        ratio = extremes.lowest_ratio(groups)
        assert (value[i] - ratio * value[j] - np.hypot(down[i], ratio * up[j])).min() == pytest.approx(0)


def test_a_group_without_a_value_is_left_out_and_one_group_has_no_gap():
    gaps = cl.evaluate([1, 1, 1, 0], [0.9, 0.2, 0.7, 0.1], group=[7, 7, 8, 9]).gaps()
    columns = ["lowest", "highest", "gap", "lowest_value", "highest_value"]
    assert gaps.loc["recall", columns].tolist() == [7, 8, 0.5, 0.5, 1]
    assert gaps.loc["fpr"].isna().all()


def test_every_task_has_gaps():
    group, random = np.arange(200) % 2, np.random.default_rng(0)
    actual = random.normal(size=200)
    regression = cl.evaluate(
        actual, predicted=actual + (1 + 2 * group) * random.random(200), group=group, weight=group + 1
    )
    mae = regression.gaps().loc["mae"]
    assert (mae["lowest"], mae["highest"]) == (0, 1) and 0 < mae["low"] < 1 < mae["high"]
    assert mae["ratio_low"] < 1 / 3 < mae["ratio_high"] < 1

    classes = np.arange(200) // 2 % 4
    predicted = np.where(group & (classes == 0), 1, classes)
    assert cl.evaluate(classes, predicted=predicted, group=group).gaps().loc["accuracy", "gap"] == 0.25
    labels = cl.evaluate(np.eye(4)[classes], predicted=np.eye(4)[predicted], group=group, task="multilabel")
    assert labels.gaps().loc["hamming_loss", ["highest", "gap"]].tolist() == [1, 0.125]
