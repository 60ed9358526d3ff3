"""Repeat any other choice, by running its own search on one resample after another."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from cutline.decision.goals import Goal, goal_limited_to, has_limits
from cutline.decision.operating_point import GoalNotMet
from cutline.decision.search import search
from cutline.errors import InputError
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.intervals.clusters import renumbered
from cutline.metrics.tables import METRICS
from cutline.progress import steps
from cutline.search.best import find_best
from cutline.stability.cells import MergedCells
from cutline.stability.draws import RESAMPLES, Units, draw_batches
from cutline.stability.trials import Trials
from cutline.tasks.binary import Binary
from cutline.tasks.check import meets_goal
from cutline.tasks.classifier import Classifier
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task
from cutline.thresholds.apply import all_values
from cutline.thresholds.kinds import PerClass, PerGroup, Single, Threshold, Zone


def searched_trials(task: Task, metric: str | None, merged: MergedCells, units: Units | None, seed: int) -> Trials:
    """`task` stands at the threshold that was chosen on all rows, which says what kind to search for."""
    cells, goal = merged.cells, _threshold_limits(task)
    unconfident = goal and replace(goal, confidence=None)
    thresholds, values, met = [], [], []
    answered = np.zeros((3, len(cells.actual)))  # By answer: positive or the top class, negative, and none.
    resamples = _resamples(task, merged, units, seed)
    for _, (drawn, left_out) in zip(steps(range(RESAMPLES), "resample"), resamples, strict=True):
        kept = np.flatnonzero(left_out)
        if not (len(kept) and len(drawn.actual)):
            continue
        if (chosen := _choose(replace(_task_of(task, drawn), goal=goal), metric, task.threshold)) is None:
            continue
        weight = left_out[kept]
        rest = _task_of(task, replace(cells.take(kept), weight=weight, squares=weight))
        rest = replace(rest, explicit_threshold=chosen, goal=unconfident)
        thresholds.append(all_values(chosen))
        values.append(rest.values_at(task.threshold_metrics, rest.threshold))
        met.append(not has_limits(goal) or meets_goal(rest))
        if isinstance(rest, Classifier):
            answers = rest.answers(rest.threshold)
            answered[answers if cells.binary else 2 * (answers == len(task.labels)), kept] += weight
    by_metric = {name: np.array([one[name] for one in values], float) for name in task.threshold_metrics}
    pooled = _pooled(task, cells, answered) if answered.any() else {}
    return Trials(np.array(thresholds), by_metric, np.array(met, bool), pooled)


def _task_of(task: Task, rows: Any) -> Task:
    if isinstance(task, Regression):
        return Regression.from_rows(rows, None)
    return Binary.from_rows(rows, None) if rows.binary else Multiclass.from_rows(rows, None)


def _threshold_limits(task: Task) -> Goal | None:
    """The goal without its limits on metrics that no threshold changes, which cells cannot measure."""
    if task.goal is None:
        return None
    fixed = task.metric_table.keys() - set(task.threshold_metrics)
    return goal_limited_to(task.goal, METRICS.keys() - fixed)


def _resamples(task: Task, merged: MergedCells, units: Units | None, seed: int) -> Iterator[tuple[Any, Floats]]:
    """Yield each resample's rows, and the weight that it left out of each cell."""
    number = 0
    for draws in draw_batches(merged, task.rows, units, seed):
        for drawn, squares, left_out in zip(draws.drawn, draws.squares, draws.left_out, strict=True):
            if units and task.goal and task.goal.confidence:
                yield _whole_clusters(task, merged, units.times[number, units.of_row].astype(np.intp)), left_out
            else:
                kept = np.flatnonzero(drawn)
                yield replace(merged.cells.take(kept), weight=drawn[kept], squares=squares[kept]), left_out
            number += 1


def _whole_clusters(task: Task, merged: MergedCells, times: Ints) -> Any:
    """A confidence bound needs the clusters themselves. One that is drawn twice becomes two."""
    rows = task.rows
    assert rows.cluster is not None and merged.of_row is not None
    source = np.repeat(np.arange(rows.size), times)
    copy = np.arange(len(source)) - (times.cumsum() - times)[source]
    cluster = renumbered(rows.cluster[source].astype(np.int64) * times.max() + copy)
    weight = None if rows.weight is None else rows.weight[source]
    return replace(merged.cells.take(merged.of_row[source]), weight=weight, squares=None, cluster=cluster)


def _choose(resample: Task, metric: str | None, like: Threshold) -> Threshold:
    """The resample's best threshold or nearest miss, or None if its metric is undefined."""
    if isinstance(like, Single):  # The metric is known, so the search needs none of what `best` measures afterwards.
        assert metric is not None
        found = _search(resample, metric)
        return None if found is None else Single(found)
    each = "group" if isinstance(like, PerGroup) else "class" if isinstance(like, PerClass) else None
    try:
        point = find_best(resample, metric, None, each, isinstance(like, Zone))
    except GoalNotMet as miss:
        point = miss.nearest
    except InputError:
        return None
    if isinstance(like, PerGroup):  # A group that the resample lacks has no evidence for flagging any row.
        assert isinstance(point.threshold, dict)
        nothing = resample.sweep.flag_nothing
        return PerGroup(like.groups, tuple(point.threshold.get(group, nothing) for group in like.groups))
    return resample.resolve(point)


def _search(resample: Task, name: str) -> float | None:
    if isinstance(resample, Binary):
        return resample.best_threshold(resample.searched_metric(name))
    metric = resample.metric_table[name]
    if isinstance(resample, Regression):
        return search(resample, replace(metric, better="lower"), np.unique(resample.rows.predicted))
    return search(resample, metric, resample.sweep.thresholds())


def _pooled(task: Task, cells: Any, answered: Floats) -> dict[str, float]:
    """Divide each cell's weight among the answers that its rows got when they were left out, and measure that."""
    answer, cell = np.nonzero(answered)
    weight = cells.weight[cell] * answered[answer, cell] / answered.sum(axis=0)[cell]
    predicted = answer if cells.binary else np.where(answer, len(task.labels), cells.predicted[cell])
    withholds = not cells.binary or isinstance(task.threshold, Zone)
    rows = replace(cells.take(cell), predicted=predicted, score=None, weight=weight, squares=weight, parts={})
    goal = task.goal and Goal(costs=task.goal.costs, beta=task.goal.beta)
    pooled = replace(_task_of(task, replace(rows, has_no_answer=withholds)), goal=goal)
    return pooled.values(None, pooled.threshold_metrics)
