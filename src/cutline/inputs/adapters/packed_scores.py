"""Unpack a column that holds all of each row's scores into score columns, or into a label and its confidence."""

from collections.abc import Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import counted, input_error
from cutline.inputs.adapters.cells import class_number, from_text, row_of_scores
from cutline.inputs.columns.arrays import Column, Floats, as_cells, first_cell, is_missing, is_sequence, to_python
from cutline.inputs.columns.limits import check_width
from cutline.inputs.columns.table import Table

EVERY_SCORE = "Pass every label's score, as a pipeline gives them with top_k=None."
SOME_SCORES = (
    "Some rows have scores for only some labels. The others count as 0, which changes the AUCs and the results at "
    f"low thresholds. {EVERY_SCORE}"
)


def values_of(given: Any, table: Table, argument: str) -> Any:
    """The column that `given` names, as its table holds it, or else `given`."""
    return table.native(given, argument) if table.has(given) else given


def is_packed(values: Any) -> bool:
    """Whether each row holds a vector of scores, or scores by name."""
    cell = from_text(first_cell(values))
    return is_sequence(cell) or isinstance(cell, Mapping) or hasattr(cell, "toArray")


def holds_scores_by_name(values: Any) -> bool:
    return _by_name(first_cell(values)) is not None


def unpack(values: Any, table: Table, argument: str) -> tuple[list[Column], list[Any] | None, tuple[str, ...]]:
    """The score columns, their names if they have any, and warnings."""
    cells = as_cells(values, argument)
    rows = _rows(cells, table, argument)
    names: list[Any] | None = None
    warnings: tuple[str, ...] = ()
    if isinstance(first_cell(rows), Mapping):
        names = list(dict.fromkeys(name for row in rows if row for name in row))
        check_width(len(names), argument)
        if any(row is not None and len(row) < len(names) for row in rows):
            if any(isinstance(one, float) and not 0 <= one <= 1 for row in rows if row for one in row.values()):
                raise input_error(argument, "some rows lack some labels, and these are not probabilities.", EVERY_SCORE)
            warnings = (SOME_SCORES,)
        rows = [None if row is None else [row.get(name, 0.0) for name in names] for row in rows]
    width = len(first_cell(rows))
    check_width(width, argument)
    if (uneven := np.array([row is not None and len(row) != width for row in rows])).any():
        detail = f"but the first row has {counted(width, 'score')}"
        raise table.row_error(argument, cells, uneven, "Give every row one score for each class.", detail)
    matrix = _matrix([[np.nan] * width if row is None else row for row in rows])
    # A text table would mistake a column of objects that has one of its names for its own text.
    name = None if matrix.dtype == object else cells.name
    return [pd.Series(column, cells.index, matrix.dtype, name) for column in matrix.T], names, warnings


def predicts_with_scores(actual: Any, predicted: Any, table: Table, *, multilabel: bool, free_text: bool) -> bool:
    """Whether `predicted` holds scores by name, as a pipeline's predictions do, and so belongs in `score`."""
    cell = first_cell(values_of(predicted, table, "predicted"))
    if isinstance(cell, str) and (free_text or isinstance(from_text(_first_label(actual, table)), Mapping)):
        return False  # A reply or a class may be written in JSON.
    row = _by_name(cell)
    if not row or not all(isinstance(one, Real | Decimal | None) for one in row.values()):
        return False
    return not multilabel or _is_record(cell) or any(isinstance(to_python(one), float) for one in row.values())


def with_top_label(
    actual: Any, score: Any, labels: Any, table: Table, *, binary: bool, positive: Any
) -> tuple[Any, Any]:
    """Return `score` and `predicted`, for rows that each have one class.

    Rows that name only their best classes give a predicted label and its confidence, as the other scores are unknown.
    """
    values = values_of(score, table, "score")
    if not holds_scores_by_name(values):
        return score, None
    cells = as_cells(values, "score")
    rows = _rows(cells, table, "score")
    names = {name for row in rows if row for name in row}
    one_column = len(names) == 1 and not _is_record(first_cell(values))  # {"spam": 0.9} is one class's score.
    if one_column or (len(names) > 1 and all(row is None or len(row) == len(names) for row in rows)):
        return score, None
    tops, confidences = _top_labels(rows, cells, table)
    if binary and len(names) == 1 and (confidences < 0.5).any() and _is_positive(next(iter(names)), positive):
        return score, None  # The better of two classes never scores under 0.5, so this is one class's score.
    example_id = next(iter(labels), None) if isinstance(labels, Mapping) else _first_label(actual, table)
    if isinstance(to_python(example_id), int | float):
        tops = np.fromiter(map(class_number, tops), object)
    index = cells.index if isinstance(values, pd.Series) else None
    answers = pd.unique(tops[~np.isnan(confidences)])
    if binary and len(answers) == 2 and np.nanmin(confidences) > 0.5 and np.nanmax(confidences) <= 1:
        both = {name: np.where(tops == name, confidences, 1 - confidences) for name in answers}
        return both if index is None else pd.DataFrame(both, index), None
    if index is None:
        return confidences, tops
    return pd.Series(confidences, index, name=cells.name), pd.Series(tops, index, object, cells.name)


def _is_positive(name: Any, positive: Any) -> bool:
    return bool(class_number(name) == class_number(1 if positive is None else positive))


def _top_labels(rows: list[Any], cells: Column, table: Table) -> tuple[Any, Floats]:
    """Each row's best label and its score. Both are missing where one of the row's scores is."""
    tops, confidences = np.full(len(rows), None), np.full(len(rows), np.nan)
    for position, row in enumerate(rows):
        if not row or any(map(is_missing, row.values())):
            continue
        try:
            scores = {name: float(one) for name, one in row.items()}
        except (TypeError, ValueError):
            bad = np.arange(len(rows)) == position
            raise table.row_error("score", cells, bad, "Fix it.", "whose scores are not numbers") from None
        tops[position] = top = max(scores, key=scores.__getitem__)
        confidences[position] = scores[top]
    return tops, confidences


def _first_label(actual: Any, table: Table) -> Any:
    return table.labels([to_python(first_cell(values_of(actual, table, "actual")))])[0]


def _by_name(cell: Any) -> Mapping[Any, Any] | None:
    try:
        row = row_of_scores(cell)
    except (ValueError, TypeError, LookupError):
        return None  # The error is reported later, when all the rows are read.
    return row if isinstance(row, Mapping) else None


def _is_record(cell: Any) -> bool:
    """Whether scores by name came as a pipeline's records, as opposed to a plain `{class: value}`."""
    cell = from_text(cell)
    return not isinstance(cell, Mapping) or "score" in cell or "scores" in cell


def _rows(cells: Column, table: Table, argument: str) -> list[Any]:
    """Read every cell as a vector, or every cell as a dict. A missing row is None."""
    rows: list[Any] = []
    unreadable = np.zeros(len(cells), bool)
    for position, cell in enumerate(cells):
        try:
            rows.append(None if is_missing(cell) else row_of_scores(cell))
        except (ValueError, TypeError, LookupError):
            rows.append(None)
            unreadable[position] = True
    if isinstance(first_cell(rows), Mapping):
        rows = [{} if is_sequence(row) and not len(row) else row for row in rows]
        unreadable |= [not (row is None or isinstance(row, Mapping)) for row in rows]
        if not unreadable.any():
            rows = _without_absent_fields(rows)
    else:
        unreadable |= [not (row is None or (is_sequence(row) and not any(map(is_sequence, row[:1])))) for row in rows]
    if unreadable.any():
        fix = "Give every row a list of numbers, or every row its labels, each once with its score."
        raise table.row_error(argument, cells, unreadable, fix, "which is not one score for each class")
    return rows


def _without_absent_fields(rows: list[Any]) -> list[Any]:
    """A struct column has a null for each class that a row leaves out. If any row is complete, a null is missing."""
    if not all(any(score is None for score in row.values()) for row in rows if row):
        return rows
    return [row and ({name: score for name, score in row.items() if score is not None} or None) for row in rows]


def _matrix(rows: list[Any]) -> Any:
    """A numeric array if possible. Otherwise an array of objects, so that a later check can name the bad row."""
    try:
        matrix = np.array(rows)
    except ValueError:
        matrix = np.array([], object)
    return matrix if matrix.dtype.kind in "biuf" else pd.DataFrame(map(list, rows), dtype=object).to_numpy()
