"""The rows in the selected cell, for tasks that have no confusion matrix."""

from dataclasses import replace
from typing import cast

from cutline.page import schema
from cutline.page.lists import lists
from cutline.page.options import Options
from cutline.panels.panel import Panel
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task


def data(task: Task, options: Options) -> schema.PanelData:
    return cast(schema.PanelData, lists(task, options))


PANEL: Panel[Task] = Panel(
    name="lists",
    subject=(Multilabel, Regression),
    order=130,
    data=data,
    at_rows_0=lambda task, options: data(task, replace(options, rows=0)),
)
