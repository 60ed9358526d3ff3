"""The search for a review zone, against trying every pair of thresholds on the rows themselves."""

import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.search.ranges import Range

REVIEW = {(1, cl.NO_ANSWER): 1, (0, cl.NO_ANSWER): 1}


def table(seed, size=60):
    random = np.random.default_rng(seed)
    y = np.append([0, 1], random.random(size - 2) < 0.4).astype(int)
    score = (random.normal(0.35 + 0.3 * y, 0.2).clip(0, 1)).round(1 + seed % 2)
    weight = random.integers(1, 5, size) / 2 if seed % 3 else np.ones(size)
    return pd.DataFrame({"y": y, "score": score, "weight": weight, "amount": random.integers(-2, 30, size)})


def every_zone(rows):
    """One row for each pair of thresholds."""
    thresholds = np.append(np.unique(rows.score), np.nextafter(rows.score.max(), np.inf))
    low, high = (thresholds[end][:, None] for end in np.triu_indices(len(thresholds)))
    y, score, weight = rows.y.to_numpy() == 1, rows.score.to_numpy(), rows.weight.to_numpy()
    flagged, cleared = score >= high, score < low
    tp, fp, fn, tn = ((side & actual) @ weight for side in (flagged, cleared) for actual in (y, ~y))
    reviewed = (~flagged & ~cleared) @ weight
    zones = pd.DataFrame({"low": low[:, 0], "high": high[:, 0], "reviewed": reviewed, "tp": tp})
    return zones.assign(
        precision=zones.tp / (tp + fp),
        npv=pd.Series(tn) / (tn + fn),
        recall=tp / (y @ weight),
        coverage=1 - reviewed / weight.sum(),
        answer_precision=pd.Series(tp + tn) / (tp + tn + fp + fn),
        cost=4 * fp + (cleared & y) @ (weight * rows.amount.to_numpy()) + reviewed,
    )


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    ("limits", "has_costs", "metric"),
    [
        ({}, True, None),
        ({"precision": 0.85, "npv": 0.9}, False, None),
        ({"answer_precision": 0.88}, False, None),
        ({"coverage": 0.8, "recall": 0.5}, True, None),
        ({"answer_precision": 0.85, "coverage": 0.6}, True, None),
        ({"coverage": 0.6}, False, "answer_precision"),
    ],
)
def test_the_best_zone_is_the_best_of_every_pair(seed, limits, has_costs, metric):
    rows = table(seed)
    zones = every_zone(rows)
    for name, limit in limits.items():
        zones = zones[zones[name] >= limit - 1e-12]
    ev = cl.evaluate("y", "score", weight="weight", data=rows)
    goal = cl.Goal(limits, costs={"fp": 4, "fn": "amount", **REVIEW} if has_costs else None)
    if zones.empty:
        with pytest.raises(cl.GoalNotMet, match="No review zone meets the goal"):
            ev.best(metric, goal, zone=True)
        return
    loss = -zones[metric] if metric else zones.cost if has_costs else zones.reviewed
    order = ["loss", "reviewed", "high", "low"]
    best = zones.assign(loss=loss.round(10)).sort_values(order, ascending=[True, True, False, False]).iloc[0]
    assert ev.best(metric, goal, zone=True).threshold == (best.low, best.high)


@pytest.mark.parametrize("seed", [0, 2])
def test_a_zone_under_a_confidence_is_the_narrowest_that_passes_the_check(seed):
    rows = table(seed, 300)
    ev, goal = (
        cl.evaluate("y", "score", weight="weight", data=rows),
        cl.Goal({"answer_precision": 0.85}, confidence=0.9),
    )
    zones = every_zone(rows).sort_values(["reviewed", "high"], ascending=[True, False])
    best = next(zone for zone in zip(zones.low, zones.high, strict=True) if ev.check(goal, zone))
    assert ev.best(goal=goal, zone=True).threshold == best


def test_the_cheapest_zone_of_many_scores_equals_a_running_minimum():
    random = np.random.default_rng(0)
    score = np.sort(random.random(100_000))
    y = random.random(len(score)) < score
    point = cl.evaluate(y, score).best(goal=cl.Goal(costs={"fp": 5, "fn": 10, **REVIEW}), zone=True)
    by_low, by_high = np.append(0, np.cumsum(10 * y - 1)), np.append(0, np.cumsum(1 - 5 * ~y))
    assert point.value == (np.minimum.accumulate(by_low) + by_high).min() + 5 * (~y).sum()


def test_a_chosen_zone_is_accepted_as_a_threshold_and_is_known_to_be_picked_on_these_rows():
    ev, goal = cl.evaluate("y", "score", data=table(1)), cl.Goal({"answer_precision": 0.9})
    point = ev.best(goal=goal, zone=True)
    assert ev.metrics(point)["coverage"] == point.value and cl.NO_ANSWER in point.matrix.counts.columns
    assert "picked on these rows" in repr(ev.check(goal, point))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "a review zone needs a goal"),
        ({"goal": cl.Goal(costs={"fp": 1, "fn": 2})}, "a review is free"),
        ({"each": "group"}, "no review zone for each group"),
    ],
)
def test_a_zone_without_a_reason_is_refused(options, message):
    with pytest.raises(cl.InputError, match=message):
        cl.evaluate("y", "score", data=table(0)).best(zone=True, **options)


def test_a_miss_of_recall_and_specificity_says_that_no_zone_raises_them_and_what_to_limit():
    ev = cl.evaluate([0, 1, 0, 1], [0.2, 0.4, 0.6, 0.8])
    with pytest.raises(cl.GoalNotMet, match=r"the empty zone at 0\.8: .* never improves recall\. .* precision and npv"):
        ev.best(goal=cl.Goal({"recall": 0.9, "specificity": 0.9}), zone=True)
    assert ev.best(goal=cl.Goal({"precision": 0.9, "npv": 0.9}), zone=True).threshold == (0.4, 0.8)


@pytest.mark.parametrize("seed", [0, 2, 4])
@pytest.mark.parametrize("limits", [{"precision": 0.85}, {"precision": 0.8, "recall": 0.3}, {"specificity": 0.9}])
def test_a_zone_with_limits_on_each_class_is_the_narrowest_that_passes_the_check(seed, limits):
    rows, goal = table(seed), cl.Goal(limits, each="class")
    ev = cl.evaluate("y", "score", weight="weight", data=rows)
    zones = every_zone(rows).sort_values(["reviewed", "high"], ascending=[True, False])
    best = next(zone for zone in zip(zones.low, zones.high, strict=True) if ev.check(goal, zone))
    assert ev.best(goal=goal, zone=True).threshold == best


def test_a_miss_of_a_limit_that_was_not_searched_does_not_claim_that_no_zone_meets_it():
    ev = cl.evaluate([0, 1, 0, 0, 1, 1, 0, 1], [0.1, 0.9, 0.2, 0.3, 0.8, 0.4, 0.6, 0.95], group=[*"aaaaabbb"])
    goal = cl.Goal({"answer_precision": 0.85}, each="group")
    assert ev.check(goal, (0.4, 0.8))
    with pytest.raises(cl.GoalNotMet, match=r"^The best review zone for all rows together, .* Another zone may meet"):
        ev.best(goal=goal, zone=True)


@pytest.mark.parametrize(
    ("review", "baseline"), [({}, 10), (REVIEW, 4), (dict.fromkeys(REVIEW, 3), 10), (dict.fromkeys(REVIEW, "fee"), 7)]
)
def test_the_best_constant_answer_can_be_to_review_every_row_if_that_has_a_cost(review, baseline):
    rows = pd.DataFrame({"y": [0, 1, 0, 1], "score": [0.2, 0.4, 0.6, 0.8], "fee": [1, 1, 2, 3]})
    goal = cl.Goal(costs={"fp": 5, "fn": 20, **review})
    assert cl.evaluate("y", "score", data=rows, threshold=(0.3, 0.7), goal=goal).baseline()["cost"] == baseline


def test_a_range_holds_every_value_of_a_formula():
    def formula(a, b):
        return (1 - a * b) ** 2 / (2 + b) ** 0.5 + 3 / (b + 1) - 0**b

    a, b = np.meshgrid(np.linspace(-2, 3, 21), np.linspace(0, 4, 21))
    found = formula(Range(-2.0, 3.0), Range(0.0, 4.0))
    assert found.low <= formula(a, b).min() and formula(a, b).max() <= found.high < 100
