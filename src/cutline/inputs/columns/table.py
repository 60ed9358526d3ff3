"""The user's table: its columns by name, and its rows by position."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from cutline.errors import InputError, counted, input_error, listed, nearest
from cutline.inputs.columns.arrays import Column, Floats, Ints, Mask, as_column, from_native, to_python
from cutline.inputs.columns.dtypes import is_extension, to_pandas
from cutline.inputs.columns.spelling import is_formula_error, matching_name

MAX_SHOWN = 100  # A message cuts a longer value short, such as a row of a thousand scores.


@dataclass(frozen=True, eq=False)
class Table:
    """A pandas or narwhals frame, or None when the arguments came as arrays."""

    frame: Any = None

    @classmethod
    def of(cls, data: Any) -> "Table":
        if isinstance(data, Table):
            return data
        if data is None:
            return cls()
        if isinstance(data, pd.DataFrame):
            # From pandas 3 on, a shallow copy is safe from later writes.
            return cls(data.copy(deep=pd.__version__.startswith("2.")))
        frame = from_native(data, eager_only=True)
        if not isinstance(frame, nw.DataFrame):
            raise input_error(
                "data", f"got a {type(data).__name__}.", "Pass a pandas, Polars or Arrow table, or a file's path."
            )
        return cls(frame.clone())

    @property
    def names(self) -> list[Hashable]:
        return [] if self.frame is None else list(self.frame.columns)

    def has(self, name: Any) -> bool:
        return isinstance(name, str | int) and name in self.names

    def find(self, name: Hashable, argument: str) -> Hashable:
        """Return a column's name as the table spells it, or raise an error that lists the columns."""
        if self.frame is None:
            raise input_error(argument, f"{name!r} looks like a column name.", "Pass its table as data=.", value=name)
        if name not in self.names:
            fix = f"The columns are {listed(self.names, 30)}.{nearest(name, self.names)}"
            raise input_error(argument, f"there is no column {name!r}.", fix, value=name)
        if self.names.count(name) > 1 and not self.are_copies(name):
            raise input_error(argument, f"two columns are named {name!r}.", "Rename one.")
        return name

    def are_copies(self, name: Hashable) -> bool:
        """Whether the columns of this name are known to hold the same values, as a join leaves them."""
        if not isinstance(self.frame, pd.DataFrame):
            return False
        first, *others = (column for _, column in self.frame[[name]].items())
        return all(map(first.equals, others))

    def column(self, given: Any, argument: str) -> Column:
        """The column that `given` names, or `given` itself when it holds the values."""
        if isinstance(given, str) or (isinstance(given, int) and self.frame is not None):
            given = self.native(given, argument)
        return as_column(given, argument)

    def native(self, name: Hashable, argument: str) -> Any:
        """A column as the table holds it."""
        name = self.find(name, argument)
        if self.names.count(name) > 1:
            return self.frame[name].iloc[:, 0]
        column = self.frame[name]
        # An interval is stored as a struct, which would otherwise be taken for a set of labels.
        return to_pandas(column) if isinstance(column, nw.Series) and is_extension(column) else column

    def numbers(self, column: Column, argument: str, fix: str = "Fix it.") -> Floats:
        """A copy in float64, with NaN for missing values."""
        if column.dtype.kind in "mMc":
            raise input_error(argument, f"holds {column.dtype} values, not plain numbers.", "Convert them.")
        try:
            return column.to_numpy(np.float64, copy=True, na_value=np.nan)
        except (TypeError, ValueError):
            bad = (pd.to_numeric(column.astype(str), errors="coerce").isna() & column.notna()).to_numpy()
            if is_formula_error(column.iloc[int(bad.argmax())]):
                fix = "Fix the spreadsheet's formula, which failed there."
            raise self.row_error(argument, column, bad, fix, detail="not a number") from None

    def labels(self, values: Sequence[Any]) -> list[Any]:
        """Interpret distinct values as labels. Only a text file changes them, as when it reads "1" as 1."""
        return list(values)

    def check_spelling(self, columns: Mapping[str, Column], kind: str = "class") -> None:
        """Refuse one class, group or fold that is spelt in two ways. Only text files are checked."""

    def place(self, column: Column, position: int) -> str:
        """Describe where a row is, for a message."""
        return f"row {to_python(column.index[position])!r}"

    def count(self, column: Column) -> int:
        """How many of the user's rows these values stand for."""
        return len(column)

    def sample(self, column: Column, rows: slice) -> slice | Ints:
        """The positions in `column` that represent this slice of the user's rows."""
        return rows

    def sum_range(self, scores: Sequence[Floats], rows: Column) -> tuple[float, float]:
        """The lowest and the highest sum of one row's scores. `rows` is any column of the same rows."""
        with np.errstate(over="ignore"):
            sums = np.sum(scores, axis=0)
        return float(sums.min()), float(sums.max())

    def row_error(self, argument: str, column: Column, bad: Mask, fix: str, detail: str = "") -> InputError:
        """An error about the first bad row: `score: row 17 is 'x' (3 such rows), not a number. Fix it.`"""
        first = int(bad.argmax())
        rows = counted(self.count(column[bad]), "such row")
        problem = f"{self.place(column, first)} is {self.describe(column, first)} ({rows})"
        problem += ", " + detail + "." if detail else "."
        return input_error(argument, problem, fix, value=to_python(column.iloc[first]))

    def describe(self, column: Column, position: int) -> str:
        """A value as a message shows it."""
        value = to_python(column.iloc[position])
        if pd.isna(value) is True:
            return "missing"
        text = repr(value)
        return text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]}…"

    def take(self, positions: Ints, names: Sequence[Hashable]) -> pd.DataFrame:
        if isinstance(self.frame, pd.DataFrame):
            frame: pd.DataFrame = self.frame[list(dict.fromkeys(names))].take(positions)
            return frame.loc[:, ~frame.columns.duplicated()] if frame.shape[1] > len(names) else frame
        columns = {name: to_pandas(self.frame[name][positions]).array for name in names}
        return pd.DataFrame(columns, index=positions)


@dataclass(frozen=True, eq=False, kw_only=True)
class FileTable(Table):
    """A file's rows, indexed from 0, whose columns are found in any letter case.

    `places` holds each row's number in the file, and `unit` says whether that is a line or a row.
    """

    places: Ints
    unit: str

    def has(self, name: Any) -> bool:
        return isinstance(name, str) and super().has(matching_name(name, self.names))

    def find(self, name: Hashable, argument: str) -> Hashable:
        return super().find(matching_name(name, self.names), argument)

    def place(self, column: Column, position: int) -> str:
        where = f"{self.unit} {self.places[column.index[position]]}"
        return where if column.name is None else f"{where}, column {column.name!r}"
