"""The rows in the selected cell, for tasks that have no confusion matrix."""

from dataclasses import replace

from cutline.page import schema
from cutline.page.options import Options
from cutline.page.rows.by_cell import kept_lists
from cutline.page.rows.corrections import describe_corrections
from cutline.panels.panel import Panel
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression


def data(task: Multilabel | Regression, options: Options) -> schema.PanelData:
    return {
        "lists": kept_lists(task, options) if options.rows else {"absent": "withheld"},
        **describe_corrections(task, options),
    }


PANEL: Panel[Multilabel | Regression] = Panel(
    name="lists",
    subject=(Multilabel, Regression),
    order=130,
    data=data,
    at_rows_0=lambda task, options: data(task, replace(options, rows=0)),
)
