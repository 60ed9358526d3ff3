"""The rows in the selected cell of the confusion matrix."""

from dataclasses import replace

from cutline.page import schema
from cutline.page.options import Options
from cutline.page.rows.by_class import kept_rows
from cutline.page.rows.corrections import describe_corrections
from cutline.panels.conditions import has_real_rows
from cutline.panels.panel import Panel
from cutline.tasks.binary import Binary
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.task import Task


def data(task: Task, options: Options) -> schema.PanelData:
    if task.rows.source is None:
        return {"rows": {"absent": "counts"}}
    return {
        "rows": kept_rows(task, options) if options.rows else {"absent": "withheld"},
        **describe_corrections(task, options),
    }


PANEL: Panel[Task] = Panel(
    name="rows",
    subject=(Binary, Multiclass),
    applies=has_real_rows,
    order=130,
    data=data,
    at_rows_0=lambda task, options: data(task, replace(options, rows=0)),
)
