"""The manual's table of what each task supports is true."""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.api.evaluation import unwrap

ACTUAL, NOISE = np.arange(60) % 3, np.random.default_rng(0).random((60, 3))
PARTS = {"data": pd.DataFrame({"size": np.arange(60)}), "group": np.arange(60) % 2, "fold": np.arange(60) // 30}
PARTS["time"] = np.datetime64("2024-01-01") + np.arange(60)
SCORES = (np.eye(3)[ACTUAL] + 2 * NOISE) / 3
TASKS = {
    "Binary": lambda: cl.evaluate(ACTUAL == 0, SCORES[:, 0], **PARTS),
    "Zone": lambda: cl.evaluate(ACTUAL == 0, SCORES[:, 0], threshold=(0.3, 0.6), **PARTS),
    "Classes": lambda: cl.evaluate(ACTUAL, SCORES, threshold=0.6, **PARTS),
    "Hierarchy": lambda: cl.evaluate(ACTUAL, SCORES, hierarchy={0: "a", 1: "a", 2: None}, **PARTS),
    "Multi-label": lambda: cl.evaluate(SCORES + NOISE[::-1] > 1, SCORES, **PARTS),
    "Regression": lambda: cl.evaluate(NOISE[:, 0], predicted=SCORES[:, 0], threshold=0.1, **PARTS),
}


def stability_of_best(ev):
    """`stability` warns that it describes the best threshold, if the evaluation states another."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "stability repeats the search of best")
        return ev.stability(goal=None if ev.labels else cl.Goal({"within_tolerance": 0.5}))


CALLS = {
    "best": lambda ev: ev.best(goal=None if ev.labels else cl.Goal({"within_tolerance": 0.5})),
    "stability": stability_of_best,
    "check": lambda ev: ev.check(cl.Goal({unwrap(ev).threshold_metrics[0]: 0.1})),
    "one_vs_rest": lambda ev: ev.one_vs_rest((ev.labels or [0])[0]),
    "save_decision": lambda ev: cl.load_decision(ev.save_decision("decision.json")),
    "where": lambda ev: ev.where("size < 30"),
    "top_k": lambda ev: ev.top_k(2),
    "partial_auc": lambda ev: ev.partial_auc(0.2),
    "at_level": lambda ev: ev.at_level(1),
    "at_prevalence": lambda ev: ev.at_prevalence(0.1),
    "relabel": lambda ev: ev.relabel({0: [1] if ev.task == "multilabel" else 1}),
    "compare": lambda ev: (
        (both := cl.compare({"a": ev, "b": ev})).table(),
        both.test("a", "b"),
        both.disagreements("a", "b"),
    ),
    "costs": lambda ev: (
        ev.at(goal=cl.Goal(costs={(0, 1): 1} if ev.task == "multiclass" else {"fp": 1})).intervals().loc["cost"]
    ),
}


def table():
    page = Path(__file__).parents[2] / "docs/reference/tasks.md"
    text = page.read_text("utf-8").split("## What each task supports")[1]
    header, _, *lines = (
        [cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines() if line[:1] == "|"
    )
    for calls, *cells in lines:
        for call in calls.replace("`", "").split(", "):
            yield from ((call, task, cell != "no") for task, cell in zip(header[1:], cells, strict=True))


@pytest.mark.parametrize(("call", "task", "supported"), list(table()))
def test_a_call_works_or_gives_one_clear_error(call, task, supported, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ev, run = TASKS[task](), CALLS.get(call, lambda ev: getattr(ev, call)())
    if supported:
        assert run(ev) is not None
    else:
        with pytest.raises(cl.InputError, match=r"^\w+: .*(task|hierarchy)"):
            run(ev)


def test_the_table_lists_every_method():
    methods = {name for name in dir(cl.Evaluation) if name[0] != "_" and callable(getattr(cl.Evaluation, name))}
    assert methods - {call for call, _, _ in table()} == {"at", "reset"}


@pytest.mark.parametrize("task", TASKS)
def test_reset_gives_back_the_default_threshold_and_no_goal(task):
    ev = TASKS[task]()
    cleared = ev.at(0.25, cl.Goal({unwrap(ev).threshold_metrics[0]: 0.1})).reset()
    default = {"multiclass": None, "regression": 0.2}.get(ev.task, 0.5)  # The median error is 0.28.
    assert (cleared.threshold, cleared.goal) == (default, None)


TOP, OFF = SCORES.argmax(axis=1), abs(SCORES[:, 0] - NOISE[:, 0])
WRONG_LABELS = ((SCORES + NOISE[::-1] > 1) != (SCORES >= 0.5)).sum(axis=1)
MISTAKES = {  # Which rows, and how bad each is.
    "Binary": ((SCORES[:, 0] >= 0.5) != (ACTUAL == 0), abs(SCORES[:, 0] - 0.5)),
    "Zone": (np.where(ACTUAL == 0, SCORES[:, 0] < 0.3, SCORES[:, 0] >= 0.6), abs(SCORES[:, 0] - 0.45)),
    "Classes": ((TOP != ACTUAL) & (SCORES.max(axis=1) >= 0.6), SCORES.max(axis=1)),
    "Hierarchy": (TOP != ACTUAL, SCORES.max(axis=1)),
    "Multi-label": (WRONG_LABELS > 0, WRONG_LABELS),
    "Regression": (OFF > 0.1, OFF),
}


@pytest.mark.parametrize("task", TASKS)
def test_mistakes_are_the_wrong_answers_with_the_worst_first(task):
    wrong, badness = MISTAKES[task]
    assert wrong.any()
    assert TASKS[task]().mistakes().index.tolist() == sorted(np.flatnonzero(wrong), key=lambda row: -badness[row])
