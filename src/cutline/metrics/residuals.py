"""A regression's errors, and the metrics that do not depend on the tolerance. Each is computed once."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np

from cutline.counts.ranked import Ranked
from cutline.inputs.columns.arrays import Floats
from cutline.inputs.regression import RegressionData
from cutline.intervals.bootstrap import resample_bundles, resample_median
from cutline.intervals.clusters import design_effect
from cutline.metrics.regression import REGRESSION


@dataclass(frozen=True, eq=False)
class Errors:
    rows: RegressionData

    @cached_property
    def absolute(self) -> Floats:
        return np.abs(self.rows.predicted - self.rows.actual)

    @cached_property
    def ranked(self) -> Ranked:
        return Ranked.of(self.absolute, self.rows.weight, np.ones(len(self.absolute), bool))

    @cached_property
    def least(self) -> Floats:
        """Each absolute error minus the most that rounding may have added. The tolerance is compared with this."""
        return self.absolute - self._rounding

    @cached_property
    def decimal(self) -> Floats:
        """The absolute errors, shortened where the extra digits are only rounding error: 0.3 for 1.3 − 1.0."""
        rows, rounding = self.rows, self._rounding
        step = np.maximum(4 * rounding, 1e-12 * np.maximum(np.abs(rows.actual), np.abs(rows.predicted)))
        scale = 10 ** np.floor(-np.log10(step.clip(1e-22, 1)))
        short = np.rint(self.absolute * scale) / scale
        return np.where((self.least <= short) & (short <= self.absolute + rounding), short, self.absolute)

    @cached_property
    def counts(self) -> Ranked:
        """The rows' weights, sorted by `least`."""
        return Ranked.of(self.least, self.rows.weight, np.ones(len(self.least), bool))

    @cached_property
    def squares(self) -> Ranked:
        rows = self.rows
        return self.counts if rows.weight is None else Ranked.of(self.least, rows.squared, np.arange(len(rows.actual)))

    @cached_property
    def _rounding(self) -> Floats:
        """The largest rounding error from storing the two values, subtracting them, and storing the tolerance."""
        rows = self.rows
        stored = _storage_error(rows.actual, "actual" in rows.single)
        stored += _storage_error(rows.predicted, "predicted" in rows.single)
        return np.where(stored > 0, stored + np.spacing(self.absolute), 0)

    @cached_property
    def metrics(self) -> dict[str, float]:
        rows = self.rows
        each = error_terms(rows.actual, rows.predicted, rows.weight)
        values = of_means({name: np.average(term, weights=rows.weight) for name, term in each.items()})
        values |= {"median_ae": quantile(self.ranked, 0.5), "max_error": self.ranked.scores[-1]}
        return {name: float(value) for name, value in values.items()}

    def draws(self, seed: int) -> dict[str, Floats]:
        rows = self.rows
        bundle, times = resample_bundles(len(rows.actual), seed, rows.cluster)
        each = error_terms(rows.actual, rows.predicted, rows.weight)
        by_bundle = [np.bincount(bundle, values) for values in (rows.weight, *map(rows.weighted, each.values()))]
        total, *sums = np.array(by_bundle) @ times.T
        draws = of_means({name: one / total for name, one in zip(each, sums, strict=True)})
        size = self.ranked.total**2 / self.squares.total
        if rows.cluster is not None:
            side = np.sign(self.absolute - self.metrics["median_ae"])
            size /= design_effect(rows.weighted(side - np.average(side, weights=rows.weight)), rows.cluster)
        shares = resample_median(size, seed)
        return draws | {"median_ae": quantile(self.ranked, shares)}


def _storage_error(values: Floats, single: bool) -> Floats:
    """Half the distance between floats of that size. A whole number is taken to be exact."""
    digits = np.finfo(np.float32 if single else np.float64).nmant + 1
    return np.where(values == np.rint(values), 0, np.ldexp(0.5, np.frexp(values)[1] - digits))


def error_terms(actual: Floats, predicted: Any, weight: Any) -> dict[str, Floats]:
    """The per-row terms of the means that a metric's `of_means` formula reads."""
    error = predicted - actual
    shifted = actual - actual[0]  # This is exactly 0 if all the values are equal.
    centred = shifted - np.average(shifted, weights=weight)
    return {
        "error": error,
        "absolute": np.abs(error),
        "squared": error**2,
        "relative": np.abs(error / np.where(actual == 0, np.nan, actual)),
        "centred": centred,
        "spread": centred**2,
    }


def of_means(means: Mapping[str, Any]) -> dict[str, Any]:
    record = SimpleNamespace(**means)
    return {name: metric.of_means(record) for name, metric in REGRESSION.items() if metric.of_means}


def quantile(errors: Ranked, share: Any) -> Any:
    """A weighted quantile. If it falls exactly between two rows it is their mean, as the usual median is."""
    below = errors.total - errors.from_position(np.arange(1, len(errors.scores) + 1))
    ends = (below.searchsorted(share * errors.total * (1 + slack)) for slack in (-1e-12, 1e-12))
    return sum(errors.scores[np.minimum(end, len(below) - 1)] for end in ends) / 2
