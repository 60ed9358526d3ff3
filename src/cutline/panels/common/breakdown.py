"""The metrics of each group, period, slice and fold."""

from cutline.page.breakdowns.describe import describe_breakdowns
from cutline.panels.panel import Panel
from cutline.tasks.task import Task

PANEL: Panel[Task] = Panel(
    name="breakdown",
    subject=Task,
    applies=lambda task: bool(task.rows.parts),
    order=150,
    data=describe_breakdowns,
    at_rows_0=describe_breakdowns,  # It leaves out what `page/breakdown_privacy.py` withholds.
)
