"""A table that stays in its own engine: DuckDB, Polars or Spark."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import narwhals as nw
import pandas as pd

from cutline.errors import InputError
from cutline.inputs.arrays import as_column
from cutline.inputs.duck import reason
from cutline.inputs.table import Table
from cutline.progress import shows_progress, step


class NeedsRows(InputError):
    """The engine cannot do this, but the same rows in memory may."""


def needs_rows(argument: str, what: str, columns: str = "the columns that it uses") -> NeedsRows:
    return NeedsRows(
        f"{argument}: {what} needs the rows, and a lazy table is only counted. "
        f"Collect {columns}, or a sample of them, and evaluate that."
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class LazyTable(Table):
    """In `frame` the columns are c0, c1 and so on, since engines read a name's dots and quotes each in its own way."""

    header: tuple[str, ...]
    head: Table | None = None  # Of a text file, the first rows.

    @classmethod
    def of(cls, data: Any) -> Table:
        """Any table, lazy or not."""
        frame = nw.from_native(data, pass_through=True)
        if not isinstance(frame, nw.LazyFrame):
            return Table.of(data)
        native, engine = frame.to_native(), frame.implementation
        header = tuple(frame.collect_schema().names() if engine.is_polars() else native.columns)
        own = [f"c{position}" for position in range(len(header))]
        if engine.is_duckdb():
            frame = nw.from_native(native.project(", ".join(f"#{n} AS {name}" for n, name in enumerate(own, 1))))
        elif engine.is_spark_like():
            frame = nw.from_native(native.toDF(*own))
        else:
            frame = frame.rename(dict(zip(header, own, strict=True)))
        return cls(frame, header=header)

    @property
    def names(self) -> list[Hashable]:
        return list(self.header)

    def first_rows(self, name: str, argument: str) -> Table:
        """A table in memory with the start of this column."""
        if self.head:
            return self.head
        found = fetch(self.frame.select(first=self.label(name, argument)).head(1_000), "reading the first rows")
        return Table(found.set_axis([name], axis=1))

    def own(self, name: Any, argument: str) -> str:
        """What a column is called in `frame`."""
        if not isinstance(name, str):
            raise InputError(f"{argument}: got a {type(name).__name__}. With a lazy table, pass a column's name.")
        return f"c{self.names.index(self.find(name, argument))}"

    def label(self, name: Any, argument: str) -> nw.Expr:
        """A column of labels, in which every gap is null."""
        column, kind = nw.col(own := self.own(name, argument)), self.frame.collect_schema()[own]
        if kind.is_nested():
            raise needs_rows(argument, "a multi-label task", "the labels and scores")
        if isinstance(kind, nw.Categorical | nw.Enum):
            return column.cast(nw.String)
        return column.cast(nw.Float64).fill_nan(None) if kind.is_float() or kind.is_decimal() else column

    def number(self, name: Any, argument: str) -> nw.Expr:
        kind = self.frame.collect_schema()[own := self.own(name, argument)]
        if kind.is_temporal() or kind.is_nested():
            raise InputError(f"{argument}: holds {kind} values, not plain numbers. Convert them.")
        return nw.col(own).cast(nw.Float64)


def is_known(number: nw.Expr) -> nw.Expr:
    return number.is_finite().fill_null(False)


@shows_progress
def fetch(frame: "nw.LazyFrame[Any]", doing: str) -> pd.DataFrame:
    """Run a query whose answer is small. Nothing leaves the engine any other way."""
    engine = frame.implementation
    try:
        with step(doing):
            if engine.is_duckdb():
                return pd.DataFrame(frame.to_native().df())
            found = frame.collect(engine="streaming") if engine.is_polars() else frame.collect()
    except Exception as error:  # Each engine has its own family of errors.
        raise NeedsRows(f"data: {engine} failed while {doing} ({reason(error)}). Check the columns.") from error
    return pd.DataFrame({name: as_column(found[name], "data") for name in found.columns})
