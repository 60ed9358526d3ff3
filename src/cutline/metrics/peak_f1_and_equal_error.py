"""Fast searches for the peak F1 and the equal error rate. A tie goes to the highest threshold."""

from bisect import bisect_left
from typing import Any

import numpy as np

from cutline.counts.sweep import Sweep
from cutline.inputs.columns.arrays import Floats
from cutline.metrics.binary import BINARY
from cutline.metrics.metric import Metric


def last_best(gains: Floats, scale: float = 0) -> int | None:
    """The position of the last highest value, or None when all are undefined."""
    top = np.fmax.reduce(gains)
    if np.isnan(top):
        return None
    # Values that are mathematically equal can differ by rounding error.
    tolerance = 1e-13 * max(abs(top), scale) if np.isfinite(top) else 0
    return int(np.flatnonzero(gains >= top - tolerance)[-1])


# This is highest at the threshold that is nearest to the equal error rate.
BALANCE = Metric("balance", "Balance", lambda c: 1 - abs(c.fn / (c.tp + c.fn) - c.fp / (c.fp + c.tn)), "")


def peak_f1_threshold(sweep: Sweep) -> float:
    """Flagging one more negative never raises F1, so only the positives' scores are candidates."""
    corners = sweep.corners
    if not len(corners.thresholds):
        return sweep.extent[1]
    best = last_best(BINARY["f1"](sweep.cells(corners.tp, corners.fp)))
    return float(corners.thresholds[best])


def equal_error_threshold(sweep: Sweep) -> float | None:
    """The threshold at which the false positive and false negative rates are closest."""

    def rate_difference(threshold: Any) -> Any:  # It rises with the threshold.
        cells = sweep.at(threshold)
        return BINARY["fnr"](cells) - BINARY["fpr"](cells)

    candidates = [sweep.flag_nothing]
    for scores in (sweep.positives.scores, sweep.negatives.scores):
        crossing = bisect_left(scores, 0, key=rate_difference)
        candidates.extend(scores[max(crossing - 1, 0) : crossing + 1])
    candidates.sort()
    best = last_best(BALANCE(sweep.at(candidates)))
    return None if best is None else float(candidates[best])
