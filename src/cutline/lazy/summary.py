"""The first pass over a lazy table: one row for each kind of row, which then takes the same checks as any table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from cutline.errors import Message, input_error, listed
from cutline.inputs.adapters.packed_scores import predicts_with_scores
from cutline.inputs.columns.arrays import FIRST_CELLS, Column, Floats, Ints, to_python
from cutline.inputs.columns.limits import FIRST_ROWS, check_distinct
from cutline.inputs.columns.table import Table
from cutline.inputs.probabilities import ROUNDING
from cutline.inputs.regression import holds_fractions
from cutline.lazy.table import Element, LazyTable, fetch, is_finite, needs_rows
from cutline.lazy.vectors import check_lengths
from cutline.readers.text_table import TextTable

MAX_COMBINATIONS = 1_000_000


@dataclass(frozen=True, eq=False, kw_only=True)
class TableSummary(Table):
    """Rows of one kind have the same labels, and gaps in the same columns."""

    sizes: Ints  # How many rows each stands for.
    weights: Floats  # Their total weight.
    lows: pd.DataFrame  # The extent of each column of numbers.
    highs: pd.DataFrame
    texts: Mapping[str, Mapping[Any, str]]  # How the engine writes each label, where `label_text` is needed.

    def count(self, column: Column) -> int:
        return int(self.sizes[column.index].sum())

    def sample(self, column: Column, rows: slice) -> Ints:
        return positions_among(self.sizes[column.index], rows)

    def place(self, column: Column, position: int) -> str:
        return f"a row of column {column.name!r}"


class TextTableSummary(TableSummary):
    labels = TextTable.labels
    check_spelling = TextTable.check_spelling


def positions_among(sizes: Ints, rows: slice) -> Ints:
    """Which of some groups of rows, of these sizes, each of the `rows` falls into."""
    ends = sizes.cumsum()
    return ends.searchsorted(np.arange(*rows.indices(ends[-1])), "right")


def summarise(
    table: LazyTable, labels: Mapping[str, Any], numbers: Sequence[tuple[str, Any]], accepts_unknown: bool
) -> TableSummary:
    """`labels` and `numbers` give each argument's column. With `accepts_unknown`, predicted may be free text."""
    keys = {argument: table.label(name, argument) for argument, name in labels.items()}
    _refuse_fractions(table, labels)
    if "predicted" in labels and all(argument != "score" for argument, _ in numbers):
        _refuse_scores_by_name(table, labels, accepts_unknown)
    _refuse_ids(table, {key: column for key, column in keys.items() if not (accepts_unknown and key == "predicted")})
    values = {f"n{n}": table.number(name, argument) for n, (argument, name) in enumerate(numbers)}
    texts = label_texts(table, labels)
    elements = [name for _, name in numbers if isinstance(name, Element)]
    extents = values | ({"length": nw.col("length")} if elements else {})
    frame = table.frame.select(**keys, **texts, **extents)
    sums = {"weight": nw.len()}
    states = {f"known_{own}": is_finite(nw.col(own)) for own in values}
    for own, (argument, _) in zip(values, numbers, strict=True):
        if argument == "weight":
            states |= {"counts": nw.col(own) > 0, "negative": nw.col(own) < 0}
            sums = {"weight": nw.col(own).sum()}
    ends = {f"{end}_{own}": getattr(nw.col(own), end)() for own in extents for end in ("min", "max")}
    kinds = (frame.with_columns(**states) if states else frame).group_by(*keys, *texts, *states)
    found = fetch(kinds.agg(size=nw.len(), **sums, **ends).head(MAX_COMBINATIONS + 1), "checking the rows")
    if len(found) > MAX_COMBINATIONS and accepts_unknown:
        raise needs_rows("predicted", f"free text with over {MAX_COMBINATIONS:,} distinct answers")
    if len(found) > MAX_COMBINATIONS:
        raise input_error(
            "data",
            f"the columns {listed(labels.values())} have over {MAX_COMBINATIONS:,} distinct combinations.",
            "One looks like an ID or a score: pass columns of labels.",
        )
    found = found.sort_values("size", ascending=False, ignore_index=True)
    lows, highs = (
        pd.DataFrame({name: found[f"{end}_n{n}"].astype(float) for n, (_, name) in enumerate(numbers)})
        for end in ("min", "max")
    )
    # The value that a check would object to, if there is one.
    shown, schema = lows.where((lows < -ROUNDING) | (highs < 0), highs), table.frame.collect_schema()
    whole = [
        name for name in shown if schema[table.engine_name(name, "data")].is_integer() and shown[name].notna().all()
    ]
    columns = dict(shown.astype(dict.fromkeys(whole, np.int64)).items())
    if elements:
        check_lengths(elements[0].column, int(found["min_length"].min()), int(found["max_length"].max()))
        vectors = np.column_stack([columns.pop(element) for element in elements])
        columns[elements[0].column] = pd.Series(vectors.tolist(), dtype=object)
    columns |= {name: table.as_labels(found[argument], name) for argument, name in labels.items()}
    written = {
        argument: dict(zip(map(to_python, columns[name]), found[f"{argument}_text"], strict=True))
        for argument, name in labels.items()
        if f"{argument}_text" in texts
    }
    kind = TextTableSummary if table.head else TableSummary
    sizes, weights = found["size"].to_numpy(np.int64), found["weight"].to_numpy(np.float64, na_value=np.nan)
    return kind(pd.DataFrame(columns), sizes=sizes, weights=weights, lows=lows, highs=highs, texts=written)


def label_texts(table: LazyTable, labels: Mapping[str, Any]) -> dict[str, nw.Expr]:
    """The columns actual_text and predicted_text, where rows can be chosen by their labels only as text."""
    texts = {key: table.label_text(labels[key], key) for key in ("actual", "predicted") if key in labels}
    return {f"{key}_text": text for key, text in texts.items() if text is not None}


def _refuse_ids(table: LazyTable, keys: Mapping[str, nw.Expr]) -> None:
    first = table.frame.select(**keys).head(FIRST_ROWS).select(nw.all().n_unique())
    for argument, count in fetch(first, "reading the first rows").fillna(0).iloc[0].items():
        check_distinct(count - 1, str(argument))  # One may be the gap.


def _refuse_scores_by_name(table: LazyTable, labels: Mapping[str, Any], free_text: bool) -> None:
    """In memory, predicted labels may be a pipeline's records as text."""
    if table.frame.collect_schema()[table.engine_name(labels["predicted"], "predicted")] != nw.String:
        return
    columns = {key: table.label(labels[key], key) for key in ("actual", "predicted")}
    first = Table(fetch(table.frame.select(**columns).head(FIRST_CELLS), "reading the first rows"))
    if predicts_with_scores("actual", "predicted", first, multilabel=False, free_text=free_text):
        raise needs_rows("predicted", "reading scores by name")


def _refuse_fractions(table: LazyTable, labels: Mapping[str, Any]) -> None:
    """A look at the first rows spares the engine a grouping by numbers that are all distinct."""
    for argument in sorted(labels.keys() & {"actual", "predicted"}):
        name = labels[argument]
        kind = table.frame.collect_schema()[table.engine_name(name, argument)]
        if table.head or kind.is_float() or kind.is_decimal():
            first = table.first_rows(name, argument)
            if holds_fractions(first.column(name, argument), first):
                what = Message("holds fractions, not labels. Scores go in {score}. A regression")
                raise needs_rows(argument, what, "the actual and predicted numbers")
