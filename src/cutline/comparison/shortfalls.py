"""By how much each candidate threshold misses the goal in a resample, as `decision/search.py` finds on the rows."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from cutline.comparison.resamples import Resamples, holds_counts
from cutline.comparison.tallies import Bundles, tally
from cutline.decision.gaps import gap_of
from cutline.decision.goals import (
    Requirement,
    gap_requirements_of,
    group_requirements_of,
    requirements_of,
    two_sided_level_of,
)
from cutline.inputs.columns.arrays import Floats
from cutline.intervals.wilson import z_for
from cutline.tasks.task import Task

Shortfall = Callable[[Floats], Any]  # From how often some resamples draw each bundle.


def limits_groups(task: Task) -> bool:
    """Whether the goal sets limits on the groups, and there are rows to resample them from."""
    goal = task.goal
    return bool(goal and (goal.each == "group" or goal.max_gap)) and not holds_counts(task)


def shortfall_in_resamples(task: Task, resamples: Resamples, candidates: Floats) -> Shortfall:
    """The limits on the whole, on each group and on the gaps between groups. Limits on each class are left out."""
    bundles, goal = resamples.bundles, task.goal
    terms = [_of_limits(task, requirements_of(goal), bundles, candidates)]
    if goal and limits_groups(task):
        positions = task.rows.parts["group"].positions()
        groups = [
            (part, Bundles(bundles.of_row[positions[name]], bundles.count))
            for name, part in task.parts("group").items()
        ]
        if goal.each == "group":
            terms += [_of_limits(part, group_requirements_of(goal), own, candidates) for part, own in groups]
        terms += [_of_gap(limit, groups, candidates) for limit in _at_a_threshold(task, gap_requirements_of(goal))]

    def shortfall(times: Floats) -> Any:
        # A term that is undefined at every candidate leaves the others to decide.
        each = (np.atleast_2d(term(times)) for term in terms)
        return sum(np.where(np.isinf(own).all(axis=1, keepdims=True), 1, own) for own in each)

    return shortfall


def _of_limits(task: Task, requirements: Sequence[Requirement], bundles: Bundles, candidates: Floats) -> Shortfall:
    """A confidence bound stays at the distance from its metric that it has on the original rows."""
    if not (limits := _at_a_threshold(task, requirements)):
        return lambda times: 0.0
    tallies = tally(task, {limit.metric for limit in limits}, bundles, candidates)
    margins: dict[Requirement, Any] = dict.fromkeys(limits, 0.0)
    if level := two_sided_level_of(task.goal):
        original = tallies.metrics(np.ones((1, bundles.count)))
        for limit in limits:
            if (metric := task.metric_table[limit.metric]).bounds:
                bound = limit.worse(*task.bounds_at_each(metric, candidates, z_for(level)))
                margins[limit] = np.nan_to_num(bound - original[limit.metric])

    def shortfall(times: Floats) -> Any:
        values = tallies.metrics(times)
        return sum(limit.shortfall(values[limit.metric] + margin) for limit, margin in margins.items())

    return shortfall


def _of_gap(limit: Requirement, groups: Sequence[tuple[Task, Bundles]], candidates: Floats) -> Shortfall:
    tallies = [tally(part, [limit.metric], bundles, candidates) for part, bundles in groups]
    return lambda times: limit.shortfall(gap_of(np.array([own.metrics(times)[limit.metric] for own in tallies])))


def _at_a_threshold(task: Task, requirements: Sequence[Requirement]) -> list[Requirement]:
    return [limit for limit in requirements if limit.metric in task.threshold_metrics]
