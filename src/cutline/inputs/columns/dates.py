"""Read a column of dates, timestamps, periods or text as calendar days."""

import datetime
import re
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import input_error, python_or_cli
from cutline.inputs.columns.arrays import Column, Mask
from cutline.inputs.columns.labels import distinct_values
from cutline.inputs.columns.table import Table

# The time of day and any offset after it. DuckDB, Polars and Spark all read this pattern as Python does.
TIME_OF_DAY = r"(T|,? +)[0-9]{1,2}:[0-9]{2}.*$"
ISO_FORMATS = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y-%m", "%Y/%m")
NAMED_FORMATS = ("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%b %Y", "%B %Y")
DIGITS_FORMATS = {4: "%Y", 6: "%Y%m", 8: "%Y%m%d"}
YEARS = range(1678, 2262)  # Every version of pandas can hold these. A number outside them is hardly a year.
MAX_DISTINCT_TEXTS = 100_000  # There are about this many days in 270 years.
_YEAR_LAST = re.compile(r"([0-9]{1,2})([-/.])([0-9]{1,2})\2([0-9]{4})")
_QUARTER = re.compile(r"([0-9]{4})[- ]?Q([1-4])")

AS_ISO = python_or_cli(
    "Write the dates as 2024-01-31, or convert them with pd.to_datetime and a format=.",
    "Write the dates as 2024-01-31.",
)
FROM_NUMBERS = python_or_cli(
    'Convert numbers to dates first: pd.to_datetime takes unit="s" for Unix time, '
    'and unit="D", origin="1899-12-30" for the days of a spreadsheet.',
    "Write the dates as 2024-01-31.",
)


def read_days(column: Column, table: Table) -> Any:
    """Each row's day as `datetime64[D]`, or NaT where it is missing. A timestamp's day is that of its own time zone."""
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.start_time
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        column = column.dt.tz_localize(None)
    if isinstance(column.dtype, np.dtype) and column.dtype.kind == "M":
        return column.to_numpy().astype("datetime64[D]")
    codes, distinct = distinct_values(column, "time")
    # Timestamps are mostly distinct, and their days are few, so each day's text is parsed only once.
    day_codes, values = pd.factorize(np.fromiter(map(_without_time, distinct), object, len(distinct)))
    codes = np.append(day_codes, -1)[codes]

    def refuse(bad: Mask, detail: str, fix: str) -> Exception:
        return table.row_error("time", column, np.append(bad, False)[codes], fix, detail)

    if len(values) > MAX_DISTINCT_TEXTS:
        fix = FROM_NUMBERS if str(values[0]).replace(".", "").isdigit() else AS_ISO
        raise input_error("time", f"has over {MAX_DISTINCT_TEXTS:,} distinct values that are not dates.", fix)
    day_first, month_first = (
        np.array([_parse(value, first) for value in values], "datetime64[D]") for first in (True, False)
    )
    if (unreadable := np.isnat(day_first) & np.isnat(month_first)).any():
        is_number = str(values[unreadable.argmax()]).replace(".", "", 1).isdigit()
        raise refuse(unreadable, "not a date", FROM_NUMBERS if is_number else AS_ISO)
    # One date such as 13/02/2024 shows the order of day and month in the whole column.
    readings = [days for days in (day_first, month_first) if not np.isnat(days).any()]
    if not readings:
        rare = min(np.isnat(day_first), np.isnat(month_first), key=np.sum)
        raise refuse(rare, "but other rows have the day and the month the other way round", AS_ISO)
    if (ambiguous := readings[0] != readings[-1]).any():
        raise refuse(ambiguous, "which is ambiguous, as the day or the month may come first", AS_ISO)
    return np.append(readings[0], np.datetime64("NaT", "D"))[codes]


def is_date_text(value: Any) -> bool:
    """Whether a value is the text of a date. Fewer than eight digits alone are more likely a code."""
    if not isinstance(value, str) or ((text := _without_time(value)).isdigit() and len(text) < 8):
        return False
    return any(_parse(text, day_first) for day_first in (True, False))


def _without_time(value: Any) -> Any:
    """A date, or the text of one that is still to be parsed."""
    if isinstance(value, pd.Period):
        value = value.start_time
    if isinstance(value, np.datetime64):
        value = pd.Timestamp(value)
    if isinstance(value, datetime.datetime):
        return value.date()
    if isinstance(value, datetime.date):
        return value
    if isinstance(value, float | np.floating) and float(value).is_integer():
        value = int(value)
    return re.sub(TIME_OF_DAY, "", str(value)).strip()


def _parse(value: datetime.date | str, day_first: bool) -> datetime.date | None:
    if isinstance(value, datetime.date):
        return value
    formats: tuple[str, ...] = ISO_FORMATS + NAMED_FORMATS
    if match := _YEAR_LAST.fullmatch(value):
        day, month = (match[1], match[3]) if day_first else (match[3], match[1])
        value = f"{match[4]}-{month}-{day}"
    elif match := _QUARTER.fullmatch(value):
        value = f"{match[1]}-{3 * int(match[2]) - 2}"
    elif re.fullmatch(r"[0-9]{4}-W[0-9]{2}", value):
        value, formats = f"{value}-1", ("%G-W%V-%u",)
    elif value.isdigit():
        formats = (DIGITS_FORMATS[len(value)],) if len(value) in DIGITS_FORMATS else ()
    for date_format in formats:
        try:
            date = datetime.datetime.strptime(value, date_format).date()
        except ValueError:
            continue
        return date if date.year in YEARS or not value.isdigit() else None
    return None
