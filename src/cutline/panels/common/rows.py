"""The rows in the selected cell of the confusion matrix."""

from dataclasses import replace
from typing import cast

from cutline.page import schema
from cutline.page.options import Options
from cutline.page.rows import rows
from cutline.panels.conditions import has_real_rows
from cutline.panels.panel import Panel
from cutline.tasks.binary import Binary
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.task import Task


def data(task: Task, options: Options) -> schema.PanelData:
    return cast(schema.PanelData, rows(task, options))


PANEL: Panel[Task] = Panel(
    name="rows",
    subject=(Binary, Multiclass),
    applies=has_real_rows,
    order=130,
    data=data,
    at_rows_0=lambda task, options: data(task, replace(options, rows=0)),
)
