"""`evaluate` and `from_counts`, which turn predictions or a confusion matrix into an evaluation.

The code for files, lazy tables and decision files is imported when it is needed, which keeps the first call quick.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from cutline.api.evaluation import Evaluation
from cutline.decision.goals import Goal, check_goal, cost_columns_of
from cutline.errors import warn
from cutline.inputs.arguments import Arguments, check_arguments
from cutline.inputs.columns.groups import group_columns
from cutline.inputs.columns.table import Table
from cutline.inputs.label_sets import LabelSets
from cutline.inputs.matrices import check_matrix
from cutline.inputs.predictions import Predictions
from cutline.inputs.regression import RegressionData
from cutline.inputs.validation import check_first_rows, check_rows
from cutline.lazy.table import LazyTable
from cutline.progress import shows_progress
from cutline.tasks.binary import Binary
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task, ThresholdArgument

if TYPE_CHECKING:
    from cutline.api.decision import Decision


@shows_progress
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
    threshold: ThresholdArgument = None,
    goal: Goal | None = None,
    name: str | None = None,
    ignore: Any = None,
    flatten: bool = False,
    unknown: Literal["error", "no_answer"] = "error",
    time: Any = None,
    cluster: Any = None,
    decision: "Decision | str | PathLike[str] | None" = None,
) -> Evaluation:
    """Evaluate a model's predictions against the true labels or numbers.

    Each column is a list, array, Series or tensor; with `data` it may be a column's name.

    Args:
        actual: The true labels. For several labels a row: 0/1 columns, a sparse matrix, or collections of labels.
            If it holds fractions and there is no `score`, the task is a regression.
        score: One score for each row, or one column for each class: a 2-D array, a table, a list of column
            names, or `{class: column}`. Named columns are matched by name; others follow `labels`, or else
            sorted order, as in `predict_proba`. One column may hold each row's vector, its `{class: score}`
            or a pipeline's `{"label": ..., "score": ...}` records.
        predicted: Predicted labels, where there are no scores or where `score` is their confidence.
        data: A pandas, Polars or Arrow table, or a file's path. A DuckDB relation, Polars LazyFrame or PySpark
            DataFrame is counted in its own engine.
        positive: The positive class. Needed with one score, unless the labels are booleans, 0/1 or -1/1.
        labels: The classes in order, or `{id: name}`. It is the order of score columns without names too.
        weight: Each row's sample weight.
        fold: Each row's cross-validation fold, for `by_fold`.
        group: Each row's region, device or the like, for `by_group` and `gaps`. Several columns are a list of names, a
            table or `{name: column}`. Rows with no value form the group "(missing)", unless `missing="drop"`.
        hierarchy: The separator of the levels in a class's name, such as "/", or `{child: parent}`.
        task: "binary", "multiclass", "multilabel" or "regression", where the input allows more than one.
        logits: Apply the sigmoid, or the softmax, to the scores first.
        missing: "drop" leaves out rows with a missing value, and counts them in `.dropped`.
        threshold: A row is positive when `score >= threshold`. The default is 0.5, or the peak-F1 threshold
            when some score lies outside [0, 1]. Scores in a zone `(low, high)` get no answer; with several
            classes, rows whose confidence is under the threshold get none. With several labels it may be
            `{label: number}`. In regression it is the tolerance on the absolute error.
        goal: The limits that the model must meet, and the costs of its predictions.
        name: The page's title.
        ignore: A value of `actual`, or a list of them, such as -100. Those rows are left out, and counted in
            `.dropped`.
        flatten: Take each element of nested lists or of an N-d array as one row: tokens, pixels. Class scores have
            one more axis, the last.
        unknown: "no_answer" counts a predicted value that is missing, or is not a class, as no answer. The classes
            are `labels`, or else those in `actual`.
        time: Each row's date, for `by_time`: dates, timestamps, periods, or text such as "2024-01-31".
        cluster: Each row's patient, customer or the like, where one has several rows. Intervals, tests and verdicts
            then treat the cluster as the independent unit. The metrics themselves still count rows.
        decision: A decision file's path, or the result of `load_decision`. It supplies the task, the classes, the
            threshold and the goal, and says whether the scores are logits. `goal` may add limits to it.

    >>> import cutline as cl
    >>> ev = cl.evaluate(["ok", "fraud", "ok", "fraud"], [0.2, 0.6, 0.6, 0.9], positive="fraud")
    >>> float(ev.metrics()["roc_auc"])
    0.875
    """
    arguments = Arguments(
        actual,
        score,
        predicted,
        weight=weight,
        fold=fold,
        group=group,
        time=time,
        cluster=cluster,
        positive=positive,
        labels=labels,
        hierarchy=hierarchy,
        task=task,
        logits=logits,
        missing=missing,
        ignore=ignore,
        flatten=flatten,
        unknown=unknown,
        has_threshold=threshold is not None,
    )
    if decision is not None:
        return _with_warnings(_count_for_decision(decision, arguments, data, threshold, goal, name))
    return _with_warnings(_count_rows(_with_cost_columns(arguments, goal), data, threshold, name)).at(threshold, goal)


def from_counts(
    counts: Any,
    *,
    rows: Literal["actual", "predicted"],
    labels: Any = None,
    positive: Any = None,
    name: str | None = None,
) -> Evaluation:
    """Evaluate a confusion matrix that is already counted.

    `rows` says whether its rows are the "actual" or the "predicted" classes. `labels` names the classes in order,
    and is not needed for a labelled DataFrame.

    >>> import cutline as cl
    >>> cl.from_counts([[1, 4], [1, 94]], rows="actual", labels=["risky", "safe"], positive="risky").matrix().fn
    4
    """
    return _with_warnings(_count(check_matrix(counts, rows, labels, positive), name))


def _count_for_decision(
    decision: Any, arguments: Arguments, data: Any, threshold: ThresholdArgument, goal: Goal | None, name: str | None
) -> Task:
    from cutline.api.decision import record_from
    from cutline.decision_file.apply import apply_decision
    from cutline.decision_file.arguments import decided_arguments, decided_goal, explained_by

    record = record_from(decision)
    goal = decided_goal(record, goal)
    arguments = decided_arguments(record, _with_cost_columns(arguments, goal))
    with explained_by(record):
        counted = _count_rows(arguments, data, record.threshold, record.name if name is None else name)
    return apply_decision(counted, record, threshold, goal)


def _with_cost_columns(arguments: Arguments, goal: Goal | None) -> Arguments:
    return arguments if goal is None else replace(arguments, cost_columns=tuple(cost_columns_of(check_goal(goal))))


def _count_rows(arguments: Arguments, data: Any, threshold: ThresholdArgument, name: str | None) -> Task:
    arguments = check_arguments(arguments)
    table = _open_table(data, arguments)
    arguments = replace(arguments, group=group_columns(arguments.group, table, arguments.flatten))
    if isinstance(table, LazyTable):
        from cutline.lazy.query import check_query
        from cutline.lazy.tasks import count_lazily

        return count_lazily(check_query(arguments, table), threshold, arguments.cost_columns, name)
    return _count(check_rows(arguments, table), name)


def _open_table(data: Any, arguments: Arguments) -> Table:
    if isinstance(data, str | PathLike):
        from cutline.readers.files import read_table

        return read_table(data, preview=partial(check_first_rows, arguments))
    return LazyTable.of(data)


def _count(rows: Predictions | LabelSets | RegressionData, name: str | None) -> Task:
    if isinstance(rows, LabelSets):
        return Multilabel.from_rows(rows, name)
    if isinstance(rows, RegressionData):
        return Regression.from_rows(rows, name)
    return Binary.from_rows(rows, name) if rows.binary else Multiclass.from_rows(rows, name)


def _with_warnings(task: Task) -> Evaluation:
    for message in task.warnings():
        warn(message)
    return Evaluation(task)
