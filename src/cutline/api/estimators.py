"""`from_estimator` and `from_cv`, which run a scikit-learn style model and evaluate its output."""

import inspect
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import narwhals as nw
import pandas as pd

from cutline.api.evaluate import evaluate
from cutline.api.evaluation import Evaluation, unwrap
from cutline.errors import InputError, Message, input_error, listed, nearest, warn
from cutline.estimators.cross_validation import cross_validate, select_rows
from cutline.estimators.decision_rule import decision_rule
from cutline.estimators.models import ModelOutput, run_model, task_of
from cutline.inputs.aligner import ignored_values
from cutline.inputs.columns.arrays import as_column
from cutline.inputs.columns.labels import Classes, EncodedColumn
from cutline.inputs.task_choice import assumed_positive_warnings
from cutline.progress import shows_progress
from cutline.tasks.binary import Binary
from cutline.tasks.task import Task


def from_estimator(model: Any, X: Any, y: Any, **options: Any) -> Evaluation:
    """Evaluate a fitted model on `X`, by its `predict_proba`, else its `decision_function`, else its `predict`.

    It may be a classifier, a regressor or, where `y` has a 0/1 column for each label, a multi-label model.

    Unless you pass `threshold`, the confusion matrix is that of `model.predict`. Where no threshold on the scores
    gives it, the predicted labels are evaluated, with a warning. There are two exceptions: a probability of exactly
    0.5 counts as positive, and margins that `predict` cuts at 0 start at the threshold of peak F1.

    Options are those of `evaluate`. A table `X` is the default `data`, so options and costs can name its columns.

    >>> import cutline as cl
    >>> from sklearn.linear_model import LogisticRegression
    >>> model = LogisticRegression().fit([[0], [1], [2], [3]], [0, 0, 1, 1])
    >>> cl.from_estimator(model, [[0.5], [2.5]], [0, 1]).matrix().tp
    1
    """
    _check_options(options)
    output, _ = run_model(model, X, task_of(model, y))
    return Evaluation(_evaluate_output(output, y, _with_data(X, options)))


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

    As in `from_estimator`, the confusion matrix is that of `predict`, here by each fold's own model.
    The mean `fit_seconds` and `predict_seconds` of a fold become secondary metrics in `compare`.

    Args:
        cv: A number of folds, stratified where each row has one class; any scikit-learn splitter; or a list of
            (train, test) positions.
        groups: Rows that must stay in one fold, for a splitter such as `GroupKFold`, whether it is `cv` or that of
            a search inside the model. For metrics by group, pass `group`.
        n_jobs: How many folds to fit at once.
        progress: Show a progress bar once the fitting has taken two seconds.
        options: Those of `evaluate`. `weight` is used in evaluating, not in fitting. Rows that `ignore` or
            `missing="drop"` leaves out for their label are not fitted on.

    >>> import cutline as cl
    >>> from sklearn.linear_model import LogisticRegression
    >>> ev = cl.from_cv(LogisticRegression(), [[x] for x in range(12)], [0] * 6 + [1] * 6, cv=3)
    >>> ev.by_fold()["roc_auc"].to_dict()
    {1: 1.0, 2: 1.0, 3: 1.0}
    """
    _check_options(options)
    if "fold" in options:
        raise input_error(
            "fold", "from_cv numbers the folds itself.", "To use your own, pass cv=PredefinedSplit(folds)."
        )
    options = _with_data(X, options)
    run = shows_progress(cross_validate) if progress else cross_validate
    folds = run(model, X, y, cv, groups, n_jobs, ignore=options.get("ignore"), missing=options.get("missing", "error"))
    if folds.rows is not None:
        y, options = select_rows(folds.rows, y, options)
    task = _evaluate_output(folds.output, y, options | {"fold": folds.fold}, folds.warnings)
    return Evaluation(replace(task, rows=replace(task.rows, secondary=folds.seconds)))


def _evaluate_output(output: ModelOutput, y: Any, options: dict[str, Any], warnings: Sequence[str] = ()) -> Task:
    rule = decision_rule(output, options)
    arguments = options | rule.arguments
    columns = _column_names(y) if output.task == "multilabel" else None
    for name in ("score", "predicted"):
        if columns and name in arguments and arguments[name].shape[1:] == (len(columns),):
            # The model's outputs follow the columns of y, whatever order `labels` lists them in.
            index = y.index if isinstance(y, pd.DataFrame) else None
            arguments[name] = pd.DataFrame(arguments[name], index, columns)
    try:
        task = unwrap(evaluate(y, **arguments))
    except InputError as error:
        if output.task is None and error.argument in ("actual", "score") and options.get("labels") is None:
            _refuse_unseen_classes(y, output.classes, options.get("ignore"))
        raise
    if rule.label_thresholds:
        are_labels = columns and all(task.rows.classes.get(name) is not None for name in columns)
        labels = columns if columns and are_labels else task.labels
        task = task.at(dict(zip(labels, rule.label_thresholds, strict=True)))

    messages = (*warnings, *rule.warnings)
    if isinstance(task, Binary):
        if rule.default_threshold is not None:
            task = replace(task, rows=replace(task.rows, default_threshold=rule.default_threshold), cache={})
        if rule.assumed_positive:
            messages += assumed_positive_warnings(task.rows)
    for message in messages:
        warn(message)
    return replace(task, rows=replace(task.rows, warnings=(*task.rows.warnings, *messages)))


def _refuse_unseen_classes(y: Any, fitted_classes: list[Any], ignore: Any) -> None:
    known = Classes.listed(list(dict.fromkeys([*fitted_classes, *ignored_values(ignore)])))
    unseen = [label for label in EncodedColumn.of(as_column(y, "actual"), "actual").values if known.get(label) is None]
    if unseen:
        problem = f"the model was not fitted on {listed(unseen, 5)}. Its classes are {listed(fitted_classes)}."
        fix = Message("Fit it on rows of every class, or leave those rows out with {ignore}.")
        raise input_error("y", problem, fix, value=unseen[0]) from None


def _is_table(given: Any) -> bool:
    return isinstance(given, pd.DataFrame) or nw.dependencies.is_into_dataframe(given)


def _column_names(y: Any) -> list[Any] | None:
    if isinstance(y, pd.DataFrame):
        return None if isinstance(y.columns, pd.RangeIndex) else list(y.columns)
    return nw.from_native(y).columns if _is_table(y) else None


def _with_data(X: Any, options: dict[str, Any]) -> dict[str, Any]:
    return {"data": X if _is_table(X) else None} | options


def _check_options(options: dict[str, Any]) -> None:
    """Refuse a misspelt option before the model runs, which may take hours."""
    known = inspect.signature(evaluate).parameters.keys() - {"actual", "score", "predicted"}
    for name in sorted(options.keys() - known):
        raise input_error(name, f"there is no such option.{nearest(name, known)}", "See those of evaluate().")
