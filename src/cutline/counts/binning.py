"""Finds the bins of many unsorted values."""

import math
from functools import cached_property

import numpy as np

from cutline.counts.order import sorted_with_order
from cutline.inputs.columns.arrays import Floats, Ints

STEPS = 65_536
MOST_EDGES, FEWEST_VALUES = STEPS // 4, STEPS // 4  # Beyond these, a lookup is no quicker than a search.


def bin_of(edges: Floats, values: Floats) -> Ints:
    """The number of the ascending `edges` that each value reaches, as `edges.searchsorted(values, "right")` gives."""
    return Binning(edges).of(values).astype(np.intp, copy=False)


class Binning:
    """`bin_of` for several batches of values.

    A binary search for each value is several times slower than a lookup. So the edges' range is cut into even steps,
    and only the values that share a step with an edge are searched for.
    """

    def __init__(self, edges: Floats) -> None:
        first, last = (float(edges[0]), float(edges[-1])) if len(edges) else (0, 0)
        # The range is a little wider than the edges, so that the values beyond them need no search.
        self.low, self.high = first - 2 * (last - first) / STEPS, last + 2 * (last - first) / STEPS
        self.edges = edges

    def of(self, values: Floats) -> Ints:
        """The result may be in 16 bits."""
        if len(self.edges) > MOST_EDGES and len(values):  # Sorted values are searched faster.
            ascending, order = sorted_with_order(values)
            found = np.empty(len(values), np.intp)
            found[order] = self.edges.searchsorted(ascending, "right")
            return found
        if len(values) < FEWEST_VALUES or not 1e-300 < self.high - self.low < math.inf:
            return self.edges.searchsorted(values, "right")
        bins: Ints = self._bin_of_step.take(self._step_of(values))
        near = np.flatnonzero(bins < 0)
        bins[near] = self.edges.searchsorted(values[near], "right")
        return bins

    @cached_property
    def _bin_of_step(self) -> Ints:
        """It is -1 for a step that holds an edge."""
        edges_in_step = np.bincount(self._step_of(self.edges), minlength=STEPS + 1)
        return np.where(edges_in_step, -1, edges_in_step.cumsum()).astype(np.int16)

    def _step_of(self, numbers: Floats) -> Ints:
        steps = numbers.clip(self.low, self.high, dtype=np.float64)
        steps -= self.low
        steps *= STEPS / (self.high - self.low)
        return steps.astype(np.intp)
