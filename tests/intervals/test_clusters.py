"""With `cluster`, the cluster is the independent unit of every interval and verdict."""

import numpy as np
import pandas as pd
import pytest

import cutline as cl

ROWS = 400
COSTS = cl.Goal(costs={"fp": 1, "fn": 7})


def patients():
    """One row for each patient, with the columns of every task."""
    random = np.random.default_rng(0)
    sick, kind = random.random(ROWS) < 0.3, random.integers(3, size=ROWS)
    table = pd.DataFrame({"patient": [f"P{n}" for n in range(ROWS)], "sick": sick, "kind": kind})
    table["score"] = 1 / (1 + np.exp(1 - 2 * sick - random.normal(size=ROWS)))
    table["guess"] = table["score"] > 0.5
    odds = np.exp(random.normal(size=(ROWS, 3)) + 1.5 * np.eye(3)[kind])
    table[["p0", "p1", "p2"]] = odds / odds.sum(axis=1, keepdims=True)
    table[["a", "b", "c"]] = 1 * (table[["p0", "p1", "p2"]].to_numpy() + random.normal(0, 0.3, (ROWS, 3)) > 0.4)
    table["height"] = random.normal(170, 10, ROWS)
    table["estimate"] = table["height"] + random.normal(0, 4, ROWS)
    table["amount"], table["weight"] = random.lognormal(size=ROWS), random.uniform(0.5, 2, ROWS) * np.where(sick, 1, 5)
    return table.assign(site=random.choice(["north", "south", "east"], ROWS), fold=np.arange(ROWS) % 2)


ONCE = patients()
FOUR_TIMES = pd.concat([ONCE] * 4, ignore_index=True)
BINARY = {"actual": "sick", "score": "score"}
CLASSES = {"actual": "kind", "score": ["p0", "p1", "p2"]}
LABELS = {"actual": ["a", "b", "c"], "score": {"a": "p0", "b": "p1", "c": "p2"}}
TASKS = {
    "binary": BINARY | {"goal": COSTS},
    "amounts": BINARY | {"goal": cl.Goal(costs={"fp": 1, "fn": "amount"})},
    "an empty cell": BINARY | {"threshold": 0.95, "goal": COSTS},
    "zone": BINARY | {"threshold": (0.3, 0.6), "goal": COSTS},
    "predicted labels": {"actual": "sick", "predicted": "guess"},
    "classes": CLASSES | {"goal": cl.Goal(costs={(0, 1): 3, (2, 0): 1})},
    "no answer": CLASSES | {"threshold": 0.6},
    "labels": LABELS,
    "regression": {"actual": "height", "predicted": "estimate"},
}


def both(task, **options):
    """The evaluation of each patient's row once, and that of each row four times with `cluster`."""
    options = TASKS[task] | options
    return cl.evaluate(data=ONCE, **options), cl.evaluate(data=FOUR_TIMES, cluster="patient", **options)


def assert_same_intervals(once, repeated):
    expected, found = once.intervals(), repeated.intervals()
    if "cost" in expected.index:
        expected.loc["cost", ["value", "low", "high"]] *= 4
    # The weights in a bin of scores are summed in another order, and the rounding can change a few resamples.
    binned = expected.index.isin(["roc_auc", "eer"]) & (expected["method"] == "bootstrap")
    for rows, tolerance in [(~binned, 1e-6), (binned, 1e-3)]:
        pd.testing.assert_frame_equal(found[rows].iloc[:, :3], expected[rows].iloc[:, :3], rtol=tolerance)
    named = expected["method"].where(expected["method"].str.startswith("none"), expected["method"] + " by cluster")
    assert found["method"].to_dict() == named.to_dict()


@pytest.mark.parametrize("weight", [None, "weight"])
@pytest.mark.parametrize("task", TASKS)
def test_each_row_four_times_has_the_intervals_of_each_row_once(task, weight):
    assert_same_intervals(*both(task, weight=weight))


@pytest.mark.parametrize(
    ("task", "derive"),
    [
        ("binary", lambda ev: ev.at_prevalence(0.01)),
        ("an empty cell", lambda ev: ev.at_prevalence(0.01)),
        ("zone", lambda ev: ev.at_prevalence(0.01)),
        ("no answer", lambda ev: ev.one_vs_rest(1)),
        ("labels", lambda ev: ev.one_vs_rest("b")),
    ],
)
def test_a_derived_evaluation_keeps_the_clusters(task, derive):
    assert_same_intervals(*map(derive, both(task)))


@pytest.mark.parametrize("task", ["binary", "zone", "no answer", "labels", "regression"])
def test_groups_and_folds_have_the_bounds_of_each_row_once(task):
    once, repeated = both(task, group="site", fold="fold")
    for table in (cl.Evaluation.by_group, cl.Evaluation.by_fold):
        expected, found = (table(ev).filter(regex="_(low|high|worse)$") for ev in (once, repeated))
        assert len(expected.columns) >= 2
        pd.testing.assert_frame_equal(found, expected)


@pytest.mark.parametrize("task", ["binary", "classes"])
def test_calibration_has_the_bounds_of_each_row_once(task):
    expected, found = (ev.calibration().bins[["low", "high"]] for ev in both(task, weight="weight"))
    pd.testing.assert_frame_equal(found, expected)


@pytest.mark.parametrize(
    ("task", "metric", "limit"),
    [
        ("binary", "recall", 0.8),
        ("no answer", "answer_precision", 0.85),
        ("labels", "exact_match", 0.3),
        ("regression", "within_tolerance", 0.9),
    ],
)
def test_best_meets_a_goal_with_the_confidence_of_each_row_once(task, metric, limit):
    goal, optimised = cl.Goal(at_least={metric: limit}, confidence=0.95), {"labels": "recall_micro"}.get(task)
    once, repeated = both(task)
    independent = cl.evaluate(data=FOUR_TIMES, **TASKS[task])
    expected, found, too_sure = (ev.best(optimised, goal).threshold for ev in (once, repeated, independent))
    assert found == expected != too_sure
