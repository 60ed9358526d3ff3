"""What a page with `rows=0` leaves out of its groups, periods, slices and folds."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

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
        if _are_large_enough([part.rows.size for part in parts], task.rows.size):
            kept |= set(options.headline_of(task))
    return [name for name in task.metric_table if name not in kept]


def can_be_focused(task: Task, parts: Iterable[Task], options: Options) -> bool:
    """A regression's heatmap would place a small part's rows, and so would those of all the other parts together."""
    if options.private and isinstance(task, Regression):
        return _are_large_enough([part.rows.size for part in parts], task.rows.size)
    return True


def _are_large_enough(sizes: list[int], total: int) -> bool:
    """Slices overlap, so one taken from another, or from all rows, must not leave only a few rows either."""
    if sum(sizes) != total:
        sizes = [larger - smaller for smaller, larger in pairwise(sorted({0, *sizes, total}))]
    return all(size >= MIN_ROWS for size in sizes)
