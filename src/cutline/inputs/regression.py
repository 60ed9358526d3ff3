"""The door for regression: actual and predicted numbers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import InputError
from cutline.inputs.aligner import ColumnAligner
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
    if isinstance(first, str) and table.labels(["1"]) == ["1"]:  # Text is a label, but in a file of nothing else.
        return False
    try:
        table.numbers(column.head(100), "actual")  # Most labels fail here, and spare a pass over all the rows.
        values = table.numbers(column, "actual")
    except InputError:
        return False
    return bool((np.modf(values)[0] ** 2 > 0).any())


def check_regression(actual: Any, predicted: Any, aligner: ColumnAligner, **others: Any) -> RegressionData:
    if aligner.ignore:
        table = aligner.table
        unwanted = Table().numbers(pd.Series(aligner.ignore, dtype=object), "ignore")
        values = table.numbers(table.column(actual, "actual"), "actual")
        aligner.leave_out(np.isin(values, unwanted) | (np.isnan(values) & np.isnan(unwanted).any()))
    sides = {"actual": actual, "predicted": predicted}
    columns = {name: aligner.table.column(given, name) for name, given in sides.items()}
    numbers = [aligner.numbers(name, sides[name], column) for name, column in columns.items()]
    single = frozenset(
        name
        for name, column in columns.items()
        if pd.api.types.is_float_dtype(column) and column.head(0).to_numpy().dtype == np.float32
    )
    common = aligner.finish(**others)
    kept = common["source"].kept
    truth, estimate = (values if kept is None else values[kept] for values in numbers)
    return RegressionData(Classes((), ()), False, truth, estimate, single=single, **common)
