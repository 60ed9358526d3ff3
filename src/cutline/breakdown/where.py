"""Select some of a task's rows, by a pandas query or a boolean mask, as a task of their own."""

import ast
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from cutline.errors import InputError, input_error
from cutline.inputs.columns.arrays import Column, Ints, Mask, as_column
from cutline.inputs.query_text import ParsedQuery, bad_query, parse_query
from cutline.inputs.rows import Source
from cutline.lazy.conditions import engine_condition
from cutline.lazy.counting import Binned
from cutline.lazy.subsets import rows_where
from cutline.lazy.table import NeedsRows
from cutline.tasks.task import Task
from cutline.thresholds.apply import ends


def where(task: Task, condition: Any) -> Task:
    source = source_of(task, "where")
    if isinstance(task.rows, Binned):
        return _in_engine(task, task.rows, condition)
    selected = _query_mask(source, condition) if isinstance(condition, str) else _given_mask(source, condition)
    if not selected.any():
        raise _no_rows(condition)
    return task_of_rows(task, np.flatnonzero(selected))


def task_of_rows(task: Task, rows: Ints) -> Task:
    """The task of the rows at these positions, with the threshold and the goal of the whole."""
    return _like_whole(task, task.part_from_rows(task.rows.take(rows), task.name))


def source_of(task: Task, call: str) -> Source:
    if task.rows.source is None:
        raise input_error(call, "a matrix of counts has no rows.", "Pass the labels to evaluate() instead.")
    return task.rows.source


def read_column(source: Source, name: Hashable) -> Column:
    """A column of the user's table for the counted rows. Python's dates and decimals get pandas' types."""
    size = len(source.index if source.kept is None else source.kept)
    column: Column = source.take(np.arange(size), [name]).iloc[:, 0]
    kind = infer_dtype(column) if column.dtype == object or column.dtype.kind == "M" else None
    if kind in ("date", "datetime"):
        has_zone = any(getattr(value, "tzinfo", None) for value in column.dropna().head(1))
        return pd.to_datetime(column, utc=has_zone, errors="coerce")
    if kind in ("decimal", "floating", "mixed-integer-float"):
        return pd.Series(column.to_numpy(np.float64, na_value=np.nan), column.index)
    return pd.Series(pd.array(column.tolist()), column.index) if kind in ("integer", "boolean") else column


def _like_whole(whole: Task, part: Task) -> Task:
    """A default threshold is passed on as a default, so that `check` still refuses one that was picked on the rows."""
    part.cache["default"] = whole.cached("default", whole.default_threshold)
    return replace(part, explicit_threshold=whole.explicit_threshold, goal=whole.goal)


def _in_engine(task: Task, rows: Binned, condition: Any) -> Task:
    if not isinstance(condition, str):
        problem = "the rows of a lazy table have no order for a mask to follow."
        raise input_error("condition", problem, 'Pass a query, such as "age > 60".', kind=NeedsRows)
    table = rows.query.table
    thresholds = [end for one in (task.threshold, task.default_threshold()) if one for end in ends(one)]
    selected = rows_where(rows, engine_condition(parse_query(condition, table), table), thresholds)
    if selected is None:
        raise _no_rows(condition)
    return _like_whole(task, task.part_from_rows(selected, task.name))


def _query_mask(source: Source, text: str) -> Mask:
    query = parse_query(text, source.table, ("index", *source.index.names))
    index = source.index if source.kept is None else source.index[source.kept]
    columns = {term: read_column(source, name).array for term, name in query.columns.items()}
    result = _evaluate(query, pd.DataFrame(columns, index))
    if not isinstance(result, pd.Series) or len(result) != len(index) or infer_dtype(result) != "boolean":
        raise bad_query(text, "it does not give True or False for each row")
    return result.to_numpy(bool, na_value=False)


def _evaluate(query: ParsedQuery, frame: pd.DataFrame) -> Any:
    try:
        return frame.eval(query.expression, engine="python", resolvers=[query.values | _dates(query, frame)])
    except Exception as error:  # A query can call any method of a column.
        raise bad_query(query.text, query.in_users_terms(str(error))) from None


def _dates(query: ParsedQuery, frame: pd.DataFrame) -> dict[str, Any]:
    """Read each text that is compared with a column of dates as a date in that column's time zone.

    pandas finds no date equal to a text, and refuses a text without an offset beside a time zone.
    """
    dates = {}
    for node in ast.walk(ast.parse(query.expression, mode="eval")):
        if not isinstance(node, ast.Compare):
            continue
        terms = [side.id for side in (node.left, *node.comparators) if isinstance(side, ast.Name)]
        for column in (frame[term] for term in terms if term in frame and frame[term].dtype.kind == "M"):
            for term in (term for term in terms if isinstance(query.values.get(term), str)):
                moment = pd.Timestamp(query.values[term])
                dates[term] = moment if moment.tz else moment.tz_localize(column.dt.tz)
    return dates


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
