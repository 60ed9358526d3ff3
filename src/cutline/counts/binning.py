"""Finds the bins of many unsorted values."""

import math

import numpy as np

from cutline.counts.order import sorted_with_order
from cutline.inputs.columns.arrays import Floats, Ints

STEPS = 16_384


def bin_of(edges: Floats, values: Floats) -> Ints:
    """The number of the ascending `edges` that each value reaches, as `edges.searchsorted(values, "right")` gives it.

    A binary search for each value is several times slower than a lookup. So the edges' range is cut into even steps,
    and only the values that share a step with an edge are searched for.
    """
    if len(edges) > STEPS and len(values):  # Most steps would hold an edge. Sorted values are searched faster.
        ascending, order = sorted_with_order(values)
        found = np.empty(len(values), np.intp)
        found[order] = edges.searchsorted(ascending, "right")
        return found
    # The range is a little wider than the edges, so that the values beyond them need no search.
    first, last = (float(edges[0]), float(edges[-1])) if len(edges) else (0, 0)
    low, high = first - 2 * (last - first) / STEPS, last + 2 * (last - first) / STEPS
    if len(values) < STEPS or not 1e-300 < high - low < math.inf:
        return edges.searchsorted(values, "right")

    def step_of(numbers: Floats) -> Ints:
        steps = numbers.clip(low, high, dtype=np.float64)
        steps -= low
        steps *= STEPS / (high - low)
        return steps.astype(np.intp)

    edges_in_step = np.bincount(step_of(edges), minlength=STEPS + 1)
    bins: Ints = np.where(edges_in_step, -1, edges_in_step.cumsum()).take(step_of(values))
    near = np.flatnonzero(bins < 0)
    bins[near] = edges.searchsorted(values[near], "right")
    return bins
