"""A slider for each group or class, on a page that starts with a threshold for each."""

import numpy as np

from cutline.page import schema
from cutline.page.breakdowns.listing import breakdowns_of
from cutline.page.options import Options
from cutline.panels.panel import Panel, Privacy
from cutline.tasks.binary import Binary
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.task import Task
from cutline.thresholds.apply import group_positions
from cutline.thresholds.kinds import PerClass, PerGroup


def data(task: Task, options: Options) -> schema.PanelData:
    threshold = task.threshold
    if not isinstance(threshold, PerGroup):
        return {"each": {"by": "class", "names": list(map(str, task.labels)), "members": []}}
    members: list[list[schema.Numbers] | None] = [
        [np.unique(group_positions(threshold, part.rows.groups)).tolist() for part in breakdown.parts.values()]
        if breakdown.kind == "group"
        else None
        for breakdown in breakdowns_of(task, options)
    ]
    return {"each": {"by": "group", "names": list(map(str, threshold.groups)), "members": members}}


PANEL: Panel[Task] = Panel(
    name="each",
    subject=(Binary, Multiclass),
    applies=lambda task: isinstance(task.threshold, PerGroup | PerClass),
    order=15,
    data=data,
    at_rows_0=Privacy.UNCHANGED,  # It holds only names. The counts are at the slider's stops.
)
