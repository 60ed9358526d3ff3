"""An evaluation counts lazily, so it must hold copies: each case is spoilt before its first number is read."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import cutline as cl
from cutline.api.evaluation import unwrap
from cutline.render.builder import MIME_TYPE


def arguments():
    random = np.random.default_rng(0)
    two, three = np.arange(60) % 2, np.arange(60) % 3
    paths = np.array(["a/x", "a/y", "b/z"], dtype=object)
    parts = {"weight": random.random(60) + 1, "group": np.arange(60) // 20, "fold": np.arange(60) // 30}
    tasks = {
        "binary": {"actual": two, "score": random.random(60)},
        "booleans": {"actual": two == 1, "score": random.random(60, np.float32)},
        "two columns": {
            "actual": two.astype(np.int8),
            "score": (random.dirichlet([2, 2], 60) * 3 + np.eye(2)[two]) / 4,
        },
        "labels": {"actual": three.astype(np.int8), "predicted": random.permutation(three), "labels": [2, 0, 1]},
        "confidence": {"actual": three, "predicted": random.permutation(three), "score": random.random(60)},
        "classes": {"actual": three, "score": random.dirichlet([1, 1, 1], 60)},
        "paths": {"actual": paths[three], "predicted": random.permutation(paths[three]), "hierarchy": "/"},
        "parents": {"actual": three, "predicted": random.permutation(three), "hierarchy": {0: "a", 1: "a", 2: "b"}},
        "marks": {"actual": random.random((60, 3)) < 0.5, "predicted": random.random((60, 3)) < 0.5},
        "multilabel": {
            "actual": random.random((60, 3)) < 0.5,
            "score": random.random((60, 3)),
            "threshold": {0: 0.2, 1: 0.4, 2: 0.6},
        },
        "sets": {"actual": [{"a"}, {"a", "b"}, {"b"}] * 20, "predicted": [["a"], ["b"]] * 30},
        "regression": {"actual": random.random(60), "predicted": random.random(60)},
    }
    return {task: given | parts for task, given in tasks.items()}


def spoil(given):
    if isinstance(given, pd.Series | pd.DataFrame):
        given.iloc[:] = given.to_numpy()[::-1].copy()
        given.index += 1
    elif isinstance(given, pl.DataFrame):
        for place, column in enumerate(given.get_columns()):
            given.replace_column(place, column.reverse())
    elif isinstance(given, np.ndarray):
        given[:] = given[::-1].copy()
    elif isinstance(given, list | set | dict):
        for item in list(given.values() if isinstance(given, dict) else given):
            spoil(item)
        given.clear()


def assert_unmoved(make, **options):
    """`make()` returns a subject and the inputs that it was made from."""

    def everything(subject):
        rows = subject.rows().to_csv() if isinstance(subject, cl.Evaluation) and unwrap(subject).rows.source else None
        return cl.show(subject, **options)._repr_mimebundle_()[MIME_TYPE], rows

    (untouched, _), (subject, inputs) = make(), make()
    spoil(inputs)
    assert everything(subject) == everything(untouched)


def in_pandas(given):
    return given if not isinstance(given, np.ndarray) else pd.Series(given) if given.ndim == 1 else pd.DataFrame(given)


@pytest.mark.parametrize("wrap", [lambda given: given, in_pandas], ids=["numpy", "pandas"])
@pytest.mark.parametrize("task", arguments())
def test_changing_an_argument_changes_nothing(task, wrap):
    def make():
        given = {name: wrap(value) for name, value in arguments()[task].items()}
        return cl.evaluate(**given), given

    assert_unmoved(make)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("task", ["binary", "confidence", "regression"])
def test_changing_a_table_changes_no_number_cost_or_listed_column(task, frame):
    def make():
        given = arguments()[task]
        data, costs = frame(given | {"amount": np.arange(60.0)}), {"fp": 1, "fn": "amount"}
        goal = cl.Goal(costs=costs) if task == "binary" else None
        return cl.evaluate(**{name: name for name in given}, data=data, goal=goal), [data, costs]

    assert_unmoved(make, columns=["amount"])


def test_changing_counts_changes_nothing():
    def make():
        counts, labels = np.array([[5.0, 1], [2, 9]]), ["a", "b"]
        return cl.from_counts(counts, rows="actual", labels=labels, positive="a"), [counts, labels]

    assert_unmoved(make)


def test_changing_what_was_compared_changes_nothing():
    def make():
        models = {task: cl.evaluate(np.arange(60) % 2, arguments()[task]["score"]) for task in ("binary", "booleans")}
        secondary, limits = {"binary": {"watts": 5}, "booleans": {"watts": 2}}, {"recall": 0.5}
        return cl.compare(models, secondary=secondary, goal=cl.Goal(at_least=limits)), [models, secondary, limits]

    assert_unmoved(make)


def test_changing_the_list_of_columns_does_not_change_an_explorer():
    columns = ["amount"]
    w = cl.explore(cl.examples.fraud(200), columns=columns)
    columns[0] = "region"
    saved = cl.show(w)._repr_mimebundle_()[MIME_TYPE]
    assert saved == cl.show(w.evaluation, columns=["amount"])._repr_mimebundle_()[MIME_TYPE]
