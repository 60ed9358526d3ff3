"""What a fitted scikit-learn style model says about some rows, as the arguments of `evaluate`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import narwhals as nw
import numpy as np
import pandas as pd

from cutline.errors import InputError, counted
from cutline.inputs.arrays import plain
from cutline.inputs.labelsets import holds_label_sets
from cutline.inputs.table import Table
from cutline.inputs.thresholds import is_number


class Output(NamedTuple):
    """A column of scores for each class or label or, where `method` is "predict", the answers themselves."""

    task: str | None  # None with one class a row, where the classes settle it.
    method: str
    classes: list[Any]
    values: Any

    def arguments(self, logits: bool) -> dict[str, Any]:
        task, method, classes, values = self
        if task == "regression":
            return {"task": task, "predicted": values}
        if method == "predict":
            return {"predicted": values}
        if task == "multilabel":  # Left unstated, so that one-hot classes are doubted.
            return {"score": values}
        if values.ndim == 1:  # A margin for the second class. The softmax of (0, margin) is its sigmoid.
            values = np.column_stack([np.zeros_like(values) if logits else -values, values])
        if len(classes) < 2 or values.shape[1:] != (len(classes),):
            raise InputError(
                f"model: {method} gave shape {values.shape} for {counted(len(classes), 'class')}. "
                "Pass a model that was fitted on two classes or more."
            )
        return {"score": dict(zip(classes, values.T, strict=True))}


def task_of(model: Any, y: Any) -> str | None:
    several = holds_label_sets(y, Table())
    if hasattr(model, "classes_"):
        kind = "classifier"
    elif hasattr(model, "__sklearn_tags__"):
        kind = model.__sklearn_tags__().estimator_type
    else:
        kind = getattr(model, "_estimator_type", "")
    if kind == "regressor" and several:
        raise InputError(
            "y: has several columns, and a regression has one. "
            "For each, call evaluate(y[:, i], predicted=model.predict(X)[:, i])."
        )
    return "regression" if kind == "regressor" else "multilabel" if several else None


def output_of(model: Any, X: Any, task: str | None) -> Output:
    if task == "regression":
        return Output(task, "predict", [], np.asarray(model.predict(X)))
    if not hasattr(model, "classes_"):
        raise InputError(
            f"model: this {type(model).__name__} has no classes_. Pass a classifier and fit it first, or use from_cv()."
        )
    classes = [plain(label) for label in model.classes_]
    method = _method(model, len(classes))
    values = getattr(model, method)(X)
    if np.ndim(classes[0]):  # Each output has classes of its own.
        _check_outputs(classes, task)
        if method == "predict_proba" and isinstance(values, list):
            values = np.column_stack([block @ (own == 1) for block, own in zip(values, classes, strict=True)])
    return Output(task, method, classes, values.toarray() if hasattr(values, "toarray") else np.asarray(values))


def own_threshold(model: Any, options: dict[str, Any]) -> dict[str, Any]:
    """The threshold and positive class of scikit-learn's two threshold classifiers."""
    threshold = getattr(model, "best_threshold_", getattr(model, "threshold", None))
    if not (hasattr(model, "response_method") and hasattr(model, "classes_") and is_number(threshold)):
        return {}
    # A tuned model's threshold is for the class that its scorer takes as positive.
    scorer = getattr(model, "_curve_scorer", None)
    label = scorer._get_pos_label() if scorer else getattr(model, "pos_label", None)
    positive = plain(model.classes_[1] if label is None else label)
    if options.get("threshold") is None and (options.get("positive", positive) != positive or options.get("logits")):
        raise InputError(
            f"threshold: this model cuts its own scores for {positive!r} at {threshold:g}. "
            "Leave positive and logits out to judge that, or pass threshold=."
        )
    return {"threshold": threshold, "positive": positive}


def with_data(X: Any, options: dict[str, Any]) -> dict[str, Any]:
    is_table = isinstance(X, pd.DataFrame) or nw.dependencies.is_into_dataframe(X)
    return {"data": X if is_table else None} | options


def _method(model: Any, classes: int) -> str:
    settings = model.get_params() if hasattr(model, "get_params") else {}
    by_pair = classes > 2 and any(k.endswith("decision_function_shape") and v == "ovo" for k, v in settings.items())
    methods = ["predict_proba", *([] if by_pair else ["decision_function"])]
    methods = [name for name in methods if getattr(model, "response_method", "auto") in ("auto", name)]
    return next((name for name in methods if hasattr(model, name)), "predict")


def _check_outputs(classes: Sequence[Any], task: str | None) -> None:
    if task != "multilabel":
        raise InputError(f"y: the model has {counted(len(classes), 'output')}. Pass a 0/1 column for each.")
    for position, own in enumerate(classes):
        if not set(own.tolist()) <= {0, 1}:
            raise InputError(
                f"model: output {position} has classes other than 0 and 1, so it is a task of its own. "
                f"Call evaluate(y[:, {position}], predicted=model.predict(X)[:, {position}])."
            )
