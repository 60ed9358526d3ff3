"""The kinds of uncertainty that a metric can have. Each gives an interval around a value, and names its method."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from cutline.inputs.columns.arrays import Floats
from cutline.intervals.design_effect import clustered_z
from cutline.intervals.student import t_for
from cutline.intervals.wilson import wilson, z_for

FEW_RESAMPLES = 100  # These are too few for percentiles, so their mean and standard deviation are used.


class Interval(NamedTuple):
    low: float
    high: float
    method: str


def no_interval(reason: str) -> Interval:
    return Interval(math.nan, math.nan, f"none: {reason}")


def by_cluster(interval: Interval) -> Interval:
    """Say in the method's name that the cluster was the unit."""
    return interval if interval.method.startswith("none") else interval._replace(method=f"{interval.method} by cluster")


@dataclass(frozen=True)
class Normal:
    error: float
    method: str
    on_logit_scale: bool = False  # For a value between 0 and 1.

    def around(self, value: float, level: float) -> Interval:
        if not self.error > 0:
            return no_interval("these rows show no variation")
        margin = z_for(level) * self.error
        if self.on_logit_scale and 0 < value < 1:
            odds = math.exp(-margin / (value * (1 - value)))
            return Interval(
                value * odds / (value * odds + 1 - value), value / (value + (1 - value) * odds), self.method
            )
        return Interval(value - margin, value + margin, self.method)


@dataclass(frozen=True)
class Share:
    """A proportion. `sums` has the weights of the successes and of the failures, and then their squared weights."""

    sums: tuple[float, float, float, float]
    method: str = "Wilson"
    products: Mapping[str, Any] | None = None  # For rows in clusters, the `cell_products` of the cells "a" and "b".

    def around(self, value: float, level: float) -> Interval:
        a, b, a2, b2 = np.array(self.sums, np.float64)
        if min(a, b) < 0:
            return no_interval("with negative amounts this is not a proportion")
        z = z_for(level)
        if self.products:
            z = clustered_z({"a": a, "b": b, "a2": a2, "b2": b2, **self.products}, ["a"], ["b"], z)
        return Interval(*wilson(a, b, a2, b2, z), self.method)


@dataclass(frozen=True, eq=False)
class Resampled:
    draws: Floats
    expansion: float = 1  # Read the percentiles of a critical value that is this many times larger.

    def around(self, value: float, level: float) -> Interval:
        draws = self.draws[~np.isnan(self.draws)]
        if len(draws) < len(self.draws) / 2:
            return no_interval("undefined in most resamples")
        if self.expansion != 1:
            level = math.erf(self.expansion * z_for(level) / math.sqrt(2))
        if len(self.draws) > FEW_RESAMPLES:
            low, middle, high = np.quantile(draws, [(1 - level) / 2, 0.5, (1 + level) / 2], method="nearest")
        else:
            middle, margin = draws.mean(), t_for(level, len(draws) - 1) * draws.std(ddof=1)
            low, high = middle - margin, middle + margin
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
