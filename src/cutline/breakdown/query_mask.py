"""Evaluate a query on rows in memory."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from cutline.breakdown.source_columns import as_days, has_date_text, read_column
from cutline.inputs.columns.arrays import Column, Mask
from cutline.inputs.query_dates import as_moment, compared_values
from cutline.inputs.query_text import ParsedQuery, bad_query
from cutline.inputs.rows import Source


def query_mask(query: ParsedQuery, source: Source, days: Mapping[str, Column]) -> Mask:
    """`days` has the `days_by_text` of each of the query's columns of text that is compared as dates."""
    columns = {term: read_column(source, name) for term, name in query.columns.items()}
    columns |= {term: as_days(columns[term], days[term]) for term in days}
    index = source.index if source.kept is None else source.index[source.kept]
    frame = pd.DataFrame({term: column.array for term, column in columns.items()}, index)
    values = dict(query.values)
    for column, value, by_order in compared_values(query):
        if frame[column].dtype.kind == "M":
            # pandas finds no date equal to a text, and refuses a text without an offset beside a time zone.
            values[value] = as_moment(values[value], frame[column].dt.tz)
        elif frame[column].dtype == np.float32 and isinstance(values[value], list | tuple):
            # pandas rounds a single number to the column's type, but not the numbers in a list.
            values[value] = [np.float32(one) if isinstance(one, float) else one for one in values[value]]
        elif by_order and frame[column].dtype == "category" and has_date_text(frame[column]):
            frame[column] = frame[column].astype(object)  # Categories cannot be compared with any other text.
    return _Evaluator(query, frame, values).condition(ast.parse(query.expression, mode="eval").body)


@dataclass(frozen=True)
class _Evaluator:
    """pandas makes each comparison, and they are combined here, so that missing values act alike in every type."""

    query: ParsedQuery
    frame: pd.DataFrame
    values: Mapping[str, object]

    def condition(self, node: ast.expr) -> Mask:
        match node:
            case ast.BoolOp(op, operands):
                combine = np.logical_and if isinstance(op, ast.And) else np.logical_or
                return np.asarray(combine.reduce(list(map(self.condition, operands))))
            case ast.UnaryOp(ast.Not() | ast.Invert(), operand):
                return ~self.condition(operand)
            case ast.Compare(left, ops, comparators):
                sides = zip(ops, pairwise([left, *comparators]), strict=True)
                tests = [self.test(ast.Compare(a, [op], [b]), isinstance(op, ast.NotEq)) for op, (a, b) in sides]
                return np.asarray(np.logical_and.reduce(tests))
        return self.test(node, False)

    def test(self, node: ast.expr, if_missing: bool) -> Mask:
        try:
            result = self.frame.eval(ast.unparse(node), engine="python", resolvers=[self.values])
        except Exception as error:  # A query can call any method of a column.
            raise bad_query(self.query.text, self.query.in_users_terms(str(error))) from None
        if not isinstance(result, pd.Series) or len(result) != len(self.frame) or infer_dtype(result) != "boolean":
            raise bad_query(self.query.text, "it does not give True or False for each row")
        return result.to_numpy(bool, na_value=if_missing)
