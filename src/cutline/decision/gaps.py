"""The gap in a metric between groups: the highest group's value minus the lowest's."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from cutline.counts.cells import Cells
from cutline.decision.source import MetricSource
from cutline.inputs.columns.arrays import Floats, row_batches
from cutline.inputs.rows import Rows
from cutline.intervals import extremes
from cutline.intervals.clusters import count_clusters
from cutline.intervals.extremes import Estimates
from cutline.intervals.methods import Interval, no_interval
from cutline.intervals.student import t_for
from cutline.intervals.wilson import z_for
from cutline.metrics.averages import over_classes
from cutline.metrics.metric import Metric
from cutline.progress import steps

METHOD = "MOVER"
RESAMPLED_LEVEL = 0.95  # Resamples cannot reach far into the tails, so other levels are scaled from this one.


@dataclass(frozen=True, eq=False)
class PartValues:
    """Some metrics in each of several groups or periods, with their intervals at any level."""

    parts: Mapping[Any, MetricSource]
    metrics: Sequence[Metric]
    known: Mapping[str, Floats] = field(default_factory=dict)  # The values that were found for all parts at once.

    @cached_property
    def fields(self) -> dict[str, Any]:
        """The parts' fields side by side, so that a formula runs once for all of them."""
        each = [part.fields(part.threshold) for part in self.parts.values()]
        return {name: np.array([own[name] for own in each]) for name in each[0]} if each else {}

    @cached_property
    def _values(self) -> dict[str, Floats]:
        values = dict(self.known)
        for metric in self.metrics:
            if metric.name not in values and metric.formula and not metric.over and metric.reads <= self.fields.keys():
                values[metric.name] = metric(self.fields)
        values |= self._averages([metric for metric in self.metrics if metric.formula and metric.over])
        if others := [metric.name for metric in self.metrics if metric.name not in values]:
            each = [part.values(part.threshold, others) for part in steps(self.parts.values(), "group")]
            values |= {name: np.array([own[name] for own in each]) for name in others}
        return values

    def _averages(self, metrics: list[Metric]) -> dict[str, Floats]:
        """The metrics that are averaged over classes, for a batch of parts at a time."""
        if not metrics or not (parts := list(self.parts.values())):
            return {}
        found = []
        for batch in steps(row_batches(len(parts), len(parts[0].labels)), "batch of groups"):
            each = [list(part.class_cells(part.threshold).counts().values()) for part in parts[batch]]
            classes = Cells(*np.swapaxes(each, 0, 1))
            found.append([over_classes(metric, classes) for metric in metrics])
        return {metric.name: values for metric, values in zip(metrics, np.hstack(found), strict=True)}

    @cached_property
    def _resampled(self) -> list[dict[str, Interval]]:
        names = [metric.name for metric in self.metrics if not metric.bounds]
        return [
            part.intervals_around(
                {name: float(self._values[name][i]) for name in names}, part.threshold, RESAMPLED_LEVEL
            )
            for i, part in enumerate(steps(self.parts.values(), "group"))
        ]

    def values(self, metric: Metric) -> Floats:
        return self._values[metric.name]

    def resampled(self, metric: Metric) -> list[Interval]:
        """Each part's 95% interval, for a metric that is not a proportion."""
        return [intervals[metric.name] for intervals in self._resampled]

    def estimates(self, metric: Metric, level: float) -> Estimates:
        """Each part's interval. One that has none could have any value."""
        value = self.values(metric)
        if metric.bounds:
            low, high = self.bounds(metric, z_for(level))
        else:
            low, high = np.array([interval[:2] for interval in self.resampled(metric)]).T
            scale = np.array([t_for(level, _freedom(part.rows)) for part in self.parts.values()])
            with np.errstate(invalid="ignore"):
                low, high = (value + (end - value) * scale / z_for(RESAMPLED_LEVEL) for end in (low, high))
        return Estimates(value, np.fmax(low, metric.span[0]), np.fmin(high, metric.span[1]))

    def cautious_estimates(self, metric: Metric, level: float, weighted: bool = False) -> Estimates:
        """The same for the very high levels that a correction for many comparisons needs."""
        usual = self.estimates(metric, level)
        if not metric.bounds:
            return usual
        sizes, z = self.effective_sizes(metric), z_for(level)
        if weighted:
            # With weights the variance is an estimate itself, so z becomes Student's t, to the first order.
            sizes = sizes / (1 + (z**2 + 1) / (4 * sizes)) ** 2
        likely = extremes.likelihood_interval(usual.value, sizes, z)
        return Estimates(usual.value, np.fmin(usual.low, likely.low), np.fmax(usual.high, likely.high))

    def effective_sizes(self, metric: Metric) -> Floats:
        """For a proportion, the number of independent rows that each part's value rests on."""
        return extremes.effective_sizes(Estimates(self.values(metric), *self.bounds(metric, 1)))

    def bounds(self, metric: Metric, z: float) -> tuple[Floats, Floats]:
        """Each part's Wilson interval."""
        return metric.interval(self.fields, z) if self.parts else (np.zeros(0), np.zeros(0))


@dataclass(frozen=True, eq=False)
class Gap:
    """One metric's gap among the groups in which it is defined. With fewer than two of them, the gap is undefined."""

    groups: PartValues
    metric: Metric
    _known: dict[float, tuple[Estimates, Estimates]] = field(default_factory=dict)

    @cached_property
    def _all(self) -> Floats:
        return self.groups.values(self.metric)

    @property
    def is_defined(self) -> bool:
        return int(np.count_nonzero(~np.isnan(self._all))) > 1

    @property
    def ends(self) -> tuple[Any, Any]:
        """The names of the lowest and the highest group."""
        if not self.is_defined:
            return None, None
        names = list(self.groups.parts)
        return names[np.nanargmin(self._all)], names[np.nanargmax(self._all)]

    @property
    def extent(self) -> tuple[float, float]:
        """The lowest and the highest value."""
        return (float(np.nanmin(self._all)), float(np.nanmax(self._all))) if self.is_defined else (math.nan, math.nan)

    @property
    def value(self) -> float:
        return float(gap_of(self._all))

    @property
    def ratio(self) -> float:
        """The lowest value over the highest. It means nothing if a value is negative."""
        lowest, highest = self.extent
        return lowest / highest if lowest >= 0 and highest > 0 else math.nan

    def interval(self, level: float) -> Interval:
        if not math.isfinite(self.value):
            return no_interval("the gap is not a finite number")
        usual, corrected = self._estimates(level)
        widest = self.metric.span[1] - self.metric.span[0]
        return Interval(extremes.lowest_gap(corrected), min(float(extremes.highest_gap(usual)), widest), METHOD)

    def ratio_interval(self, level: float) -> tuple[float, float]:
        if not (math.isfinite(self.value) and math.isfinite(self.ratio)):
            return math.nan, math.nan
        usual, corrected = self._estimates(level)
        return extremes.lowest_ratio(usual), extremes.highest_ratio(corrected)

    def _estimates(self, level: float) -> tuple[Estimates, Estimates]:
        """The defined groups' intervals at this level, and at the level that allows for picking two of them."""
        if level not in self._known:
            defined = ~np.isnan(self._all)
            usual = corrected = self.groups.estimates(self.metric, level)
            if (count := int(np.count_nonzero(defined))) > 2:
                weighted = any(part.rows.has_weights for part in self.groups.parts.values())
                every_pair = extremes.level_for_every_pair(level, count)
                corrected = self.groups.cautious_estimates(self.metric, every_pair, weighted)
            self._known[level] = _among(usual, defined), _among(corrected, defined)
        return self._known[level]


def gap_of(values: Floats) -> Any:
    """The gap along the first axis, which holds the groups."""
    with np.errstate(invalid="ignore"):
        gap = np.fmax.reduce(values) - np.fmin.reduce(values)
    return np.where(np.count_nonzero(~np.isnan(values), axis=0) > 1, gap, np.nan)


def _freedom(rows: Rows) -> int:
    """The degrees of freedom, rounded down to a few values, since Student's quantile is slow to compute."""
    units = rows.size if rows.cluster is None else count_clusters(rows.cluster)
    return int(2 ** (math.floor(4 * math.log2(max(units - 1, 1))) / 4))


def _among(estimates: Estimates, kept: Any) -> Estimates:
    return Estimates(*(column[kept] for column in estimates))
