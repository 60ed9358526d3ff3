"""Merge rows into cells, so that a resample's cost does not depend on the number of rows.

The rows of a cell share their classes, their group and a bin of scores. With few distinct scores, each is its own bin.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from cutline.counts.sweep import Sweep
from cutline.decision.goals import cost_columns_of
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.inputs.predictions import Predictions
from cutline.inputs.regression import RegressionData
from cutline.lazy.counting import Binned
from cutline.tasks.binary import Binary
from cutline.tasks.classifier import Classifier
from cutline.tasks.regression import Regression

MAX_STOPS = 1_000


@dataclass(frozen=True, eq=False, kw_only=True)
class CellRows(Predictions):
    """Each row stands for a cell. Its score is the lowest of its bin, and its amounts are its rows' means."""

    PER_ROW = (*Predictions.PER_ROW, "mean_amounts")

    mean_amounts: Floats
    amount_columns: tuple[str, ...]

    def amounts(self, column: str) -> Floats:
        return self.mean_amounts[:, self.amount_columns.index(column)]


@dataclass(frozen=True, eq=False)
class MergedCells:
    cells: Any  # CellRows, or a regression's RegressionData. Either has weights and squared weights.
    of_row: Ints | None  # Each row's cell, unless the cells were read from counts.


def candidate_stops(sweep: Sweep, chosen: Sequence[float], most: int = MAX_STOPS) -> Floats:
    """The scores that a resample may choose: all of them, or about `most`, which lie closest around `chosen`.

    The distance between two stops grows with their distance from a chosen threshold, so the range in which that moves
    is finely divided however narrow it is.
    """
    sides = [side.scores for side in (sweep.positives, sweep.negatives) if len(side.scores)]
    if sum(map(len, sides)) <= 100 * most and len(every := sweep.thresholds()[:-1]) <= most:
        return every
    anchors = np.unique(chosen)
    stops = [anchors[(sweep.extent[0] <= anchors) & (anchors <= sweep.extent[1])]]
    for scores in sides:
        distances = np.geomspace(1, len(scores), max(most // (6 * len(anchors)), 1)).round()
        near = scores.searchsorted(anchors)[:, None] + np.concatenate([-distances, [0], distances])
        ranks = np.append(near, np.linspace(0, len(scores) - 1, most // 6).round())
        stops.append(scores[ranks.clip(0, len(scores) - 1).astype(np.intp)])
    return np.unique(np.concatenate(stops))


def merge_rows(task: Classifier, stops: Floats, *, with_groups: bool, by_row: bool) -> MergedCells:
    """`by_row` asks for each row's cell. Without it, a plain binary task needs no pass over its rows."""
    columns = tuple(dict.fromkeys(cost_columns_of(task.goal)))
    rows = task.rows
    if isinstance(task, Binary) and not (by_row or with_groups or columns):
        return MergedCells(_cells_of_sweep(task, stops), None)
    amounts = [rows.amounts(column) for column in columns]
    if isinstance(rows, Binned) and columns:
        rows, amounts = _with_spread_amounts(rows, columns)
    assert rows.score is not None
    stop = stops.searchsorted(rows.score, "right") - 1
    groups = rows.groups if with_groups else None
    keys = [rows.actual, rows.predicted, groups and groups.codes, *map(_magnitudes, amounts)]
    of_row, first = _combinations(stop, (key for key in keys if key is not None))
    weight, squares = (np.bincount(of_row, values).astype(float) for values in (rows.weight, rows.squared))
    means = np.array([np.bincount(of_row, rows.weighted(values)) / weight for values in amounts])
    cells = CellRows(
        rows.classes,
        rows.binary,
        rows.actual[first],
        None if rows.predicted is None else rows.predicted[first],
        stops[stop[first]],
        prevalence=rows.prevalence,
        tree=rows.tree,
        has_no_answer=rows.has_no_answer,
        margins=rows.margins,
        weight=weight,
        squares=squares,
        parts={"group": groups.take(first)} if groups else {},
        mean_amounts=means.reshape(len(columns), len(first)).T,
        amount_columns=columns,
    )
    return MergedCells(cells, of_row)


def merge_errors(task: Regression, stops: Floats, *, with_groups: bool) -> MergedCells:
    """Each cell's error is the highest of its bin, since a tolerance includes the errors that equal it."""
    rows = task.rows
    stop = stops.searchsorted(task.errors.least)
    groups = rows.groups if with_groups else None
    of_row, first = _combinations(stop, [groups.codes] if groups else [])
    weight, squares = (np.bincount(of_row, values).astype(float) for values in (rows.weight, rows.squared))
    cells = RegressionData(
        rows.classes, False, np.zeros(len(first)), stops[stop[first]], weight=weight, squares=squares
    )
    return MergedCells(replace(cells, parts={"group": groups.take(first)} if groups else {}), of_row)


def _cells_of_sweep(task: Binary, stops: Floats) -> CellRows:
    edges = np.append(stops, np.inf)
    weight, squares = (
        -np.diff([counts.tp, counts.fp]).T.ravel().astype(float)
        for counts in (task.sweep.at(edges), task.score_curve.squares.at(edges))
    )
    filled = np.flatnonzero((weight > 0) & (squares > 0))
    stop, actual = np.divmod(filled, 2)
    return CellRows(
        task.rows.classes,
        True,
        actual,
        score=stops[stop],
        prevalence=task.rows.prevalence,
        margins=task.rows.margins,
        weight=weight[filled],
        squares=squares[filled],
        mean_amounts=np.zeros((len(filled), 0)),
        amount_columns=(),
    )


def _combinations(stop: Ints, keys: Iterable[Any]) -> tuple[Ints, Ints]:
    """Number the combinations of the keys, by ascending stop. Return each row's number, and one row for each."""
    codes: Any = stop
    for key in keys:
        shifted = key.astype(np.int64) - key.min()
        codes = pd.factorize(codes * (shifted.max() + 1) + shifted, sort=True)[0]
    codes = pd.factorize(codes, sort=True)[0]
    first = np.empty(codes.max() + 1, np.intp)
    first[codes] = np.arange(len(codes))
    return codes, first


def _magnitudes(amounts: Floats) -> Ints:
    """Amounts share a cell if they have one sign and one power of two, which keeps nearly all of their variance."""
    fraction, exponent = np.frexp(amounts)
    # Amounts that are a thousandth of the mean or less hardly add to any cost.
    exponent = exponent.clip(np.frexp(np.abs(amounts).mean())[1] - 10)
    return np.asarray(exponent * 2 + (fraction < 0))


def _with_spread_amounts(rows: Binned, columns: Sequence[str]) -> tuple[Binned, list[Floats]]:
    """A lazy table's bin has only the mean and the variance of its amounts. Two half bins reproduce both."""
    moments = [rows.moments(column) for column in columns]
    copies = np.where(rows.found["size"] > 1, 2, 1)
    source = np.repeat(np.arange(len(copies)), copies)
    sign = np.where(np.diff(source, prepend=-1), 1, -1) * (copies[source] - 1)
    amounts = [
        mean[source] + sign * np.sqrt(np.maximum(second - first**2, 0))[source] for mean, first, second in moments
    ]
    halves = rows.take(source)
    assert halves.weight is not None and halves.squares is not None
    return replace(halves, weight=halves.weight / copies[source], squares=halves.squares / copies[source]), amounts
