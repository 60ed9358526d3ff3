"""Choose round numbers and dates at which to cut a column, near its percentiles."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

PERCENTILES = np.array([0.1, 0.25, 0.5, *range(1, 100), 99.5, 99.75, 99.9]) / 100
# The search tries the roundest cut in each of these ranges of percentiles, and then refines the cuts that it finds.
SEARCHED = np.array([0, 0.7, 2.5, 6, 14, 25, 35, 45, 55, 65, 75, 86, 94, 97.5, 99.3, 100]) / 100
DATE_UNITS = ("Y", "M", "D", "h", "m", "s", "ms", "us")


@dataclass(frozen=True)
class Cut:
    value: Any
    roundness: float  # Only its order matters: 100 is rounder than 150, and a year's start than a month's.
    share: float  # Of the values that are below it.


def find_cuts(ordered: Any, private: bool, min_rows: int) -> list[Cut]:
    """The cuts of sorted values. A number that equals a cut is below it, and a date is above it.

    With `private`, no cut is a value that only a few rows have.
    """
    size, is_date = len(ordered), ordered.dtype.kind == "M"
    edges = np.concatenate([[0], (PERCENTILES[1:] + PERCENTILES[:-1]) / 2, [1]])
    bounds = ordered[(edges * (size - 1)).astype(int)]
    following = ordered.searchsorted(bounds[1:], "right")
    # A cut may lie anywhere before the next value, since that divides the rows in the same way.
    limits = ordered[np.minimum(following, size - 1)]
    cuts: dict[int, Cut] = {}
    for low, high in dict.fromkeys(zip(bounds[:-1], limits, strict=True)):
        if low == high:
            continue
        value, roundness = _round_date(low, high) if is_date else _round_number(_as_written(low), _as_written(high))
        typed = np.array(value).astype(ordered.dtype)
        first, last = (int(ordered.searchsorted(typed, side)) for side in ("left", "right"))
        below = first if is_date else last
        is_hidden = private and 0 < last - first < min_rows
        if 0 < below < size and not is_hidden and (below not in cuts or roundness > cuts[below].roundness):
            cuts[below] = Cut(value, roundness, below / size)
    return [cuts[below] for below in sorted(cuts)]


def searched_cuts(cuts: list[Cut]) -> set[int]:
    """The positions of the cuts that the search tries."""
    if len(cuts) < len(SEARCHED):
        return set(range(len(cuts)))
    ranges: dict[int, list[int]] = {}
    for position, cut in enumerate(cuts):
        ranges.setdefault(int(SEARCHED.searchsorted(cut.share)), []).append(position)
    middles = ((SEARCHED[:-1] + SEARCHED[1:]) / 2).tolist()
    return {
        max(positions, key=lambda one: (cuts[one].roundness, -abs(cuts[one].share - middles[end - 1])))
        for end, positions in ranges.items()
    }


def date_text(moment: pd.Timestamp) -> str:
    """A date as it is read, without a time of day if that is midnight."""
    local = moment.tz_localize(None)
    return local.date().isoformat() if local == local.normalize() else local.isoformat(" ").removesuffix(":00")


def _as_written(number: Any) -> float:
    """A Python number with the shortest digits of a NumPy one, so that a float32 0.1 is 0.1."""
    return float(str(number)) if number.dtype.kind == "f" else int(number)


def _round_number(low: float, high: float) -> tuple[float, float]:
    """The roundest number with low ≤ number < high, and the step of which it is a multiple."""
    if low <= 0 < high:
        return 0, math.inf
    top = math.floor(math.log10(max(abs(low), abs(high))))
    for exponent in range(top, max(top - 17, -300), -1):
        for digit in (5, 1):
            step = digit * 10**exponent
            multiple = -(-low // step) if isinstance(low, int) and exponent >= 0 else math.ceil(low / step - 1e-9)
            value = multiple * step if exponent >= 0 else float(f"{int(multiple) * digit}e{exponent}")
            if low <= value < high:
                return (value if abs(value) < 2**63 or isinstance(low, int) else float(value)), step
    return low, 0


def _round_date(low: np.datetime64, high: np.datetime64) -> tuple[np.datetime64, float]:
    """The start of the longest unit of time with low < start ≤ high."""
    for rank, unit in enumerate(DATE_UNITS):
        if (start := high.astype(f"datetime64[{unit}]").astype(high.dtype)) > low:
            return start, -rank
    return high, -len(DATE_UNITS)
