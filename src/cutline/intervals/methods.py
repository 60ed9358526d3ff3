"""The kinds of uncertainty that a metric can have. Each gives an interval around a value, and names its method."""

import math
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from cutline.inputs.columns.arrays import Floats
from cutline.intervals.wilson import wilson, z_for


class Interval(NamedTuple):
    low: float
    high: float
    method: str


def no_interval(reason: str) -> Interval:
    return Interval(math.nan, math.nan, f"none: {reason}")


@dataclass(frozen=True)
class Normal:
    error: float
    method: str

    def around(self, value: float, level: float) -> Interval:
        if not self.error > 0:
            return no_interval("these rows show no variation")
        margin = z_for(level) * self.error
        return Interval(value - margin, value + margin, self.method)


@dataclass(frozen=True)
class Share:
    """A proportion. `sums` has the weights of the successes and of the failures, and then their squared weights."""

    sums: tuple[float, float, float, float]
    method: str = "Wilson"

    def around(self, value: float, level: float) -> Interval:
        a, b, a2, b2 = np.array(self.sums, np.float64)
        if min(a, b) < 0:
            return no_interval("with negative amounts this is not a proportion")
        return Interval(*wilson(a, b, a2, b2, z_for(level)), self.method)


@dataclass(frozen=True, eq=False)
class Resampled:
    draws: Floats

    def around(self, value: float, level: float) -> Interval:
        draws = self.draws[~np.isnan(self.draws)]
        if len(draws) < len(self.draws) / 2:
            return no_interval("undefined in most resamples")
        low, middle, high = np.quantile(draws, [(1 - level) / 2, 0.5, (1 + level) / 2], method="nearest")
        if math.isclose(low, high, rel_tol=1e-12):
            return no_interval("the resamples show no variation")
        # A maximum, or a mean over small classes, is biased, and its resamples have twice that bias. The interval
        # covers the percentiles both with and without the bias correction.
        shift = 2 * (value - middle) if math.isfinite(value) and math.isfinite(middle) else 0
        return Interval(min(low, low + shift, value), max(high, high + shift, value), "bootstrap")


@dataclass(frozen=True)
class Unknown:
    reason: str

    def around(self, value: float, level: float) -> Interval:
        return no_interval(self.reason)


Uncertainty: TypeAlias = Normal | Share | Resampled | Unknown
