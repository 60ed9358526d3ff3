"""The check that all arguments have the same rows: one length and one pandas index."""

from typing import Any

import pandas as pd

from cutline.errors import input_error
from cutline.inputs.columns.table import Table


class RowIndex:
    """The first argument that has a length, or an index, sets it for all the others."""

    def __init__(self, table: Table) -> None:
        self._length = None if table.frame is None else ("data", len(table.frame))
        self._index = ("data", table.frame.index) if isinstance(table.frame, pd.DataFrame) else None

    @property
    def index(self) -> "pd.Index[Any]":
        """The user's own index, or else the rows' positions."""
        if self._index:
            return self._index[1]
        return pd.RangeIndex(self._length[1] if self._length else 0)

    def check(self, argument: str, given: Any, length: int) -> None:
        self._length = self._length or (argument, length)
        first, expected = self._length
        if length != expected:
            problem = f"has {length:,} rows, but {first} has {expected:,}."
            raise input_error(argument, problem, "Pass one value for each row.")
        if isinstance(given, pd.Series | pd.DataFrame):
            self._index = self._index or (argument, given.index)
            first, index = self._index
            if not given.index.equals(index):
                raise input_error(
                    argument,
                    f"its index differs from that of {first}, so their rows may not pair up.",
                    "Align them with .reindex(), or pass .to_numpy() to pair them by position.",
                )
