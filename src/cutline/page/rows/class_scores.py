"""What a row table holds of its rows' scores for each class or label."""

from collections.abc import Sequence

import numpy as np

from cutline.inputs.columns.arrays import Floats, Ints, Mask, row_batches
from cutline.inputs.predictions import Predictions
from cutline.page import schema
from cutline.page.rows.ranking import highest_and_lowest
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.task import Task

ALL = slice(None)
TOP_SCORES = 3
MAX_AGAINST_REST = 2_000  # Rows, over all classes.


def add_top_scores(table: schema.Listed, task: Task, positions: Ints) -> None:
    scores = _class_scores(task)
    if scores is not None:
        found = [_highest(scores[positions[batch]]) for batch in row_batches(len(positions), scores.shape[1])]
        classes = np.concatenate(found)
        top = scores[positions[:, None], classes].tolist()
        table["top"] = {"classes": classes, "scores": [[_rounded(score) for score in row] for row in top]}


def _highest(scores: Floats) -> Ints:
    """Each row's columns with the highest scores, in order. It overwrites those scores, and needs no sort."""
    columns = np.empty((len(scores), min(TOP_SCORES, scores.shape[1])), np.intp)
    for place in range(columns.shape[1]):
        columns[:, place] = scores.argmax(axis=1)
        scores[np.arange(len(scores)), columns[:, place]] = -np.inf
    return columns


def add_against_rest(table: schema.Listed, task: Task, positions: Ints, most: int) -> None:
    """Lets a page list some of its rows for each cell of each class's own 2×2 matrix."""
    codes = range(len(task.labels))
    count = min(most, MAX_AGAINST_REST // (4 * max(len(codes), 1)))
    if count and (found := against_rest(task, positions, codes, count)):
        table["againstRest"] = found


def against_rest(task: Task, positions: Ints, codes: Sequence[int], count: int) -> list[schema.AgainstRest]:
    """For each class, the `count` highest and lowest scores among these rows of that class, and among the others."""
    found: list[schema.AgainstRest] = []
    for code in codes:
        if column := class_column(task, code, positions):
            positive, score = column
            ends = [rows for side in (positive, ~positive) for rows in highest_and_lowest(side, score, count)]
            rows = np.unique(np.concatenate(ends))
            found.append({"code": code, "rows": rows, "positive": positive[rows].astype(int), "score": score[rows]})
    return found


def class_column(task: Task, code: int, positions: Ints | slice = ALL) -> tuple[Mask, Floats] | None:
    """Whether each row is of a class, and its score for it. A label that has no scores gets 1 where it is predicted."""
    scores = _class_scores(task)
    if isinstance(task, Multilabel):
        if scores is not None:
            return task.rows.actual.column(code)[positions], np.asarray(scores[positions, code], np.float64)
        assert task.rows.predicted is not None
        return task.rows.actual.column(code)[positions], task.rows.predicted.column(code)[positions].astype(float)
    if scores is None:
        return None
    assert isinstance(task.rows, Predictions)
    return task.rows.actual[positions] == code, np.asarray(scores[positions, code], np.float64)


def _class_scores(task: Task) -> Floats | None:
    if isinstance(task, Multilabel):
        return task.rows.score
    return task.rows.class_scores if isinstance(task.rows, Predictions) else None


def _rounded(score: float) -> float:
    """Six digits keep the page small. A score that they would round to 1 stays whole."""
    rounded = float(f"{score:.6g}")
    return score if rounded == 1 else rounded
