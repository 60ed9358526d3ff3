"""The row table of a multi-label or regression task. It comes with a list of the rows in each cell."""

from typing import Any, TypeAlias

import numpy as np

from cutline.inputs.columns.arrays import Ints
from cutline.page import schema
from cutline.page.error_grid import cells_of
from cutline.page.label_counts import swapped
from cutline.page.options import Options
from cutline.page.rows.class_scores import add_against_rest, add_top_scores
from cutline.page.rows.ranking import lowest, lowest_in_each
from cutline.page.rows.table import row_table, rows_per_cell, rows_that_fit, task_column
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression

RowsByCell: TypeAlias = dict[schema.Cell, Ints]
ALL_ROWS = (-1, -1)
LIST_ENTRY_BYTES = 45  # A row's position and its two scores in a cell's list.


def kept_lists(task: Multilabel | Regression, options: Options) -> schema.KeptLists:
    """The first rows of every cell at any threshold."""
    found = candidates(task, options.rows)
    sample = cell_table(task, {ALL_ROWS: np.arange(min(task.rows.size, 20))}, options)
    ranks = np.concatenate([np.arange(len(rows)) for rows in found.values()])
    capacity = rows_that_fit(sample, LIST_ENTRY_BYTES) // options.row_tables
    most = max(rows_per_cell(ranks, capacity, options.rows), 1)
    kept = {cell: rows[:most] for cell, rows in found.items()}
    table = cell_table(task, kept, options)
    if isinstance(task, Multilabel):
        add_against_rest(table, task, np.unique(np.concatenate(list(kept.values()))), most)
    return {**table, "most": most}


def cell_table(task: Multilabel | Regression, found: RowsByCell, options: Options) -> schema.Lists:
    """The table holds each row once, however many cells list it."""
    positions, score = np.unique(np.concatenate([np.zeros(0, int), *found.values()])), task.rows.score
    leading = [task_column(name.title(), values) for name, values in leading_columns(task, positions).items()]
    lists: list[schema.CellList] = [
        {
            "cell": (missed, added),
            "rows": positions.searchsorted(rows),
            "under": None if score is None or missed in (-1, added) else score[rows, missed],
            "over": None if score is None or added < 0 else score[rows, added],
        }
        for (missed, added), rows in found.items()
    ]
    table = row_table(task, positions, options, leading)
    add_top_scores(table, task, positions)
    return {**table, "lists": lists}


def leading_columns(task: Multilabel | Regression, positions: Ints) -> dict[str, Any]:
    """The columns that come before those that the user named."""
    columns = task.row_columns(positions, task.threshold)
    if task.rows.score is not None:
        del columns["predicted"]  # It changes with the threshold.
    return columns


def candidates(task: Multilabel | Regression, count: int) -> RowsByCell:
    """The first `count` rows of each cell."""
    return _regression_candidates(task, count) if isinstance(task, Regression) else _label_candidates(task, count)


def wrong_label_lists(task: Multilabel, positions: Ints) -> RowsByCell:
    """These rows, under each label that they miss and each that they add."""
    outcome = task.outcome(task.threshold)
    missed, added = outcome.missed[positions], outcome.added[positions]
    lists = {(code, -1): positions[missed.rows_of(code)] for code in np.unique(missed.label).tolist()}
    return lists | {(-1, code): positions[added.rows_of(code)] for code in np.unique(added.label).tolist()}


def _regression_candidates(task: Regression, count: int) -> RowsByCell:
    (actual, predicted), errors = cells_of(task), task.errors.absolute
    positions, ranks = lowest_in_each(actual * 128 + predicted, -errors, count)  # A side has fewer than 128 bins.
    found = {ALL_ROWS: lowest(np.arange(len(errors)), -errors, count)}
    for rows in np.split(positions, np.flatnonzero(ranks == 0)[1:]):
        found[int(actual[rows[0]]), int(predicted[rows[0]])] = rows
    return found


def _label_candidates(task: Multilabel, count: int) -> RowsByCell:
    labels, score = range(len(task.labels)), task.rows.score
    cells = [*((one, side) for one in labels for side in (one, -1)), *((-1, one) for one in labels), *swapped(task)]
    found = {}
    for missed, added in cells:
        if score is None:
            actual, predicted = (None if code < 0 else code for code in (missed, added))
            found[missed, added] = task.cell_rows(actual, predicted, None)[:count]
            continue
        rows = task.rows.actual.rows_of(missed) if missed >= 0 else _highest_scoring(task, added, count)
        if added not in (-1, missed):
            rows = rows[~task.rows.actual.column(added)[rows]]
        # The most confident rows have the lowest score for the missed label, and the highest for the added one.
        keys: Any = 0 if missed in (-1, added) else score[:, missed].take(rows).astype(np.float64)
        if added >= 0:
            keys = keys - score[:, added].take(rows)
        found[missed, added] = lowest(rows, keys, count)
    return found


def _highest_scoring(task: Multilabel, code: int, count: int) -> Ints:
    """The rows whose score for a label reaches the `count` highest scores of the rows that lack it."""
    highest = task.counts.sweeps[code].negatives.scores[-max(count, 1) :]
    return np.flatnonzero(task.counts.score[:, code] >= highest.min(initial=np.inf))
