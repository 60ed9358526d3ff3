"""The metrics of each cross-validation fold."""

from cutline.page.breakdown import describe_parts
from cutline.page.breakdown_privacy import withheld
from cutline.panels.panel import Panel
from cutline.tasks.task import Task

PANEL: Panel[Task] = Panel(
    name="folds",
    subject=Task,
    applies=lambda task: "fold" in task.rows.parts,
    order=160,
    data=lambda task, options: {"folds": describe_parts(task, "fold")},
    at_rows_0=lambda task, options: {"folds": describe_parts(task, "fold", withheld(task, "fold", options))},
)
