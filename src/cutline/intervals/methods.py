"""The ways in which a metric's uncertainty is known. Each gives an interval around a value, and names its method."""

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
        reach = z_for(level) * self.error
        return Interval(value - reach, value + reach, self.method)


@dataclass(frozen=True)
class Share:
    """The sums of weights, and of their squares, inside and outside a share."""

    sums: tuple[float, float, float, float]
    method: str = "Wilson"

    def around(self, value: float, level: float) -> Interval:
        a, b, a2, b2 = np.array(self.sums, np.float64)
        if min(a, b) < 0:
            return no_interval("negative amounts make this no share")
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
        # A maximum, or a mean over small classes, is biased, and its resamples twice over. Reach as far as the
        # percentiles do both with and without that bias.
        shift = 2 * (value - middle) if math.isfinite(value) and math.isfinite(middle) else 0
        return Interval(min(low, low + shift, value), max(high, high + shift, value), "bootstrap")


@dataclass(frozen=True)
class Unknown:
    reason: str

    def around(self, value: float, level: float) -> Interval:
        return no_interval(self.reason)


Uncertainty: TypeAlias = Normal | Share | Resampled | Unknown
