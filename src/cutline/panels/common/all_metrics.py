"""The table of every metric that the task has."""

from cutline.panels.panel import Panel, Privacy
from cutline.tasks.task import Task

PANEL: Panel[Task] = Panel(name="all_metrics", subject=Task, order=300, at_rows_0=Privacy.UNCHANGED)
