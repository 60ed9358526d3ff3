"""Bootstrap resamples of cells, each with the rows that it left out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.inputs.columns.arrays import Floats, Ints
from cutline.inputs.rows import Rows
from cutline.intervals.clusters import renumbered
from cutline.stability.cells import MergedCells

RESAMPLES = 200
MAX_UNITS = 1_000  # More rows or clusters than this are resampled in random bundles.
MAX_VALUES = 2_000_000  # The most numbers in one array of a batch.
# The chance that a resample holds a given row 0, 1, 2 or more times. The last stands for all higher numbers too.
POISSON = np.array([math.exp(-1) / math.factorial(times) for times in range(8)])


@dataclass(frozen=True, eq=False)
class Draws:
    """Each array has one row for each resample, and one column for each cell."""

    drawn: Floats  # The weight in the resample.
    squares: Floats  # Its sum of squared weights.
    left_out: Floats  # The weight that the resample left out, scaled up to the total of all rows.


@dataclass(frozen=True, eq=False)
class Units:
    """Resamples of whole rows or whole clusters."""

    of_row: Ints
    times: Floats  # How often each resample draws each unit.

    @classmethod
    def of(cls, rows: Rows, seed: int) -> "Units":
        random = np.random.default_rng(seed)
        unit = np.arange(rows.size) if rows.cluster is None else renumbered(rows.cluster)
        count = int(unit.max()) + 1
        if count > MAX_UNITS:
            unit, count = (random.permutation(count) % MAX_UNITS)[unit], MAX_UNITS
        picks = random.integers(count, size=(RESAMPLES, count)) + count * np.arange(RESAMPLES)[:, None]
        return cls(unit, np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape).astype(float))


def draw_batches(merged: MergedCells, rows: Rows, units: Units | None, seed: int) -> Iterator[Draws]:
    """Yield `RESAMPLES` resamples in batches. Without `units`, every row is independent of the others."""
    cells, random = merged.cells, np.random.default_rng(seed)
    size = max(MAX_VALUES // (len(cells.actual) * (1 if units else len(POISSON))), 1)
    for start in range(0, RESAMPLES, size):
        if units is None:
            drawn, squares, left_out = _of_counts(cells, random, min(size, RESAMPLES - start))
        else:
            drawn, squares, left_out = _of_units(merged, rows, units.of_row, units.times[start : start + size])
        if getattr(cells, "prevalence", None):  # A stated prevalence is the same in every resample.
            factors = _class_factors(drawn, cells)
            yield Draws(drawn * factors, squares * factors**2, left_out * _class_factors(left_out, cells))
        else:
            yield Draws(drawn, squares, left_out * _ratio(cells.weight.sum(), left_out.sum(axis=1, keepdims=True)))


def draw_all(merged: MergedCells, rows: Rows, units: Units | None, seed: int) -> Draws:
    batches = [(one.drawn, one.squares, one.left_out) for one in draw_batches(merged, rows, units, seed)]
    return Draws(*map(np.vstack, zip(*batches, strict=True)))


def _of_counts(cells: Any, random: np.random.Generator, resamples: int) -> tuple[Floats, Floats, Floats]:
    """The Poisson bootstrap: count how many of each cell's rows are drawn never, once, twice and so on.

    A cell is treated as Kish's effective number of rows, of equal weight.
    """
    sizes = np.maximum((cells.weight / cells.squares * cells.weight).round(), 1).astype(np.int64)
    times, never = np.empty((2, resamples, len(sizes)))
    alone = sizes == 1
    times[:, alone] = random.poisson(size=(resamples, np.count_nonzero(alone)))
    never[:, alone] = times[:, alone] == 0
    counts = random.multinomial(sizes[~alone], POISSON, (resamples, np.count_nonzero(~alone)))
    times[:, ~alone], never[:, ~alone] = counts @ np.arange(len(POISSON)), counts[..., 0]
    return times * (cells.weight / sizes), times * (cells.squares / sizes), never * (cells.weight / sizes)


def _of_units(merged: MergedCells, rows: Rows, unit: Ints, times: Floats) -> tuple[Floats, Floats, Floats]:
    assert merged.of_row is not None
    cell, cells, units = merged.of_row, len(merged.cells.actual), times.shape[1]

    def sums(factors: Floats, values: Any) -> Floats:
        if len(unit) > 10 * cells and units * cells <= 5 * MAX_VALUES:  # A matrix product is then the quicker way.
            return factors @ np.bincount(unit * cells + cell, values, units * cells).reshape(units, cells)
        return np.array(
            [np.bincount(cell, one[unit] if values is None else one[unit] * values, cells) for one in factors]
        )

    drawn, left_out = np.split(sums(np.vstack([times, times == 0]), rows.weight), 2)
    return drawn, drawn if rows.weight is None else sums(times, rows.squared), left_out


def _class_factors(weights: Floats, cells: Any) -> Floats:
    """The factors that bring each class of a binary task back to its total."""
    sides = [cells.actual == code for code in (0, 1)]
    factors = np.array([_ratio(cells.weight[side].sum(), weights[:, side].sum(axis=1)) for side in sides])
    return factors.T[:, cells.actual]


def _ratio(total: float, sums: Floats) -> Floats:
    return np.divide(total, sums, out=np.zeros_like(sums), where=sums > 0)
