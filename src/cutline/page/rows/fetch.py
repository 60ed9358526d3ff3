"""The rows of one cell, as a widget fetches them from the kernel."""

from cutline.page import schema
from cutline.page.codes import decode_cell
from cutline.page.options import Options
from cutline.page.rows.by_cell import cell_table
from cutline.page.rows.by_class import class_table
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task


def fetch_rows(task: Task, cell: list[int], count: int, options: Options) -> schema.Rows | schema.Lists:
    """The first `count` rows of a cell that the page names by its codes."""
    codes = task.cell_codes(*decode_cell(task, cell))
    task = task.with_listed_rows(options.columns, count, codes)
    positions = task.cell_rows(*codes, task.threshold)[:count]
    if isinstance(task, Multilabel | Regression):
        return cell_table(task, {(cell[0], cell[1]): positions}, options)
    return class_table(task, positions, options)
