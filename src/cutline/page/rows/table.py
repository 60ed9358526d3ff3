"""Some of the user's rows as a table of typed columns, and how many such rows fit on a page."""

import json
import math
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from cutline.images.thumbnail import is_image_object
from cutline.inputs.columns.arrays import Ints, to_python
from cutline.page import schema
from cutline.page.options import Options
from cutline.page.rows.pictures import picture_keys
from cutline.tasks.task import Task

BUDGET = 900_000  # Bytes of JSON.
LONGEST_TEXT = 2_000


def row_table(task: Task, positions: Ints, options: Options, leading: Sequence[schema.Column] = ()) -> schema.Listed:
    """These rows' index, the `leading` columns, and the columns that the user named."""
    assert task.rows.source is not None
    frame = task.rows.source.take(positions, options.columns)
    table: schema.Listed = {
        "index": [one if type(one) is int and abs(one) < 2**53 else str(one) for one in frame.index.tolist()],
        "ids": task.rows.source.positions(positions),
        "labels": task.rows.actual_values(positions),
        "indexName": ", ".join(str(name) for name in frame.index.names if name is not None),
        "columns": [*leading, *(_column(str(name), values) for name, values in frame.items())],
    }
    if options.gallery:
        table["pictures"] = picture_keys(task, positions, options)
    return table


def task_column(name: str, values: Any) -> schema.Column:
    """One of a task's `row_columns`: numbers, labels, or a set of labels in each row."""
    if values.dtype != object:
        return _column(name, values)
    return _column(name, [label_text(one) for one in values])


def rows_that_fit(sample: schema.Listed, extra_bytes: int = 0) -> int:
    """How many rows like those of the sample fit in the budget, if each takes `extra_bytes` more elsewhere."""
    rows = len(sample["index"])
    size = len(json.dumps(sample, default=np.ndarray.tolist, separators=(",", ":")))
    return BUDGET * rows // (size + extra_bytes * rows)


def rows_per_cell(ranks: Ints, capacity: int, most: int) -> int:
    """How many rows each cell can keep, for all cells together to keep at most `capacity`.

    `ranks` has each candidate row's place within its cell.
    """
    return int(np.bincount(ranks[ranks < most], minlength=most).cumsum().searchsorted(capacity, "right"))


def _column(name: str, values: Iterable[Any]) -> schema.Column:
    numeric = hasattr(values, "dtype") and values.dtype.kind in "iuf"
    return {"name": name, "numeric": numeric, "values": [_json_value(one) for one in values]}


def label_text(labels: Any) -> str:
    if isinstance(labels, tuple):
        return ", ".join(map(str, labels)) or "no label"
    return str(labels)


def _json_value(value: Any) -> float | str | None:
    """Floats stay numbers, for the page to format. All else is text, since JavaScript would round a long ID."""
    value = to_python(value)
    if is_image_object(value):
        return "(image)"
    if pd.isna(value) is True:
        return None
    if isinstance(value, float) and math.isfinite(value):
        return value
    text = str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)
    return text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…"
