"""Validate the arguments of `compare`, and choose each model's threshold."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from cutline.comparison.paired_tests import why_unpaired
from cutline.decision.groups import warn_if_trivial
from cutline.decision.operating_point import GoalNotMet
from cutline.errors import Message, input_error, listed, nearest
from cutline.inputs.scalars import is_number
from cutline.intervals.clusters import renumbered
from cutline.metrics.tables import METRICS
from cutline.tasks.task import Task

Chosen: TypeAlias = Literal["stated", "best", "nearest miss", "shared", "none"]
OWN_COLUMNS = ("threshold", "chosen", "meets_goal", "beats_baseline", "pareto")


def check_models(models: Mapping[str, Task]) -> None:
    first_name, first = next(iter(models.items()))
    for name, task in models.items():
        if task.kind != first.kind:
            raise input_error(
                "models",
                f"{name!r} is {task.kind}, but {first_name!r} is {first.kind}.",
                "Compare models of the same task.",
                value=name,
            )
        if task.kind == "multilabel" and (task.rows.codes_of(first.rows) < 0).all():
            raise input_error(
                "models",
                f"{name!r} and {first_name!r} share no label.",
                "Use the same label names for both.",
                value=name,
            )
        if task.rows.binary and not _same_positive_class(first, task):
            raise input_error(
                "models",
                f"the positive class of {name!r} is {task.labels[0]!r}, but that of {first_name!r} is "
                f"{first.labels[0]!r}.",
                Message("Pass the same {positive} for all."),
            )


def check_clusters(models: Mapping[str, Task]) -> None:
    """A paired test has one set of clusters for both models."""
    for (first_name, first), (name, task) in combinations(models.items(), 2):
        a, b = first.rows.cluster, task.rows.cluster
        is_same = a is b if a is None or b is None else np.array_equal(renumbered(a), renumbered(b))
        if not is_same and why_unpaired(first, task) is None:
            raise input_error(
                "models",
                f"{first_name!r} and {name!r} are on the same rows, but do not have the same clusters.",
                Message("Pass the same {cluster} for all."),
                value=name,
            )


def check_name(name: Any, models: Mapping[str, Task], argument: str) -> str:
    if not isinstance(name, str) or name not in models:
        shown = repr(name) if isinstance(name, str) else f"a {type(name).__name__}"
        raise input_error(
            argument, f"{shown} is not a model's name. The models are {listed(models)}.{nearest(name, models)}"
        )
    return name


def choose_threshold(task: Task, leader: Task) -> tuple[Task, Chosen]:
    """Set a model's threshold, and say how it was chosen. Models that share a threshold use that of `leader`."""
    if task.explicit_threshold is not None:
        return task, "stated"
    if task.shares_threshold:
        return task.at(leader.threshold), "shared"
    if not task.picks_threshold:
        return task, "none"
    try:
        best = task.at(task.best())
    except GoalNotMet as miss:
        return task.at(miss.nearest), "nearest miss"
    warn_if_trivial(best, best.goal, "A model's best threshold")
    return best, "best"


def secondary_table(models: Mapping[str, Task], given: Any) -> pd.DataFrame:
    if not isinstance(given, Mapping) or not all(isinstance(numbers, Mapping) for numbers in given.values()):
        raise input_error("secondary", 'pass numbers by model and name, such as {"svm": {"seconds": 0.2}}.')
    for model, numbers in given.items():
        check_name(model, models, "secondary")
        for name, number in numbers.items():
            if name in METRICS or name in OWN_COLUMNS:
                raise input_error(
                    "secondary", f"{name!r} is already a column of the table.", "Give it another name.", value=name
                )
            if not is_number(number):
                raise input_error(
                    "secondary",
                    f"{name!r} of {model!r} is {number!r}.",
                    "Pass a finite number, or leave it out.",
                    value=name,
                )
    lines = [{**task.rows.secondary, **given.get(name, {})} for name, task in models.items()]
    return pd.DataFrame(lines, pd.Index(list(models), name="model"), dtype=float)


def _same_positive_class(a: Task, b: Task) -> bool:
    return a.rows.classes.get(b.labels[0]) == 0 or b.rows.classes.get(a.labels[0]) == 0
