"""Cross-validation: a model's output on the rows that it was not fitted on. Only this needs scikit-learn."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import counted, input_error
from cutline.estimators.models import ModelOutput, run_model, task_of
from cutline.inputs.aligner import ignored_rows, ignored_values
from cutline.inputs.columns.arrays import Ints, Mask, as_array, as_column, to_python
from cutline.inputs.columns.groups import group_columns
from cutline.inputs.columns.labels import EncodedColumn
from cutline.inputs.columns.table import Table
from cutline.inputs.label_sets import holds_label_sets
from cutline.inputs.regression import ignored_numbers
from cutline.progress import steps

GROUPS = "groups= keeps rows in one fold, and group= gives metrics by group."
USE_GROUP_SPLITTER = f"Pass a splitter such as cv=GroupKFold(). {GROUPS}"

Split = tuple[Ints, Ints]


@dataclass(frozen=True, eq=False)
class Folds:
    """The pooled output of all folds, in the order of the rows."""

    output: ModelOutput
    rows: Ints | None  # The position in X of each row of the output, or None when each row is tested once.
    fold: Ints
    seconds: dict[str, float]
    warnings: list[str]


def cross_validate(
    model: Any, X: Any, y: Any, cv: Any, groups: Any, n_jobs: int | None, *, ignore: Any, missing: str
) -> Folds:
    """Rows that `evaluate` will leave out, by `ignore` or `missing`, are neither fitted on nor predicted."""
    try:
        from sklearn.utils import indexable
        from sklearn.utils.parallel import Parallel, delayed
    except ImportError:
        raise ImportError("from_cv() needs scikit-learn: pip install scikit-learn") from None

    task = task_of(model, y)
    targets, dropped = _targets(y, task, ignore, missing)
    (X,) = indexable(X)
    groups = None if groups is None else as_column(groups, "groups").to_numpy()
    fit_params = {} if groups is None else dict.fromkeys(_group_parameters(model), groups)
    if groups is not None and not fit_params and (cv is None or isinstance(to_python(cv), int)):
        raise input_error("groups", "they have no effect when cv is a number of folds.", USE_GROUP_SPLITTER)
    splits = _split(cv, X, targets, groups, dropped, stratified=task is None)
    warnings = []
    if groups is not None and (leak := _find_leak(splits, groups)):
        if not fit_params:
            raise input_error("groups", f"{leak}.", USE_GROUP_SPLITTER)
        warnings.append(f"Only the model's own splitter uses groups: {leak}. Pass a splitter such as cv=GroupKFold().")

    jobs = (delayed(_run_fold)(model, X, targets, task, fit_params, split) for split in splits)
    runs = Parallel(n_jobs, return_as="generator")(jobs)
    finished = steps(runs, "fold", total=len(splits))
    outputs, seconds = zip(*finished, strict=True)

    tested = np.concatenate([test for _, test in splits])
    # Each dropped row borrows the first output, which `evaluate` never reads, so that it is counted as dropped there.
    rows = np.append(tested, np.flatnonzero(dropped))
    order = rows.argsort(kind="stable")
    sources = np.where(order < len(tested), order, 0)
    fold = np.repeat(np.arange(1, len(splits) + 1), [len(test) for _, test in splits])
    pooled = _pool(outputs, [] if task else np.unique(targets).tolist(), sources)
    means = dict(zip(("fit_seconds", "predict_seconds"), np.mean(seconds, axis=0).tolist(), strict=True))
    uneven = _coverage_warnings(np.bincount(rows, minlength=len(targets)))
    return Folds(pooled, rows[order] if uneven else None, fold[sources], means, warnings + uneven)


def select_rows(positions: Ints, y: Any, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Take these positions from `y`, and from the options that have a value for each row."""
    from sklearn.utils import _safe_indexing, indexable  # Both are public, despite the underscore.

    if isinstance(options["data"], str | PathLike):
        raise input_error("data", "this splitter does not test each row once.", "Pass a table, not a file's path.")

    def take(given: Any) -> Any:
        if isinstance(given, Mapping):
            return {name: take(column) for name, column in given.items()}
        return given if isinstance(given, str) or not hasattr(given, "__len__") else _safe_indexing(given, positions)

    if options.get("group") is not None:
        options = options | {"group": group_columns(options["group"], Table.of(options["data"]))}
    taken = {name: take(options[name]) for name in ("data", "weight", "group", "time", "cluster") if name in options}
    if holds_label_sets(y, Table()):
        return _safe_indexing(indexable(y)[0], positions), options | taken
    actual = as_column(y, "y").iloc[positions]
    indexed = any(isinstance(given, pd.DataFrame | pd.Series) for given in taken.values())
    return actual.to_numpy() if indexed and not isinstance(y, pd.Series) else actual, options | taken


def _targets(y: Any, task: str | None, ignore: Any, missing: str) -> tuple[Any, Mask]:
    """Return the array to fit on, and which rows are dropped. Those hold a valid target, which is never used."""
    if task == "multilabel":
        values = _indicator_matrix(y)
        dropped = pd.isna(values).any(axis=1) & (missing == "drop")
    else:
        column = as_column(y, "y")
        values, dropped = column.to_numpy(object), column.isna().to_numpy() & (missing == "drop")
        if (ignored := ignored_values(ignore)) and task == "regression":
            dropped |= ignored_numbers(column, ignored, Table())
        elif ignored:
            dropped |= ignored_rows(EncodedColumn.of(column, "y"), ignored, Table())
    if dropped.all():
        raise input_error("y", "every row is ignored or lacks a value.", "Pass some rows with a label.")
    targets = np.array(values[np.where(dropped, dropped.argmin(), np.arange(len(values)))].tolist())
    # Text stays an array of objects, as in pandas, because some models refuse NumPy's own strings.
    return targets.astype(object) if targets.dtype.kind == "U" else targets, dropped


def _indicator_matrix(y: Any) -> Any:
    columns = np.asarray(as_array(y.toarray() if hasattr(y, "toarray") else y, "y"))
    if columns.ndim != 2:
        raise input_error(
            "y", "a model is fitted on a 0/1 column for each label.", "Convert it with MultiLabelBinarizer."
        )
    return columns


def _needs_groups(consumer: Any, method: str) -> bool:
    from sklearn.utils.metadata_routing import get_routing_for_object

    return bool(get_routing_for_object(consumer).consumes(method, ["groups"]))


def _group_parameters(model: Any) -> list[str]:
    """The arguments of the model's `fit` that carry the groups to a splitter inside it."""
    from sklearn import get_config
    from sklearn.frozen import FrozenEstimator
    from sklearn.pipeline import Pipeline

    if isinstance(model, FrozenEstimator):
        return []
    if get_config()["enable_metadata_routing"]:
        return ["groups"] if _needs_groups(model, "fit") else []
    if isinstance(model, Pipeline):
        return [f"{name}__{parameter}" for name, step in model.steps for parameter in _group_parameters(step)]
    return ["groups"] if _needs_groups(getattr(model, "cv", None), "split") else []


def _split(cv: Any, X: Any, targets: Any, groups: Any, dropped: Mask, stratified: bool) -> list[Split]:
    from sklearn.model_selection import PredefinedSplit, check_cv
    from sklearn.utils import _safe_indexing

    splitter = check_cv(cv, targets, classifier=stratified)
    if groups is None and _needs_groups(splitter, "split"):
        raise input_error("groups", f"{type(splitter).__name__} needs them.", GROUPS)
    positions = np.arange(len(targets))
    # A list of splits and a PredefinedSplit refer to the positions of all the rows, so they are filtered afterwards.
    if dropped.any() and not isinstance(cv, Iterable | PredefinedSplit):
        positions = positions[~dropped]
        X, targets = _safe_indexing(X, positions), targets[positions]
        groups = None if groups is None else groups[positions]
    splits = ((positions[train], positions[test]) for train, test in splitter.split(X, targets, groups))
    return [(train[~dropped[train]], test[~dropped[test]]) for train, test in splits]


def _find_leak(splits: Sequence[Split], groups: Any) -> str | None:
    """Describe the first group that is on both sides of a split."""
    for number, (train, test) in enumerate(splits, 1):
        if shared := set(groups[train].tolist()) & set(groups[test].tolist()):
            return f"fold {number} both trains and tests on {min(shared, key=str)!r}"
    return None


def _run_fold(
    model: Any, X: Any, targets: Any, task: str | None, fit_params: dict[str, Any], split: Split
) -> tuple[ModelOutput, tuple[float, float]]:
    """Return the output on the test rows, and the seconds taken to fit and to predict."""
    from sklearn.base import clone
    from sklearn.utils import _safe_indexing, get_tags

    train, test = split
    fitted, X_train, X_test = clone(model), _safe_indexing(X, train), _safe_indexing(X, test)
    if hasattr(model, "__sklearn_tags__") and get_tags(model).input_tags.pairwise:  # X is a kernel, or distances.
        X_train, X_test = (_safe_indexing(rows, train, axis=1) for rows in (X_train, X_test))
    start = time.perf_counter()
    fitted.fit(X_train, targets[train], **{name: values[train] for name, values in fit_params.items()})
    fit_seconds = time.perf_counter() - start
    output, predict_seconds = run_model(fitted, X_test, task)
    return output, (fit_seconds, predict_seconds)


def _pool(outputs: Sequence[ModelOutput], classes: list[Any], order: Ints) -> ModelOutput:
    """Join the folds' outputs. A search may pick models of different kinds, so keep the scores that all folds have."""
    first = outputs[0]
    methods = [name for name in first.scores if all(name in output.scores for output in outputs)]
    lacking = [number for number, output in enumerate(outputs, 1) if not output.task and output.classes != classes]
    if lacking and methods == ["decision_function"]:
        raise input_error(
            "cv", f"the training rows of fold {lacking[0]} lack a class.", "Use stratified folds, or fewer."
        )
    if lacking and methods:
        methods = ["predict_proba"]
    scores = {name: np.concatenate([_aligned(output, name, classes) for output in outputs])[order] for name in methods}
    predicted = None if first.predicted is None else np.concatenate([output.predicted for output in outputs])[order]

    warnings = tuple(dict.fromkeys(warning for output in outputs for warning in output.warnings))
    if not scores and not warnings and any(output.scores for output in outputs):
        warnings = (
            "The folds' models do not give the same kind of score, so their predicted labels are evaluated without "
            "scores. To get scores, search only among models that have predict_proba.",
        )
    thresholds = [one for output in outputs for one in output.thresholds]
    return ModelOutput(first.task, classes, predicted, scores, thresholds, warnings)


def _aligned(output: ModelOutput, method: str, classes: list[Any]) -> Any:
    """A fold's scores, with a column for every class. One that its model never saw has probability 0."""
    if output.task or output.classes == classes:
        return output.scores[method]
    return pd.DataFrame(output.scores[method], columns=output.classes).reindex(columns=classes, fill_value=0).to_numpy()


def _coverage_warnings(times_tested: Ints) -> list[str]:
    """Warn about a splitter that does not test each row exactly once."""
    warnings = []
    if never := int((times_tested == 0).sum()):
        warnings.append(f"The splitter tests no fold on {counted(never, 'row')}, so the metrics leave them out.")
    if again := int((times_tested > 1).sum()):
        warnings.append(f"The splitter tests {counted(again, 'row')} more than once, so intervals are too narrow.")
    return warnings
