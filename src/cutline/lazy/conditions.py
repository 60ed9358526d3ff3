"""Translate a pandas query into a lazy engine's expression that selects the same rows."""

import ast
import operator
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import reduce
from itertools import pairwise
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from cutline.errors import InputError
from cutline.inputs.columns.arrays import Column, to_python
from cutline.inputs.columns.dtypes import ArrowType
from cutline.inputs.query_dates import as_moment
from cutline.inputs.query_text import ParsedQuery, bad_query
from cutline.lazy.table import LazyTable, needs_rows

COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def typed_column(table: LazyTable, name: Hashable) -> nw.Expr:
    """A column in which every missing value is null. That of a text file gets the type of its first rows."""
    column = table.label(name, "condition")
    kind = table.head.take(np.arange(0), [name])[name].dtype.kind if table.head else None
    if kind == "b":
        return column.str.to_lowercase() == "true"
    if kind in ("i", "u", "f") or isinstance(table.dtype(name, "condition"), nw.Decimal):
        return column.cast(nw.Float64).fill_nan(None)
    return column


def engine_condition(query: ParsedQuery, table: LazyTable, days: Mapping[str, Column]) -> nw.Expr:
    """`days` has the day of each distinct text, for each of the query's columns of text that is compared as dates."""
    return _Translator(query, table, days).condition(ast.parse(query.expression, mode="eval").body)


def _is_in(column: nw.Expr, values: list[Any]) -> nw.Expr:
    if not values:
        return column.is_null() & False
    if any(isinstance(value, float) for value in values):  # Polars wants the column and all values in one type.
        column, values = column.cast(nw.Float64), list(map(float, values))
    return column.is_in(values).fill_null(False)


@dataclass(frozen=True)
class _Translator:
    query: ParsedQuery
    table: LazyTable
    days: Mapping[str, Column]

    def condition(self, node: ast.expr) -> nw.Expr:
        """An expression that is never null. As in pandas, a comparison with a missing value is false."""
        match node:
            case ast.BoolOp(op, values):
                return reduce(operator.and_ if isinstance(op, ast.And) else operator.or_, map(self.condition, values))
            case ast.UnaryOp(ast.Not() | ast.Invert(), operand):
                return ~self.condition(operand)
            case ast.Compare(left, ops, comparators):
                sides = zip(ops, pairwise([left, *comparators]), strict=True)
                return reduce(operator.and_, (self.comparison(op, *pair) for op, pair in sides))
            case ast.Call(ast.Attribute(column, "isna" | "isnull"), [], []):
                return self.column(column).is_null()
            case ast.Call(ast.Attribute(column, "notna" | "notnull"), [], []):
                return ~self.column(column).is_null()
            case ast.Call(ast.Attribute(column, "isin"), [values], []):
                return self.comparison(ast.In(), column, values)
            case ast.Call(ast.Attribute(column, "between"), [low, high], []):
                return self.comparison(ast.GtE(), column, low) & self.comparison(ast.LtE(), column, high)
            case ast.Name():
                if self.table.frame.select(one=self.column(node)).collect_schema()["one"] != nw.Boolean:
                    raise bad_query(self.query.text, "it does not give True or False for each row")
                return self.column(node).fill_null(False)
        raise self.unsupported()

    def comparison(self, op: ast.cmpop, left: ast.expr, right: ast.expr) -> nw.Expr:
        if isinstance(op, ast.NotEq | ast.NotIn):
            return ~self.comparison(ast.Eq() if isinstance(op, ast.NotEq) else ast.In(), left, right)
        first, second = self.term(left), self.term(right)
        if isinstance(op, ast.In) and isinstance(second, str | int | float):  # As in `town in ('Oslo')`.
            op = ast.Eq()
        if any(isinstance(side, ast.Name) and side.id in self.days for side in (left, right)):
            return self.comparison_of_days(op, left, right)
        if isinstance(op, ast.In | ast.Eq) and isinstance(second, list):
            return _is_in(self.column(left), [self.literal(value, left) for value in second])
        if type(op) not in COMPARISONS or not any(isinstance(side, nw.Expr) for side in (first, second)):
            raise self.unsupported()
        first = first if isinstance(first, nw.Expr) else nw.lit(self.literal(first, right))
        second = second if isinstance(second, nw.Expr) else nw.lit(self.literal(second, left))
        compared: nw.Expr = COMPARISONS[type(op)](first, second)
        return compared.fill_null(False)

    def comparison_of_days(self, op: ast.cmpop, left: ast.expr, right: ast.expr) -> nw.Expr:
        """The engine cannot read every form of date, so it gets the texts whose days pass the test."""
        sides = [side.id if isinstance(side, ast.Name) else "" for side in (left, right)]
        if not any(side in self.query.values for side in sides):
            raise self.unsupported()
        (column,) = (side for side in sides if side in self.days)
        days = self.days[column]
        first, second = (days if side == column else as_moment(self.query.values[side]) for side in sides)
        if isinstance(op, ast.In | ast.Eq) and isinstance(second, list):
            passed = days.isin(second)
        elif type(op) in COMPARISONS:
            passed = COMPARISONS[type(op)](first, second)
        else:
            raise self.unsupported()
        return _is_in(self.table.day(self.query.columns[column]), days.index[passed].tolist())

    def column(self, node: ast.expr) -> nw.Expr:
        if not isinstance(term := self.term(node), nw.Expr):
            raise self.unsupported()
        return term

    def term(self, node: ast.expr) -> Any:
        """An expression, a Python value, or a list of values."""
        match node:
            case ast.Name(name) if name in self.query.columns:
                return typed_column(self.table, self.query.columns[name])
            case ast.Name(name) if name in self.query.values:
                value = self.query.values[name]
                return list(map(to_python, value)) if pd.api.types.is_list_like(value) else to_python(value)
            case ast.Constant(value) if value is not None:
                return value
            case ast.List(items) | ast.Tuple(items):
                return [self.term(item) for item in items]
            case ast.UnaryOp(ast.USub(), operand):
                return self.term(operand) * -1
            case ast.BinOp(left, op, right) if type(op) in ARITHMETIC:
                result = ARITHMETIC[type(op)](self.term(left), self.term(right))
                # 0 / 0 is NaN, which an engine takes to be greater than any number.
                return result.fill_nan(None) if isinstance(op, ast.Div) and isinstance(result, nw.Expr) else result
            case ast.Call(ast.Attribute(ast.Attribute(column, "str"), "len"), [], []):
                return self.column(column).str.len_chars()
        raise self.unsupported()

    def literal(self, value: Any, other: ast.expr) -> Any:
        """Convert a value to the type of the column that it is compared with, as pandas does."""
        if not isinstance(other, ast.Name) or other.id not in self.query.columns:
            return value
        name = self.query.columns[other.id]
        dtype = self.table.dtype(name, "condition")
        if dtype == nw.Float32 and isinstance(value, int | float):
            return float(np.float32(value))
        if dtype.is_float() and isinstance(value, int):
            return float(value)
        if dtype not in (nw.Date, nw.Datetime) or not isinstance(value, str | date):
            return value
        moment = as_moment(value)
        if dtype == nw.Date:
            return moment.date() if moment == moment.normalize() else moment.to_pydatetime()
        if dtype.time_zone:
            zone = self.table.types.get(name, ArrowType()).time_zone or dtype.time_zone
            moment = (moment if moment.tz else moment.tz_localize(zone)).tz_convert(dtype.time_zone)
        return moment.to_pydatetime()

    def unsupported(self) -> InputError:
        return needs_rows("condition", f"the query {self.query.text!r}")
