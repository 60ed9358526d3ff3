"""The thresholds that the slider can stop at. The page holds exact counts for each."""

from collections.abc import Iterable

import numpy as np

from cutline.counts.sweep import Sweep
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.page.slider.axis import Axis, at_even_ranks

MOST_STOPS = 4_000


def choose_stops(sweep: Sweep, axis: Axis, needed: Iterable[float], most: int) -> tuple[Floats, bool]:
    """About `most` thresholds at most, ascending, and whether every distinct score is among them."""
    quarter = most // 4
    always = [list(needed), axis.rounds(max(quarter, 100)), [sweep.extent[0], sweep.flag_nothing]]
    sides = sweep.positives.scores, sweep.negatives.scores
    # A sample is enough to show that there are too many, without a pass over all the scores.
    if len(np.unique(np.concatenate([at_even_ranks(scores, most) for scores in sides]))) < 3 * quarter:
        every = sweep.thresholds()
        if len(every) <= 3 * quarter:
            return np.unique(sweep.countable(np.concatenate([*always, every]))), not sweep.binned
    corners = sweep.corners
    picked = [
        *(at_even_ranks(scores, quarter) for scores in sides),
        *(scores[-quarter // 10 :] for scores in sides),  # Precision swings most among the top scores.
        at_even_ranks(corners.thresholds[hull(corners.fp, corners.tp)], quarter * 3 // 4),
    ]
    return np.unique(sweep.countable(np.concatenate([*always, *picked]))), False


def hull(x: Floats, y: Floats) -> Ints:
    """The positions on the upper convex hull of a falling curve. Any constant costs are lowest at one of them."""
    kept = np.arange(len(x))
    while len(kept) > 2:
        dx, dy = np.diff(x[kept]), np.diff(y[kept])
        bends = np.concatenate([[True], dx[:-1] * dy[1:] > dy[:-1] * dx[1:], [True]])
        if bends.all():
            break
        kept = kept[bends]
    return kept
