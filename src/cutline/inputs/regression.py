"""Validate the arguments of a regression: actual and predicted numbers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import InputError
from cutline.inputs.aligner import ColumnAligner
from cutline.inputs.arguments import Arguments
from cutline.inputs.columns.arrays import Column, Floats, Mask
from cutline.inputs.columns.labels import Classes
from cutline.inputs.columns.table import Table
from cutline.inputs.rows import Rows


@dataclass(frozen=True, eq=False)
class RegressionData(Rows):
    actual: Floats
    predicted: Floats
    score: None = None
    single: frozenset[str] = frozenset()  # Which of "actual" and "predicted" came in float32.

    def differs(self, other: "RegressionData") -> Mask:
        return np.asarray(self.actual != other.actual)


def holds_fractions(column: Column, table: Table) -> bool:
    if column.dtype.kind not in "fO" or isinstance(column.dtype, pd.CategoricalDtype):
        return False
    first = next(iter(column.head(100).dropna()), None)
    if isinstance(first, str) and table.labels(["1"]) == ["1"]:  # Text is a label, except in a text file.
        return False
    try:
        table.numbers(column.head(100), "actual")  # Most labels fail here, which saves a full pass.
        values = table.numbers(column, "actual")
    except InputError:
        return False
    return bool((np.modf(values)[0] ** 2 > 0).any())


def check_regression(arguments: Arguments, table: Table) -> RegressionData:
    aligner = ColumnAligner(arguments, table)
    if aligner.ignore:
        aligner.ignore_rows(ignored_numbers(table.column(arguments.actual, "actual"), aligner.ignore, table))
    given = arguments.given("actual", "predicted")
    columns = {name: table.column(values, name) for name, values in given.items()}
    numbers = [aligner.add_numbers(name, given[name], column) for name, column in columns.items()]
    single = frozenset(name for name, column in columns.items() if _is_float32(column))
    shared = aligner.finish()
    kept = shared["source"].kept
    actual, predicted = (values if kept is None else values[kept] for values in numbers)
    return RegressionData(Classes((), ()), False, actual, predicted, single=single, **shared)


def ignored_numbers(actual: Column, ignore: list[Any], table: Table) -> Mask:
    """Which rows have one of these numbers as their actual value."""
    ignored = Table().numbers(pd.Series(ignore, dtype=object), "ignore")
    values = table.numbers(actual, "actual")
    return np.asarray(np.isin(values, ignored) | (np.isnan(values) & np.isnan(ignored).any()))


def _is_float32(column: Column) -> bool:
    return pd.api.types.is_float_dtype(column) and column.head(0).to_numpy().dtype == np.float32
