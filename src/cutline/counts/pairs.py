"""Counts by actual and predicted class."""

from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.counts.cells import Cells
from cutline.inputs.columns.arrays import BATCH, Floats, Ints, batches

SPARSE = 10  # With this many times more cells than rows, sorting the rows beats a pass over every cell.
MANY_CODES = 2_000  # Above this, summing each resample on its own is quicker than summing all at once.


@dataclass(frozen=True, eq=False)
class Pairs:
    """A sparse confusion matrix. The `predicted` code that equals `size` stands for no answer."""

    size: int
    actual: Ints
    predicted: Ints
    count: NDArray[Any]  # `per_class` also accepts a 2-D array with one row for each resample.
    squares: NDArray[Any]  # The sums of squared weights.

    @classmethod
    def of(cls, actual: Ints, predicted: Ints, weight: Floats | Ints | None, size: int, squares: Any = None) -> "Pairs":
        """Count the rows. If `squares` is not given, each weight stands for that many rows."""
        sides = [weight] if squares is None else [weight, squares]
        if len(actual) * SPARSE < size * size:
            cells, place = np.unique(actual.astype(np.intp) * (size + 1) + predicted, return_inverse=True)
            sums = [_sum_by(place, side, len(cells)) for side in sides]
            filled = np.flatnonzero(sums[0] != 0)
            cells = cells[filled]
        else:
            sums = [_by_cell(actual, predicted, side, size) for side in sides]
            cells = filled = np.flatnonzero(sums[0] != 0)
        return cls(size, cells // (size + 1), cells % (size + 1), sums[0][filled], sums[-1][filled])

    @property
    def support(self) -> NDArray[Any]:
        return _sum_by(self.actual, self.count, self.size)

    @property
    def answered(self) -> bool:
        """Whether any row has an answer."""
        return bool((self.predicted < self.size).any())

    def dense(self, columns: int | None = None) -> NDArray[Any]:
        matrix = np.zeros((self.size, columns or self.size), self.count.dtype)
        matrix[self.actual, self.predicted] = self.count
        return matrix

    def per_class(self) -> Cells:
        """Each class's one-vs-rest counts."""
        cells = self._sums(self.count)
        if self.count.ndim == 2 or self.count.dtype.kind != "f":  # Counts are exact, and a resample need not be.
            return cells
        # Subtracting sums of weights leaves a rounding residue, which would turn 0/0 into a number.
        return replace(cells, tn=cells.tn * (self._sums(np.sign(self.count)).tn > 0))

    def _sums(self, count: NDArray[Any]) -> Cells:
        is_right = self.actual == self.predicted
        wrong = count * ~is_right
        tp = _sum_by(self.actual[is_right], count.compress(is_right, axis=-1), self.size)
        fp, fn = _sum_by(self.predicted, wrong, self.size + 1)[..., :-1], _sum_by(self.actual, wrong, self.size)
        support = tp + fn
        return Cells(tp, fp, fn, np.maximum(support.sum(axis=-1, keepdims=True) - support - fp, 0))


def _by_cell(actual: Ints, predicted: Ints, weight: NDArray[Any] | None, size: int) -> NDArray[Any]:
    """The flattened matrix, with a column for no answer. Counting in batches keeps the data in the CPU cache."""
    cells = size * (size + 1)

    def counted(rows: slice) -> NDArray[Any]:
        codes = actual[rows].astype(np.int32) * (size + 1) + predicted[rows]
        return _sum_by(codes, None if weight is None else weight[rows], cells)

    return reduce(np.add, map(counted, batches(len(actual), max(BATCH, 8 * cells))))


def _sum_by(codes: Ints, weight: NDArray[Any] | None, size: int) -> NDArray[Any]:
    if weight is not None and weight.ndim == 2:
        if len(codes) > MANY_CODES:
            return np.array([_sum_by(codes, row, size) for row in weight])
        stacked = codes + size * np.arange(len(weight))[:, None]
        return _sum_by(stacked.ravel(), weight.ravel(), size * len(weight)).reshape(-1, size)
    sums = np.bincount(codes, weight, size)
    return sums if weight is None else sums.astype(weight.dtype)
