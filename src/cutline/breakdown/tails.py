"""Intervals of a proportion that hold far out in the tails, where the tests of many groups or periods read them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cutline.inputs.columns.arrays import Floats
from cutline.intervals.extremes import Estimates, effective_sizes, likelihood_interval
from cutline.metrics.metric import Metric


def cautious_sizes(metric: Metric, fields: Mapping[str, Any]) -> Floats:
    """Each part's effective sample size, but no more than Kish's.

    With skewed weights, a part in which no heavy row happens to be wrong has too small a variance, and so seems large.
    """
    cells = [cell for side in metric.sides for cell in side]
    with np.errstate(divide="ignore", invalid="ignore"):
        kish = np.square(sum(fields[cell] for cell in cells), dtype=float) / sum(fields[f"{cell}2"] for cell in cells)
    return np.asarray(np.minimum(effective_sizes(Estimates(metric(fields), *metric.interval(fields, 1))), kish))


def tail_interval(metric: Metric, fields: Mapping[str, Any], z: float) -> Estimates:
    """The wider of Wilson's interval and the likelihood-ratio interval, on each side."""
    low, high = metric.interval(fields, z)
    likely = likelihood_interval(metric(fields), cautious_sizes(metric, fields), z)
    return Estimates(likely.value, np.fmin(low, likely.low), np.fmax(high, likely.high))
