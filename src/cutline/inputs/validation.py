"""Validate the arguments for rows in memory: adapt other tools' outputs, detect the task, and apply its checks."""

from dataclasses import replace

import pandas as pd
from pandas.api.types import is_list_like

from cutline.errors import InputError, Message, input_error
from cutline.inputs.adapters.cells import from_text
from cutline.inputs.adapters.flatten import flatten_columns
from cutline.inputs.adapters.packed_scores import predicts_with_scores, with_top_label
from cutline.inputs.arguments import Arguments, check_unknown
from cutline.inputs.classification import check_predictions
from cutline.inputs.columns.limits import check_distinct
from cutline.inputs.columns.table import Table
from cutline.inputs.diagnostics.nesting import explained_by_nesting
from cutline.inputs.label_sets import LabelSets, check_label_sets, holds_label_sets
from cutline.inputs.predictions import Predictions
from cutline.inputs.regression import RegressionData, check_regression, holds_fractions

CLASS_ARGUMENTS = ("score", "labels", "positive", "hierarchy")  # Only a classifier takes these.


def check_rows(arguments: Arguments, table: Table) -> Predictions | LabelSets | RegressionData:
    """Turn the arguments into the record of their task."""
    if arguments.flatten:
        arguments, table = _flattened(arguments, table)
    task = arguments.task
    is_multilabel = task == "multilabel" or (task is None and holds_label_sets(arguments.actual, table))
    arguments = _with_unpacked_predictions(arguments, table, is_multilabel)
    check_unknown(arguments)

    if not is_multilabel and _is_regression(arguments, table):
        _refuse_arguments(arguments, "regression", *CLASS_ARGUMENTS)
        return check_regression(arguments, table)
    if is_multilabel:
        _refuse_ignore(arguments)
        _refuse_arguments(arguments, "multilabel", "positive", "hierarchy")
    with explained_by_nesting(arguments, table):
        return check_label_sets(arguments, table) if is_multilabel else check_predictions(arguments, table)


def check_first_rows(arguments: Arguments, first_rows: Table) -> None:
    """Refuse a column of IDs by the first rows of a long file, before the wait for the rest."""
    if isinstance(arguments.group, list | tuple) and all(map(first_rows.has, arguments.group)):
        arguments = replace(arguments, group={name: name for name in arguments.group} or None)
    named = {argument: name for argument, name in arguments.limited_columns.items() if first_rows.has(name)}
    if _may_be_regression(arguments, first_rows):
        named = {argument: name for argument, name in named.items() if argument in arguments.parts}
    for argument, name in named.items():
        column = first_rows.column(name, argument).dropna()
        if not is_list_like(from_text(next(iter(column), None))):
            check_distinct(column.astype(str).nunique(), argument)


def _may_be_regression(arguments: Arguments, first_rows: Table) -> bool:
    """Whether the rest of the file could make it a regression. Its first fraction may come late."""
    if arguments.task is not None or arguments.score is not None:
        return arguments.task == "regression"
    try:
        for argument, name in arguments.limited_columns.items():
            if argument not in arguments.parts and first_rows.has(name):
                first_rows.numbers(first_rows.column(name, argument).dropna(), argument)
    except InputError:
        return False
    return True


def _flattened(arguments: Arguments, table: Table) -> tuple[Arguments, Table]:
    columns = arguments.given("actual", "score", "predicted", "weight", "fold", "group", "time", "cluster")
    flat, table = flatten_columns(columns, table, multilabel=arguments.task == "multilabel")
    if table.has(arguments.actual) and isinstance(flat["actual"], pd.Series):
        flat["actual"] = flat["actual"].rename(arguments.actual)  # `relabel` finds the column of labels by this name.
    return replace(arguments, **flat), table


def _with_unpacked_predictions(arguments: Arguments, table: Table, is_multilabel: bool) -> Arguments:
    """Sort a pipeline's records into `score` and `predicted`, whichever of the two they were passed as."""
    actual, score, predicted = arguments.actual, arguments.score, arguments.predicted
    free_text = arguments.accepts_unknown
    if score is None and predicts_with_scores(actual, predicted, table, multilabel=is_multilabel, free_text=free_text):
        score, predicted = predicted, None
    if predicted is None and not is_multilabel:
        binary = arguments.asks_for_binary and not free_text
        score, predicted = with_top_label(
            actual, score, arguments.labels, table, binary=binary, positive=arguments.positive
        )
    return replace(arguments, score=score, predicted=predicted)


def _is_regression(arguments: Arguments, table: Table) -> bool:
    if arguments.task is not None or arguments.given(*CLASS_ARGUMENTS):
        return arguments.task == "regression"
    return holds_fractions(table.column(arguments.actual, "actual"), table)


def _refuse_arguments(arguments: Arguments, task: str, *names: str) -> None:
    """Refuse the named arguments, and `unknown`, none of which this task takes."""
    unwanted = list(arguments.given(*names))
    if arguments.accepts_unknown:
        unwanted.append("unknown")
    for argument in unwanted:
        fix = Message("Pass the model's numbers as {predicted}.") if argument == "score" else "Leave it out."
        raise input_error(argument, f"a {task} task takes none.", fix)


def _refuse_ignore(arguments: Arguments) -> None:
    if arguments.ignore is not None:
        raise input_error(
            "ignore",
            "these rows have several labels each, and only a whole row can be left out.",
            Message("If they are sequences or masks, pass {flatten} too.", flatten=True),
        )
