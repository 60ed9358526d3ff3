"""The goal and the costs as the page needs them, and the intervals that cannot follow its slider."""

from dataclasses import replace
from typing import Any

import numpy as np

from cutline.decision.results import GoalNotMet
from cutline.errors import InputError
from cutline.intervals.wilson import z_for
from cutline.page.counts import counts
from cutline.page.options import Options
from cutline.tasks.evaluation import Evaluation
from cutline.tasks.uncertainty import intervals_around


def watched(ev: Evaluation, options: Options) -> list[str]:
    """The metrics that raise an alarm when they do not beat a constant answer: with a goal, only its own."""
    if ev.goal is None:
        return options.headline_of(ev)
    objective = [ev.objective] if ev.prices or ev.goal.beta != 1 else []
    return list(dict.fromkeys([*ev.limited_metrics, *objective]))


def describe_goal(ev: Evaluation) -> dict[str, Any] | None:
    if ev.goal is None or not ev.goal._requirements:
        return None
    return {
        "requirements": [one._asdict() for one in ev.goal._requirements],
        "confidence": ev.goal.confidence,
        "z": z_for(ev.goal._level or 0.95),
    }


def describe_metrics(ev: Evaluation, wanted: list[str]) -> dict[str, dict[str, Any]]:
    """What the page cannot work out, by metric: the figures of the whole curve, and intervals other than Wilson's.

    Those hold at the starting threshold only. `bound` is the one that the goal's confidence asks for.
    """
    table, fixed = ev.metric_table, ev.curve_metrics()
    known: dict[str, dict[str, Any]] = {name: {"value": value} for name, value in fixed.items()}
    level = ev.goal and ev.goal._level
    for key, names, at in [("interval", wanted, 0.95), ("bound", ev.limited_metrics if level else [], level)]:
        if at and (values := ev.values(ev.threshold, [name for name in names if not table[name].bounds])):
            for name, interval in intervals_around(values, ev, ev.threshold, at).items():
                known.setdefault(name, {})[key] = interval._asdict()
    return known


def goal_jumps(ev: Evaluation) -> list[dict[str, Any]]:
    """The optima that a goal brings. `metric` and `within` let the page find them again under other costs."""
    if ev.goal is None:
        return []
    jumps = []
    if ev.prices or ev.goal.beta != 1:
        free = ev.at(goal=replace(ev.goal, at_least={}, at_most={}))
        title = "Lowest cost" if ev.prices else "Peak F-beta"
        jumps.append({"title": title, "metric": ev.objective, "within": False, "threshold": best(free)[0]})
    if ev.goal._requirements:
        threshold, met = best(ev)
        title = "Best within goal" if met else "Nearest to goal"
        jumps.append({"title": title, "metric": ev.objective, "within": True, "threshold": threshold})
    return [jump for jump in jumps if jump["threshold"] is not None]


def best(ev: Evaluation) -> tuple[Any, bool]:
    """The best threshold or else the nearest miss, and whether it meets the goal. None where there is no telling."""
    try:
        return ev.best().threshold, True
    except GoalNotMet as miss:
        return miss.nearest.threshold, False
    except InputError:
        return None, False


def costs(ev: Evaluation, options: Options) -> dict[str, Any]:
    return {"prices": [{"cell": cell, "price": price} for cell, price in ev.prices.items()]}


def constants(ev: Evaluation, options: Options) -> dict[str, Any]:
    """The counts of the two constant answers, from which the page finds baselines under a what-if."""
    return {"constants": counts(ev, np.array([-np.inf, np.inf]), [])}
