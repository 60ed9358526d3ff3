"""What a page needs to let its reader correct labels, and those corrections as a table."""

from collections.abc import Sequence
from datetime import date
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from cutline.corrections.fingerprint import can_be_corrected, digest, fingerprint, sample_rows
from cutline.corrections.matching import named
from cutline.corrections.spelling import spellings
from cutline.inputs.indicator_matrix import IndicatorMatrix
from cutline.page import schema
from cutline.page.options import Options
from cutline.tasks.task import Task

COLUMNS = ["actual", "corrected", "note"]


def describe_corrections(task: Task, options: Options) -> schema.PanelData:
    """A page that lists no rows gets nothing, not even the fingerprint. Nor does one model of a comparison."""
    if not options.rows or options.row_tables > 1 or not can_be_corrected(task):
        return {}
    return {
        "corrections": {
            "fingerprint": fingerprint(task),
            "key": _storage_key(task, options),
            "spellings": spellings(task.labels),
            "made": list(options.corrections),
        }
    }


def corrections_table(task: Task, made: Sequence[schema.Correction]) -> pd.DataFrame:
    """The table that `Explorer.corrections` returns."""
    source = task.rows.source
    if source is None or not can_be_corrected(task):
        return pd.DataFrame(columns=COLUMNS)

    def name(label: schema.RowLabel | None) -> Any:
        return None if label is None else named(task, label)

    positions = np.array([one["id"] for one in made], int)
    lines = [(name(one["actual"]), name(one["corrected"]), one["note"]) for one in made]
    table = pd.DataFrame(lines, source.index[positions], COLUMNS, dtype=object)
    # Beside a row that has only a note, pandas would turn the class 7 into 7.0.
    if not task.labels or table["corrected"].notna().all():
        table = table.infer_objects()
    if not source.index.is_unique:
        table["position"] = positions
    table.attrs["fingerprint"] = fingerprint(task)
    return table


def _storage_key(task: Task, options: Options) -> str:
    """Other data can have the same index and labels, so the key also covers the predictions and the shown columns.

    It covers the order of the classes too, because a stored correction names a class by its code.
    """
    rows: Any = task.rows
    predicted = rows.predicted
    predictions = (
        [predicted.row, predicted.label.astype(int)] if isinstance(predicted, IndicatorMatrix) else [predicted]
    )
    cells = rows.source.take(sample_rows(task), options.columns).to_numpy(object).ravel()
    # The text of any other object may hold its address in memory, which differs from run to run.
    shown = [cell for cell in cells if isinstance(cell, str | Number | date)]
    score = rows.score[sample_rows(task)].astype(np.float64) if np.ndim(rows.score) == 2 else rows.score
    index = _index_parts(rows.source.index)
    return digest(fingerprint(task), *index, rows.source.kept, task.name, task.labels, *predictions, score, shown)


def _index_parts(index: "pd.Index[Any]") -> list[Any]:
    """The whole index, in a form that is quick to hash."""
    if isinstance(index, pd.RangeIndex):
        return [index.start, index.stop, index.step]
    if isinstance(index, pd.MultiIndex):
        return [*index.codes, *(part for level in index.levels for part in _index_parts(level))]
    if isinstance(index, pd.DatetimeIndex):
        return [index.tz_localize(None).to_numpy()]
    values = index.to_numpy()
    return [list(map(str, values)) if values.dtype == object else values]
