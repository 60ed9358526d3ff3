"""Evaluations straight from scikit-learn style models."""

import time
from dataclasses import replace
from os import PathLike
from typing import Any, NamedTuple

import narwhals as nw
import numpy as np
import pandas as pd

from cutline.errors import InputError, counted, warn
from cutline.inputs.arrays import Ints, as_column, plain
from cutline.inputs.thresholds import is_number
from cutline.tasks.entry import evaluate
from cutline.tasks.evaluation import Evaluation


class _Output(NamedTuple):
    """What a model says about some rows: a column of scores for each of its classes, or else labels."""

    classes: list[Any]
    values: Any
    method: str


def from_estimator(model: Any, X: Any, y: Any, **options: Any) -> Evaluation:
    """Evaluate a fitted model on `X`, by its `predict_proba`, else its `decision_function`, else its `predict`.

    Options are those of `evaluate`. A table `X` is the default `data`, so options and costs can name its columns.
    A model that carries a threshold, such as `FixedThresholdClassifier`, stands at that one.

    >>> import cutline as cl
    >>> from sklearn.linear_model import LogisticRegression
    >>> model = LogisticRegression().fit([[0], [1], [2], [3]], [0, 0, 1, 1])
    >>> cl.from_estimator(model, [[0.5], [2.5]], [0, 1]).matrix().tp
    1
    """
    return _evaluate(y, _output(model, X), _with_data(X, _own_threshold(model, options) | options))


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
    """Fit a copy of the model for each fold, and evaluate the out-of-fold scores. Needs scikit-learn.

    The mean `fit_seconds` and `predict_seconds` of a fold become secondary metrics in `compare`.

    Args:
        cv: A number of stratified folds, any scikit-learn splitter, or a list of (train, test) positions.
        groups: For the splitter: rows that must stay in one fold. For metrics by group, pass `group`.
        n_jobs: How many folds to fit at once.
        progress: Show a bar once the fitting has taken a second.
        options: Those of `evaluate`. `weight` is used in evaluating, not in fitting.

    >>> import cutline as cl
    >>> from sklearn.linear_model import LogisticRegression
    >>> ev = cl.from_cv(LogisticRegression(), [[x] for x in range(12)], [0] * 6 + [1] * 6, cv=3)
    >>> ev.by_fold()["roc_auc"].to_dict()
    {1: 1.0, 2: 1.0, 3: 1.0}
    """
    try:
        from sklearn.model_selection import StratifiedGroupKFold, check_cv
        from sklearn.utils.parallel import Parallel, delayed
    except ImportError:
        raise ImportError("from_cv() needs scikit-learn: pip install scikit-learn") from None
    from tqdm import tqdm  # As text: a widget would leave a gap in an exported notebook.

    if "fold" in options:
        raise InputError("fold: from_cv numbers the folds itself. To use your own, pass cv=PredefinedSplit(folds).")
    options, labels = _with_data(X, options), np.array(as_column(y, "y").tolist())
    grouped = groups is not None and isinstance(cv, int)  # Plain stratified folds would ignore the groups.
    splits = list(
        (StratifiedGroupKFold(cv) if grouped else check_cv(cv, labels, classifier=True)).split(X, labels, groups)
    )
    runs = Parallel(n_jobs, return_as="generator")(delayed(_run)(model, X, labels, *split) for split in splits)
    bar = tqdm(runs, type(model).__name__, len(splits), leave=False, unit="fold", delay=1, disable=not progress)
    outputs, seconds = zip(*bar, strict=True)

    tested = np.concatenate([np.arange(len(labels))[test] for _, test in splits])
    order = tested.argsort(kind="stable")
    fold = np.repeat(np.arange(1, len(splits) + 1), [len(output.values) for output in outputs])[order]
    doubts = _uneven(np.bincount(tested, minlength=len(labels)))
    if doubts:
        y, options = _only(tested[order], y, options)
    pooled = _pooled(outputs, np.unique(labels).tolist())
    ev = _evaluate(y, pooled._replace(values=pooled.values[order]), options | {"fold": fold})
    for doubt in doubts:
        warn(doubt)
    means = dict(zip(("fit_seconds", "predict_seconds"), np.mean(seconds, axis=0).tolist(), strict=True))
    return replace(ev, _rows=replace(ev._rows, secondary=means, doubts=(*ev._rows.doubts, *doubts)))


def _own_threshold(model: Any, options: dict[str, Any]) -> dict[str, Any]:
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


def _with_data(X: Any, options: dict[str, Any]) -> dict[str, Any]:
    is_table = isinstance(X, pd.DataFrame) or nw.dependencies.is_into_dataframe(X)
    return {"data": X if is_table else None} | options


def _output(model: Any, X: Any) -> _Output:
    if not hasattr(model, "classes_"):
        raise InputError(
            f"model: this {type(model).__name__} has no classes_. "
            "Pass a classifier and fit it first, or use from_cv(). "
            "For a regressor, call evaluate(y, predicted=model.predict(X))."
        )
    classes = [plain(label) for label in model.classes_]
    settings = model.get_params() if hasattr(model, "get_params") else {}
    by_pair = len(classes) > 2 and any(
        k.endswith("decision_function_shape") and v == "ovo" for k, v in settings.items()
    )
    methods = ["predict_proba", *([] if by_pair else ["decision_function"])]
    methods = [name for name in methods if getattr(model, "response_method", "auto") in ("auto", name)]
    method = next((name for name in methods if hasattr(model, name)), "predict")
    return _Output(classes, np.asarray(getattr(model, method)(X)), method)


def _evaluate(y: Any, output: _Output, options: dict[str, Any]) -> Evaluation:
    classes, values, method = output
    if method == "predict":
        return evaluate(y, predicted=values, **options)
    if values.ndim == 1:  # A margin for the second class. The softmax of (0, margin) is its sigmoid.
        values = np.column_stack([np.zeros_like(values) if options.get("logits") else -values, values])
    if len(classes) < 2 or values.shape[1:] != (len(classes),):
        raise InputError(
            f"model: {method} gave shape {values.shape} for {len(classes):,} classes. "
            "Pass a model with one output, fitted on two classes or more."
        )
    return evaluate(y, dict(zip(classes, values.T, strict=True)), **options)


def _run(model: Any, X: Any, labels: Any, train: Ints, test: Ints) -> tuple[_Output, tuple[float, float]]:
    from sklearn.base import clone
    from sklearn.utils import _safe_indexing, get_tags

    fitted, seen, unseen = clone(model), _safe_indexing(X, train), _safe_indexing(X, test)
    if hasattr(model, "__sklearn_tags__") and get_tags(model).input_tags.pairwise:  # X is a kernel, or distances.
        seen, unseen = (_safe_indexing(rows, train, axis=1) for rows in (seen, unseen))
    start = time.perf_counter()
    fitted.fit(seen, labels[train])
    middle = time.perf_counter()
    output = _output(fitted, unseen)
    return output, (middle - start, time.perf_counter() - middle)


def _pooled(outputs: tuple[_Output, ...], classes: list[Any]) -> _Output:
    """The folds' outputs end to end. A class that a fold's model never saw has probability 0."""
    blocks = []
    for number, (seen, values, method) in enumerate(outputs, 1):
        if method == "predict_proba":
            values = pd.DataFrame(values, columns=seen).reindex(columns=classes, fill_value=0).to_numpy()
        elif method == "decision_function" and seen != classes:
            raise InputError(f"cv: the training rows of fold {number} lack a class. Use stratified folds, or fewer.")
        blocks.append(values)
    return _Output(classes, np.concatenate(blocks), outputs[0].method)


def _uneven(times: Ints) -> list[str]:
    """What to say about a splitter that does not test each row exactly once."""
    doubts = []
    if never := int((times == 0).sum()):
        doubts.append(f"The splitter tests no fold on {counted(never, 'row')}, so the figures leave them out.")
    if again := int((times > 1).sum()):
        doubts.append(f"The splitter tests {counted(again, 'row')} more than once, so intervals are too narrow.")
    return doubts


def _only(positions: Ints, y: Any, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The labels, and the options that have a value for each row, at these positions."""
    from sklearn.utils import _safe_indexing

    data = options["data"]
    if isinstance(data, str | PathLike):
        raise InputError("data: this splitter does not test each row once, so pass a table, not a file's path.")
    actual = as_column(y, "y").iloc[positions]
    by_row = {name: options[name] for name in ("data", "weight", "group") if hasattr(options.get(name), "__len__")}
    taken = {name: _safe_indexing(given, positions) for name, given in by_row.items() if not isinstance(given, str)}
    indexed = any(isinstance(given, pd.DataFrame | pd.Series) for given in taken.values())
    return actual.to_numpy() if indexed and not isinstance(y, pd.Series) else actual, options | taken
