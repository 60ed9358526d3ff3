"""The metrics of each group."""

from cutline.page.breakdown import describe_parts
from cutline.page.breakdown_privacy import withheld
from cutline.panels.panel import Panel
from cutline.tasks.task import Task

PANEL: Panel[Task] = Panel(
    name="groups",
    subject=Task,
    applies=lambda task: "group" in task.rows.parts,
    order=150,
    data=lambda task, options: {"groups": describe_parts(task, "group")},
    at_rows_0=lambda task, options: {"groups": describe_parts(task, "group", withheld(task, "group", options))},
)
