"""Cross-validation: a model's output on the rows that it was not fitted on. Only this needs scikit-learn."""

import time
from collections.abc import Sequence
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cutline.errors import InputError, counted
from cutline.inputs.arrays import Ints, as_array, as_column, plain
from cutline.inputs.labelsets import holds_label_sets
from cutline.inputs.models import Output, output_of, task_of
from cutline.inputs.table import Table

GROUPS = "groups= keeps rows in one fold, and group= gives metrics by group."


class Folds(NamedTuple):
    output: Output
    rows: Ints  # The position of each row of the output, ascending.
    fold: Ints
    seconds: dict[str, float]
    doubts: list[str]


def cross_validate(model: Any, X: Any, y: Any, cv: Any, groups: Any, n_jobs: int | None, progress: bool) -> Folds:
    try:
        from sklearn.utils.parallel import Parallel, delayed
    except ImportError:
        raise ImportError("from_cv() needs scikit-learn: pip install scikit-learn") from None
    from tqdm import tqdm  # As text: a widget would leave a gap in an exported notebook.

    task = task_of(model, y)
    targets = _label_columns(y) if task == "multilabel" else np.array(as_column(y, "y").tolist())
    splits = _splits(cv, X, targets, groups, stratified=task is None)
    runs = Parallel(n_jobs, return_as="generator")(delayed(_run)(model, X, targets, task, *split) for split in splits)
    bar = tqdm(runs, type(model).__name__, len(splits), leave=False, unit="fold", delay=1, disable=not progress)
    outputs, seconds = zip(*bar, strict=True)

    tested = np.concatenate([np.arange(len(targets))[test] for _, test in splits])
    order = tested.argsort(kind="stable")
    fold = np.repeat(np.arange(1, len(splits) + 1), [len(output.values) for output in outputs])
    classes = [] if task else np.unique(targets).tolist()
    values = np.concatenate([_aligned(output, classes, number) for number, output in enumerate(outputs, 1)])
    means = dict(zip(("fit_seconds", "predict_seconds"), np.mean(seconds, axis=0).tolist(), strict=True))
    doubts = _uneven(np.bincount(tested, minlength=len(targets)))
    return Folds(Output(task, outputs[0].method, classes, values[order]), tested[order], fold[order], means, doubts)


def only_tested(positions: Ints, y: Any, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The truth, and the options that have a value for each row, at these positions."""
    from sklearn.utils import _safe_indexing

    if isinstance(options["data"], str | PathLike):
        raise InputError("data: this splitter does not test each row once, so pass a table, not a file's path.")
    by_row = {name: options[name] for name in ("data", "weight", "group") if hasattr(options.get(name), "__len__")}
    taken = {name: _safe_indexing(given, positions) for name, given in by_row.items() if not isinstance(given, str)}
    if holds_label_sets(y, Table()):
        return _safe_indexing(y, positions), options | taken
    actual = as_column(y, "y").iloc[positions]
    indexed = any(isinstance(given, pd.DataFrame | pd.Series) for given in taken.values())
    return actual.to_numpy() if indexed and not isinstance(y, pd.Series) else actual, options | taken


def _label_columns(y: Any) -> Any:
    columns = np.asarray(as_array(y.toarray() if hasattr(y, "toarray") else y, "y"))
    if columns.ndim != 2:
        raise InputError("y: a model is fitted on a 0/1 column for each label. Convert it with MultiLabelBinarizer.")
    return np.array(columns.tolist())


def _splits(cv: Any, X: Any, targets: Any, groups: Any, stratified: bool) -> Sequence[tuple[Ints, Ints]]:
    """`groups` and `group` differ by a letter, so either in the other's place is refused."""
    from sklearn.model_selection import check_cv

    splitter = check_cv(cv, targets, classifier=stratified)
    needs_groups = hasattr(splitter, "get_metadata_routing") and splitter.get_metadata_routing().consumes(
        "split", ["groups"]
    )
    if groups is None and needs_groups:
        raise InputError(f"groups: {type(splitter).__name__} needs them. {GROUPS}")
    mend = f"Pass a splitter such as cv=GroupKFold(). {GROUPS}"
    if groups is not None and (cv is None or isinstance(plain(cv), int)):
        raise InputError(f"groups: a number of folds takes no notice of them. {mend}")
    names = None if groups is None else as_column(groups, "groups").to_numpy()
    splits = list(splitter.split(X, targets, names))
    for number, (train, test) in enumerate(splits, 1):
        if names is not None and (leaked := set(names[train].tolist()) & set(names[test].tolist())):
            raise InputError(f"groups: fold {number} both trains and tests on {min(leaked, key=str)!r}. {mend}")
    return splits


def _run(model: Any, X: Any, targets: Any, task: str | None, train: Ints, test: Ints) -> tuple[Output, list[float]]:
    from sklearn.base import clone
    from sklearn.utils import _safe_indexing, get_tags

    fitted, seen, unseen = clone(model), _safe_indexing(X, train), _safe_indexing(X, test)
    if hasattr(model, "__sklearn_tags__") and get_tags(model).input_tags.pairwise:  # X is a kernel, or distances.
        seen, unseen = (_safe_indexing(rows, train, axis=1) for rows in (seen, unseen))
    start = time.perf_counter()
    fitted.fit(seen, targets[train])
    middle = time.perf_counter()
    output = output_of(fitted, unseen, task)
    return output, [middle - start, time.perf_counter() - middle]


def _aligned(output: Output, classes: list[Any], fold: int) -> Any:
    """A fold's values, with a column for every class. One that its model never saw has probability 0."""
    if output.task or output.method == "predict" or output.classes == classes:
        return output.values
    if output.method == "decision_function":
        raise InputError(f"cv: the training rows of fold {fold} lack a class. Use stratified folds, or fewer.")
    return pd.DataFrame(output.values, columns=output.classes).reindex(columns=classes, fill_value=0).to_numpy()


def _uneven(times: Ints) -> list[str]:
    """What to say about a splitter that does not test each row exactly once."""
    doubts = []
    if never := int((times == 0).sum()):
        doubts.append(f"The splitter tests no fold on {counted(never, 'row')}, so the figures leave them out.")
    if again := int((times > 1).sum()):
        doubts.append(f"The splitter tests {counted(again, 'row')} more than once, so intervals are too narrow.")
    return doubts
