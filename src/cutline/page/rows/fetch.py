"""The rows behind a count on the page, as a widget fetches them from the kernel."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cutline.inputs.columns.arrays import Ints
from cutline.page.codes import decode_cell
from cutline.page.options import Options
from cutline.page.rows.by_cell import ALL_ROWS, RowsByCell, cell_table, leading_columns, wrong_label_lists
from cutline.page.rows.by_class import class_table
from cutline.page.rows.class_scores import against_rest, class_column
from cutline.page.rows.search import Columns, search_and_sort
from cutline.tasks.classifier import Classifier
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task

MAX_SEARCHED = 10_000  # The most rows that are fetched from a lazy table, to search or sort them.

RowSet = Mapping[str, Any]  # As the type of this name in the front end's model/context.ts.


def fetch_rows(task: Task, request: Mapping[str, Any], options: Options) -> dict[str, Any]:
    """A row table of the first `count` rows of a `set` that match the `search`, in the order of the `sort`."""
    row_set, count = request["set"], request["count"]
    search, sort = request.get("search", ""), request.get("sort")
    positions = _positions(task, row_set)
    matches, only_among = task.row_count(positions), None

    most = MAX_SEARCHED if search or sort else count
    if row_set["kind"] == "cell":
        listed = task.with_listed_rows(options.needed_columns, most, _cell_codes(task, row_set))
    else:
        listed = task.with_first_rows(positions, options.needed_columns, most)
    if listed is not task:
        positions = _positions(listed, row_set)

    if row_set["kind"] == "rest" and class_column(task, row_set["code"]) is None:
        only_among = 0
    elif search or sort:
        only_among = len(positions) if len(positions) < matches else None
        positions = positions[search_and_sort(_columns(listed, row_set, positions, options), search, sort)]
        matches = len(positions)
    return {**_table(listed, row_set, positions[:count], options), "matches": matches, "onlyAmong": only_among}


def _cell_codes(task: Task, row_set: RowSet) -> tuple[Any, Any]:
    return task.cell_codes(*decode_cell(task, row_set["cell"]))


def _positions(task: Task, row_set: RowSet) -> Ints:
    if row_set["kind"] == "cell":
        return task.cell_rows(*_cell_codes(task, row_set), task.threshold)
    if row_set["kind"] == "mistakes":
        return task.wrong_rows(task.threshold)
    if row_set["kind"] == "rest":
        return _against_rest_positions(task, row_set)
    if row_set["kind"] == "distance":
        return _mistakes_in_cells(task, row_set["cells"])
    code = row_set["code"]
    if isinstance(task, Multilabel):
        return np.concatenate([task.cell_rows(code, added, task.threshold) for added in (code, None)])
    assert isinstance(task, Classifier)
    actual, predicted = (None, code) if row_set["count"] == "fp" else (code, None)
    positions = task.cell_rows(actual, predicted, task.threshold)
    return positions if row_set["count"] == "rows" else positions[~task.is_right(task.threshold)[positions]]


def _mistakes_in_cells(task: Task, cells: list[list[int]]) -> Ints:
    assert isinstance(task, Classifier)
    wrong, size = task.wrong_rows(task.threshold), len(task.labels)
    codes = task.rows.actual[wrong].astype(np.int64) * size + task.answers(task.threshold)[wrong]
    return wrong[np.isin(codes, [actual * size + predicted for actual, predicted in cells])]


def _against_rest_positions(task: Task, row_set: RowSet) -> Ints:
    column = class_column(task, row_set["code"])
    if column is None:
        return np.zeros(0, int)
    positive, score = column
    is_actual, is_predicted = (side == 0 for side in row_set["cell"])
    flagged = score >= (1 if row_set["threshold"] is None else row_set["threshold"])
    positions = np.flatnonzero((positive == is_actual) & (flagged == is_predicted))
    return positions[np.argsort(-score[positions] if is_predicted else score[positions], kind="stable")]


def _table(task: Task, row_set: RowSet, positions: Ints, options: Options) -> Mapping[str, Any]:
    """A table with lists has the rows' order in its first list."""
    table: Mapping[str, Any]
    if isinstance(task, Multilabel | Regression):
        missed, added = row_set["cell"] if row_set["kind"] == "cell" else ALL_ROWS
        lists: RowsByCell = {(missed, added): positions}
        if isinstance(task, Multilabel) and row_set["kind"] == "mistakes":
            lists |= wrong_label_lists(task, positions)
        table, positions = cell_table(task, lists, options), np.sort(positions)
    else:
        table = class_table(task, positions, options)
    if row_set["kind"] == "rest":
        return {**table, "againstRest": against_rest(task, positions, [row_set["code"]], len(positions))}
    return table


def _columns(task: Task, row_set: RowSet, positions: Ints, options: Options) -> Columns:
    """These rows' values, under the keys that the page gives its columns."""
    assert task.rows.source is not None
    frame = task.rows.source.take(positions, options.columns)
    own = [values for _, values in frame.items()]
    columns: Columns = {"index": frame.index.to_flat_index()}
    if isinstance(task, Multilabel | Regression):
        own = [*leading_columns(task, positions).values(), *own]
    else:
        columns.update(task.row_columns(positions, task.threshold).items())
    columns.update(enumerate(own))

    if row_set["kind"] == "rest" and (column := class_column(task, row_set["code"], positions)):
        columns["rest"] = column[1]
    elif isinstance(task, Multilabel) and row_set["kind"] == "mistakes":
        columns["wrong"] = _wrong_label_texts(task, positions)
    elif isinstance(task, Multilabel) and row_set["kind"] == "cell" and task.rows.score is not None:
        for key, code in zip(("under", "over"), row_set["cell"], strict=True):
            if code >= 0:
                columns[key] = task.rows.score[positions, code].astype(np.float64)
    return columns


def _wrong_label_texts(task: Multilabel, positions: Ints) -> list[str]:
    outcome, names = task.outcome(task.threshold), task.label_index()
    rows = zip(outcome.added[positions].named(names), outcome.missed[positions].named(names), strict=True)
    return [
        ", ".join(sorted([*(f"added {label}" for label in added), *(f"missed {label}" for label in missed)]))
        for added, missed in rows
    ]
