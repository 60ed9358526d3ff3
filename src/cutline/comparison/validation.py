"""The models that enter a comparison: checked, each placed at a threshold, with what they take to run."""

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

import pandas as pd

from cutline.decision.results import GoalNotMet
from cutline.errors import InputError, listed, nearest
from cutline.inputs.scalars import is_number
from cutline.metrics.tables import METRICS
from cutline.tasks.evaluation import Evaluation

Chosen: TypeAlias = Literal["stated", "best", "nearest miss", "shared", "none"]
OWN_COLUMNS = ("threshold", "chosen", "meets_goal", "beats_baseline", "pareto")


def check_models(models: Any) -> None:
    if not isinstance(models, Mapping) or not models:
        raise InputError('models: pass evaluations by name, such as {"svm": evaluate(...), "tree": evaluate(...)}.')
    first_name, first = next(iter(models.items()))
    for name, ev in models.items():
        if not isinstance(name, str):
            raise InputError(f"models: the name {name!r} is not text. Convert it with str().")
        if not isinstance(ev, Evaluation):
            raise InputError(f"models: {name!r} is a {type(ev).__name__}. Pass it through evaluate() or from_cv().")
        if ev.task != first.task:
            raise InputError(f"models: {name!r} is {ev.task}, but {first_name!r} is {first.task}. Compare one task.")
        if ev.task == "multilabel" and (ev.rows.codes_of(first.rows) < 0).all():
            raise InputError(f"models: {name!r} and {first_name!r} share no label. Name their labels alike.")
        if ev.rows.binary and first.rows.classes.get(ev.labels[0]) != 0 != ev.rows.classes.get(first.labels[0]):
            raise InputError(
                f"models: the positive class of {name!r} is {ev.labels[0]!r}, but that of {first_name!r} is "
                f"{first.labels[0]!r}. Pass the same positive= for all."
            )


def check_name(name: Any, models: Mapping[str, Evaluation], argument: str) -> str:
    if not isinstance(name, str) or name not in models:
        shown = repr(name) if isinstance(name, str) else f"a {type(name).__name__}"
        raise InputError(
            f"{argument}: {shown} is not a model's name. The models are {listed(models)}.{nearest(name, models)}"
        )
    return name


def place(ev: Evaluation, leader: Evaluation) -> tuple[Evaluation, Chosen]:
    if ev.explicit_threshold is not None:
        return ev, "stated"
    if ev.shares_threshold:
        return ev.at(leader.threshold), "shared"
    if not ev.picks_threshold:
        return ev, "none"
    try:
        return ev.at(ev.best()), "best"
    except GoalNotMet as miss:
        return ev.at(miss.nearest), "nearest miss"


def secondary_table(models: Mapping[str, Evaluation], given: Any) -> pd.DataFrame:
    if not isinstance(given, Mapping) or not all(isinstance(numbers, Mapping) for numbers in given.values()):
        raise InputError('secondary: pass numbers by model and name, such as {"svm": {"seconds": 0.2}}.')
    for model, numbers in given.items():
        check_name(model, models, "secondary")
        for name, number in numbers.items():
            if name in METRICS or name in OWN_COLUMNS:
                raise InputError(f"secondary: {name!r} is already a column of the table. Give it another name.")
            if not is_number(number):
                raise InputError(
                    f"secondary: {name!r} of {model!r} is {number!r}. Pass a finite number, or leave it out."
                )
    lines = [{**ev.rows.secondary, **given.get(name, {})} for name, ev in models.items()]
    return pd.DataFrame(lines, pd.Index(list(models), name="model"), dtype=float)
