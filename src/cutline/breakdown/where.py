"""Select some of a task's rows, by a pandas query or a boolean mask, as a task of their own."""

import re
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from cutline.breakdown.query_mask import query_mask
from cutline.breakdown.source_columns import days_by_text, source_of
from cutline.errors import InputError, input_error
from cutline.inputs.columns.arrays import Column, Mask, as_column
from cutline.inputs.columns.dates import is_date_text
from cutline.inputs.query_corrections import corrected_error
from cutline.inputs.query_dates import as_moment, compared_values
from cutline.inputs.query_text import ParsedQuery, bad_query, parse_query
from cutline.inputs.rows import Source
from cutline.inputs.selection import Selection
from cutline.lazy.conditions import engine_condition
from cutline.lazy.counting import Binned
from cutline.lazy.subsets import rows_where
from cutline.lazy.table import NeedsRows
from cutline.readers.duckdb_reader import reason
from cutline.tasks.task import Task
from cutline.thresholds.apply import ends

ISO_DAY = r"\d{4}-\d\d-\d\d"


def where(task: Task, condition: Any) -> Task:
    source = source_of(task, "where")
    if not isinstance(condition, str):
        if isinstance(task.rows, Binned):
            problem = "the rows of a lazy table have no order for a mask to follow."
            raise input_error("condition", problem, 'Pass a query, such as "age > 60".', kind=NeedsRows)
        selection = replace(_selection_of(task), has_mask=True)
        return _like_whole(task, _in_memory(task, _given_mask(source, condition), condition, selection))
    index_names = () if isinstance(task.rows, Binned) else ("index", *source.index.names)
    try:
        return _like_whole(task, _rows_of_query(task, parse_query(condition, source.table, index_names)))
    except InputError as error:
        raise corrected_error(condition, source.table.names, index_names) or error from None


def _rows_of_query(task: Task, query: ParsedQuery) -> Any:
    days, earlier = _days_of_texts(task, query), _selection_of(task)
    queries, columns = (*earlier.queries, query.with_values()), (*earlier.columns, *map(str, query.columns.values()))
    selection = replace(earlier, queries=queries, columns=columns)
    if not isinstance(task.rows, Binned):
        return _in_memory(task, query_mask(query, source_of(task, "where"), days), query.text, selection)
    table = task.rows.query.table
    try:
        frame = task.rows.query.frame.filter(engine_condition(query, table, days))
    except InputError:
        raise
    except Exception as error:  # Each engine has its own family of errors.
        raise bad_query(query.text, reason(error)) from None
    thresholds = [end for one in (task.threshold, task.default_threshold()) if one for end in ends(one)]
    selected = rows_where(task.rows, frame, thresholds, selection)
    if selected is None:
        raise _no_rows(query.text)
    return selected


def _in_memory(task: Task, selected: Mask, condition: Any, selection: Selection) -> Any:
    if not selected.any():
        raise _no_rows(condition)
    rows = task.rows.take(np.flatnonzero(selected))
    return replace(rows, source=rows.source and replace(rows.source, selection=selection))


def _selection_of(task: Task) -> Selection:
    return source_of(task, "where").selection or Selection(task.rows.size)


def _days_of_texts(task: Task, query: ParsedQuery) -> dict[str, Column]:
    """The columns of text that the query compares as dates. ISO text already sorts as its dates do, and stays text."""
    found = {}
    for column, term, by_order in compared_values(query):
        value = query.values[term]
        values = list(value) if pd.api.types.is_list_like(value) else [value]
        if not values or not all(_is_date(one, by_order) for one in values):
            continue
        try:
            days = days_by_text(task, query.columns[column])
        except InputError:
            if by_order:
                raise
            continue
        are_iso = all(isinstance(one, str) and re.match(ISO_DAY, one) for one in values)
        if days is None or (are_iso and days.index.str.fullmatch(ISO_DAY).all()):
            continue
        if any(moment.tz or moment != moment.normalize() for moment in as_moment(values)):
            problem = f"the column {query.columns[column]!r} holds dates as text, which are compared by day."
            raise input_error("condition", problem, "Leave out the time of day, or convert the column to dates.")
        found[column] = days
    return found


def _is_date(value: Any, by_order: bool) -> bool:
    """A text that is tested for equality may be one of the column's own, so it is a date only in ISO form."""
    if not isinstance(value, str):
        return isinstance(value, date)
    return is_date_text(value) if by_order else re.fullmatch(ISO_DAY, value) is not None


def _like_whole(whole: Task, rows: Any) -> Task:
    """A default threshold is passed on as a default, so that `check` still refuses one that was picked on the rows."""
    part = whole.part_from_rows(rows, whole.name)
    part.cache["default"] = whole.cached("default", whole.default_threshold)
    return replace(part, explicit_threshold=whole.explicit_threshold, goal=whole.goal)


def _given_mask(source: Source, given: Any) -> Mask:
    """A mask has a value for each row of the input, or for each row that is left of it."""
    if not hasattr(given, "__len__"):
        raise input_error("condition", f"got a {type(given).__name__}.", "Pass a query string or a boolean mask.")
    column = as_column(given, "condition")
    index = source.index if source.kept is None else source.index[source.kept]
    is_of_input = len(column) == len(source.index)
    if not is_of_input and len(column) != len(index):
        problem = f"has {len(column):,} values, but there are {len(source.index):,} rows."
        raise input_error("condition", problem, "Pass one value for each row.")
    if (kind := infer_dtype(column)) != "boolean":
        raise input_error("condition", f"holds {kind} values.", "Pass True or False for each row.")
    has_own_index = isinstance(source.table.frame, pd.DataFrame) or not isinstance(source.index, pd.RangeIndex)
    if (
        isinstance(given, pd.Series)
        and has_own_index
        and not given.index.equals(source.index if is_of_input else index)
    ):
        raise input_error(
            "condition",
            "its index differs from that of the rows, so they may not pair up.",
            "Align it with .reindex(), or pass .to_numpy() to pair them by position.",
        )
    mask: Mask = column.to_numpy(bool, na_value=False)
    return mask[source.kept] if is_of_input and source.kept is not None else mask


def _no_rows(condition: Any) -> InputError:
    if not isinstance(condition, str):
        return input_error("condition", "the mask selects no row.", "Pass one that is True for some row.")
    fix = "Check its limits, and how its values are spelt."
    return input_error("condition", f"no row meets {condition!r}.", fix, value=condition)
