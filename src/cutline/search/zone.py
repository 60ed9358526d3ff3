"""Find the best review zone, by branch and bound over all pairs of thresholds.

The pairs form a square, which is divided into ever smaller boxes. A box is dropped once the best that any zone in it
could reach is no better than a zone that is already known. So the result is exact, although few pairs are tried.
"""

from collections.abc import Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from cutline.decision.findings import Finding
from cutline.decision.goals import (
    Goal,
    Requirement,
    class_requirements_of,
    goal_limited_to,
    has_limits,
    requirements_of,
    two_sided_level_of,
)
from cutline.decision.search import COST_SCALE, SHORTFALL_TOLERANCE, shortfalls
from cutline.errors import Message, input_error, python_or_cli, warn
from cutline.inputs.columns.arrays import Floats, Ints, Mask, batches
from cutline.intervals.wilson import z_for
from cutline.metrics.metric import Metric
from cutline.metrics.zone import ZONE, zone_fields
from cutline.search.ranges import Range
from cutline.tasks.binary import Binary
from cutline.thresholds.kinds import Zone

# Each of these depends on one end of the zone only, and equals the binary metric at that end.
AT_LOW = ("npv", "specificity", "lr_negative")
AT_HIGH = ("precision", "recall", "f1", "fbeta", "fpr", "fnr", "flagged", "lr_positive", "amount_caught")
MAX_BOXES = 500_000
TIE = 1e-13  # Values within this relative distance differ only by rounding error.


class RankedZones(NamedTuple):
    """Zones, by the positions of their ends among the thresholds. Each field decides the ties of those before it."""

    shortfall: Any
    loss: Any  # The metric, with the sign that makes lower better.
    reviewed: Any
    high: Any
    low: Any


def best_zone(task: Binary, metric: str | None) -> tuple[str, Zone]:
    """The metric that was optimised, and the best zone or else the nearest miss. The task must have a zone."""
    name = task.find_threshold_metric(metric or _default_metric(task)).name
    search = _Search(task, ZONE[name])
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        best = search.run()
    return name, Zone(float(search.thresholds[best.low]), float(search.thresholds[best.high]))


def _default_metric(task: Binary) -> str:
    if not task.prices and not has_limits(task.goal):
        example = python_or_cli(
            'Goal(at_least={"precision": 0.9, "npv": 0.99})', "--at-least precision=0.9 --at-least npv=0.99"
        )
        problem = "a review zone needs a goal, or no row would have a reason to go to review."
        raise input_error("goal", problem, Message("Pass costs, or limits such as {}.", example))
    if not has_limits(task.goal) and all(predicted < 2 for _, predicted in task.prices):
        fix = python_or_cli("Give (actual, cl.NO_ANSWER) a cost for both classes.", "Add --cost no-answer=COST.")
        raise input_error("costs", "a review is free, so reviewing every doubtful row would always win.", fix)
    return "cost" if task.prices else "coverage"


def is_searched(finding: Finding) -> bool:
    """Whether the search allows for the limit. In groups it does so only for a metric that depends on one end."""
    is_of_groups = finding.scope == "group" or finding.requirement.rule == "max_gap"
    name = finding.requirement.metric
    return not is_of_groups or name in (*AT_LOW, *AT_HIGH) or not ZONE[name].formula


def _shortfalls_by_end(task: Binary, thresholds: Floats) -> tuple[Floats, Floats]:
    """By how much each low end, and each high end, misses the limits that depend on that end alone."""
    goal, task = task.goal or Goal(), task.without_zone
    of_classes = class_requirements_of(goal)
    if of_classes:
        goal = replace(goal, each=None, **_by_rule(requirements_of(goal)))
    low, high = (
        shortfalls(replace(task, goal=goal_limited_to(goal, names)), thresholds) for names in (AT_LOW, AT_HIGH)
    )
    if not of_classes:
        return low, high
    # The high end decides which rows are predicted as the positive class, and the low end which as the negative one.
    own = Goal(**_by_rule(of_classes), confidence=goal.confidence)
    positive, negative = (shortfalls(replace(one, goal=own), at) for one, at in task.classes_at_each(thresholds))
    return low + negative, high + positive


def _by_rule(limits: Sequence[Requirement]) -> dict[str, Any]:
    return {rule: {one.metric: one.value for one in limits if one.rule == rule} for rule in ("at_least", "at_most")}


class _Search:
    def __init__(self, task: Binary, metric: Metric) -> None:
        goal, level = task.goal or Goal(), two_sided_level_of(task.goal)
        self.metric, self.z = metric, None if level is None else z_for(level)
        self.thresholds = task.sweep.thresholds()
        self.fields = task.fields_at_each(self.thresholds, squares=self.z is not None)
        self.flagged = self.fields["tp"] + self.fields["fp"]
        self.last = len(self.thresholds) - 1
        self.low_shortfall, self.high_shortfall = _shortfalls_by_end(task, self.thresholds)
        self.limits = [
            limit
            for limit in requirements_of(goal)
            if limit.metric not in (*AT_LOW, *AT_HIGH) and ZONE[limit.metric].formula
        ]
        for limit in self.limits:
            if self.z and (task.rows.cluster is not None or not ZONE[limit.metric].bounds):
                problem = f"{limit.metric} has no bound that can be computed for every zone."
                fix = Message("Choose the zone without {confidence:name}, and then check it with that.")
                raise input_error("confidence", problem, fix)
        names = {metric.name, *(limit.metric for limit in self.limits)}
        self.terms = {name: terms for name in names if (terms := self._terms(ZONE[name]))}
        costs = self.terms[metric.name] if metric.needs == "costs" else ()
        self.scale = COST_SCALE * sum(float(np.abs(term).max()) for term in costs)

    def run(self) -> RankedZones:
        size, best = 1 << self.last.bit_length(), None
        low: Ints = np.zeros(1, np.intp)  # The position of each box, in units of `size`.
        high = low
        is_exact = True
        while len(low):
            middle = [np.minimum(box * size + size // 2, self.last) for box in (low, high)]
            if best is not None:
                middle = [np.append(middle[0], best.low), np.append(middle[1], best.high)]
            best = self._best_of(self._measure(*middle))
            if size == 1:
                break
            bounds = self._bounds(low, high, size)
            kept = np.flatnonzero(self._could_beat(bounds, best))
            if len(kept) > MAX_BOXES:
                is_exact = False
                kept = kept[np.lexsort([bound[kept] for bound in bounds[2::-1]])[:MAX_BOXES]]
            size //= 2
            low = (2 * low[kept, None] + np.array([0, 0, 1, 1], np.intp)).ravel()
            high = (2 * high[kept, None] + np.array([0, 1, 0, 1], np.intp)).ravel()
            inside = (low <= high) & (high * size <= self.last)
            low, high = low[inside], high[inside]
        if not is_exact:
            warn("So many zones are about equally good that not all were tried. A slightly better one may exist.")
        assert best is not None
        return best

    def _terms(self, metric: Metric) -> tuple[Floats, Floats] | None:
        """A term for each low end and one for each high end, if the metric is their sum."""
        every = np.arange(self.last + 1)
        zeros = np.zeros(len(every))

        def values(low: Ints, high: Ints) -> Floats:
            return np.concatenate([metric(self._zones(low[part], high[part])) for part in batches(len(low))])

        if metric.name in AT_LOW:
            return values(every, every), zeros
        if metric.name in AT_HIGH:
            return zeros, values(every, every)
        if metric.needs == "costs" or metric.name in ("coverage", "accuracy", "balanced_accuracy"):
            by_low: Floats = values(every, np.full_like(every, self.last))
            by_high: Floats = values(np.zeros_like(every), every)
            return by_low - by_low[0], by_high
        return None

    def _at(self, positions: Ints) -> dict[str, Any]:
        return {name: field[positions] if np.ndim(field) else field for name, field in self.fields.items()}

    def _zones(self, low: Ints, high: Ints) -> dict[str, Any]:
        return zone_fields(self._at(low), self._at(high))

    def _measure(self, low: Ints, high: Ints) -> RankedZones:
        fields = self._zones(low, high)
        shortfall = self.low_shortfall[low] + self.high_shortfall[high]
        for limit in self.limits:
            metric = ZONE[limit.metric]
            shortfall += limit.shortfall(limit.worse(*metric.interval(fields, self.z)) if self.z else metric(fields))
        loss = -self.metric.merit(self.metric(fields))
        return RankedZones(
            shortfall, np.where(np.isnan(loss), np.inf, loss), self.flagged[low] - self.flagged[high], high, low
        )

    def _tolerances(self, best: RankedZones) -> list[float]:
        found = [SHORTFALL_TOLERANCE * best.shortfall, TIE * max(abs(best.loss), self.scale), TIE * self.flagged[0]]
        return [tolerance if np.isfinite(tolerance) else 0 for tolerance in found]

    def _best_of(self, zones: RankedZones) -> RankedZones:
        for key in range(3):
            least = RankedZones(*(field[zones[key].argmin()] for field in zones))
            tied = zones[key] <= least[key] + self._tolerances(least)[key]
            zones = RankedZones(*(field[tied] for field in zones))
        highest = np.lexsort([zones.low, zones.high])[-1]
        return RankedZones(*(field[highest] for field in zones))

    def _could_beat(self, bounds: RankedZones, best: RankedZones) -> Mask:
        better: Mask = bounds.high >= best.high
        for key, tolerance in reversed(list(enumerate(self._tolerances(best)))):
            better = (bounds[key] < best[key] - tolerance) | (better & (bounds[key] <= best[key] + tolerance))
        return better

    def _bounds(self, low: Ints, high: Ints, size: int) -> RankedZones:
        """For each box, the best that each field could be for any zone in it."""
        starts = np.arange(0, self.last + 1, size)
        ends = np.minimum(starts + size - 1, self.last)

        def blocks(values: Floats, boxes: Ints) -> Range:
            return Range(np.fmin.reduceat(values, starts)[boxes], np.fmax.reduceat(values, starts)[boxes])

        def counts(boxes: Ints) -> dict[str, Any]:
            first, last = self._at(starts[boxes]), self._at(ends[boxes])  # Every count only rises, or only falls.
            return {name: Range.around(1.0 * first[name], 1.0 * last[name]) for name in self.fields}

        needs_counts = self.z or any(name not in self.terms for name in [self.metric.name, *self._limited])
        fields = zone_fields(counts(low), counts(high)) if needs_counts else {}
        for name in [name for name in fields if name.startswith("open_")]:
            fields[name] = Range(np.maximum(fields[name].low, 0), fields[name].high)
        ranges = SimpleNamespace(**fields, z=self.z)

        def reach(metric: Metric) -> Range:
            assert metric.formula
            terms = self.terms.get(metric.name)
            found = blocks(terms[0], low) + blocks(terms[1], high) if terms else metric.formula(ranges)
            return Range(np.maximum(found.low, metric.span[0]), np.minimum(found.high, metric.span[1]))

        def least_shortfall(limit: Requirement) -> Any:
            metric = ZONE[limit.metric]
            reached = [reach(metric)]  # A confidence bound is never better than the value.
            bounds = metric.projected if metric.projected and "projected" in fields else metric.bounds
            if self.z and bounds:
                reached.append(limit.worse(*bounds(ranges)))
            return np.max([limit.shortfall(limit.worse(one.high, one.low)) for one in reached], axis=0)

        shortfall = blocks(self.low_shortfall, low).low + blocks(self.high_shortfall, high).low
        shortfall += sum(map(least_shortfall, self.limits))
        value = reach(self.metric)
        loss = -value.high if self.metric.better == "higher" else value.low
        reviewed = np.maximum(self.flagged[ends[low]] - self.flagged[starts[high]], 0)
        return RankedZones(shortfall, np.where(np.isnan(loss), np.inf, loss), reviewed, ends[high], ends[low])

    @property
    def _limited(self) -> list[str]:
        return [limit.metric for limit in self.limits]
