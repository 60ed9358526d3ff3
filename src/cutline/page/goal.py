"""The goal and the costs as the page needs them, and the intervals that cannot follow its slider."""

from dataclasses import replace
from typing import Any

import numpy as np

from cutline.decision.goals import requirements_of, two_sided_level_of
from cutline.decision.operating_point import GoalNotMet
from cutline.errors import InputError
from cutline.intervals.wilson import z_for
from cutline.page.counts import counts
from cutline.page.options import Options
from cutline.tasks.task import Task
from cutline.thresholds.kinds import Threshold, from_value


def watched(task: Task, options: Options) -> list[str]:
    """The metrics that raise an alarm when they do not beat a constant answer: with a goal, only its own."""
    if task.goal is None:
        return options.headline_of(task)
    objective = [task.objective] if task.prices or task.goal.beta != 1 else []
    return list(dict.fromkeys([*task.limited_metrics, *objective]))


def describe_goal(task: Task) -> dict[str, Any] | None:
    if task.goal is None or not requirements_of(task.goal):
        return None
    return {
        "requirements": [one._asdict() for one in requirements_of(task.goal)],
        "confidence": task.goal.confidence,
        "z": z_for(two_sided_level_of(task.goal) or 0.95),
    }


def describe_metrics(task: Task, wanted: list[str]) -> dict[str, dict[str, Any]]:
    """What the page cannot work out, by metric: the figures of the whole curve, and intervals other than Wilson's.

    Those hold at the starting threshold only. `bound` is the one that the goal's confidence asks for.
    """
    table, fixed = task.metric_table, task.curve_metrics()
    known: dict[str, dict[str, Any]] = {name: {"value": value} for name, value in fixed.items()}
    level = task.goal and two_sided_level_of(task.goal)
    for key, names, at in [("interval", wanted, 0.95), ("bound", task.limited_metrics if level else [], level)]:
        if at and (values := task.values(task.threshold, [name for name in names if not table[name].bounds])):
            for name, interval in task.intervals_around(values, task.threshold, at).items():
                known.setdefault(name, {})[key] = interval._asdict()
    return known


def goal_jumps(task: Task) -> list[dict[str, Any]]:
    """The optima that a goal brings. `metric` and `within` let the page find them again under other costs."""
    if task.goal is None:
        return []
    jumps = []
    if task.prices or task.goal.beta != 1:
        free = task.at(goal=replace(task.goal, at_least={}, at_most={}))
        title = "Lowest cost" if task.prices else "Peak F-beta"
        jumps.append({"title": title, "metric": task.objective, "within": False, "threshold": best(free)[0]})
    if requirements_of(task.goal):
        threshold, met = best(task)
        title = "Best within goal" if met else "Nearest to goal"
        jumps.append({"title": title, "metric": task.objective, "within": True, "threshold": threshold})
    return [jump for jump in jumps if jump["threshold"] is not None]


def best(task: Task) -> tuple[Threshold, bool]:
    """The best threshold or else the nearest miss, and whether it meets the goal. None where there is no telling."""
    try:
        return from_value(task.best().threshold), True
    except GoalNotMet as miss:
        return from_value(miss.nearest.threshold), False
    except InputError:
        return None, False


def costs(task: Task, options: Options) -> dict[str, Any]:
    return {"prices": [{"cell": cell, "price": price} for cell, price in task.prices.items()]}


def constants(task: Task, options: Options) -> dict[str, Any]:
    """The counts of the two constant answers, from which the page finds baselines under a what-if."""
    return {"constants": counts(task, np.array([-np.inf, np.inf]), [])}
