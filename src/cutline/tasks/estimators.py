"""Evaluations straight from scikit-learn style models."""

import inspect
from dataclasses import replace
from typing import Any

from cutline.errors import InputError, nearest, warn
from cutline.inputs.folds import cross_validate, only_tested
from cutline.inputs.models import output_of, own_threshold, task_of, with_data
from cutline.tasks.entry import evaluate
from cutline.tasks.evaluation import Evaluation


def from_estimator(model: Any, X: Any, y: Any, **options: Any) -> Evaluation:
    """Evaluate a fitted model on `X`, by its `predict_proba`, else its `decision_function`, else its `predict`.

    It may be a classifier, a regressor or, where `y` has a 0/1 column for each label, a multi-label model. One that
    carries a threshold, such as `FixedThresholdClassifier`, stands at that one.

    Options are those of `evaluate`. A table `X` is the default `data`, so options and costs can name its columns.

    >>> import cutline as cl
    >>> from sklearn.linear_model import LogisticRegression
    >>> model = LogisticRegression().fit([[0], [1], [2], [3]], [0, 0, 1, 1])
    >>> cl.from_estimator(model, [[0.5], [2.5]], [0, 1]).matrix().tp
    1
    """
    _check_options(options)
    options = with_data(X, own_threshold(model, options) | options)
    output = output_of(model, X, task_of(model, y))
    return evaluate(y, **output.arguments(bool(options.get("logits"))) | options)


def from_cv(
    model: Any,
    X: Any,
    y: Any,
    cv: Any = 5,
    *,
    groups: Any = None,
    n_jobs: int | None = None,
    progress: bool = True,
    **options: Any,
) -> Evaluation:
    """Fit a copy of the model for each fold, and evaluate its output on the other rows. Needs scikit-learn.

    The mean `fit_seconds` and `predict_seconds` of a fold become secondary metrics in `compare`.

    Args:
        cv: A number of folds, stratified where each row has one class; any scikit-learn splitter; or a list of
            (train, test) positions.
        groups: Rows that must stay in one fold, for a splitter such as `GroupKFold`. Any other `cv` is refused with
            it. For metrics by group, pass `group`.
        n_jobs: How many folds to fit at once.
        progress: Show a bar once the fitting has taken a second.
        options: Those of `evaluate`. `weight` is used in evaluating, not in fitting.

    >>> import cutline as cl
    >>> from sklearn.linear_model import LogisticRegression
    >>> ev = cl.from_cv(LogisticRegression(), [[x] for x in range(12)], [0] * 6 + [1] * 6, cv=3)
    >>> ev.by_fold()["roc_auc"].to_dict()
    {1: 1.0, 2: 1.0, 3: 1.0}
    """
    _check_options(options)
    if "fold" in options:
        raise InputError("fold: from_cv numbers the folds itself. To use your own, pass cv=PredefinedSplit(folds).")
    options = with_data(X, options)
    folds = cross_validate(model, X, y, cv, groups, n_jobs, progress)
    if folds.doubts:
        y, options = only_tested(folds.rows, y, options)
    ev = evaluate(y, fold=folds.fold, **folds.output.arguments(bool(options.get("logits"))) | options)
    for doubt in folds.doubts:
        warn(doubt)
    return replace(ev, _rows=replace(ev._rows, secondary=folds.seconds, doubts=(*ev._rows.doubts, *folds.doubts)))


def _check_options(options: dict[str, Any]) -> None:
    """Before the model runs, which may take hours."""
    known = inspect.signature(evaluate).parameters.keys() - {"actual", "score", "predicted"}
    for name in sorted(options.keys() - known):
        raise InputError(f"{name}: there is no such option.{nearest(name, known)} See those of evaluate().")
