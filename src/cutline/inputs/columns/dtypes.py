"""Convert other libraries' column types to pandas' types, without losing a digit, a nanosecond or a time zone."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

FLOAT_DIGITS = 15  # A float tells apart all decimals with this many significant digits.


@dataclass(frozen=True)
class ArrowType:
    """What an Arrow schema says about a column beyond its stored values. At most one of the first three is set."""

    time_zone: str | None = None
    duration_unit: str | None = None
    extension: str | None = None
    metadata: str = "{}"  # Of the extension.

    @classmethod
    def of_polars(cls, dtype: Any) -> "ArrowType | None":
        """Describe a Polars extension type. Return None for any other type."""
        return cls(extension=dtype.ext_name(), metadata=dtype.ext_metadata()) if hasattr(dtype, "ext_name") else None

    def restore(self, stored: "pd.Series[Any]") -> "pd.Series[Any]":
        if self.time_zone and stored.dtype.kind == "M":
            return pd.to_datetime(stored, utc=True).dt.tz_convert(self.time_zone)
        if self.extension == "pandas.interval":
            closed = json.loads(self.metadata)["closed"]
            return stored.map(lambda ends: pd.Interval(ends["left"], ends["right"], closed), na_action="ignore")
        if stored.dtype.kind != "i" or not (self.duration_unit or self.extension == "pandas.period"):
            return stored
        counts = stored.to_numpy(np.int64, na_value=np.iinfo(np.int64).min)  # That is how NaT is stored.
        if self.duration_unit:
            return pd.Series(counts.view(f"timedelta64[{self.duration_unit}]"), stored.index, name=stored.name)
        periods = pd.arrays.PeriodArray(counts, dtype=pd.PeriodDtype(json.loads(self.metadata)["freq"]))
        return pd.Series(periods, stored.index, name=stored.name)


def needs_conversion(series: "nw.Series[Any]") -> bool:
    """Whether a NumPy array, or a list of Python's own values, would lose something or cannot be made."""
    return is_extension(series) or series.dtype.is_temporal() or series.dtype in (nw.Int128, nw.UInt128)


def is_extension(series: "nw.Series[Any]") -> bool:
    """Whether it has a type that Polars or Arrow only stores, such as pandas' periods and intervals."""
    return series.dtype == nw.Unknown or _is_arrow_dictionary_of_extensions(series)


def _is_arrow_dictionary_of_extensions(series: "nw.Series[Any]") -> bool:
    """Arrow holds the result of `pd.cut` so."""
    if not (series.implementation.is_pyarrow() and series.dtype == nw.Categorical):
        return False
    return hasattr(series.to_native().type.value_type, "extension_name")


def to_pandas(series: "nw.Series[Any]") -> "pd.Series[Any]":
    """A Polars or Arrow column as a Series. Polars' own conversion needs pyarrow, and rounds integers beside a null."""
    dtype, native = series.dtype, series.to_native()
    if isinstance(dtype, nw.Datetime):
        return ArrowType(time_zone=dtype.time_zone).restore(pd.Series(series.to_numpy()))
    if series.implementation.is_polars() and (extension := ArrowType.of_polars(native.dtype)):
        return extension.restore(to_pandas(nw.from_native(native.ext.storage(), series_only=True)))
    if _is_arrow_dictionary_of_extensions(series):
        arrow_type = native.type.value_type
        stored = ArrowType(extension=arrow_type.extension_name, metadata=arrow_type.__arrow_ext_serialize__().decode())
        return stored.restore(pd.Series(native.to_pylist()))
    if dtype == nw.Unknown and series.implementation.is_pyarrow():
        return pd.Series(native.to_pandas(integer_object_nulls=True))
    if dtype in (nw.Int128, nw.UInt128) or (dtype.is_integer() and series.null_count()):
        return integers(series.to_list())
    if dtype.is_integer() or dtype.is_float() or dtype == nw.Duration:
        return pd.Series(series.to_numpy())
    return pd.Series(series.to_list())


def integers(values: Iterable[Any]) -> "pd.Series[Any]":
    """Convert integers, or their text, to the first of int64, uint64 and object that holds them all."""
    numbers = [None if pd.isna(value) else int(value) for value in values]
    known = [number for number in numbers if number is not None]
    low, high = min(known, default=0), max(known, default=0)
    for dtype in ("Int64", "UInt64"):
        if (limits := np.iinfo(dtype.lower())).min <= low and high <= limits.max:
            return pd.Series(pd.array(numbers, dtype) if len(known) < len(numbers) else np.array(known, dtype.lower()))
    return pd.Series(numbers, dtype=object)


def decimals(values: Iterable[Any], scale: int) -> "pd.Series[Any]":
    """Convert decimals, or their text, to integers if the scale is 0, or else to floats unless that would round one."""
    if not scale:
        return integers(values)
    numbers = [None if pd.isna(value) else Decimal(str(value)) for value in values]
    exact = all(number is None or Decimal(repr(float(number))) == number for number in numbers)
    return pd.Series(numbers, dtype=np.float64 if exact else object)
