"""Code a column into a few bins, and list the conditions on it that a slice can have."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from cutline.breakdown.slices.cuts import Cut, date_text, find_cuts, searched_cuts
from cutline.breakdown.slices.significance import MIN_UNITS
from cutline.inputs.columns.arrays import Column, Floats, Ints, Mask, to_python
from cutline.inputs.columns.dates import YEARS
from cutline.inputs.query_text import quoted_name

MAX_VALUES = 200  # Only a column's most common values are tried.
MAX_CODES = 100  # Whole numbers may be codes, such as a shop's number, if there are no more distinct ones than this.
MAX_VALUE_LENGTH = 80  # Longer text is not a category.
SIGNS = {"<=": "≤", ">=": "≥"}

Side = Literal["below", "above"]


@dataclass(frozen=True, eq=False)
class Condition:
    text: str
    query: str
    bins: Mask  # Which of its feature's bins meet it.
    side: Side | None = None  # None for a value, or for missing values.
    roundness: float = 0
    is_searched: bool = True  # The other cuts only refine a slice that has been found.


@dataclass(frozen=True, eq=False)
class Feature:
    """A column, or the length of its text. The last bin holds the missing values."""

    column: Hashable
    codes: Ints  # Each row's bin.
    conditions: Sequence[Condition]

    @cached_property
    def searched(self) -> list[Condition]:
        return [condition for condition in self.conditions if condition.is_searched]

    @cached_property
    def matrix(self) -> Floats:
        """A row of 0 and 1 for each searched condition, which turns sums by bin into sums by condition."""
        return np.array([condition.bins for condition in self.searched], np.float64)

    @property
    def size(self) -> int:
        return len(self.conditions[0].bins)


def features_of(name: Hashable, column: Column, private: bool) -> list[Feature]:
    """A column's features. There are none if no condition on it holds for enough rows."""
    label, term, kind = str(name), quoted_name(name), column.dtype.kind
    if kind in "iuf" and (days := _days_of_digits(column)) is not None:
        found = [_of_dates(label, term, days, private, literal_format="%Y%m%d")]
    elif kind in "iuf":
        found = [_of_numbers(label, term, column, private)]
    elif kind == "M":
        found = [_of_dates(label, term, column, private)]
    elif kind == "m":
        found = [_of_numbers(f"{label} in seconds", f"{term}.dt.total_seconds()", column.dt.total_seconds(), private)]
    else:
        found = _of_objects(label, term, column, private)
    features = []
    for position, (codes, conditions, size) in enumerate(found):
        if position == 0:
            conditions.append(Condition(f"{label} is missing", f"{term}.isna()", np.arange(size) == size - 1))
        counts = np.bincount(codes, minlength=size)
        usable = [one for one in conditions if MIN_UNITS <= counts[one.bins].sum() <= len(codes) - MIN_UNITS]
        if any(one.is_searched for one in usable):
            features.append(Feature(name, codes.astype(np.uint8), usable))
    return features


Coded = tuple[Ints, list[Condition], int]  # Each row's bin, the conditions, and the number of bins.


def _of_numbers(label: str, term: str, column: Column, private: bool, with_values: bool = True) -> Coded:
    missing = column.isna().to_numpy()
    values = (column[~missing] if missing.any() else column).to_numpy()
    finite = np.isfinite(values)
    if not finite.any():
        return missing.astype(np.intp), [], 2
    ordered = np.sort(values)
    if not finite.all():  # A cut beyond every finite value sets the infinite ones apart.
        beyond = min(10 * float(np.abs(values[finite]).max()) + 1, float(np.finfo(values.dtype).max))
        ordered = ordered.clip(-beyond, beyond)
    cuts = find_cuts(ordered, private, MIN_UNITS)
    # pandas compares a number with a column in the column's own type, which matters for float32.
    edges = np.array([cut.value for cut in cuts]).astype(values.dtype)
    distinct = ordered[np.append(True, ordered[1:] != ordered[:-1])]
    are_codes = with_values and len(distinct) <= MAX_CODES and finite.all() and not (distinct % 1).any()
    tops = distinct if are_codes else edges  # The highest value of each bin.
    size = len(tops) + 2
    codes = np.full(len(column), size - 1)
    codes[~missing] = tops.searchsorted(values)
    conditions = []
    if not are_codes or len(distinct) > 2:
        texts = [(f"{cut.value:,}" if abs(cut.value) >= 10_000 else f"{cut.value}", repr(cut.value)) for cut in cuts]
        conditions = _sides(label, term, cuts, texts, tops.searchsorted(edges, "right"), size, are_dates=False)
    # A code, such as a shop's number, has few values or nearly consecutive ones. An amount has neither.
    if are_codes and (len(distinct) <= 30 or float(distinct[-1]) - float(distinct[0]) < 2 * len(distinct)):
        for code, value in enumerate(map(int, distinct)):
            conditions.append(Condition(f"{label} = {value}", f"{term} == {value}", np.arange(size) == code))
    return codes, conditions, size


def _days_of_digits(column: Column) -> "Column | None":
    """The days of a column of numbers such as 20240131, or None if it has any other number."""
    low, high = column.min(), column.max()
    if pd.isna(low) or low < YEARS.start * 10_000 or high >= YEARS.stop * 10_000:
        return None
    codes, distinct = pd.factorize(column)
    texts = pd.Series([f"{float(number):.12g}" for number in distinct])
    days = pd.to_datetime(texts, format="%Y%m%d", errors="coerce")
    return days.reindex(codes) if days.notna().all() else None


def _of_dates(label: str, term: str, column: Column, private: bool, literal_format: str | None = None) -> Coded:
    """Dates are cut in their own time zone. A query gives the offset, so that it means the same in any engine."""
    missing, zone = column.isna().to_numpy(), column.dt.tz
    known = column[~missing]
    if known.empty:
        return missing.astype(np.intp), [], 2
    cuts = find_cuts(np.sort(known.dt.tz_localize(None).to_numpy()), private, MIN_UNITS)
    moments = [pd.Timestamp(cut.value).tz_localize(zone, ambiguous=True, nonexistent="shift_forward") for cut in cuts]
    instants = (known.dt.tz_convert(None) if zone else known).to_numpy()
    edges = np.array([moment.to_datetime64() for moment in moments], instants.dtype)
    size = len(cuts) + 2
    codes = np.full(len(column), size - 1)
    codes[~missing] = edges.searchsorted(instants, "right")
    texts = [(date_text(one), repr(one.isoformat(" ") if zone else date_text(one))) for one in moments]
    if literal_format:
        texts = [(date_text(one), one.strftime(literal_format)) for one in moments]
    return codes, _sides(label, term, cuts, texts, edges.searchsorted(edges, "right"), size, are_dates=True), size


def _sides(
    label: str, term: str, cuts: list[Cut], texts: list[tuple[str, str]], ends: Ints, size: int, are_dates: bool
) -> list[Condition]:
    """The two sides of each cut. `texts` has its text and its literal, and `ends` the number of bins below it."""
    below, above = ("<", ">=") if are_dates else ("<=", ">")
    bins, searched, conditions = np.arange(size), searched_cuts(cuts), []
    for position, (cut, (text, literal), end) in enumerate(zip(cuts, texts, ends, strict=True)):
        sides: dict[Side, tuple[str, Mask]] = {
            "below": (below, bins < end),
            "above": (above, (bins >= end) & (bins < size - 1)),
        }
        for side, (operator, inside) in sides.items():
            wording = f"{label} {SIGNS.get(operator, operator)} {text}", f"{term} {operator} {literal}"
            conditions.append(Condition(*wording, inside, side, cut.roundness, position in searched))
    return conditions


def _of_objects(label: str, term: str, column: Column, private: bool) -> list[Coded]:
    codes, found = pd.factorize(column)
    values = pd.Series(np.asarray(found, object), dtype=object)
    if infer_dtype(values) != "string" or isinstance(column.dtype, pd.CategoricalDtype):
        return [_of_values(label, term, codes, values)]
    coded, lengths = [_of_values(label, term, codes, values)], values.str.len()
    if len(values) > 10 and (lengths.max() > 40 or len(values) > len(column) / 4):
        coded.append(_of_numbers(f"length of {label}", f"{term}.str.len()", lengths.reindex(codes), private, False))
    return coded


def _of_values(label: str, term: str, codes: Ints, values: Column) -> Coded:
    counts = np.bincount(codes[codes >= 0], minlength=len(values))
    common = [code for code in np.argsort(-counts, kind="stable")[:MAX_VALUES] if counts[code] >= MIN_UNITS]
    size = len(common) + 2
    bins = np.append(np.full(len(values), size - 2), size - 1)  # A missing value has the code -1.
    bins[common] = np.arange(len(common))
    conditions = []
    for position, code in enumerate(common):
        value = to_python(values.iloc[code])
        if (query := _equals(term, value)) and len(str(value)) <= MAX_VALUE_LENGTH:
            conditions.append(Condition(f"{label} = {_value_text(value)}", query, np.arange(size) == position))
    return bins[codes], conditions, size


def _equals(term: str, value: Any) -> str | None:
    """The query for a value, or None if it has no literal. A subclass, such as an enum, could have any `repr`."""
    if isinstance(value, str):
        return f"{term} == {str.__repr__(value)}"
    if type(value) in (bool, int, float):
        return f"{term} == {value!r}"
    if isinstance(value, pd.Interval | pd.Period | pd.Timestamp):
        return f"{term}.astype('object').astype('str') == {str(value)!r}"
    return None


def _value_text(value: Any) -> str:
    """Text is quoted if it could not otherwise be seen or told from its neighbours."""
    text = str(value)
    return text if text and text.isprintable() and text == text.strip() else repr(text)
