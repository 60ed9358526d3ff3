"""Counts by actual and predicted class."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.counts.cells import Cells
from cutline.inputs.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Pairs:
    """The cells of a confusion matrix that are not zero."""

    size: int
    actual: Ints
    predicted: Ints
    count: NDArray[Any]

    @classmethod
    def of(cls, actual: Ints, predicted: Ints, weight: Floats | Ints | None, size: int) -> "Pairs":
        counts = _sum_by(actual.astype(np.intp) * size + predicted, weight, 0)
        cells = np.flatnonzero(counts)
        return cls(size, cells // size, cells % size, counts[cells])

    def dense(self) -> NDArray[Any]:
        matrix = np.zeros((self.size, self.size), self.count.dtype)
        matrix[self.actual, self.predicted] = self.count
        return matrix

    def per_class(self) -> Cells:
        """Each class against the rest."""
        cells = self._sums(self.count)
        # A difference of sums of weights leaves crumbs, which would turn 0/0 into a number.
        return replace(cells, tn=cells.tn * (self._sums(np.sign(self.count)).tn > 0))

    def _sums(self, count: NDArray[Any]) -> Cells:
        right = count * (self.actual == self.predicted)
        wrong = count - right
        tp = _sum_by(self.actual, right, self.size)
        fp, fn = _sum_by(self.predicted, wrong, self.size), _sum_by(self.actual, wrong, self.size)
        support = tp + fn
        return Cells(tp, fp, fn, np.maximum(support.sum() - support - fp, 0))


def _sum_by(codes: Ints, weight: NDArray[Any] | None, size: int) -> NDArray[Any]:
    sums = np.bincount(codes, weight, size)
    return sums if weight is None else sums.astype(weight.dtype)
