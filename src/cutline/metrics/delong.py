"""The standard error of ROC AUC, from how far each row's place among the other class lies from it."""

import math
from typing import Any

import numpy as np

from cutline.counts.ranked import Ranked
from cutline.counts.sweep import Sweep
from cutline.inputs.arrays import Floats, Mask
from cutline.metrics.areas import roc_auc


def delong_error(sweep: Sweep) -> float:
    """DeLong's standard error, for rows without weights. NaN where a class has under two rows."""
    sides = sweep.positives, sweep.negatives
    if min(side.total for side in sides) < 2:
        return math.nan
    places = (_outscored_by(other, side.scores) for side, other in (sides, sides[::-1]))
    return math.sqrt(sum(np.var(place - place[0], ddof=1) / len(place) for place in places))


def influence(positive: Mask, score: Floats, weight: Any) -> Floats:
    """How much a unit of each row's weight moves the AUC. `error` turns it, or any sum of such, into an error."""
    sweep = Sweep.of(positive, score, weight)
    area, pulls = roc_auc(sweep), np.zeros(len(score))
    if math.isnan(area):
        return pulls
    order = score.argsort()  # Binary searches are many times quicker in order.
    for rows, other, sign in [
        (order[positive[order]], sweep.negatives, -1),
        (order[~positive[order]], sweep.positives, 1),
    ]:
        own = np.ones(len(rows)) if weight is None else weight[rows]
        pairs = 2 * own[1:] @ own.cumsum()[:-1]  # n(n − 1) without weights, which makes this DeLong's estimate.
        place = 0.5 + sign * (_outscored_by(other, score[rows]) - 0.5)
        pulls[rows] = (place - area) / math.sqrt(pairs) if pairs else math.nan
    return pulls


def error(pulls: Floats, squares: Any) -> float:
    spread = math.sqrt(np.sum(pulls**2 if squares is None else pulls**2 * squares))
    return 0 if spread < 1e-14 else spread  # Rounding leaves crumbs where every row has the same place.


def _outscored_by(side: Ranked, scores: Floats) -> Floats:
    """The share of `side` above each score. A tie counts half."""
    return np.asarray((side.at_least(scores) + side.above(scores)) / (2 * side.total))
