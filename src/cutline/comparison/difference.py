"""The difference between two models in one metric, with an interval and a p-value that always agree."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cutline.comparison.draws import Draws, Picked, draws_of
from cutline.comparison.resamples import effective_units, holds_counts
from cutline.inputs.columns.arrays import Floats
from cutline.intervals.clusters import count_clusters, sum_by_cluster
from cutline.intervals.few_clusters import FEWEST_TO_RESAMPLE
from cutline.intervals.methods import Normal, Resampled, Share, Unknown
from cutline.intervals.student import t_for, two_sided_p
from cutline.lazy.table import needs_rows
from cutline.metrics.metric import Metric
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.task import Task

ROUNDING = 1e-12  # Relative to the models' values, a smaller difference or standard error is only rounding error.
MOST_INFINITE = 0.025  # If a larger share of the resamples is infinite, a standard error means nothing.
THRESHOLD_NOTES = {
    None: "",
    "picked again": ", with thresholds picked again in each resample",
    "held fixed": ", with a threshold that was picked on these rows held fixed",
}


@dataclass(frozen=True, eq=False)
class Estimate:
    """One model's value. The squares of `terms` add up to its variance, and two models' terms pair up on the same rows.

    A term is the influence of one row or cluster, or the deviation of one resample.
    """

    value: float
    method: str
    terms: Floats | None = None  # None if there is no interval, in which case `method` says why.
    freedom: float = math.inf
    # How far picking the threshold on these rows is expected to have moved the value. None if it was not picked.
    optimism: float | None = None
    threshold: Picked | None = None  # What the resamples did with such a threshold.


@dataclass(frozen=True)
class Difference:
    """The first model's value minus the second's."""

    first: float
    second: float
    value: float
    paired: bool
    method: str
    error: float = math.nan
    freedom: float = math.inf
    optimism: float = 0.0
    threshold: Picked | None = None
    clustered: bool = False
    comparisons: int = 1  # The interval and the p-value allow for this many, by Bonferroni's correction.

    def among(self, comparisons: int) -> "Difference":
        return replace(self, comparisons=comparisons)

    def resting_on(self, units: int) -> "Difference":
        """Allow for a variance that comes from only this many rows or clusters."""
        return replace(self, freedom=min(self.freedom, max(units - 1, 1)))

    def reversed(self) -> "Difference":
        return replace(self, first=self.second, second=self.first, value=0 - self.value, optimism=-self.optimism)

    @property
    def _centres(self) -> list[float]:
        """The value with and without the optimism. The interval covers both, as that estimate is rough."""
        return sorted([self.value, self.value - self.optimism])

    def interval(self, level: float) -> tuple[float, float]:
        (low, high), margin = self._centres, t_for(1 - (1 - level) / self.comparisons, self.freedom) * self.error
        return low - margin, high + margin

    @property
    def p_value(self) -> float:
        """One minus the highest level at which the interval excludes 0."""
        if math.isnan(self.error):
            return math.nan
        low, high = self._centres
        distance = max(low, -high, 0)
        return min(self.comparisons * two_sided_p(distance / self.error, self.freedom), 1.0) if distance else 1.0

    def as_series(self, level: float, name: str) -> pd.Series:
        low, high = self.interval(level)
        found = {"value": self.value, "low": low, "high": high, "p_value": self.p_value}
        return pd.Series(found | {"paired": self.paired, "method": self.method}, dtype=object, name=name)


def estimate(task: Task, metric: Metric, seed: int) -> Estimate:
    value = task.values(task.threshold, [metric.name])[metric.name]
    if not math.isfinite(value):
        return Estimate(value, f"none: the metric is {'undefined' if math.isnan(value) else 'infinite'}")
    if metric.name == "max_error":
        return Estimate(value, "none: no sample bounds the largest error")
    if metric.name.startswith("roc_auc") and not holds_counts(task):
        return _from_influence(task, metric, value)
    if metric.name == "cost":  # The total is for this many rows, whatever the size of a resample.
        each = estimate(task, task.metric_table["cost_per_row"], seed)
        size = task.rows.size if task.rows.weight is None else float(task.rows.weight.sum())
        terms = None if each.terms is None else each.terms * size
        return replace(each, value=value, terms=terms, optimism=None if each.optimism is None else each.optimism * size)
    if task.rows.cluster is not None and count_clusters(task.rows.cluster) < FEWEST_TO_RESAMPLE:
        return Estimate(value, f"none: fewer than {FEWEST_TO_RESAMPLE} clusters are too few to resample")
    if draws := draws_of(task, metric, seed):
        return _from_draws(draws, metric, value)
    return _from_counts(task, metric, value, seed)


def difference_between(first: Estimate, second: Estimate, paired: bool, clustered: bool) -> Difference:
    rounding = ROUNDING * max(abs(first.value), abs(second.value))
    value = first.value - second.value
    if math.isfinite(value) and abs(value) <= rounding:
        value = 0.0
    found = Difference(first.value, second.value, value, paired, "")
    if first.terms is None or second.terms is None:
        return replace(found, method=(first if first.terms is None else second).method)
    if paired:
        error, freedom = _norm(first.terms - second.terms), first.freedom
    else:
        errors = _norm(first.terms), _norm(second.terms)
        error = math.hypot(*errors)
        # Welch's degrees of freedom.
        spread = errors[0] ** 4 / first.freedom + errors[1] ** 4 / second.freedom
        freedom = error**4 / spread if spread else math.inf
    threshold = "held fixed" if second.threshold == "held fixed" else first.threshold or second.threshold
    method = " and ".join(dict.fromkeys([first.method, second.method])) + (" by cluster" if clustered else "")
    found = replace(found, method=method + THRESHOLD_NOTES[threshold], threshold=threshold, clustered=clustered)
    if error > rounding:
        # Resamples show only about half of a maximum's optimism. Where both models have it, the rest cancels out.
        factor = 2 if first.optimism is None or second.optimism is None else 1
        optimism = factor * ((first.optimism or 0.0) - (second.optimism or 0.0))
        return replace(found, error=error, freedom=freedom, optimism=optimism)
    if paired and not value and not math.isnan(error):  # The models never differ.
        return replace(found, error=0.0)
    return replace(found, method="none: these rows show no variation")


def _from_influence(task: Task, metric: Metric, value: float) -> Estimate:
    if isinstance(task, Multiclass | Multilabel):
        influence, method = task.counts.influences[str(metric.over)], "delta method"
    else:
        known = task.influence()
        assert known
        influence, method = known[1], "DeLong" if task.rows.weight is None else "delta method"
    terms = sum_by_cluster(task.rows.weighted(influence), task.rows.cluster)
    freedom = math.inf if task.rows.cluster is None else effective_units(task.rows) - 1
    if freedom < 1 or np.isnan(terms).any():
        return Estimate(value, "none: there are too few rows or clusters")
    return Estimate(value, method, terms, freedom)


def _from_draws(draws: Draws, metric: Metric, value: float) -> Estimate:
    original, values, freedom = draws.values[0], draws.values[1:], draws.units - 1
    if freedom < 1:
        return Estimate(value, "none: there are too few rows or clusters")
    if np.isinf(values).mean() > MOST_INFINITE:
        return Estimate(value, "none: infinite in many resamples")
    if (finite := np.isfinite(values)).mean() < 0.5:
        return Estimate(value, "none: undefined in most resamples")
    mean = values[finite].mean()
    # The bootstrap's variance is too small by the factor (n − 1) / n.
    terms = np.where(finite, values - mean, np.nan) * math.sqrt((1 + 1 / freedom) / (len(values) - 1))
    is_a_maximum = draws.threshold == "picked again" or metric.name == "peak_f1"
    optimism = float(mean - original) if is_a_maximum else None
    return Estimate(value, "bootstrap", terms, freedom, optimism, draws.threshold)


def _from_counts(task: Task, metric: Metric, value: float, seed: int) -> Estimate:
    """Counts are never paired, so the model's own uncertainty is all that is needed."""
    threshold: Picked | None = "held fixed" if task.is_tuned and metric.formula else None
    match task.uncertainties([metric.name], task.threshold, seed)[metric.name]:
        case Resampled(draws):
            return _from_draws(Draws(np.append(value, draws), math.inf, threshold), metric, value)
        case Normal(error, method):
            return Estimate(value, method, np.array([error]), threshold=threshold)
        case Share((a, b, a2, b2)):
            error = math.sqrt(b**2 * a2 + a**2 * b2) / (a + b) ** 2
            return Estimate(value, "delta method", np.array([error]), threshold=threshold)
        case Unknown():
            raise needs_rows("metric", f"testing a difference in {metric.name}")


def _norm(terms: Floats) -> float:
    """The root of the sum of squares. A resample in which the metric is undefined counts as an average one."""
    known = terms[~np.isnan(terms)]
    return math.sqrt(known @ known * len(terms) / len(known)) if len(known) else math.nan
