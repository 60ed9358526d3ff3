"""The standard error of ROC AUC, from how far each row's place among the other class lies from it."""

import math
from typing import Any

import numpy as np

from cutline.counts.ranked import Ranked
from cutline.counts.sweep import Sweep
from cutline.inputs.columns.arrays import Floats, Mask, batches


def delong_error(sweep: Sweep) -> float:
    """DeLong's standard error, for rows without weights. NaN where a class has under two rows."""
    sides = sweep.positives, sweep.negatives
    if min(side.total for side in sides) < 2:
        return math.nan
    return math.sqrt(sum(_variance(side.scores, other) / side.total for side, other in (sides, sides[::-1])))


def influence(positive: Mask, score: Floats, weight: Any) -> Floats:
    """How much a unit of each row's weight moves the AUC. `error` turns it, or any sum of such, into an error."""
    row_influence = np.zeros(len(score))
    if positive.all() or not positive.any():
        return row_influence
    # Each class's rows in order of score, in which binary searches are many times quicker.
    orders = [rows[score[rows].argsort()] for rows in (np.flatnonzero(positive), np.flatnonzero(~positive))]
    weights = [None if weight is None else weight[rows] for rows in orders]
    sides = [Ranked.in_order(score[rows], own) for rows, own in zip(orders, weights, strict=True)]
    places = 1 - _outscored_by(sides[1], sides[0].scores), _outscored_by(sides[0], sides[1].scores)
    for rows, own, place in zip(orders, weights, places, strict=True):
        # Without weights this is DeLong's estimate, with its n − 1.
        pairs = len(rows) * (len(rows) - 1) if own is None else 2 * own[1:] @ own.cumsum()[:-1]
        row_influence[rows] = (place - np.average(place, weights=own)) / math.sqrt(pairs) if pairs else math.nan
    return row_influence


def error(row_influence: Floats, squares: Any) -> float:
    spread = math.sqrt(np.sum(row_influence**2 if squares is None else row_influence**2 * squares))
    return 0 if spread < 1e-14 else spread  # Rounding leaves crumbs where every row has the same place.


def _variance(scores: Floats, other: Ranked) -> float:
    """Of the places of sorted scores among the other class, a batch at a time."""
    median = _outscored_by(other, scores[[len(scores) // 2]])  # Near enough to the mean that no digits cancel.
    gaps = (_outscored_by(other, scores[batch]) - median for batch in batches(len(scores)))
    total, squares = np.sum([(gap.sum(), (gap**2).sum()) for gap in gaps], axis=0)
    return float((squares - total**2 / len(scores)) / (len(scores) - 1))


def _outscored_by(side: Ranked, scores: Floats) -> Floats:
    """The share of `side` above each score. A tie counts half."""
    return np.asarray(np.add(*side.around(scores)) / (2 * side.total))
