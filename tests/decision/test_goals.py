import copy
import json
import pickle
import re
from dataclasses import asdict

import pandas as pd
import pytest

import cutline as cl
from cutline.decision.goals import requirements_of

Y, S = [0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]


def test_requirements_are_under_each_metrics_own_name():
    limits = {"Sensitivity": 0.8}
    goal = cl.Goal(limits, {"flagged": 0.02})
    limits["Sensitivity"] = 0
    assert requirements_of(goal) == (("recall", "at_least", 0.8), ("flagged", "at_most", 0.02))
    assert repr(goal) == "Goal(at_least={'recall': 0.8}, at_most={'flagged': 0.02})"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"at_least": {"recal": 0.8}}, "at_least: there is no metric 'recal'. Did you mean 'recall'?"),
        ({"at_least": {"recall": 80}}, "recall runs from 0 to 1, and cannot be 80. For 80%, pass 0.8."),
        ({"at_least": {"recall": "high"}}, "at_least: recall is 'high'. Pass a finite number."),
        ({"at_least": {"recall": 0.8, "tpr": 0.9}}, "'tpr' is recall again."),
        ({"at_least": 0.8}, "at_least: got 0.8. Pass a dict"),
        ({"at_least": {"f1": 0.8}, "at_most": {"f1": 0.5}}, "f1 cannot be at least 0.8 and at most 0.5."),
        ({"costs": {"miss": 1}}, "costs: 'miss' is not a cell."),
        ({"costs": {"fn": [1, 2]}}, "costs: 'fn' is a list. Pass a finite number, or the name of a column"),
        ({"beta": 0}, "beta: got 0."),
        ({"confidence": 95}, "confidence: got 95. Pass a share above 0.5 and below 1. For 95%, pass 0.95."),
    ],
)
def test_a_bad_goal_is_refused_at_once(options, message):
    with pytest.raises(cl.InputError, match=re.escape(message)):
        cl.Goal(**options)


@pytest.mark.parametrize(
    ("ev", "goal", "message"),
    [
        (cl.evaluate(Y, S), {"recall": 0.8}, "goal: got a dict."),
        (cl.evaluate(Y, S), cl.Goal(at_most={"cost": 5}), "at_most: cost needs a goal with costs"),
        (cl.evaluate(Y, S), cl.Goal(costs={"fn": "amount"}), "costs: 'amount' looks like a column name."),
        (cl.evaluate(Y, S), cl.Goal(costs={"fn": 1, (1, 0): 2}), "(1, 0) is a cell that already has a cost."),
        (cl.examples.contracts(), cl.Goal({"roc_auc": 0.9}), "at_least: there is no metric 'roc_auc'."),
        (cl.examples.contracts(), cl.Goal(costs={"fn": "amount"}), "a matrix of counts has no column 'amount'."),
        (cl.examples.news(), cl.Goal({"recall": 0.8}), "Did you mean 'recall_m"),
        (cl.examples.news(), cl.Goal(costs={"fn": 1}), "With several classes, pass {(actual, predicted): cost}."),
        (cl.examples.news(), cl.Goal(costs={("Sport", "Health"): 1}), "Did you mean 'Sports'?"),
        (cl.examples.news(), cl.Goal(beta=2), "beta: only a binary task has F-beta."),
    ],
)
def test_a_goal_that_the_rows_cannot_be_held_to_is_refused(ev, goal, message):
    with pytest.raises(cl.InputError, match=re.escape(message)):
        ev.at(goal=goal)


def test_a_gap_in_a_cost_column_is_named_or_dropped():
    data = pd.DataFrame({"y": Y, "s": [None, *S[1:]], "amount": [None, 5, None, 7]}, list("abcd"))
    goal = cl.Goal(costs={"fn": "amount"})
    with pytest.raises(cl.InputError, match=re.escape("costs 'amount': row 'c' is missing (1 such row).")):
        cl.evaluate("y", "s", data=data, missing="drop").at(goal=goal)
    with pytest.raises(cl.InputError, match=re.escape("costs 'amount': row 'a' is missing (2 such rows).")):
        cl.evaluate("y", S, data=data, goal=goal)
    ev = cl.evaluate("y", "s", data=data, missing="drop", goal=goal, labels=[1, 0])
    assert (ev.dropped, ev.metrics(0.7)["cost"]) == (2, 5)


def test_a_goal_cannot_change_once_it_is_made():
    limits, costs = {"recall": 0.8}, {"fp": 1}
    goal = cl.Goal(limits, costs=costs)
    limits["recall"] = costs["fp"] = 0
    for change in (lambda d: d.update(fp=2), lambda d: d.__setitem__("fp", 2), lambda d: d.clear()):
        for stated in (goal.at_least, goal.at_most, goal.costs):
            with pytest.raises(TypeError, match="cannot be changed"):
                change(stated)
    assert repr(goal) == "Goal(at_least={'recall': 0.8}, costs={'fp': 1})"


def test_a_goal_can_be_saved_and_built_on():
    goal = cl.Goal({"recall": 0.8}, costs={"fp": 1})
    assert pickle.loads(pickle.dumps(goal)) == copy.deepcopy(goal) == cl.Goal(**json.loads(json.dumps(asdict(goal))))
    assert cl.Goal(goal.at_least | {"f1": 0.5}).at_least == {"recall": 0.8, "f1": 0.5}


@pytest.mark.parametrize(("rule", "limit"), [("at_most", 5), ("at_least", -5)])
def test_a_signed_metric_needs_both_limits(rule, limit):
    with pytest.raises(cl.InputError, match=f"{rule}: bias has a sign.*at least -5 and at most 5"):
        cl.Goal(**{rule: {"bias": limit}})
    assert not cl.evaluate([100.5, 200.5], predicted=[0, 0]).check(cl.Goal({"bias": -5}, {"bias": 5}))


def test_a_goal_does_not_list_the_metrics_of_a_task_that_it_cannot_know():
    with pytest.raises(cl.InputError) as error:
        cl.Goal(at_most={"rmsee": 1})
    assert str(error.value).endswith("Did you mean 'rmse'? An evaluation's .metrics() lists those of its task.")


@pytest.mark.parametrize(
    ("example", "metric", "message"),
    [
        (cl.examples.news, "f1", "Did you mean 'f1_macro' or 'f1_micro' or 'f1_weighted'?"),
        (cl.examples.news, "roc_auc_macro", "It needs a score for each class."),
        (cl.examples.news, "cost", "such as Goal(costs={(actual, predicted): cost})"),
        (cl.examples.contracts, "roc_auc", "It needs scores, and not only predicted labels."),
        (cl.examples.contracts, "mae", "It belongs to another task."),
        (cl.examples.house_prices, "cost", "It belongs to another task. The metrics here are 'mae'"),
    ],
)
def test_a_metric_that_the_task_lacks_is_refused_with_the_cause(example, metric, message):
    with pytest.raises(cl.InputError) as error:
        example().check(cl.Goal(at_most={metric: 1}))
    assert message in str(error.value)
