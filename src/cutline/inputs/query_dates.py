"""Find the values that a query compares with each column, and read them as dates."""

import ast
import datetime
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import pandas as pd

from cutline.errors import input_error
from cutline.inputs.query_text import ParsedQuery

YEAR_LAST = re.compile(r"\s*\d{1,2}[-/.]\d{1,2}[-/.]\d{2}")


class Compared(NamedTuple):
    """The generated names of a column and of the value, or list of values, that it is compared with."""

    column: str
    value: str
    by_order: bool  # As by `<`, and not by `==` or `in`.


def compared_values(query: ParsedQuery) -> Iterator[Compared]:
    for first, second, by_order in _comparisons(ast.parse(query.expression, mode="eval")):
        for column, value in ((first, second), (second, first)):
            match column, value:
                case ast.Name(name), ast.Name(other) if name in query.columns and other in query.values:
                    yield Compared(name, other, by_order)


def _comparisons(tree: ast.AST) -> Iterator[tuple[ast.expr, ast.expr, bool]]:
    for node in ast.walk(tree):
        match node:
            case ast.Compare(left, ops, comparators):
                for op, (first, second) in zip(ops, pairwise([left, *comparators]), strict=True):
                    yield first, second, isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE)
            case ast.Call(ast.Attribute(column, "between" | "isin" as method), arguments):
                for argument in arguments:
                    yield column, argument, method == "between"


def as_moment(value: Any, zone: Any = None) -> Any:
    """Read a date, its text or a list of those. One without an offset is in this time zone. Other values stay."""
    if pd.api.types.is_list_like(value):
        return [as_moment(item, zone) for item in value]
    if isinstance(value, pd.Period):
        value = value.start_time
    if not isinstance(value, str | datetime.date):
        return value
    fix = "Write it as '2024-01-31'."
    if isinstance(value, str) and YEAR_LAST.match(value):
        raise input_error("condition", f"in {value!r} the day or the month may come first.", fix, value=value)
    try:
        moment = pd.Timestamp(value)
    except ValueError:
        raise input_error("condition", f"{value!r} is not a date.", fix, value=value) from None
    return moment if moment.tz else moment.tz_localize(zone)
