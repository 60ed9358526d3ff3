"""Find a threshold for each group of a binary task, or for each class of a multi-class task."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from cutline.decision.goals import OF_ONE_CLASS, WHOLE_ONLY, Goal
from cutline.decision.search import shortfalls
from cutline.errors import input_error, listed
from cutline.inputs.columns.arrays import Floats
from cutline.inputs.columns.labels import EncodedColumn
from cutline.metrics.binary import BINARY
from cutline.metrics.metric import Metric
from cutline.metrics.tables import METRICS, find_metric
from cutline.progress import steps
from cutline.search.joint import PartThresholds, choose
from cutline.tasks.binary import Binary
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.task import Task
from cutline.thresholds.kinds import PerClass, PerGroup

# A class has these on the rows whose top class it is. It has the metrics in `OF_ONE_CLASS` against the rest.
OF_ANSWERS = ("coverage", "answer_precision", "answer_recall", "answer_f1", "accuracy", "cost", "cost_per_row")


def best_per_group(task: Binary, metric: str | None) -> tuple[str, PerGroup, list[Any]]:
    """The metric that was optimised, the thresholds, and the groups in which no threshold meets the limits."""
    name = find_metric(metric or task.objective, task.metric_table, "metric").name
    chosen = task.searched_metric(name)
    groups = task.parts("group")
    choices = [_group_choices(part, chosen, task.sweep.flag_nothing) for part in steps(groups.values(), "group")]
    missed = [group for group, own in zip(groups, choices, strict=True) if not own.meets_limits]
    return name, PerGroup(tuple(groups), tuple(choose(task, chosen, choices))), missed


def _group_choices(group: Binary, metric: Metric, flag_nothing: float) -> PartThresholds:
    thresholds = group.sweep.thresholds()
    if not group.sweep.positives.total and not group.prices:
        # Every flag would be a false positive. The group's own top score may be low, and new rows would pass it.
        return PartThresholds(group, np.array([flag_nothing]), np.zeros(1), True)
    goal = group.goal or Goal()
    # A group without negative rows has no false positive rate, and so has not missed a limit on it.
    probes = thresholds[[0, len(thresholds) // 2, -1]]
    values = group.values_at_each(_limited(goal) & set(group.threshold_metrics), probes)
    judged = [name for name, found in values.items() if not np.isnan(found).all()]
    return PartThresholds.within_limits(group, thresholds, metric, group, _shortfalls(group, goal, judged, thresholds))


def best_per_class(task: Multiclass, metric: str | None) -> tuple[str, PerClass, list[Any]]:
    """The same for classes."""
    name = find_metric(metric or task.default_search_metric, METRICS, "metric").name
    if name in OF_ANSWERS:
        chosen = task.find_threshold_metric(name)
    elif name in OF_ONE_CLASS:
        chosen = BINARY[OF_ONE_CLASS[name]]
    else:
        fix = f"Pass one of {listed([*OF_ANSWERS, 'precision', 'recall', 'f1'], 10)}."
        raise input_error("metric", f"one class has no {name} of its own.", fix, value=name)
    by_top_class = rows_by_top_class(task)
    codes = [code for code in by_top_class if code < len(task.labels)]
    choices = [_class_choices(task, code, by_top_class[code], chosen) for code in steps(codes, "class")]
    # Nothing is known about the answers of a class that is never the top one, so it gets none.
    values = dict.fromkeys(range(len(task.labels)), task.sweep.flag_nothing)
    values.update(zip(codes, choose(task, chosen, choices), strict=True))
    missed = [task.labels[code] for code, own in zip(codes, choices, strict=True) if not own.meets_limits]
    return name, PerClass(tuple(task.labels), tuple(values.values())), missed


def rows_by_top_class(task: Multiclass) -> dict[int, Multiclass]:
    """The task of each top class's rows, by its code. The code after the last class has the rows without one."""

    def grouped() -> Multiclass:
        top = task.counts.top
        column = EncodedColumn(top, list(range(len(task.labels) + 1))).take(np.arange(len(top)))
        return replace(task, rows=replace(task.rows, parts={"group": column}), cache={}, explicit_threshold=None)

    return replace(task.cached("by top class", grouped), goal=task.goal).parts("group")


def _class_choices(task: Multiclass, code: int, answers: Multiclass, metric: Metric) -> PartThresholds:
    goal, thresholds = task.goal or Goal(), answers.sweep.thresholds()
    shortfall = _shortfalls(answers, goal, set(OF_ANSWERS) - set(WHOLE_ONLY), thresholds)
    own = {
        rule: {OF_ONE_CLASS[name]: limit for name, limit in getattr(goal, rule).items() if _is_against_rest(name)}
        for rule in ("at_least", "at_most")
    }
    measured: Task = answers
    if any(own.values()) or _is_against_rest(metric.name):
        rest = Binary.from_rows(task.counts.scored_against_rest(code), None)
        rest = replace(rest, goal=Goal(own["at_least"], own["at_most"], confidence=goal.confidence))
        shortfall = shortfall + shortfalls(rest, thresholds)
        measured = rest if _is_against_rest(metric.name) else answers
    return PartThresholds.within_limits(answers, thresholds, metric, measured, shortfall)


def _is_against_rest(name: str) -> bool:
    return name in OF_ONE_CLASS and name not in OF_ANSWERS


def _limited(goal: Goal) -> set[str]:
    return {*goal.at_least, *goal.at_most}


def _shortfalls(part: Task, goal: Goal, names: Iterable[str], thresholds: Floats) -> Floats:
    """By how much each threshold misses the goal's limits on these metrics."""
    at_least, at_most = (
        {name: limits[name] for name in names if name in limits} for limits in (goal.at_least, goal.at_most)
    )
    own = replace(goal, at_least=at_least, at_most=at_most, max_gap={}, each=None)
    return shortfalls(replace(part, goal=own), thresholds)
