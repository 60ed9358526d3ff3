"""The calls that make an evaluation."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, Literal

from cutline.errors import warn
from cutline.inputs.arrays import plain
from cutline.inputs.files import read_table
from cutline.inputs.matrices import check_matrix
from cutline.inputs.predictions import Predictions, check_predictions
from cutline.inputs.rows import Lineup
from cutline.inputs.table import Table
from cutline.metrics.goals import Goal, check_goal
from cutline.tasks.binary import Binary
from cutline.tasks.evaluation import Evaluation, Threshold
from cutline.tasks.multiclass import Multiclass


def evaluate(
    actual: Any,
    score: Any = None,
    *,
    predicted: Any = None,
    data: Any = None,
    positive: Any = None,
    labels: Any = None,
    weight: Any = None,
    fold: Any = None,
    group: Any = None,
    hierarchy: str | Mapping[Any, Any] | None = None,
    task: str | None = None,
    logits: bool = False,
    missing: Literal["error", "drop"] = "error",
    threshold: Threshold = None,
    goal: Goal | None = None,
    name: str | None = None,
) -> Evaluation:
    """Check and count a model's predictions.

    Each column is a list, array, Series or tensor; with `data` it may be a column's name.

    Args:
        actual: The true labels.
        score: One score for each row, or one column for each class: a 2-D array, a table, a list of column
            names, or `{class: column}`. Named columns are matched by name; others follow `labels`, else
            sorted order.
        predicted: Predicted labels, where there are no scores or where `score` is their confidence.
        data: A pandas, Polars or Arrow table, or a file's path.
        positive: The positive class. Needed with one score, unless the labels are booleans, 0/1 or -1/1.
        labels: The classes in order, or `{id: name}`.
        weight: How much each row counts.
        fold: Each row's cross-validation fold, for `by_fold`.
        group: Each row's region, device or the like, for `by_group`.
        hierarchy: What parts a class's name into a path, such as "/", or `{child: parent}`.
        task: "binary" or "multiclass", where the input allows both.
        logits: Apply the sigmoid, or the softmax, to the scores first.
        missing: "drop" leaves out rows with a gap, and counts them in `.dropped`.
        threshold: A row is positive when `score >= threshold`. The default is 0.5, or the peak-F1 threshold
            when some score lies outside [0, 1]. Scores in a zone `(low, high)` get no answer; with several
            classes, nor do rows whose confidence is under the threshold.
        goal: What the model must reach, and what its answers cost.
        name: The page's title.

    >>> import cutline as cl
    >>> ev = cl.evaluate(["ok", "fraud", "ok", "fraud"], [0.2, 0.6, 0.6, 0.9], positive="fraud")
    >>> float(ev.metrics()["roc_auc"])
    0.875
    """
    actual, score, predicted = map(plain, (actual, score, predicted))  # Column names such as np.int64(0).
    table = read_table(data) if isinstance(data, str | PathLike) else Table.of(data)
    rows = check_predictions(
        actual,
        score,
        predicted,
        Lineup(table, missing),
        positive=positive,
        labels=labels,
        weight=weight,
        parts={"fold": fold, "group": group},
        amounts=[] if goal is None else check_goal(goal)._columns,
        task=task,
        logits=logits,
        hierarchy=hierarchy,
    )
    return _evaluation(rows, name).at(threshold, goal)


def from_counts(
    counts: Any,
    *,
    rows: Literal["actual", "predicted"],
    labels: Any = None,
    positive: Any = None,
    name: str | None = None,
) -> Evaluation:
    """Evaluate a confusion matrix that is already counted.

    `rows` says which way it lies. `labels` names its classes in order, unless it is a labelled DataFrame.

    >>> import cutline as cl
    >>> cl.from_counts([[1, 4], [1, 94]], rows="actual", labels=["risky", "safe"], positive="risky").matrix().fn
    4
    """
    return _evaluation(check_matrix(counts, rows, labels, positive), name)


def _evaluation(rows: Predictions, name: str | None) -> Evaluation:
    evaluation = Binary.of(rows, name) if rows.binary else Multiclass.of(rows, name)
    for doubt in evaluation._doubts():
        warn(doubt)
    return evaluation
