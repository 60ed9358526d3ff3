"""What a page with `rows=0` leaves out of its groups and folds."""

from dataclasses import replace

from cutline.decision.goals import cost_columns_of
from cutline.page.options import Options
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task

FEWEST_ROWS = 10  # In a part of a regression. The figures of a few rows can be solved for their values.


def unpriced(task: Task, options: Options) -> Task:
    """What the parts are counted from. Their sums of a cost column would give amounts away, so they get no costs."""
    return (
        replace(task, goal=replace(task.goal, costs=None))
        if options.private and task.goal and cost_columns_of(task.goal)
        else task
    )


def withheld(task: Task, kind: str, options: Options) -> list[str]:
    """The metrics that no part of this kind has. One part's alone would follow from the whole and the others."""
    kept = set(unpriced(task, options).metric_table)
    if options.private and isinstance(task, Regression):
        large = all(part.rows.size >= FEWEST_ROWS for part in task.parts(kind).values())
        kept = {*task.threshold_metrics, *(options.headline_of(task) if large else ())}
    return [name for name in task.metric_table if name not in kept]
