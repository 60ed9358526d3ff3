"""The most common pairs of actual and wrongly predicted class."""

from cutline.panels.panel import Panel, Privacy
from cutline.tasks.multiclass import Multiclass

MAX_READABLE_CLASSES = 24


def order(task: Multiclass) -> int:
    """It comes before the table of classes when the matrix is too large to read the mistakes from."""
    return 90 if len(task.labels) > MAX_READABLE_CLASSES else 110


PANEL = Panel(name="confusions", subject=Multiclass, order=order, at_rows_0=Privacy.UNCHANGED)
