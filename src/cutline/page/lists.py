"""The rows that a page carries for a task whose cells are no pairs of classes: one list for each cell."""

from functools import singledispatch
from typing import Any

import numpy as np

from cutline.inputs.columns.arrays import Ints
from cutline.page.error_grid import cells_of
from cutline.page.label_counts import swapped
from cutline.page.options import Options
from cutline.page.rows import BUDGET, column_of, first, leading, own_columns, size_of
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression

Lists = dict[tuple[int, int], Ints]  # Positions of rows, by the cell's codes.


def lists(task: Any, options: Options) -> dict[str, Any]:
    if not options.rows:
        return {"lists": {"absent": "withheld"}}
    found = candidates(task, options.rows)
    sample = describe_lists(task, {(-1, -1): np.arange(min(len(task.rows.actual), 20))}, options)
    room = BUDGET * len(sample["index"]) // (size_of(sample) + 45 * len(sample["index"]))
    most = next((k for k in range(options.rows, 0, -1) if sum(min(len(rows), k) for rows in found.values()) <= room), 1)
    return {
        "lists": describe_lists(task, {cell: rows[:most] for cell, rows in found.items()}, options) | {"most": most}
    }


def describe_lists(task: Any, found: Lists, options: Options) -> dict[str, Any]:
    """Each row once. A list's `under` and `over` are the scores that keep a row in it: under, or at least, the cut."""
    pool, score = np.unique(np.concatenate([np.zeros(0, int), *found.values()])), task.rows.score
    shown = task.row_columns(pool, task.threshold)
    if score is not None:
        del shown["predicted"]  # It changes with the threshold.
    described = own_columns(task, pool, options)
    described["columns"][:0] = [column_of(name.title(), as_text(values)) for name, values in shown.items()]
    return described | {
        "lists": [
            {
                "cell": (missed, added),
                "rows": pool.searchsorted(rows),
                "under": None if score is None or missed in (-1, added) else score[rows, missed],
                "over": None if score is None or added < 0 else score[rows, added],
            }
            for (missed, added), rows in found.items()
        ]
    }


def as_text(values: Any) -> Any:
    """Sets of labels as text, and anything else as it is."""
    if values.dtype != object:
        return values
    return [", ".join(map(str, one)) or "no label" if isinstance(one, tuple) else str(one) for one in values]


@singledispatch
def candidates(task: Any, most: int) -> Lists:
    """The rows that head each cell at any threshold. (-1, -1) is the list of the whole."""
    raise TypeError(type(task))


@candidates.register
def _(task: Regression, most: int) -> Lists:
    (actual, predicted), errors = cells_of(task), task.errors.absolute
    rows, ranks = leading(actual * 128 + predicted, -errors, most)
    cells = np.split(rows, np.flatnonzero(ranks == 0)[1:])
    whole = {(-1, -1): first(np.arange(len(errors)), -errors, most)}
    return whole | {(int(actual[rows[0]]), int(predicted[rows[0]])): rows for rows in cells}


@candidates.register
def _(task: Multilabel, most: int) -> Lists:
    labels, score = range(len(task.labels)), task.rows.score
    cells = [*((one, side) for one in labels for side in (one, -1)), *((-1, one) for one in labels), *swapped(task)]
    found = {}
    for missed, added in cells:
        if score is None:
            actual, predicted = (None if code < 0 else code for code in (missed, added))
            found[missed, added] = task.cell_rows(actual, predicted, None)[:most]
            continue
        has = task.rows.actual.column
        inside = (has(missed) if missed >= 0 else True) & (~has(added) if added not in (-1, missed) else True)
        rows = np.flatnonzero(inside)
        doubt: Any = (0 if missed in (-1, added) else score[rows, missed]) - (0 if added < 0 else score[rows, added])
        found[missed, added] = first(rows, doubt, most)
    return found
