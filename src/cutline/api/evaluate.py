"""The calls that make an evaluation."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Any, Literal

from cutline.api.evaluation import Evaluation
from cutline.decision.goals import Goal, check_goal, cost_columns_of
from cutline.errors import Message, input_error, listed, warn
from cutline.inputs.adapters.flatten import flatten_arguments
from cutline.inputs.adapters.packed_scores import predicts_with_scores, with_top_label
from cutline.inputs.aligner import ColumnAligner
from cutline.inputs.columns.arrays import to_python
from cutline.inputs.columns.limits import check_nodes, refuse_ids
from cutline.inputs.label_sets import check_label_sets, holds_label_sets
from cutline.inputs.matrices import check_matrix
from cutline.inputs.nesting import explained_by_nesting, with_text_list_warning
from cutline.inputs.predictions import Predictions, check_predictions
from cutline.inputs.regression import check_regression, holds_fractions
from cutline.lazy.query import check_query
from cutline.lazy.table import LazyTable, needs_rows
from cutline.lazy.tasks import count_lazily
from cutline.progress import shows_progress
from cutline.readers.files import read_table
from cutline.tasks.binary import Binary
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task, ThresholdArgument

TASKS = ("binary", "multiclass", "multilabel", "regression")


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
) -> Evaluation:
    """Check and count a model's predictions.

    Each column is a list, array, Series or tensor; with `data` it may be a column's name.

    Args:
        actual: The true labels. For several labels a row: 0/1 columns, a sparse matrix, or collections of labels.
            Fractions, with numbers as `predicted`, make it a regression.
        score: One score for each row, or one column for each class: a 2-D array, a table, a list of column
            names, or `{class: column}`. Named columns are matched by name; others follow `labels`, else
            sorted order, as `predict_proba` has them. One column may hold each row's vector, its `{class: score}`
            or a pipeline's `{"label": ..., "score": ...}` records.
        predicted: Predicted labels, where there are no scores or where `score` is their confidence.
        data: A pandas, Polars or Arrow table, or a file's path. A DuckDB relation, Polars LazyFrame or PySpark
            DataFrame is counted in its own engine.
        positive: The positive class. Needed with one score, unless the labels are booleans, 0/1 or -1/1.
        labels: The classes in order, or `{id: name}`. It is the order of score columns without names too.
        weight: How much each row counts.
        fold: Each row's cross-validation fold, for `by_fold`.
        group: Each row's region, device or the like, for `by_group`.
        hierarchy: What parts a class's name into a path, such as "/", or `{child: parent}`.
        task: "binary", "multiclass", "multilabel" or "regression", where the input allows more than one.
        logits: Apply the sigmoid, or the softmax, to the scores first.
        missing: "drop" leaves out rows with a gap, and counts them in `.dropped`.
        threshold: A row is positive when `score >= threshold`. The default is 0.5, or the peak-F1 threshold
            when some score lies outside [0, 1]. Scores in a zone `(low, high)` get no answer; with several
            classes, nor do rows whose confidence is under the threshold. With several labels it may be
            `{label: number}`. In regression it is the tolerance on the absolute error.
        goal: What the model must reach, and what its answers cost.
        name: The page's title.
        ignore: A value of `actual`, or a list of them, such as -100. Those rows are left out, and counted in
            `.dropped`.
        flatten: Take each element of nested lists or of an N-d array as one row: tokens, pixels. Class scores have
            one more axis, the last.
        unknown: "no_answer" counts a predicted value that is missing, or is not a class, as no answer. The classes
            are `labels`, or else those in `actual`.

    >>> import cutline as cl
    >>> ev = cl.evaluate(["ok", "fraud", "ok", "fraud"], [0.2, 0.6, 0.6, 0.9], positive="fraud")
    >>> float(ev.metrics()["roc_auc"])
    0.875
    """
    if task is not None and task not in TASKS:
        raise input_error("task", f"got {task!r}.", f"Pass one of {listed(TASKS)}, or leave it out.", value=task)
    if score is None and predicted is None:
        raise input_error("score", Message("pass the model's scores, or its labels as {predicted}."))
    if score is None and logits:
        raise input_error(
            "logits", "there are no scores to squash.", Message("Pass {score}, or leave {logits:name} out.")
        )
    if unknown not in ("error", "no_answer"):
        raise input_error("unknown", f"got {unknown!r}.", 'Pass "error" or "no_answer".', value=unknown)
    check_nodes(hierarchy)
    actual, score, predicted = (
        list(one) if isinstance(one, Iterator) else to_python(one) for one in (actual, score, predicted)
    )
    columns = {"actual": actual, "predicted": predicted if unknown == "error" else None, "group": group, "fold": fold}
    preview = partial(refuse_ids, task=task, scored=score is not None, **columns)
    table = read_table(data, preview=preview) if isinstance(data, str | PathLike) else LazyTable.of(data)
    if not isinstance(table, LazyTable):
        if flatten:
            given = {"actual": actual, "score": score, "predicted": predicted, "weight": weight}
            flat, table = flatten_arguments(given | {"fold": fold, "group": group}, table, task == "multilabel")
            actual, score, predicted, weight, fold, group = flat.values()
        is_multilabel = task == "multilabel" or (task is None and holds_label_sets(actual, table))
        free_text = unknown == "no_answer"
        if score is None and predicts_with_scores(
            actual, predicted, table, multilabel=is_multilabel, free_text=free_text
        ):
            score, predicted = predicted, None
        if predicted is None and not is_multilabel:
            is_binary = (task == "binary" or positive is not None) and not free_text
            score, predicted = with_top_label(actual, score, labels, table, binary=is_binary)
    elif flatten:
        raise needs_rows("flatten", "taking each element as a row")
    if unknown == "no_answer" and predicted is None:
        raise input_error(
            "unknown",
            "it is about predicted labels, and there are none.",
            Message("Pass {predicted}, or leave it out."),
        )
    amounts = [] if goal is None else cost_columns_of(check_goal(goal))
    common: dict[str, Any] = {"weight": weight, "parts": {"fold": fold, "group": group}, "amounts": amounts}
    of_classes = {"positive": positive, "hierarchy": hierarchy}
    of_labels = {"score": score, "labels": labels, **of_classes}
    of_answers = {"unknown": None if unknown == "error" else unknown}
    maybe_numbers = task is None and all(value is None for value in of_labels.values())
    options = {"labels": labels, "task": task, "logits": logits, "unknown": unknown, **of_classes, **common}

    if isinstance(table, LazyTable):
        query = check_query(actual, score, predicted, table, missing, ignore, **options)
        if task is None and labels is None:
            query = replace(query, checked=with_text_list_warning(query.checked))
        return _warned(count_lazily(query, threshold, amounts, name)).at(threshold, goal)

    aligner = ColumnAligner(table, missing, ignore)
    ev: Task
    if is_multilabel:
        if ignore is not None:
            raise input_error(
                "ignore",
                "these rows have several labels each, and only a whole row can be left out.",
                Message("If they are sequences or masks, pass {flatten} too.", flatten=True),
            )
        _refuse_given(of_classes | of_answers, "multilabel")
        with explained_by_nesting(actual, table, stated=bool(task)):
            sets = check_label_sets(
                actual, score, predicted, aligner, labels=labels, logits=logits, stated=bool(task), **common
            )
        ev = Multilabel.from_rows(sets, name)
    elif task == "regression" or (maybe_numbers and holds_fractions(table.column(actual, "actual"), table)):
        _refuse_given(of_labels | of_answers, "regression")
        ev = Regression.from_rows(check_regression(actual, predicted, aligner, **common), name)
    else:
        with explained_by_nesting(actual, table, stated=bool(task)):
            rows = check_predictions(actual, score, predicted, aligner, **options)
        ev = _classifier(with_text_list_warning(rows) if task is None and labels is None else rows, name)
    return _warned(ev).at(threshold, goal)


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
    return _warned(_classifier(check_matrix(counts, rows, labels, positive), name))


def _classifier(rows: Predictions, name: str | None) -> Task:
    return Binary.from_rows(rows, name) if rows.binary else Multiclass.from_rows(rows, name)


def _refuse_given(arguments: Mapping[str, Any], task: str) -> None:
    for argument, value in arguments.items():
        if value is not None:
            fix = Message("Pass the model's numbers as {predicted}.") if argument == "score" else "Leave it out."
            raise input_error(argument, f"a {task} task takes none.", fix)


def _warned(task: Task) -> Evaluation:
    for message in task.warnings():
        warn(message)
    return Evaluation(task)
