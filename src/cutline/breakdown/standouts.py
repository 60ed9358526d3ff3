"""Finds the metric that differs most between groups, so that a page can show it unasked."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from cutline.decision.gaps import PartValues
from cutline.decision.goals import gap_requirements_of, group_requirements_of
from cutline.inputs.columns.arrays import Floats
from cutline.metrics.metric import Metric
from cutline.tasks.task import Task

MIN_SIZE = 10  # A part with fewer effective rows has no say.
# Precision, F1 and accuracy are left out of a binary task's list, because they differ wherever the prevalence does.
DEFAULT_CANDIDATES = {
    "binary": ("recall", "fpr"),
    "multiclass": ("accuracy",),
    "multilabel": ("exact_match",),
    "regression": ("within_tolerance",),
}


def g_test_terms(task: Task, found: PartValues, metric: Metric) -> Floats:
    """Each part's term of the G-test of one common proportion, less the 1 that chance alone would give it.

    It grows with the part's size as well as with its distance from the overall value.
    """
    overall = task.values(task.threshold, [metric.name])[metric.name]
    values, sizes = found.values(metric), found.effective_sizes(metric)
    with np.errstate(divide="ignore", invalid="ignore"):
        sides = ((values, overall), (1 - values, 1 - overall))
        divergence = sum(np.where(seen > 0, seen * np.log(seen / expected), 0) for seen, expected in sides)
        return np.where(sizes.round(6) >= MIN_SIZE, 2 * sizes * divergence - 1, 0)


def candidate_metrics(task: Task) -> list[str]:
    """The proportions among which a page chooses: those that the goal limits in a group, and the error rates."""
    limits = (*gap_requirements_of(task.goal), *group_requirements_of(task.goal))
    names = dict.fromkeys([*(limit.metric for limit in limits), *DEFAULT_CANDIDATES[task.kind]])
    table = task.metric_table
    return [name for name in names if table[name].bounds and name != "flagged"]


def first_metric(task: Task, groups: Mapping[Any, Task], hidden: Collection[str] = ()) -> str:
    """The one metric that the goal limits between groups or in each, or else the one that differs most."""
    of_each = group_requirements_of(task.goal) if task.goal and task.goal.each == "group" else ()
    limited = {limit.metric for limit in gap_requirements_of(task.goal) or of_each} - set(hidden)
    return limited.pop() if len(limited) == 1 else most_different_metric(task, groups)


def most_different_metric(task: Task, parts: Mapping[Any, Task]) -> str:
    """The candidate with the most evidence of a difference between the parts. A tie goes to the goal's."""
    names, table = candidate_metrics(task), task.metric_table
    if len(names) == 1:
        return names[0]
    found = PartValues(parts, [table[name] for name in names])
    return max(names, key=lambda name: round(float(g_test_terms(task, found, table[name]).sum()), 6))
