"""Rows by day, and by the week, month, quarter or year that each day lies in."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import input_error, listed, nearest
from cutline.inputs.columns.labels import EncodedColumn
from cutline.inputs.columns.limits import MAX_CLASSES

FREQUENCIES = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}  # A week starts on Monday.
MOST_PERIODS = 36  # The default period is the shortest that gives no more than these,
FEWEST_ROWS = 30  # and this many rows in each on average.


def encode_days(days: Any) -> EncodedColumn:
    """Encode an array of `datetime64[D]` in which no day is missing."""
    codes, distinct = pd.factorize(days.view(np.int64))
    return EncodedColumn(codes.astype(np.int32), list(distinct.view("datetime64[D]")))


def check_period(period: Any) -> str:
    if not isinstance(period, str) or period not in FREQUENCIES:
        fix = f"Pass one of {listed(FREQUENCIES)}.{nearest(period, FREQUENCIES)}"
        raise input_error("period", f"got {period!r}.", fix, value=period)
    return period


def period_counts(days: EncodedColumn) -> dict[str, int]:
    """For each length of period, how many periods have rows."""
    return {period: _periods_of(days, period).nunique() for period in FREQUENCIES}


def default_period(days: EncodedColumn, rows: int) -> str:
    """The shortest period that gives a readable trend, but not one that is shorter than the dates' own steps."""
    counts = period_counts(days)
    # Dates that are a month apart give as many days as months, and are called months.
    distinct = [period for period, longer in pairwise(counts) if counts[period] > counts[longer]]
    candidates = [*distinct, "year"] if counts["day"] > 1 else ["day"]
    most = min(MOST_PERIODS, rows // FEWEST_ROWS)
    several = [period for period in candidates if counts[period] > 1] or candidates
    return next((period for period in several if counts[period] <= most), several[-1])


def in_periods(days: EncodedColumn, period: str) -> EncodedColumn:
    """Each row's period, as a `pd.Period`."""
    codes, periods = _periods_of(days, period).factorize()
    if len(periods) > MAX_CLASSES:
        problem = f"the rows lie in {len(periods):,} {period}s, and the limit is {MAX_CLASSES:,}."
        raise input_error("period", problem, "Pass a longer period.", value=period)
    return EncodedColumn(codes.astype(np.int16)[days.codes], list(periods))


def _periods_of(days: EncodedColumn, period: str) -> pd.PeriodIndex:
    ordinals = np.array(days.values, "datetime64[D]").view(np.int64)
    return pd.PeriodIndex(pd.arrays.PeriodArray(ordinals, dtype=pd.PeriodDtype("D"))).asfreq(FREQUENCIES[period])
