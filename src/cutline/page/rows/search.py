"""Searches and sorts rows for a widget, as the page does with the rows that it holds."""

import re
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from cutline.inputs.columns.arrays import Ints, Mask
from cutline.page.rows.table import label_text

Columns: TypeAlias = dict[str | int, Any]
SCORE_KEYS = ("score", "under", "over", "rest")  # A search passes over scores.


def search_and_sort(columns: Columns, search: str, sort: Mapping[str, Any] | None) -> Ints:
    """The places of the rows in which some value contains the text, in any case. Rows that tie keep their order."""
    series = {key: pd.Series(values).reset_index(drop=True) for key, values in columns.items()}
    matches = np.full(len(series["index"]), not search)
    for key, values in series.items():
        if search and key not in SCORE_KEYS:
            matches |= _contains(values, search.lower())
    places = np.flatnonzero(matches)
    if sort is None:
        return places
    keys = _sort_keys(series[sort["key"]].iloc[places])
    return keys.sort_values(ascending=not sort["descending"], kind="stable").index.to_numpy()


def _contains(values: "pd.Series[Any]", text: str) -> Mask:
    if values.dtype.kind in "iuf" and text.strip("0123456789.+-einf"):  # No number has such characters.
        return np.zeros(len(values), bool)
    found = np.array([text in _text(value) for value in values.tolist()], bool)
    return np.asarray(found & values.notna().to_numpy())


def _text(value: Any) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else label_text(value).lower()


def _sort_keys(values: "pd.Series[Any]") -> "pd.Series[Any]":
    """Numbers and times sort by value. Text sorts in any case, and with "item 9" before "item 10"."""
    values = values.infer_objects()
    if values.dtype.kind in "iufmM":
        return values
    keys = [re.sub(r"\d+", lambda digits: digits[0].zfill(20), _text(value)) for value in values.tolist()]
    return pd.Series(keys, values.index, dtype=object).where(values.notna())
