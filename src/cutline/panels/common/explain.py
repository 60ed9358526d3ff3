"""Each metric's formula, filled in with the current counts."""

from cutline.panels.conditions import has_real_rows
from cutline.panels.panel import Panel, Privacy
from cutline.tasks.binary import Binary
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.task import Task


def order(task: Task) -> int:
    """It comes before the table of all metrics on pages that mostly teach: the playground, and a bare 2 × 2 matrix."""
    teaches = not has_real_rows(task) or (isinstance(task, Binary) and not task.has_scores)
    return 290 if teaches else 310


PANEL: Panel[Task] = Panel(
    name="explain", subject=(Binary, Multiclass, Multilabel), order=order, at_rows_0=Privacy.UNCHANGED
)
