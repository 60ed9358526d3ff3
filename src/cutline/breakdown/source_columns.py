"""Read the columns of the user's table that a query or a search for slices needs."""

from collections.abc import Hashable, Iterable

import narwhals as nw
import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from cutline.errors import InputError, input_error
from cutline.inputs.columns.arrays import Column
from cutline.inputs.columns.dates import MAX_DISTINCT_TEXTS, TIME_OF_DAY, is_date_text, read_days
from cutline.inputs.columns.table import Table
from cutline.inputs.rows import Source
from cutline.lazy.counting import Binned
from cutline.lazy.table import fetch
from cutline.tasks.task import Task

TEXTS_TRIED = 20  # A column holds dates if at least half of its first distinct values are.


def source_of(task: Task, call: str) -> Source:
    if task.rows.source is None:
        raise input_error(call, "a matrix of counts has no rows.", "Pass the labels to evaluate() instead.")
    return task.rows.source


def read_column(source: Source, name: Hashable) -> Column:
    """A column for the counted rows. Python's dates and decimals get pandas' types, and a period is its start."""
    size = len(source.index if source.kept is None else source.kept)
    column: Column = source.take(np.arange(size), [name]).iloc[:, 0]
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.start_time
    kind = infer_dtype(column) if column.dtype == object or column.dtype.kind == "M" else None
    if kind in ("date", "datetime"):
        has_zone = any(getattr(value, "tzinfo", None) for value in column.dropna().head(1))
        return pd.to_datetime(column, utc=has_zone, errors="coerce")
    if kind in ("decimal", "floating", "mixed-integer-float"):
        return pd.Series(column.to_numpy(np.float64, na_value=np.nan), column.index)
    return pd.Series(pd.array(column.tolist()), column.index) if kind in ("integer", "boolean") else column


def has_date_text(column: Column) -> bool:
    """Whether a column seems to hold dates as text, from its first values."""
    if column.dtype.kind != "O":
        return False
    first = column.dropna().head(1_000).astype(str).unique()[:TEXTS_TRIED]
    return sum(map(is_date_text, first)) >= max(len(first) / 2, 1)


def days_by_text(task: Task, name: Hashable) -> "Column | None":
    """For a column of dates as text, the day of each distinct text without its time. For any other column, None.

    It reads the whole table, since a row that the task lacks may show whether the day or the month comes first.
    """
    return task.cached(("days by text", name), lambda: _days_by_text(task, name))


def _days_by_text(task: Task, name: Hashable) -> "Column | None":
    texts = _distinct_texts(task, name)
    if not has_date_text(texts):
        return None
    try:
        return pd.Series(read_days(texts, Table()).astype("datetime64[s]"), pd.Index(texts))
    except InputError as error:
        example = "" if error.value is None else f", such as {error.value!r}"
        problem = f"the column {name!r} has text that is not a date, or is an ambiguous one{example}."
        raise input_error("condition", problem, error.fix or "", value=name) from None


def _distinct_texts(task: Task, name: Hashable) -> Column:
    if isinstance(task.rows, Binned):
        table = task.rows.query.table
        if table.dtype(name, "condition") not in (nw.String, nw.Categorical, nw.Enum):
            return pd.Series([], dtype=object)
        distinct = table.frame.select(day=table.day(name)).drop_nulls().unique().head(MAX_DISTINCT_TEXTS + 1)
        return fetch(distinct, "listing the dates")["day"].astype(object)
    source = source_of(task, "where")
    column = source.table.take(np.arange(len(source.index)), [name]).iloc[:, 0]
    if not has_date_text(column):
        return pd.Series([], dtype=object)
    return _without_times(column.dropna().unique()).drop_duplicates()


def as_days(column: Column, days: Column) -> Column:
    """Convert a column of text by its `days_by_text`."""
    codes, distinct = pd.factorize(column)
    found = days.reindex(_without_times(distinct)).reset_index(drop=True)
    return found.reindex(codes).set_axis(column.index)


def _without_times(texts: Iterable[object]) -> Column:
    return pd.Series(list(map(str, texts)), dtype=object).str.replace(TIME_OF_DAY, "", regex=True)
