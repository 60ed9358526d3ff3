"""The row table of a binary or multi-class task. The page finds each row's cell from its class and its score."""

from dataclasses import replace
from typing import Any

import numpy as np

from cutline.inputs.columns.arrays import Floats, Ints, Mask
from cutline.inputs.predictions import Predictions
from cutline.page import schema
from cutline.page.options import Options
from cutline.page.rows.class_scores import add_against_rest, add_top_scores
from cutline.page.rows.ranking import highest_and_lowest, lowest_in_each
from cutline.page.rows.table import row_table, rows_per_cell, rows_that_fit
from cutline.page.slider.axis import at_even_ranks
from cutline.tasks.task import Task
from cutline.thresholds.apply import group_positions, is_zone
from cutline.thresholds.kinds import PerClass, PerGroup


def kept_rows(task: Task, options: Options) -> schema.KeptRows:
    """The most confident rows of every cell at any threshold. Mistakes come first in the budget."""
    options = replace(options, rows=task.most_listed(options.rows))
    # A lazy table lists the first rows of all groups together, so a group's own first rows may be missing.
    is_sample = isinstance(task.threshold, PerGroup | PerClass) and bool(task.rows.source and task.rows.source.is_lazy)
    task = task.with_listed_rows(options.needed_columns, options.rows)
    rows = task.rows
    assert isinstance(rows, Predictions)
    if rows.predicted is None:
        assert rows.score is not None
        if isinstance(task.threshold, PerGroup):
            cells = 2 * group_positions(task.threshold, rows.groups) + rows.actual
            sides = [lowest_in_each(cells, score, options.rows) for score in (rows.score, -rows.score)]
            found, ranks = map(np.concatenate, zip(*sides, strict=True))
        else:
            found, ranks = _binary_candidates(rows.actual, rows.score, options.rows, is_zone(task.threshold))
        wrong = np.ones(len(found), bool)  # Any of them is a mistake at some threshold.
    else:
        found, ranks, wrong = _predicted_candidates(
            rows, rows.predicted, options.rows, isinstance(task.threshold, PerClass)
        )

    capacity = rows_that_fit(class_table(task, found[:: len(found) // 50 + 1], options)) // options.row_tables
    most_wrong = rows_per_cell(ranks[wrong], capacity, options.rows)
    capacity -= int((ranks[wrong] < most_wrong).sum())
    most_right = most_wrong if rows.predicted is None else rows_per_cell(ranks[~wrong], capacity, options.rows)
    kept = np.unique(found[ranks < np.where(wrong, most_wrong, most_right)])
    table = class_table(task, kept, options)
    if options.includes("one_vs_rest"):
        add_against_rest(table, task, kept, options.rows)
    if is_sample:
        most_wrong = most_right = 0
    return {"mostWrong": most_wrong, "mostRight": most_right, **table}


def class_table(task: Task, positions: Ints, options: Options) -> schema.Rows:
    rows = task.rows
    assert isinstance(rows, Predictions)
    table = row_table(task, positions, options)
    add_top_scores(table, task, positions)
    found: Any = {
        **table,
        "actual": rows.actual[positions],
        "predicted": None if rows.predicted is None else rows.predicted[positions],
        "score": None if rows.score is None else rows.score[positions],
    }
    if isinstance(task.threshold, PerGroup):
        found["each"] = group_positions(task.threshold, rows.groups)[positions]
    elif isinstance(task.threshold, PerClass) and rows.predicted is not None:
        found["each"] = rows.predicted[positions]  # The page recodes `predicted` when it folds a hierarchy.
    complete: schema.Rows = found
    return complete


def _binary_candidates(actual: Ints, score: Floats, count: int, has_zone: bool) -> tuple[Ints, Ints]:
    """Positions and their ranks. At any threshold, a cell's first rows are its class's highest or lowest scores."""
    lists = [one for code in (0, 1) for one in highest_and_lowest(actual == code, score, count)]
    if has_zone:  # A review zone can lie anywhere, so it gets a sample that is spread evenly by rank.
        for code in (0, 1):
            own = np.flatnonzero(actual == code)
            lists.append(at_even_ranks(own[score[own].argsort(kind="stable")], min(count, len(own))))
    return np.concatenate(lists), np.concatenate([np.arange(len(one)) for one in lists])


def _predicted_candidates(rows: Predictions, predicted: Ints, count: int, by_class: bool) -> tuple[Ints, Ints, Mask]:
    """Positions, their ranks within their cells, and which of them are kept as mistakes."""
    cells = rows.actual.astype(np.int32) * (len(rows.classes) + 1) + predicted
    found, ranks = lowest_in_each(cells, None if rows.score is None else -rows.score, count)
    wrong = rows.actual[found] != predicted[found]
    if rows.score is None:
        return found, ranks, wrong
    # A cell of rows with no answer lists its class's least confident rows first.
    # With a threshold for each class, those may have any top class.
    least, least_ranks = lowest_in_each(cells if by_class else rows.actual, rows.score, count)
    return np.append(found, least), np.append(ranks, least_ranks), np.append(wrong, np.ones(len(least), bool))
