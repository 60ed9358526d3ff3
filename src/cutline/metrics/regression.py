"""The table of regression metrics. Only `within_tolerance` depends on the tolerance."""

import math
from typing import Any

import numpy as np

from cutline.metrics.metric import Metric, by_name


def _error(name: str, title: str, sentence: str, of_means: Any = None) -> Metric:
    return Metric(name, title, None, sentence, better="lower", percent=False, span=(0, math.inf), of_means=of_means)


def _r2(m: Any) -> Any:
    variance = m.spread - m.centred**2
    return 1 - m.squared / np.where(variance > 1e-12 * m.spread, variance, np.nan)


REGRESSION = by_name(
    _error("mae", "Mean absolute error", "How far off a prediction is on average.", lambda m: m.absolute),
    _error(
        "rmse",
        "Root mean squared error",
        "Like the mean absolute error, but large errors count more.",
        lambda m: m.squared**0.5,
    ),
    Metric(
        "r2",
        "R²",
        None,
        "The share of the variance that is explained: 1 is perfect, 0 is always predicting the mean.",
        "All actual values are the same.",
        percent=False,
        span=(-math.inf, 1),
        of_means=_r2,
    ),
    _error("median_ae", "Median absolute error", "Half of the predictions are off by no more than this."),
    _error("max_error", "Largest error", "How far off the worst prediction is."),
    Metric(
        "bias",
        "Bias",
        None,
        "The mean of predicted − actual. Above 0, the predictions are too high on average.",
        better="zero",
        percent=False,
        span=(-math.inf, math.inf),
        of_means=lambda m: m.error,
    ),
    Metric(
        "mape",
        "Mean absolute percentage error",
        None,
        "The absolute error as a share of the actual value, on average.",
        "An actual value is 0.",
        better="lower",
        span=(0, math.inf),
        of_means=lambda m: m.relative,
    ),
    Metric.share(
        "within_tolerance",
        "Within tolerance",
        "within",
        "beyond",
        "It is off by no more than the tolerance in {within} of all {within + beyond} predictions.",
    ),
)


def round_near(value: float) -> float:
    """The nearest of 1, 2, 5, 10, 20 and so on, by ratio."""
    if not value:
        return 0.0
    candidates = (float(f"{digit}e{math.floor(math.log10(value))}") for digit in (1, 2, 5, 10))
    return min(candidates, key=lambda candidate: max(candidate / value, value / candidate))
