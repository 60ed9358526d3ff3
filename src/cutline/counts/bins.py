"""Finds how many thresholds each of many unsorted scores reaches."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cutline.inputs.columns.arrays import Floats, Ints

GRID_CELLS = 1 << 14
LARGEST = 1e100  # The grid ends here at the latest, so that its arithmetic cannot overflow.
SHARED = -1  # Marks a grid cell that holds a threshold, and so has scores on both sides of it.


@dataclass(frozen=True, eq=False)
class Bins:
    """A lookup table over an even grid answers most scores, several times as fast as a binary search."""

    thresholds: Floats  # Ascending.

    def of(self, scores: Floats) -> Ints:
        """The same as `thresholds.searchsorted(scores, "right")`."""
        flat = scores.ravel()
        bins = self._table.take(self._grid_cells(flat))
        unknown = np.flatnonzero(bins == SHARED)
        bins[unknown] = self.thresholds.searchsorted(flat[unknown], "right")
        return bins.reshape(scores.shape)

    @cached_property
    def _table(self) -> Ints:
        cells = self._grid_cells(self.thresholds)
        table = np.bincount(cells, minlength=GRID_CELLS + 1).cumsum()
        table[cells] = SHARED
        return table

    def _grid_cells(self, values: Floats) -> Ints:
        """A higher value never gets a lower cell, even with rounding, which makes the table exact."""
        low, high = self.thresholds[[0, -1]].clip(-LARGEST, LARGEST)
        offsets = values.clip(low, high)
        offsets -= low
        offsets *= GRID_CELLS / max(high - low, 1 / LARGEST)
        return offsets.astype(np.intp)
