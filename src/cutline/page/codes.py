"""Converts a selected cell between the user's class names and the page's integer codes."""

from functools import singledispatch
from itertools import pairwise
from typing import Any

from cutline.errors import InputError
from cutline.inputs.columns.labels import NO_ANSWER
from cutline.page.error_grid import grid_edges
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task


@singledispatch
def encode_cell(task: Task, actual: Any, predicted: Any) -> list[int]:
    if actual is None or predicted is None:
        raise InputError("a cell has both an actual and a predicted class. Pass both, or None.")
    return list(task.cell_codes(actual, predicted))


@singledispatch
def decode_cell(task: Task, codes: list[int]) -> tuple[Any, ...]:
    """The code −1 stands for a side that is left out, and gives None."""
    names = [*task.labels, NO_ANSWER]
    return tuple(None if code == -1 else names[code] for code in codes)


@encode_cell.register
def _(task: Multilabel, actual: Any, predicted: Any) -> list[int]:
    if actual is None and predicted is None:
        raise InputError("name a missed label, an added one or both, or pass None.")
    return [-1 if code is None else code for code in task.cell_codes(actual, predicted)]


@encode_cell.register
def _(task: Regression, actual: Any, predicted: Any) -> list[int]:
    edges = grid_edges(task).tolist()
    ranges: list[Any] = list(pairwise(edges))
    if not all(side in ranges for side in task.cell_codes(actual, predicted)):
        raise InputError(
            f"pass two ranges of the heatmap, such as {ranges[len(ranges) // 2]}. "
            "For any others, call .evaluation.rows()."
        )
    return [ranges.index(side) for side in task.cell_codes(actual, predicted)]


@decode_cell.register
def _(task: Regression, codes: list[int]) -> tuple[Any, ...]:
    edges = grid_edges(task).tolist()
    return tuple((edges[code], edges[code + 1]) for code in codes)
