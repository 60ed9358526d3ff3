"""What a page with `rows=0` leaves out of its groups, periods, slices and folds."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

import numpy as np

from cutline.decision.goals import cost_columns_of
from cutline.page.options import Options
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task

# In a smaller group or fold of a regression, the rows' values could be solved for from its metrics.
MIN_ROWS = 10


def without_private_costs(task: Task, options: Options) -> Task:
    """The task to split into groups or folds. Their sums of a cost column would reveal single amounts."""
    if options.private and task.goal and cost_columns_of(task.goal):
        return replace(task, goal=replace(task.goal, costs=None))
    return task


def withheld(task: Task, parts: Iterable[Task], options: Options) -> list[str]:
    """The metrics to leave out of all parts of a breakdown. One missing value would follow from the rest."""
    kept = set(without_private_costs(task, options).metric_table)
    if options.private and isinstance(task, Regression):
        kept = set(task.threshold_metrics)
        if _are_large_enough(task, list(parts)):
            kept |= set(options.headline_of(task))
    return [name for name in task.metric_table if name not in kept]


def can_be_focused(task: Task, parts: Iterable[Task], options: Options) -> bool:
    """A regression's heatmap would place a small part's rows, and so would those of all the other parts together."""
    if options.private and isinstance(task, Regression):
        return _are_large_enough(task, list(parts))
    return True


def _are_large_enough(task: Task, parts: list[Task]) -> bool:
    """Whether subtracting the parts from each other, or from all rows, always leaves enough rows or none."""
    if not parts:
        return task.rows.size >= MIN_ROWS
    key = ("smallest difference", *(part.rows.size for part in parts))
    return parts[0].cached(key, lambda: _smallest_difference(task, parts)) >= MIN_ROWS


def _smallest_difference(task: Task, parts: list[Task]) -> int:
    sizes = [part.rows.size for part in parts]
    positions = [part.rows.source.positions(np.arange(part.rows.size)) for part in parts if part.rows.source]
    covered = len(np.unique(np.concatenate(positions)))
    differences = [*sizes, task.rows.size - covered]
    if covered < sum(sizes):  # Slices overlap.
        differences += [task.rows.size - size for size in sizes]
        differences += [len(np.setxor1d(a, b, assume_unique=True)) for a, b in combinations(positions, 2)]
    # Parts that are made of whole groups, as those of one column among several are, can be set against other columns'.
    if groups := task.rows.groups:
        in_groups = np.bincount(groups.codes)
        in_parts = (np.unique(part.rows.groups.codes) for part in parts if part.rows.groups)
        if all(in_groups[codes].sum() == size for codes, size in zip(in_parts, sizes, strict=True)):
            differences += in_groups.tolist()
    return min(size for size in differences if size)
