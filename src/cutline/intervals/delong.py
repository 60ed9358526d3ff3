"""DeLong's standard error of ROC AUC, from each row's placement value: its rank among the other class."""

import math
from typing import Any

import numpy as np

from cutline.counts.order import sorted_with_order
from cutline.counts.ranked import Ranked
from cutline.counts.sweep import Sweep
from cutline.inputs.columns.arrays import Floats, Ints, Mask, batches
from cutline.inputs.rows import Rows
from cutline.intervals.clusters import sum_by_cluster


def delong_error(sweep: Sweep) -> float:
    """DeLong's standard error for unweighted rows. It is NaN if a class has fewer than two rows."""
    sides = sweep.positives, sweep.negatives
    if min(side.total for side in sides) < 2:
        return math.nan
    return math.sqrt(sum(_variance(side.scores, other) / side.total for side, other in (sides, sides[::-1])))


def influence(positive: Mask, score: Floats, weight: Any, cluster: Ints | None = None) -> Floats:
    """The change in the AUC per unit of each row's weight. Pass it, or a sum of several, to `standard_error`."""
    row_influence = np.zeros(len(score))
    if positive.all() or not positive.any():
        return row_influence
    # Sort each class's rows by score, which makes the binary searches many times faster.
    scores, order = sorted_with_order(score)
    classes = [(is_positive := positive.take(order)), ~is_positive]
    orders = [order[own] for own in classes]
    weights = [None if weight is None else weight[rows] for rows in orders]
    sides = [Ranked.in_order(scores[own], own_weight) for own, own_weight in zip(classes, weights, strict=True)]
    above_positives, above_negatives = _outscored_by_each_other(*sides)
    for rows, own, placement in zip(orders, weights, (1 - above_positives, above_negatives), strict=True):
        # Without weights this is DeLong's estimate, with its n − 1.
        pairs = len(rows) * (len(rows) - 1) if own is None else 2 * own[1:] @ own.cumsum()[:-1]
        if cluster is not None:  # Only pairs from two clusters count, which gives Obuchowski's (1997) estimate.
            sizes = sum_by_cluster(own, cluster[rows])
            pairs = 2 * sizes[1:] @ sizes.cumsum()[:-1]
        placement -= np.average(placement, weights=own)
        placement /= math.sqrt(pairs) if pairs else math.nan
        row_influence[rows] = placement
    return row_influence


def standard_error(row_influence: Floats, squares: Any) -> float:
    error = math.sqrt(row_influence @ row_influence if squares is None else np.sum(row_influence**2 * squares))
    return 0 if error < 1e-14 else error  # If all placements are equal, only a rounding residue is left.


def standard_error_of(rows: Rows, row_influence: Floats) -> float:
    """The `standard_error` of these rows, or of their clusters if they have any."""
    if rows.cluster is None:
        return standard_error(row_influence, rows.squared)
    return standard_error(sum_by_cluster(rows.weighted(row_influence), rows.cluster), None)


def _variance(scores: Floats, other: Ranked) -> float:
    """The variance of the placement values of sorted scores, computed in batches."""
    median = _outscored_by(other, scores[[len(scores) // 2]])  # Centring on the median avoids cancellation error.
    deviations = (_outscored_by(other, scores[batch]) - median for batch in batches(len(scores)))
    total, squares = np.sum([(deviation.sum(), (deviation**2).sum()) for deviation in deviations], axis=0)
    return float((squares - total**2 / len(scores)) / (len(scores) - 1))


def _outscored_by_each_other(first: Ranked, second: Ranked) -> tuple[Floats, Floats]:
    """`_outscored_by` both ways. Where the shorter side lies in the longer also says where the longer lies in it."""
    if len(first.scores) > len(second.scores):
        return _outscored_by_each_other(second, first)[::-1]
    size = len(second.scores)
    places = [size - above for above in Ranked(second.scores, None).around(first.scores)]
    weights = np.asarray(first.from_position(np.arange(len(first.scores) + 1)), np.float64)
    at_least, above = (weights.repeat(np.diff(place, prepend=0, append=size)) for place in places[::-1])
    above += at_least
    above /= 2 * first.total
    return np.add(*map(second.from_position, places)) / (2 * second.total), above


def _outscored_by(side: Ranked, scores: Floats) -> Floats:
    """The share of `side` above each score. A tie counts half."""
    return np.asarray(np.add(*side.around(scores)) / (2 * side.total))
