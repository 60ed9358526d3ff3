"""The goal as the page needs it, and the values and intervals that the browser cannot compute."""

from collections.abc import Iterable
from typing import NamedTuple

from cutline.decision.goals import (
    Requirement,
    class_requirements_of,
    gap_requirements_of,
    group_requirements_of,
    has_limits,
    requirements_of,
    two_sided_level_of,
    without_limits,
)
from cutline.decision.operating_point import GoalNotMet
from cutline.errors import InputError
from cutline.intervals.wilson import z_for
from cutline.metrics.metric import Metric
from cutline.page import schema
from cutline.page.options import Options
from cutline.tasks.task import Task
from cutline.thresholds.kinds import Single, Threshold, from_value


class Optimum(NamedTuple):
    threshold: Threshold  # The best one, or the nearest miss. None if the task cannot be searched.
    meets_goal: bool


def watched(task: Task, options: Options) -> list[str]:
    """The metrics that are marked when they do not beat the baseline: the goal's, or else the headline."""
    if task.goal is None:
        return options.headline_of(task)
    objective = [task.objective] if has_own_objective(task) else []
    return list(dict.fromkeys([*task.limited_metrics, *objective]))


def is_perfect(metric: Metric, baseline: float) -> bool:
    """A perfect baseline, such as the 100% recall of flagging every row, says nothing about a model."""
    return metric.percent and baseline == (1 if metric.better == "higher" else 0)


def has_own_objective(task: Task) -> bool:
    """Whether the goal says what to optimise, by costs or by a beta."""
    return task.goal is not None and (bool(task.prices) or task.goal.beta != 1)


def describe_goal(task: Task) -> schema.Goal | None:
    goal = task.goal
    if goal is None or not has_limits(goal):
        return None
    described: schema.Goal = {
        "requirements": _describe_limits(requirements_of(goal)),
        "confidence": goal.confidence,
        "z": z_for(two_sided_level_of(goal) or 0.95),
        "ofGroups": _describe_limits(group_requirements_of(goal)),
        "gaps": _describe_limits(gap_requirements_of(goal)),
    }
    if goal.each:
        described["each"] = goal.each
    if goal.each == "class":
        described["ofClasses"] = _describe_limits(class_requirements_of(goal))
        described["plainCounts"] = not task.rows.has_weights and task.rows.cluster is None
    return described


def _describe_limits(limits: Iterable[Requirement]) -> list[schema.Requirement]:
    return [
        {"metric": metric, "rule": "at_least" if rule == "at_least" else "at_most", "value": value}
        for metric, rule, value in limits
    ]


def describe_metrics(task: Task, with_intervals: list[str]) -> schema.Known:
    """The metrics of the whole curve, and the intervals other than Wilson's, at the starting threshold."""
    known: schema.Known = {name: {"value": value} for name, value in task.curve_metrics().items()}
    for name, interval in _intervals(task, with_intervals, 0.95).items():
        known.setdefault(name, {})["interval"] = interval
    level = two_sided_level_of(task.goal) if task.goal else None
    if level:
        for name, interval in _intervals(task, task.limited_metrics, level).items():
            known.setdefault(name, {})["bound"] = interval
    return known


def _intervals(task: Task, names: list[str], level: float) -> dict[str, schema.Interval]:
    table = task.metric_table
    needed = [name for name in names if not table[name].bounds]
    if task.rows.cluster is not None and (task.projected_prevalence or not isinstance(task.threshold, Single | None)):
        needed += [name for name in table if table[name].bounds]  # The page can work out only some of these.
    values = task.values(task.threshold, needed)
    if not values:
        return {}
    return {
        name: {"low": interval.low, "high": interval.high, "method": interval.method}
        for name, interval in task.intervals_around(values, task.threshold, level).items()
    }


def optimum(task: Task) -> Optimum:
    try:
        return Optimum(from_value(task.best().threshold), True)
    except GoalNotMet as miss:
        return Optimum(from_value(miss.nearest.threshold), False)
    except InputError:
        return Optimum(None, False)


def optimum_without_limits(task: Task) -> Optimum:
    return optimum(task.at(goal=without_limits(task.goal)))
