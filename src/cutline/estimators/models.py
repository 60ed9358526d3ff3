"""Read the predictions, scores and decision threshold of a fitted scikit-learn style model."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cutline.errors import counted, input_error
from cutline.inputs.columns.arrays import to_python
from cutline.inputs.columns.table import Table
from cutline.inputs.label_sets import holds_label_sets
from cutline.inputs.scalars import is_number

# Each method that gives scores, in order of preference, with the threshold that `predict` usually applies.
USUAL_THRESHOLDS = {"predict_proba": 0.5, "decision_function": 0.0}


@dataclass(frozen=True)
class ModelThreshold:
    """A model's claim that it predicts the class at position `positive` when `method` gives at least `value`."""

    method: str
    positive: int
    value: float


@dataclass(frozen=True, eq=False)
class ModelOutput:
    """What a model returns for some rows."""

    task: str | None  # None when each row has one class, since the classes then decide the task.
    classes: list[Any]
    predicted: Any  # None when the model has no `predict`.
    scores: dict[str, Any] = field(default_factory=dict)  # By the name of the method.
    # For each fitted model (one, or one for each fold), the threshold of each of its outputs.
    thresholds: list[list[ModelThreshold | None]] = field(default_factory=list)
    warnings: tuple[str, ...] = ()


def task_of(model: Any, y: Any) -> str | None:
    """Return "regression", "multilabel", or None for a classifier that gives each row one class."""
    has_columns = holds_label_sets(y, Table())
    if not _is_regressor(model):
        return "multilabel" if has_columns else None
    if has_columns:
        raise input_error(
            "y",
            "has several columns, and a regression has one.",
            "For each, call evaluate(y[:, i], predicted=model.predict(X)[:, i]).",
        )
    return "regression"


def run_model(model: Any, X: Any, task: str | None) -> tuple[ModelOutput, float]:
    """Return the model's output on `X`, and the seconds that one pass over `X` took."""
    if task != "regression" and getattr(model, "classes_", None) is None:
        raise input_error(
            "model",
            f"this {type(model).__name__} has no classes_.",
            "Pass a classifier and fit it first, or use from_cv().",
        )
    classes = [] if task == "regression" else [to_python(label) for label in model.classes_]
    if classes and np.ndim(classes[0]):
        _check_outputs(classes, task)
    methods = [name for name in USUAL_THRESHOLDS if classes and hasattr(model, name)]
    if task is None and len(classes) > 2:
        methods = methods[:1]  # The predicted labels go beside the scores, so no second choice is needed.
    if hasattr(model, "predict") or not methods:
        methods.append("predict")

    start = time.perf_counter()
    results = {methods[0]: getattr(model, methods[0])(X)}
    seconds = time.perf_counter() - start
    results |= {name: getattr(model, name)(X) for name in methods[1:]}

    predicted = _dense(results.pop("predict")) if "predict" in results else None
    if task is None and predicted is not None and predicted.shape[1:] == (1,):
        predicted = predicted[:, 0]  # CatBoost returns a column.
    scores = {name: _score_array(values, classes, task) for name, values in results.items()}
    if task is None and "decision_function" in scores and _is_pairwise(model, scores, len(classes), predicted):
        warning = (
            "The model's decision_function has a column for each pair of classes, not for each class, so its "
            'predicted labels are evaluated without scores. To get scores, set decision_function_shape="ovr".'
        )
        return ModelOutput(task, classes, predicted, warnings=(warning,)), seconds
    thresholds = _label_thresholds(model) if task == "multilabel" else [_threshold_of(model)]
    return ModelOutput(task, classes, predicted, scores, [thresholds]), seconds


def _is_regressor(model: Any) -> bool:
    """Having `classes_` does not make a classifier: CatBoost's regressor has an empty one."""
    # Libraries that were written for scikit-learn before 1.6 have no tags, or inherit a method that fails.
    with suppress(AttributeError):
        if kind := model.__sklearn_tags__().estimator_type:
            return bool(kind == "regressor")
    if kind := getattr(model, "_estimator_type", None):
        return bool(kind == "regressor")
    classes = getattr(model, "classes_", None)
    return classes is not None and len(classes) == 0


def _check_outputs(classes: Sequence[Any], task: str | None) -> None:
    """Check a multi-output model, where each output has classes of its own."""
    if task != "multilabel":
        raise input_error("y", f"the model has {counted(len(classes), 'output')}.", "Pass a 0/1 column for each.")
    for position, own in enumerate(classes):
        if not set(own.tolist()) <= {0, 1}:
            raise input_error(
                "model",
                f"output {position} has classes other than 0 and 1, so it is a task of its own.",
                f"Call evaluate(y[:, {position}], predicted=model.predict(X)[:, {position}]).",
            )


def _dense(values: Any) -> Any:
    return values.toarray() if hasattr(values, "toarray") else np.asarray(values)


def _score_array(values: Any, classes: list[Any], task: str | None) -> Any:
    """A column for each class or label. A binary model's single score, which is for its second class, is 1-D."""
    if isinstance(values, list) and np.ndim(classes[0]):
        values = np.column_stack([block @ (own == 1) for block, own in zip(values, classes, strict=True)])
    scores = _dense(values).astype(np.float64)
    return scores[:, 0] if task is None and len(classes) == 2 and scores.shape[1:] == (1,) else scores


def _is_pairwise(model: Any, scores: dict[str, Any], classes: int, predicted: Any) -> bool:
    """Whether the margins compare pairs of classes. Three classes have three pairs, so the shape may not tell."""
    margins = scores["decision_function"]
    if classes < 3 or predicted is None or margins.shape[1:] != (classes * (classes - 1) // 2,):
        return False
    if classes > 3 or any(getattr(one, "decision_function_shape", None) == "ovo" for one in _delegates(model)):
        return True
    labels = np.asarray(model.classes_)
    winners = np.where(margins > 0, [0, 0, 1], [1, 2, 2])
    votes = (winners[:, :, None] == np.arange(3)).sum(axis=1)
    return bool((labels[votes.argmax(axis=1)] == predicted).sum() > (labels[margins.argmax(axis=1)] == predicted).sum())


def _delegates(model: Any) -> Iterator[Any]:
    """The model, then the fitted model that it delegates `predict` to, and so on."""
    frozen = sys.modules.get("sklearn.frozen")
    while hasattr(model, "classes_"):
        if frozen and isinstance(model, frozen.FrozenEstimator):
            model = model.estimator
            continue
        yield model
        if isinstance(getattr(model, "steps", None), list):
            model = model.steps[-1][1]
        else:
            names = ("best_estimator_", "final_estimator_", "estimator_")
            model = next((getattr(model, name) for name in names if hasattr(model, name)), None)


def _threshold_of(model: Any) -> ModelThreshold | None:
    """The threshold of the outermost threshold classifier. It is only a claim, to be checked against `predict`."""
    for one in _delegates(model):
        value: Any = getattr(one, "best_threshold_", getattr(one, "threshold", None))
        if hasattr(one, "response_method") and len(one.classes_) == 2 and (is_number(value) or value == "auto"):
            method = one.response_method
            if method not in USUAL_THRESHOLDS:
                method = "predict_proba" if hasattr(one, "predict_proba") else "decision_function"
            number = USUAL_THRESHOLDS[method] if value == "auto" else float(value)
            return ModelThreshold(method, _positive_position(one), number)
    return None


def _label_thresholds(model: Any) -> list[ModelThreshold | None]:
    """The threshold of each label, where a multi-label model has a classifier for each."""
    for one in _delegates(model):
        members = getattr(one, "estimators_", ())
        if len(members) == len(one.classes_):
            order = getattr(one, "order_", range(len(members)))  # A chain fits the labels in an order of its own.
            return [_threshold_of(members[position]) for position in np.argsort(order)]
    return []


def _positive_position(model: Any) -> int:
    """Which of its two classes a threshold classifier predicts for a high score."""
    label = getattr(model, "pos_label", None)
    selection = sys.modules.get("sklearn.model_selection")
    if selection and isinstance(model, selection.TunedThresholdClassifierCV):
        from sklearn.dummy import DummyClassifier

        # Its scorer keeps the positive class private, so ask a copy what it predicts when every score passes.
        probe = copy(model).set_params(response_method="predict_proba")
        probe.estimator_, probe.best_threshold_ = DummyClassifier().fit([[0], [0]], model.classes_), 0.0
        label = probe.predict([[0]])[0]
    return 0 if label is not None and label == model.classes_[0] else 1
