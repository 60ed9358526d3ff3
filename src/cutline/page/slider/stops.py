"""Chooses the thresholds that the slider can stop at. The page holds exact counts for each."""

from collections.abc import Iterable

import numpy as np

from cutline.counts.sweep import Sweep
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.page.slider.axis import Axis, at_even_ranks


def choose_stops(sweep: Sweep, axis: Axis, required: Iterable[float], limit: int) -> tuple[Floats, bool]:
    """Up to about `limit` thresholds in ascending order, and whether every distinct score is among them."""
    quarter = limit // 4
    always = [list(required), axis.round_numbers(max(quarter, 100)), [sweep.extent[0], sweep.flag_nothing]]
    by_class = sweep.positives.scores, sweep.negatives.scores
    # A sample is enough to show that there are too many distinct scores, without a pass over all of them.
    if len(np.unique(np.concatenate([at_even_ranks(scores, limit) for scores in by_class]))) < 3 * quarter:
        distinct = sweep.thresholds()
        if len(distinct) <= 3 * quarter:
            return np.unique(sweep.countable(np.concatenate([*always, distinct]))), not sweep.binned
    corners = sweep.corners
    sampled = [
        *(at_even_ranks(scores, quarter) for scores in by_class),
        *(scores[-quarter // 10 :] for scores in by_class),  # Precision changes fastest among the top scores.
        at_even_ranks(corners.thresholds[upper_hull(corners.fp, corners.tp)], quarter * 3 // 4),
    ]
    return np.unique(sweep.countable(np.concatenate([*always, *sampled]))), False


def upper_hull(x: Floats, y: Floats) -> Ints:
    """The indices of the points on a curve's upper convex hull, where x and y both decrease.

    On the ROC curve, the lowest cost is at one of these points for any fixed costs.
    """
    kept = np.arange(len(x))
    while len(kept) > 2:
        dx, dy = np.diff(x[kept]), np.diff(y[kept])
        is_convex = np.concatenate([[True], dx[:-1] * dy[1:] > dy[:-1] * dx[1:], [True]])
        if is_convex.all():
            break
        kept = kept[is_convex]
    return kept
