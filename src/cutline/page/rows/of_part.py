"""The row table of one part of a breakdown, which has only a share of the page's budget for rows."""

import numpy as np

from cutline.page import schema
from cutline.page.options import Options
from cutline.page.rows.by_cell import ALL_ROWS, LIST_ENTRY_BYTES, candidates, cell_table, wrong_label_lists
from cutline.page.rows.by_class import class_table, kept_rows
from cutline.page.rows.class_scores import add_against_rest
from cutline.page.rows.table import rows_per_cell, rows_that_fit
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task

SAMPLE_ROWS = 20  # These show how many bytes a row takes.


def part_rows(part: Task, options: Options) -> schema.PanelData:
    """The first rows of each cell. If there are more cells than rows that fit, it holds the worst mistakes."""
    if isinstance(part, Multilabel | Regression):
        return {"lists": _lists(part, options)}
    table = kept_rows(part, options)
    if table["mostWrong"]:
        return {"rows": table}
    listed = part.with_first_rows(part.wrong_rows(part.threshold), options.needed_columns, options.rows)
    worst = listed.wrong_rows(part.threshold)[: options.rows]
    if not len(worst):
        return {"rows": table}
    capacity = rows_that_fit(class_table(listed, worst[:SAMPLE_ROWS], options)) // options.row_tables
    return {"rows": {**class_table(listed, np.sort(worst[:capacity]), options), "mostWrong": 0, "mostRight": 0}}


def _lists(part: Multilabel | Regression, options: Options) -> schema.KeptLists:
    sample = cell_table(part, {ALL_ROWS: np.arange(min(part.rows.size, SAMPLE_ROWS))}, options)
    capacity = rows_that_fit(sample, LIST_ENTRY_BYTES) // options.row_tables
    worst = part.wrong_rows(part.threshold)[: min(options.rows, capacity // 2)]
    found = candidates(part, options.rows)
    ranks = np.concatenate([np.arange(len(rows)) for rows in found.values()])
    most = rows_per_cell(ranks, capacity - len(worst), options.rows)
    kept = {cell: rows[:most] for cell, rows in found.items()} if most else {}
    if isinstance(part, Regression):
        kept[ALL_ROWS] = found[ALL_ROWS][: max(most, len(worst))]
    table = cell_table(part, kept or (wrong_label_lists(part, worst) if isinstance(part, Multilabel) else {}), options)
    if isinstance(part, Multilabel) and most:
        add_against_rest(table, part, np.unique(np.concatenate(list(kept.values()))), most)
    return {**table, "most": most}
