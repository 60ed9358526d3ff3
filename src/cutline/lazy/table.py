"""A table that stays in its own engine: DuckDB, Polars or Spark."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

import narwhals as nw
import pandas as pd

from cutline.errors import InputError, input_error
from cutline.inputs.columns.arrays import Column, from_native
from cutline.inputs.columns.dates import TIME_OF_DAY
from cutline.inputs.columns.dtypes import ArrowType, decimals, to_pandas
from cutline.inputs.columns.table import Table
from cutline.progress import shows_progress, step
from cutline.readers.duckdb_reader import reason, to_frame


class NeedsRows(InputError):
    """The lazy engine cannot do this, but it may work once the rows are read into memory."""


def needs_rows(argument: str, what: str, columns: str = "the columns that it uses") -> InputError:
    return input_error(
        argument,
        what + " needs the rows, and a lazy table is only counted.",
        f"Collect {columns}, or a sample of them, and evaluate that.",
        kind=NeedsRows,
    )


@dataclass(frozen=True)
class Element:
    """One position in a column of vectors. `vectors.with_elements` adds it to a table."""

    column: Any
    position: int


@dataclass(frozen=True, eq=False, kw_only=True)
class LazyTable(Table):
    """In `frame` the columns are c0, c1 and so on, because engines differ on dots and quotes in a name."""

    header: tuple[str, ...]
    head: Table | None = None  # The first rows, if the table is a text file.
    types: Mapping[Any, ArrowType] = field(default_factory=dict)  # What the engine's own types leave out.

    @classmethod
    def of(cls, data: Any) -> Table:
        """Wrap the user's table: as a `LazyTable` if it is lazy, and otherwise as a `Table`."""
        frame = from_native(data)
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
        if engine.is_polars():
            frame, types = _without_extensions(frame, header)
            return cls(frame, header=header, types=types)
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

    def engine_name(self, name: Any, argument: str) -> str:
        """What a column is called in `frame`."""
        if isinstance(name, Element):
            return f"e{name.position}"
        if not isinstance(name, str):
            raise input_error(argument, f"got a {type(name).__name__}.", "With a lazy table, pass a column's name.")
        return f"c{self.names.index(self.find(name, argument))}"

    def dtype(self, name: Any, argument: str) -> Any:
        """A column's narwhals type."""
        return self.frame.collect_schema()[self.engine_name(name, argument)]

    def label(self, name: Any, argument: str) -> nw.Expr:
        """A column of labels, in which every missing value is null."""
        column, kind = nw.col(self.engine_name(name, argument)), self.dtype(name, argument)
        if kind.is_nested() and argument.partition(" ")[0] in ("group", "fold", "time"):
            raise input_error(argument, "its rows hold lists or the like.", "Pass one label a row.")
        if kind.is_nested():
            raise needs_rows(argument, "a multi-label task", "the labels and scores")
        if isinstance(kind, nw.Categorical | nw.Enum):
            return column.cast(nw.String)
        return column.cast(nw.Float64).fill_nan(None) if kind.is_float() else column

    def day(self, name: Any) -> nw.Expr:
        """A column of dates without the time of day, so that the engine has few distinct values to group by."""
        column, kind = self.label(name, "time"), self.dtype(name, "time")
        if kind in (nw.String, nw.Categorical, nw.Enum):
            return column.str.replace_all(TIME_OF_DAY, "")
        if not isinstance(kind, nw.Datetime):
            return column
        if self.types.get(self.find(name, "time"), ArrowType()).time_zone:
            raise needs_rows("time", "finding the day in the file's own time zone")
        return column.dt.date()

    def label_text(self, name: Any, argument: str) -> nw.Expr | None:
        """The labels as the engine writes them, if their type is one whose values cannot be sent back to it exactly."""
        kind = self.dtype(name, argument)
        narrow_integer = kind.is_integer() and kind not in (nw.UInt64, nw.Int128, nw.UInt128)
        usual = narrow_integer or kind.is_float() or kind in (nw.String, nw.Boolean, nw.Categorical, nw.Enum, nw.Binary)
        if usual and self.types.get(self.find(name, argument), ArrowType()) == ArrowType():
            return None
        column = self.label(name, argument)
        if kind == nw.Duration and self.frame.implementation.is_polars():  # Polars does not cast a duration to text.
            column = column.cast(nw.Int64)
        return column.cast(nw.String)

    def restored(self, found: Column, name: Hashable) -> Column:
        """Values that were fetched from a column, in the type that its file gives them."""
        return self.types.get(self.find(name, "data"), ArrowType()).restore(found)

    def as_labels(self, found: Column, name: Any) -> Column:
        """Labels that were fetched from a column, in the same type from every engine."""
        kind = self.dtype(name, "data")
        if isinstance(kind, nw.Decimal) and found.dtype == object:
            return decimals(found, kind.scale).set_axis(found.index)
        return self.restored(found, name)

    def number(self, name: Any, argument: str) -> nw.Expr:
        kind = self.dtype(name, argument)
        if kind.is_temporal() or kind.is_nested():
            raise input_error(argument, f"holds {kind} values, not plain numbers.", "Convert them.")
        return nw.col(self.engine_name(name, argument)).cast(nw.Float64)


def _without_extensions(frame: Any, header: tuple[str, ...]) -> tuple[Any, dict[Any, ArrowType]]:
    """Replace Polars' extension types, such as pandas' periods, with their storage, which it can compare and cast."""
    native, types = frame.to_native(), {}
    for name, (column, dtype) in zip(header, native.collect_schema().items(), strict=True):
        if extension := ArrowType.of_polars(dtype):
            native = native.with_columns(nw.get_native_namespace(frame).col(column).ext.storage())
            types[name] = extension
    return nw.from_native(native), types


def is_finite(number: nw.Expr) -> nw.Expr:
    return number.is_finite().fill_null(False)


def spark_vectors(frame: Any) -> list[str]:
    """The columns of a Spark table that hold Spark ML's vectors."""
    return [one.name for one in frame.to_native().schema if type(one.dataType).__name__ == "VectorUDT"]


def _with_vectors_as_structs(frame: Any) -> Any:
    """Spark fails to send a null vector through Arrow, unless all the fields that store it may be null."""
    from pyspark.sql.functions import unwrap_udt

    stored = "struct<type:tinyint,size:int,indices:array<int>,values:array<double>>"
    structs = {name: unwrap_udt(name).cast(stored) for name in spark_vectors(frame)}
    return nw.from_native(frame.to_native().withColumns(structs)) if structs else frame


@shows_progress
def fetch(frame: "nw.LazyFrame[Any]", doing: str) -> pd.DataFrame:
    """Run a query whose result is small. All data leaves the engine through this function."""
    engine = frame.implementation
    try:
        with step(doing):
            if engine.is_duckdb():
                return to_frame(frame.to_native())
            if engine.is_spark_like():
                frame = _with_vectors_as_structs(frame)
            found = frame.collect(engine="streaming") if engine.is_polars() else frame.collect()
    except Exception as error:  # Each engine has its own family of errors.
        raise input_error(
            "data", f"{engine} failed while {doing} ({reason(error)}).", "Check the columns.", kind=NeedsRows
        ) from error
    columns = {name: to_pandas(found[name]) for name in found.columns}
    if engine.is_spark_like():  # Spark sends timestamps in UTC, and shows them in the session's time zone.
        for name, kind in frame.collect_schema().items():
            if isinstance(kind, nw.Datetime):
                columns[name] = ArrowType(time_zone=kind.time_zone).restore(columns[name])
    return pd.DataFrame(columns)
