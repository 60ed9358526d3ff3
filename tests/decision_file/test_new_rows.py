"""Testing new rows against a decision, in Python and on the command line."""

import json
import shlex

import duckdb
import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.cli import main

GOAL = cl.Goal(at_least={"recall": 0.6}, costs={"fp": 1, "fn": "amount"})
THEN = pd.DataFrame({"y": ["fraud", "ok"] * 3, "p": [0.9, 0.1, 0.7, 0.6, 0.4, 0.2], "amount": [5, 5, 7, 7, 9, 9]})
NOW = THEN.assign(p=[0.9, 0.8, 0.3, 0.1, 0.2, 0.1])
SAME_ROWS = "the very rows that the decision"


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    THEN.to_csv("then.csv", index=False)
    NOW.to_csv("now.csv", index=False)
    return cl.evaluate("y", "p", data=THEN, positive="fraud", threshold=0.65, goal=GOAL).save_decision("decision.json")


@pytest.fixture
def run(path, capsys):
    def command(line):
        status = main(shlex.split(f"{line} --actual y --score p"))
        return status, *capsys.readouterr()

    return command


@pytest.mark.parametrize("table", [lambda rows: rows, duckdb.from_df], ids=["in memory", "lazy"])
def test_new_rows_get_the_threshold_classes_and_goal(path, table):
    for decision in (path, str(path), cl.load_decision(path)):
        ev = cl.evaluate("y", "p", data=table(NOW), decision=decision)
        assert (ev.threshold, ev.labels, ev.goal) == (0.65, ["fraud", "ok"], GOAL)
    assert ev.metrics()[["recall", "cost"]].tolist() == [1 / 3, 1 + 7 + 9]
    assert not ev.check() and "tested against the decision of" in repr(ev) and SAME_ROWS not in str(ev.check())
    assert "decision" not in repr(ev.reset())


def test_new_rows_may_lack_a_class(path):
    with pytest.raises(cl.InputError, match="costs"):  # The goal's column is still needed.
        cl.evaluate(["ok"], [0.7], decision=path)
    assert cl.evaluate("y", "p", data=NOW[NOW["y"] == "ok"], decision=path).matrix().fp == 1


def test_the_same_rows_are_noted_in_any_order_and_from_a_file(path):
    for rows in (THEN, THEN[::-1].reset_index(drop=True), "then.csv"):
        assert SAME_ROWS in str(cl.evaluate("y", "p", data=rows, decision=path).check())
    for rows in (THEN[1:], THEN.assign(p=THEN["p"] + 0.001), THEN.assign(y=[*THEN["y"][:3], "fraud", "ok", "ok"])):
        assert SAME_ROWS not in repr(cl.evaluate("y", "p", data=rows, decision=path))


def test_the_same_lazy_table_is_noted_at_any_threshold(path):
    query = "SELECT (i * 7919) % 1000 < i / 60 AS y, i / 6e4 AS p FROM range({}) AS t(i)"
    cl.evaluate("y", "p", data=duckdb.sql(query.format(60_000))).at(0.123456).save_decision(path)
    assert SAME_ROWS in repr(cl.evaluate("y", "p", data=duckdb.sql(query.format(60_000)), decision=path))
    assert SAME_ROWS not in repr(cl.evaluate("y", "p", data=duckdb.sql(query.format(59_999)), decision=path))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"positive": "ok"}, "positive: it is 'ok', but the decision has the positive class 'fraud'"),
        ({"threshold": 0.5}, "threshold: it is 0.5, but the decision has 0.65"),
        ({"goal": cl.Goal({"recall": 0.5})}, "at_least 'recall': it is 0.5, but the decision has 0.6"),
        ({"goal": cl.Goal(costs={"fp": 2})}, "costs 'fp': it is 2, but the decision has 1"),
        ({"logits": True}, "logits: .* read as they are"),
        ({"task": "multiclass"}, "task: it is 'multiclass', but the decision is for a binary task"),
        ({"labels": ["spam", "ham"]}, "labels: it is 'spam', 'ham', but the decision has 'fraud', 'ok'"),
        (
            {"actual": ["spam", "ok"] * 3},
            r"binary task with 2 classes \('fraud', 'ok'\), and these rows do not fit.*spam",
        ),
        ({"score": np.eye(3)[[0, 1, 2] * 2]}, "these rows do not fit that: score: has 3 columns"),
        ({"score": np.arange(12.0).reshape(6, 2)}, "margins or logits, but the decision was made on probabilities"),
        ({"score": None, "predicted": "y"}, "it was made on scores, but these rows have only predicted values"),
        ({"decision": 0.65}, "decision: got a float"),
        ({"decision": "absent.json"}, "decision: cannot read 'absent.json'"),
    ],
)
def test_what_contradicts_the_decision_is_refused(path, arguments, message):
    with pytest.raises(cl.InputError, match=message):
        cl.evaluate(**{"actual": "y", "score": "p", "data": NOW, "decision": path} | arguments)


def test_an_argument_may_repeat_the_decision_or_add_to_its_goal(path):
    goal = cl.Goal({"recall": 0.6, "precision": 0.5})
    ev = cl.evaluate("y", "p", data=NOW, decision=path, positive="fraud", threshold=0.65, task="binary", goal=goal)
    assert ev.goal == cl.Goal(goal.at_least, costs=GOAL.costs)
    columns = np.column_stack([1 - NOW["p"], NOW["p"]])
    assert (
        cl.evaluate("y", columns, data=NOW, decision=path, labels=["ok", "fraud"])
        .matrix()
        .counts.equals(ev.matrix().counts)
    )


def test_a_regression_keeps_its_tolerance_even_for_whole_numbers(path):
    cl.evaluate([1.5, 2.5], predicted=[1.0, 4.0], threshold=1).save_decision(path)
    assert cl.evaluate([1, 2, 3], predicted=[2, 2, 5], decision=path).metrics()["within_tolerance"] == 2 / 3
    with pytest.raises(cl.InputError, match="score: the decision is for a regression"):
        cl.evaluate("y", "p", data=NOW, decision=path)


def test_the_command_saves_a_decision_that_gates_new_rows(run):
    status, out, _ = run(
        "metrics then.csv --positive fraud --at-least recall=1 --threshold best "
        "--stability --json --save-decision d.json"
    )
    expected = cl.evaluate("y", "p", data=THEN, positive="fraud").stability(goal=cl.Goal({"recall": 1}))
    printed = json.loads(out)["stability"]
    assert status == 0 and printed["goal_met"] == expected.attrs["goal_met"]
    assert printed["recall"] == expected.loc["recall"].to_dict()

    status, out, _ = run("check now.csv --decision d.json --json")
    found = json.loads(out, parse_constant=pytest.fail)
    assert (status, found["met"], found["threshold"], found["decision"]["same_rows"]) == (1, False, 0.4, False)
    assert [(one["metric"], one["limit"], one["value"], one["met"]) for one in found["limits"]] == [
        ("recall", 1, 1 / 3, False)
    ]
    assert found["decision"]["metrics"]["precision"] == 3 / 4
    assert found["decision"]["expected"]["recall"] == expected["expected"]["recall"]

    status, out, _ = run("check then.csv --decision d.json")
    assert status == 0 and SAME_ROWS in out
    assert ["recall", "0.6667", "0.3333"] in map(
        str.split, run("check now.csv --decision decision.json")[1].splitlines()
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("check now.csv --decision decision.json --threshold 0.5", "--threshold: it is 0.5, but the decision has 0.65"),
        ("check now.csv --decision decision.json --at-least recall=0.1", "--at-least 'recall': it is 0.1, but"),
        ("check now.csv --decision then.csv", "--decision: 'then.csv' is damaged, or is not a decision file"),
        ("check now.csv --decision bare.json", "--decision: its goal has no limit to check"),
        ("metrics now.csv --decision decision.json --threshold best", "the decision already has one"),
        ("metrics now.csv --positive fraud --save-decision now.csv", "--save-decision: 'now.csv' is the input file"),
        ("metrics now.csv --positive fraud --stability", "'--stability' needs '--threshold best'"),
    ],
)
def test_the_command_refuses_in_one_line(run, line, message):
    cl.evaluate("y", "p", data=THEN, positive="fraud").save_decision("bare.json")
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err
