"""Search for the best threshold that meets a goal. A tie goes to the highest threshold."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from cutline.decision.goals import (
    Goal,
    Requirement,
    class_requirements_of,
    gap_requirements_of,
    group_requirements_of,
    requirements_of,
    two_sided_level_of,
)
from cutline.decision.source import MetricSource
from cutline.errors import input_error, listed, python_or_cli
from cutline.inputs.columns.arrays import BATCH, Floats, Ints, batches
from cutline.intervals.extremes import Estimates, highest_gap
from cutline.intervals.wilson import z_for
from cutline.metrics.binary import BINARY
from cutline.metrics.metric import Metric
from cutline.metrics.peak_f1_and_equal_error import last_best
from cutline.metrics.tables import find_metric
from cutline.progress import steps

SHORTFALL_TOLERANCE = 1e-12  # Shortfalls within this relative distance differ only by rounding error, and are tied.
# `last_best` ties values within 1e-13 of the scale that it is given. This share of the largest cost narrows that to
# about 30 times the cost's floating-point precision, so that one huge cost does not hide real differences.
COST_SCALE = 1 / 16
MAX_GROUP_VALUES = 1 << 23  # The most values of all groups that are held at once.
MULTILABEL_BATCHES = 16

Limits: TypeAlias = list[tuple[Requirement, Metric]]


def search(task: MetricSource, metric: Metric, thresholds: Floats) -> float | None:
    """Return the best of the ascending `thresholds` that meets the goal, or else the one that comes closest.

    The result is None if the metric is undefined wherever the goal is met.
    """
    shortfall = shortfalls(task, thresholds)
    values = np.concatenate(
        [task.values_at_each([metric.name], thresholds[batch])[metric.name] for batch in _batches(task, thresholds)]
    )
    least = shortfall.min()
    nearest = np.flatnonzero(shortfall <= least * (1 + SHORTFALL_TOLERANCE))
    # A cost is a sum of terms that may cancel, so its rounding error scales with the largest cost, not the best one.
    scale = np.abs(values).max(where=np.isfinite(values), initial=0) * COST_SCALE if metric.needs == "costs" else 0
    best = last_best(metric.merit(values[nearest]), scale)
    if best is None and not least:
        return None
    return float(thresholds[nearest[-1 if best is None else best]])


def shortfalls(task: MetricSource, thresholds: Floats) -> Floats:
    """By how much each of the ascending thresholds misses the limits that depend on it, or 0 if it meets them."""
    goal = task.goal or Goal()
    level = two_sided_level_of(goal)
    z = None if level is None else z_for(level)
    total = _shortfalls(task, _threshold_limits(task, requirements_of(goal), z), thresholds, z)
    if goal.each == "group" and (limits := _threshold_limits(task, group_requirements_of(goal), z)):
        total += _summed(_group_shortfalls(part, limits, thresholds, z) for part in steps(_groups(task), "group"))
    if limits := [(requirement, BINARY[requirement.metric]) for requirement in class_requirements_of(goal)]:
        # Each of two classes changes at every threshold, and one of them has its thresholds in descending order.
        of_class = _shortfalls if task.rows.binary else _group_shortfalls
        total += _summed(of_class(one, limits, own, z) for one, own in task.classes_at_each(thresholds))
    for requirement, metric in _threshold_limits(task, gap_requirements_of(goal), z):
        groups = _groups(task)
        gaps = _gap_bounds(groups, metric, thresholds, z) if z else _gaps(groups, metric, thresholds)
        total += requirement.shortfall(gaps)
    return total


def _batches(task: MetricSource, thresholds: Floats) -> list[slice]:
    """A multi-label task goes through all its labels or rows for each batch, so it gets only a few."""
    score = task.rows.score
    size = max(BATCH, score.size // MULTILABEL_BATCHES) if score is not None and score.ndim == 2 else BATCH
    return batches(len(thresholds), size)


def _groups(task: MetricSource) -> list[MetricSource]:
    return list(task.parts("group").values())


def _threshold_limits(task: MetricSource, requirements: Iterable[Requirement], z: float | None) -> Limits:
    """The requirements that depend on the threshold, each with its metric."""
    table = task.metric_table
    limits = [(requirement, find_metric(requirement.metric, table, requirement.rule)) for requirement in requirements]
    for _, limited in limits:
        if z and limited.formula and not limited.bounds:
            raise input_error(
                "confidence",
                f"{limited.name} has no bound that can be computed at every threshold. "
                f"These do: {listed(name for name in table if table[name].bounds)}.",
                python_or_cli(
                    "Choose the threshold without confidence, and then .check() it with confidence.",
                    "Choose the threshold without --confidence, and then pass both to `cutline check`.",
                ),
            )
    return [(requirement, limited) for requirement, limited in limits if limited.formula]


def _shortfalls(task: MetricSource, limits: Limits, thresholds: Floats, z: float | None) -> Floats:
    total = np.zeros(len(thresholds))
    for batch in _batches(task, thresholds) if limits else ():
        candidates = thresholds[batch]
        reached = {} if z else task.values_at_each({limited.name for _, limited in limits}, candidates)
        for requirement, limited in limits:
            total[batch] += requirement.shortfall(
                requirement.worse(*task.bounds_at_each(limited, candidates, z)) if z else reached[limited.name]
            )
    return total


def _summed(by_part: Iterable[Floats]) -> Any:
    """Add up the groups' or classes' shortfalls. One that is undefined throughout leaves the others to decide."""
    total: Any = 0
    for own in by_part:
        total += 1 if own[0] == np.inf and np.isinf(own).all() else own
    return total


def _group_shortfalls(group: MetricSource, limits: Limits, thresholds: Floats, z: float | None) -> Floats:
    own, lengths = _runs(group, [metric for _, metric in limits], thresholds)
    return _shortfalls(group, limits, own, z).repeat(lengths)


def _runs(group: MetricSource, metrics: Iterable[Metric], thresholds: Floats) -> tuple[Floats, Ints]:
    """The first threshold and the length of each run in which a group's metrics stay the same.

    They change only at the group's own scores, which are few when there are many groups.
    """
    score = group.rows.score
    if score is None or score.size > len(thresholds) or any("odds" in metric.reads for metric in metrics):
        return thresholds, np.ones(len(thresholds), np.intp)
    edges = np.concatenate([[0], thresholds.searchsorted(np.sort(score, axis=None), "right"), [len(thresholds)]])
    edges = edges[np.diff(edges, prepend=-1) > 0]
    return thresholds[edges[:-1]], np.diff(edges)


def _gaps(groups: Sequence[MetricSource], metric: Metric, thresholds: Floats) -> Floats:
    """The gap between the groups at each threshold."""
    highest, lowest = np.full((2, len(thresholds)), np.nan)
    defined = np.zeros(len(thresholds), np.int16)
    for group in steps(groups, "group"):
        own, lengths = _runs(group, [metric], thresholds)
        values = group.values_at_each([metric.name], own)[metric.name].repeat(lengths)
        np.fmax(highest, values, out=highest)
        np.fmin(lowest, values, out=lowest)
        defined += ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        return np.where(defined > 1, highest - lowest, np.nan)


def _gap_bounds(groups: Sequence[MetricSource], metric: Metric, thresholds: Floats, z: float) -> Floats:
    """The upper bound of that gap."""

    def at_each(candidates: Floats) -> Any:
        values = np.array([group.values_at_each([metric.name], candidates)[metric.name] for group in groups])
        low, high = np.array([group.bounds_at_each(metric, candidates, z) for group in groups]).swapaxes(0, 1)
        return highest_gap(Estimates(values, np.fmax(low, metric.span[0]), np.fmin(high, metric.span[1])))

    size = min(BATCH, MAX_GROUP_VALUES // len(groups))
    return np.concatenate([at_each(thresholds[batch]) for batch in steps(batches(len(thresholds), size), "batch")])
