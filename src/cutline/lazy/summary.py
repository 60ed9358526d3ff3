"""The first pass over a lazy table, which summarises it as a small table that is validated like any other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from cutline.errors import Message, listed
from cutline.inputs.adapters.packed_scores import predicts_with_scores
from cutline.inputs.arguments import Arguments
from cutline.inputs.columns.arrays import FIRST_CELLS, Column, Floats, Ints, to_python
from cutline.inputs.columns.limits import FIRST_ROWS, check_distinct, id_error
from cutline.inputs.columns.table import Table
from cutline.inputs.probabilities import ROUNDING
from cutline.inputs.regression import holds_fractions
from cutline.lazy.table import Element, LazyTable, fetch, is_finite, needs_rows
from cutline.lazy.vectors import check_lengths
from cutline.readers.text_table import TextLabels

MAX_COMBINATIONS = 1_000_000


@dataclass(frozen=True, eq=False, kw_only=True)
class TableSummary(Table):
    """One row for each group of rows that have the same labels, and missing values in the same columns."""

    sizes: Ints  # The number of rows in each group.
    weights: Floats  # Their total weight.
    lows: pd.DataFrame  # The range of each numeric column in each group.
    highs: pd.DataFrame
    sums: pd.DataFrame  # The range of the sum of a row's class scores, where a check may need it.
    texts: Mapping[str, Mapping[Any, str]]  # How the engine writes each label, where `label_text` is needed.

    def count(self, column: Column) -> int:
        return int(self.sizes[column.index].sum())

    def sample(self, column: Column, rows: slice) -> Ints:
        return positions_among(self.sizes[column.index], rows)

    def sum_range(self, scores: Sequence[Floats], rows: Column) -> tuple[float, float]:
        sums = self.sums.loc[rows.index]
        return float(sums["min_sum"].min()), float(sums["max_sum"].max())

    def place(self, column: Column, position: int) -> str:
        return f"a row of column {column.name!r}"


class TextTableSummary(TextLabels, TableSummary):
    """The summary of a CSV file, whose labels are read from text."""


def positions_among(sizes: Ints, rows: slice) -> Ints:
    """For each of the `rows`, the group that it falls into, given the sizes of consecutive groups."""
    ends = sizes.cumsum()
    return ends.searchsorted(np.arange(*rows.indices(ends[-1])), "right")


def summarise(table: LazyTable, arguments: Arguments, numbers: Sequence[tuple[str, Any]]) -> TableSummary:
    """`numbers` has the argument and the name of each numeric column."""
    labels = arguments.label_columns
    _check_first_rows(table, arguments)
    found = _fetch_combinations(table, arguments, numbers)
    lows, highs = (
        pd.DataFrame({name: found[f"{end}_n{n}"].astype(float) for n, (_, name) in enumerate(numbers)})
        for end in ("min", "max")
    )
    columns = _representative_numbers(table, lows, highs)
    if elements := [name for _, name in numbers if isinstance(name, Element)]:
        check_lengths(elements[0].column, int(found["min_length"].min()), int(found["max_length"].max()))
        vectors = np.column_stack([columns.pop(element) for element in elements])
        columns[elements[0].column] = pd.Series(vectors.tolist(), dtype=object)
    columns |= {name: table.as_labels(found[argument], name) for argument, name in labels.items()}
    texts = {
        argument: dict(zip(map(to_python, columns[name]), found[f"{argument}_text"], strict=True))
        for argument, name in labels.items()
        if f"{argument}_text" in found
    }
    kind = TextTableSummary if table.head else TableSummary
    sizes, weights = found["size"].to_numpy(np.int64), found["weight"].to_numpy(np.float64, na_value=np.nan)
    sums = found.filter(["min_sum", "max_sum"])
    return kind(pd.DataFrame(columns), sizes=sizes, weights=weights, lows=lows, highs=highs, sums=sums, texts=texts)


def _fetch_combinations(table: LazyTable, arguments: Arguments, numbers: Sequence[tuple[str, Any]]) -> pd.DataFrame:
    """Group the rows by their labels and by which numbers are valid. The largest group comes first."""
    labels = arguments.label_columns
    keys = label_keys(table, labels) | label_texts(table, labels)
    values = {f"n{n}": table.number(name, argument) for n, (argument, name) in enumerate(numbers)}
    states = {f"finite_{column}": is_finite(nw.col(column)) for column in values}
    weight = nw.len()
    for column, (argument, _) in zip(values, numbers, strict=True):
        if argument == "weight":
            states |= {"counts": nw.col(column) > 0, "negative": nw.col(column) < 0}
            weight = nw.col(column).sum()
    if any(isinstance(name, Element) for _, name in numbers):
        values["length"] = nw.col("length")
    scores = [table.number(name, argument) for argument, name in numbers if argument == "score"]
    if len(scores) == 2 or (len(scores) > 2 and arguments.logits):
        values["sum"] = nw.sum_horizontal(*scores)
    ranges = {f"min_{column}": nw.col(column).min() for column in values}
    ranges |= {f"max_{column}": nw.col(column).max() for column in values}

    frame = table.frame.select(**keys, **values)
    if states:
        frame = frame.with_columns(**states)
    groups = frame.group_by(*keys, *states).agg(size=nw.len(), weight=weight, **ranges)
    found = fetch(groups.head(MAX_COMBINATIONS + 1), "checking the rows")
    if len(found) > MAX_COMBINATIONS and arguments.accepts_unknown:
        raise needs_rows("predicted", f"free text with over {MAX_COMBINATIONS:,} distinct answers")
    if len(found) > MAX_COMBINATIONS:
        names = listed(labels.values())
        raise id_error("data", f"one of the columns {names} makes over {MAX_COMBINATIONS:,} distinct combinations.")
    return found.sort_values("size", ascending=False, ignore_index=True)


def _representative_numbers(table: LazyTable, lows: pd.DataFrame, highs: pd.DataFrame) -> dict[Any, Column]:
    """One number to stand for each group of rows: the end of its range that a check would object to, if any."""
    numbers = lows.where((lows < -ROUNDING) | (highs < 0), highs)
    integers = [name for name in numbers if table.dtype(name, "data").is_integer() and numbers[name].notna().all()]
    return dict(numbers.astype(dict.fromkeys(integers, np.int64)).items())


def label_keys(table: LazyTable, labels: Mapping[str, Any]) -> dict[str, nw.Expr]:
    """The columns to group by. Timestamps are cut to their day, unless the same column is a label too."""
    keys = {argument: table.label(name, argument) for argument, name in labels.items()}
    if "time" in labels and list(labels.values()).count(labels["time"]) == 1:
        keys["time"] = table.day(labels["time"])
    return keys


def label_texts(table: LazyTable, labels: Mapping[str, Any]) -> dict[str, nw.Expr]:
    """The columns `actual_text` and `predicted_text`, for labels that the engine can match only as text."""
    texts = {key: table.label_text(labels[key], key) for key in ("actual", "predicted") if key in labels}
    return {f"{key}_text": text for key, text in texts.items() if text is not None}


def _check_first_rows(table: LazyTable, arguments: Arguments) -> None:
    """Refuse what the first rows already show, before the engine groups all the rows by it."""
    labels = arguments.label_columns
    keys = {argument: table.label(name, argument) for argument, name in labels.items()}
    _refuse_fractions(table, labels)
    if arguments.predicted is not None and arguments.score is None:
        _refuse_scores_by_name(table, labels, arguments.accepts_unknown)
    limited = {argument: keys[argument] for argument in arguments.limited_columns}
    counts = table.frame.select(**limited).head(FIRST_ROWS).select(nw.all().n_unique())
    for argument, count in fetch(counts, "reading the first rows").fillna(0).iloc[0].items():
        check_distinct(count - 1, str(argument))  # One of the values may be null.


def _refuse_scores_by_name(table: LazyTable, labels: Mapping[str, Any], free_text: bool) -> None:
    """Refuse a pipeline's records that were written as text, which can be read only in memory."""
    if table.dtype(labels["predicted"], "predicted") != nw.String:
        return
    columns = {key: table.label(labels[key], key) for key in ("actual", "predicted")}
    first = Table(fetch(table.frame.select(**columns).head(FIRST_CELLS), "reading the first rows"))
    if predicts_with_scores("actual", "predicted", first, multilabel=False, free_text=free_text):
        raise needs_rows("predicted", "reading scores by name")


def _refuse_fractions(table: LazyTable, labels: Mapping[str, Any]) -> None:
    """Refuse fractions as labels, before the engine groups by numbers that are all distinct."""
    for argument in sorted(labels.keys() & {"actual", "predicted"}):
        name = labels[argument]
        kind = table.dtype(name, argument)
        if table.head or kind.is_float() or kind.is_decimal():
            first = table.first_rows(name, argument)
            if holds_fractions(first.column(name, argument), first):
                what = Message("holds fractions, not labels. Scores go in {score}. A regression")
                raise needs_rows(argument, what, "the actual and predicted numbers")
