import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import fbeta_score

import cutline as cl

DATA = pd.DataFrame({"y": [1, 1, 1, 0, 0], "s": [0.9, 0.6, 0.2, 0.7, 0.1], "amount": [100, 30, 70, 5, 8]})


def test_a_goal_adds_only_the_metrics_that_it_can_give():
    ev = cl.evaluate("y", "s", data=DATA)
    added = [
        list(ev.at(goal=cl.Goal(costs=costs)).metrics().index.difference(ev.metrics().index))
        for costs in (None, {"fn": 2}, {"fn": "amount"})
    ]
    assert added == [["fbeta"], ["cost", "cost_per_row", "fbeta"], ["amount_caught", "cost", "cost_per_row", "fbeta"]]


def test_a_miss_costs_its_amount():
    ev = cl.evaluate("y", "s", data=DATA, goal=cl.Goal(costs={"fn": "amount", "fp": 10, "tp": -1}, beta=3))
    assert ev.metrics()[["cost", "cost_per_row", "amount_caught"]].tolist() == [78, 78 / 5, 130 / 200]
    assert ev.metrics(0.8)["fbeta"] == pytest.approx(fbeta_score(DATA["y"], DATA["s"] >= 0.8, beta=3))
    assert ev.curve()["cost"].tolist() == [17, 7, 78, 109, 99, 200]
    assert ev.baseline()["cost"] == 17


def test_predicted_labels_have_costs_too():
    ev = cl.evaluate("y", predicted=[1, 0, 0, 1, 0], data=DATA, goal=cl.Goal(costs={"fn": "amount", (0, 1): 150}))
    assert (ev.metrics()["cost"], ev.baseline()["cost"]) == (250, 200)


def test_costs_by_class_pair():
    data = pd.DataFrame({"y": list("aabbc"), "p": list("abacc"), "amount": [1, 2, 3, 4, 5], "w": [1, 2, 1, 1, 3]})
    costs = {("a", "b"): 10, ("b", "a"): "amount", ("c", "c"): -1, ("b", "c"): 0.5, ("a", "c"): 4, ("d", "d"): 9}
    ev = cl.evaluate("y", predicted="p", data=data, weight="w", labels=list("abcd"), goal=cl.Goal(costs=costs))
    assert ev.metrics()[["cost", "cost_per_row"]].tolist() == [20 + 3 + 0.5 - 3, 20.5 / 8]
    assert ev.at(goal=cl.Goal(costs=costs | {("a", "d"): 5})).baseline()["cost"] == 3 + 4
    assert cl.examples.news().at(goal=cl.Goal(costs={("Technology", "Business"): 7})).metrics()["cost"] == 21


def test_a_projection_follows_bayes_rule():
    ev = cl.evaluate("y", "s", data=DATA, goal=cl.Goal(costs={"fn": "amount", "fp": 10}))
    rare = ev.at_prevalence(0.01)
    recall, fpr = 2 / 3, 1 / 2
    expected = {
        "recall": recall,
        "precision": 0.01 * recall / (0.01 * recall + 0.99 * fpr),
        "cost_per_row": 0.01 * 70 / 3 + 0.99 * fpr * 10,
        "roc_auc": 2 / 3,
        "amount_caught": 0.65,
    }
    assert rare.metrics()[list(expected)].to_dict() == pytest.approx(expected)
    assert rare.matrix().counts.sum().sum() == pytest.approx(5)
    assert "projected to 1% 1" in str(rare) and "projected" not in str(ev)


def test_a_projection_knows_recall_no_better_and_no_worse():
    for ev in (cl.examples.contracts(), cl.evaluate("y", "s", data=DATA, weight="amount")):
        before, after = (
            one.intervals().loc["recall", ["low", "high"]].tolist() for one in (ev, ev.at_prevalence(1e-3))
        )
        assert after == pytest.approx(before)


@pytest.mark.parametrize(
    ("ev", "share", "message"),
    [
        (cl.examples.contracts(), 2, "For 2%, pass 0.02"),
        (cl.examples.contracts(), np.nan, "prevalence: got nan"),
        (cl.examples.news(), 0.1, "one_vs_rest"),
        (cl.evaluate([1, 1], [0.2, 0.8], labels=[1, 0]), 0.1, "all rows are of one class"),
    ],
)
def test_a_projection_that_cannot_be_made_is_refused(ev, share, message):
    with pytest.raises(cl.InputError, match=message):
        ev.at_prevalence(share)
