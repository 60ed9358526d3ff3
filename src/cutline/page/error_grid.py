"""Bins a regression's rows into two grids: actual against predicted values, and errors against predicted values."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from cutline.formatting import count_text, significant
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.page import schema
from cutline.page.slider.axis import at_even_ranks, steps_around
from cutline.page.wording import with_minus
from cutline.tasks.regression import Regression

BINS = 32


class Edges(NamedTuple):
    """The edges of the bins on one axis. The two differ only where the outer bins take in far outliers."""

    drawn: Floats
    true: Floats


def grid_edges(task: Regression) -> Floats:
    """The edges of the ranges that the heatmap's cells stand for. They are the same on both axes."""
    return _value_edges(task).true


def cells_of(task: Regression) -> tuple[Ints, Ints]:
    """Each row's bin of actual values, and its bin of predicted values."""
    edges = grid_edges(task)
    return task.cached("cells", lambda: (_bins(edges, task.rows.actual), _bins(edges, task.rows.predicted)))


def describe_grids(task: Regression) -> schema.Residuals:
    actual, predicted = cells_of(task)
    errors = task.rows.predicted - task.rows.actual
    value_edges, error_edges = _value_edges(task), _error_edges(task)
    return {
        "cells": _describe_cells(task, predicted, actual, value_edges, "Actual"),
        "errors": _describe_cells(task, predicted, _bins(error_edges.true, errors), error_edges, "Error"),
        "values": value_edges.drawn[[0, -1]],
        "reach": error_edges.drawn[[0, -1]],
        "edges": value_edges.true,
        "clipped": not all(np.array_equal(edges.drawn, edges.true) for edges in (value_edges, error_edges)),
    }


def on_grid_of(part: Regression, whole: Regression) -> Regression:
    """A part whose cells are those of all rows."""
    return replace(part, cache={**part.cache, "edges": _value_edges(whole), "error edges": _error_edges(whole)})


def grid_counts(part: Regression, whole: Regression) -> list[schema.Numbers]:
    """The part's count for each of the `cells`, and each of the `errors`, that `describe_grids` gives for all rows."""
    occupied = whole.cached("occupied cells", lambda: [np.flatnonzero(counts) for counts in _dense_counts(whole)])
    return [counts[cells] for counts, cells in zip(_dense_counts(on_grid_of(part, whole)), occupied, strict=True)]


def _dense_counts(task: Regression) -> list[Any]:
    (actual, predicted), width = cells_of(task), len(grid_edges(task)) - 1
    error_edges = _error_edges(task).true
    errors = _bins(error_edges, task.rows.predicted - task.rows.actual)
    size = width * max(width, len(error_edges) - 1)
    return [np.bincount(y * width + predicted, task.rows.weight, size) for y in (actual, errors)]


def _error_edges(task: Regression) -> Edges:
    return task.cached("error edges", lambda: _choose_edges(task.rows.predicted - task.rows.actual, centred=True))


def _value_edges(task: Regression) -> Edges:
    return task.cached("edges", lambda: _choose_edges(np.concatenate([task.rows.actual, task.rows.predicted])))


def _choose_edges(values: Floats, centred: bool = False) -> Edges:
    """Round edges. Far outliers would squeeze the other rows into a few bins, so they go into the outer bins."""
    least, greatest = values.min(), values.max()
    low, high = np.quantile(at_even_ranks(values, 100_000), [0.005, 0.995])
    if greatest - least <= 2 * (high - low) or high == low:
        low, high = least, greatest
    if centred:
        low, high = min(low, -high), max(high, -low)
    drawn = steps_around(low, high, BINS)
    true = drawn.copy()
    outer = steps_around(least, greatest, BINS)  # These are rounded too, because an extreme is a row's own value.
    if least < drawn[0]:
        true[0] = outer[0]
    if greatest >= drawn[-1]:
        true[-1] = outer[-1]
    return Edges(drawn, true)


def _bins(edges: Floats, values: Floats) -> Ints:
    return edges[1:-1].searchsorted(values, "right").astype(np.int16)


def _describe_cells(task: Regression, x: Ints, y: Ints, y_edges: Edges, y_name: str) -> list[Any]:
    """The cells that hold any rows. The capitalised fields are the tooltip."""
    x_edges = _value_edges(task)
    width = len(x_edges.drawn) - 1
    counts = np.bincount(y * width + x, task.rows.weight)
    cells = []
    for cell in np.flatnonzero(counts).tolist():
        row, column = divmod(cell, width)
        cells.append(
            {
                "row": row,
                "column": column,
                "count": counts[cell],
                "depth": round(float(counts[cell] / counts.max()) ** 0.5, 3),
                "x": x_edges.drawn[column],
                "x2": x_edges.drawn[column + 1],
                "y": y_edges.drawn[row],
                "y2": y_edges.drawn[row + 1],
                "Predicted": _range_text(x_edges.true, column),
                y_name: _range_text(y_edges.true, row),
                "Rows": count_text(counts[cell]),
            }
        )
    return cells


def _range_text(edges: Floats, index: int) -> str:
    return " to ".join(with_minus(significant(edge, 8)) for edge in edges[index : index + 2])
