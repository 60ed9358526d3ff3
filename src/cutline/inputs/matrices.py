"""Validate a confusion matrix of counts, and turn each of its cells into one weighted row."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import input_error, listed
from cutline.inputs.columns.arrays import Floats
from cutline.inputs.columns.labels import Classes
from cutline.inputs.predictions import Predictions
from cutline.inputs.task_choice import choose_task


def check_matrix(counts: Any, rows: str, labels: Any, positive: Any) -> Predictions:
    if rows not in ("actual", "predicted"):
        raise input_error(
            "rows", f"got {rows!r}.", 'Say what the matrix\'s rows are: "actual" or "predicted".', value=rows
        )
    named = isinstance(counts, pd.DataFrame) and not isinstance(counts.columns, pd.RangeIndex)
    if labels is None and not named:
        raise input_error("labels", "a bare matrix does not name its classes.", "Pass labels=, in its order.")
    classes = Classes.listed(labels) if labels is not None else _classes_of(counts)
    values = _numbers(counts)
    if named:
        row_codes, column_codes = ([classes.code(name, "counts") for name in axis] for axis in counts.axes)
    elif values.shape == (len(classes), len(classes)):
        row_codes = column_codes = list(range(len(classes)))
    else:
        raise input_error(
            "counts",
            f"has shape {values.shape} for {len(classes):,} labels ({listed(classes.names)}).",
            "Pass one row and one column for each label.",
        )
    row, column = values.nonzero()
    weight = values[row, column]
    actual, predicted = np.array(row_codes)[row], np.array(column_codes)[column]
    if rows == "predicted":
        actual, predicted = predicted, actual
    weight = weight.astype(np.int64) if (weight == weight.round()).all() else weight
    cells = Predictions(classes, False, actual, predicted, weight=weight, squares=weight)  # A count of n is n rows.
    warnings = _totals_warnings(values, classes.names[row_codes[-1]])
    return choose_task(replace(cells, warnings=warnings), None, positive)


def _totals_warnings(values: Floats, last: Any) -> tuple[str, ...]:
    """Real counts can add up like totals by chance, so this is only a warning."""
    if values.size <= 4 or not all(np.allclose(one[:-1].sum(axis=0), one[-1], 1e-9, 0) for one in (values, values.T)):
        return ()
    return (
        f"The last row and column of counts are the sums of the others, but {last!r} is counted as a class. "
        "If they are totals, leave them out, as pandas.crosstab does without margins=True.",
    )


def _classes_of(counts: pd.DataFrame) -> Classes:
    if counts.index.intersection(counts.columns).empty:
        raise input_error(
            "counts",
            f"its rows ({listed(counts.index, 3)}) and columns ({listed(counts.columns, 3)}) share no class.",
            "Name them alike, or pass counts.to_numpy() with labels=.",
        )
    return Classes.listed(list(dict.fromkeys([*counts.index, *counts.columns])))


def _numbers(counts: Any) -> Floats:
    try:
        values = np.array(counts, np.float64, ndmin=2)
    except (TypeError, ValueError):
        raise input_error("counts", "is not a table of numbers.", "Pass rows of equal length.") from None
    if (bad := ~np.isfinite(values) | (values < 0)).any():
        row, column = np.argwhere(bad)[0][-2:]
        raise input_error("counts", f"row {row}, column {column} is {values[bad][0]:g}.", "Pass counts of 0 or more.")
    if not values.any():
        raise input_error("counts", "every cell is 0.", "Pass at least one count.")
    return values
