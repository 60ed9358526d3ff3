"""The metrics that do not depend on a threshold: ROC AUC and its part, average precision and the equal error rate."""

import math
from bisect import bisect_right

import numpy as np

from cutline.counts.sweep import Sweep
from cutline.inputs.columns.arrays import Floats


def roc_auc(sweep: Sweep) -> float:
    pairs = float(sweep.positives.total) * float(sweep.negatives.total)
    if not pairs:
        return math.nan
    corners = sweep.corners
    outscored = sweep.negatives.total - (corners.fp + corners.fp_above) / 2  # A tied pair counts half.
    return min(float((-np.diff(corners.tp, append=0) * outscored).sum() / pairs), 1.0)


def roc_points(sweep: Sweep) -> tuple[Floats, Floats]:
    """The false positive rate and the recall at the corners of the ROC curve, from (0, 0) to (1, 1)."""
    corners = sweep.corners
    # From the highest threshold down, the line runs flat to each corner, and then climbs through its ties.
    fp = np.column_stack([corners.fp, corners.fp_above]).ravel()[::-1]
    tp = np.column_stack([corners.tp, np.append(corners.tp[1:], 0)]).ravel()[::-1]
    return np.concatenate([[0], fp / sweep.negatives.total, [1]]), np.concatenate(
        [[0], tp / sweep.positives.total, [1]]
    )


def partial_auc(sweep: Sweep, max_fpr: float) -> float:
    """The area up to this false positive rate, scaled by McClish's correction so that chance is 0.5 and perfect 1."""
    if not (sweep.positives.total and sweep.negatives.total):
        return math.nan
    fpr, recall = roc_points(sweep)
    inside = fpr.searchsorted(max_fpr)
    last = np.interp(max_fpr, fpr[inside - 1 : inside + 1], recall[inside - 1 : inside + 1])
    area = np.trapezoid(np.append(recall[:inside], last), np.append(fpr[:inside], max_fpr))
    chance = max_fpr**2 / 2
    return float((1 + (area - chance) / (max_fpr - chance)) / 2)


def average_precision(sweep: Sweep) -> float:
    if not sweep.positives.total:
        return math.nan
    tp, fp = sweep.corners.tp, sweep.corners.fp
    return min(float((-np.diff(tp, append=0) * (tp / (tp + fp))).sum() / sweep.positives.total), 1.0)


def eer(sweep: Sweep) -> float:
    """The error rate at which the interpolated ROC curve crosses FPR = FNR."""
    if not (sweep.positives.total and sweep.negatives.total):
        return math.nan
    corners, positives, negatives = sweep.corners, sweep.positives.total, sweep.negatives.total
    past = bisect_right(
        range(len(corners.tp)), 0, key=lambda i: 1 - corners.tp[i] / positives - corners.fp[i] / negatives
    )
    near = slice(max(past - 1, 0), past + 1)  # The corners on both sides of the crossing.
    # From the lowest threshold up, the line runs flat to each corner, and then climbs through its ties.
    fp = np.column_stack([corners.fp[near], corners.fp_above[near]]).ravel()
    tp = np.column_stack([corners.tp[near], sweep.positives.above(corners.thresholds[near])]).ravel()
    fpr = np.concatenate([[1], fp / negatives, [0]])
    fnr = np.concatenate([[0], 1 - tp / positives, [1]])
    return float(np.interp(0, fnr - fpr, fpr))
