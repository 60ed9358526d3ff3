"""Fetch a limited number of rows from a lazy table, to list them."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from cutline.inputs.columns.arrays import Ints, to_python
from cutline.inputs.columns.table import Table
from cutline.inputs.predictions import Predictions
from cutline.inputs.rows import Source
from cutline.lazy.bins import SCORE
from cutline.lazy.counting import Binned
from cutline.lazy.table import fetch

PROGRESS_TEXT = "fetching the most confident rows"


def of_cell(rows: Binned, inside: Ints, rank: nw.Expr | None, most: int, names: Sequence[Hashable]) -> Predictions:
    """Fetch the `most` highest-ranking rows from the bins at the positions `inside`."""
    return _as_rows(rows, _top(rows, inside, rank, most, names), names)


def of_mistakes(rows: Binned, wrong: Ints, rank: nw.Expr | None, most: int, names: Sequence[Hashable]) -> Predictions:
    """Like `of_cell`, but each actual class has its own predicted classes and range of scores."""
    found = rows.found[wrong]
    codes, values = pd.Series(found["actual"]).factorize()
    cases = [
        nw.when(rows.query.among("actual", [to_python(value)])).then(_matches_groups(rows, found[codes == code]))
        for code, value in enumerate(values)
    ]
    frame = rows.query.frame.filter(nw.coalesce(*cases, nw.lit(False))) if cases else rows.query.frame
    return of_cell(replace(rows, query=replace(rows.query, frame=frame)), wrong, rank, most, names)


def of_every_cell(rows: Binned, most: int, names: Sequence[Hashable]) -> Predictions:
    """Fetch each class's highest and lowest scores or, given predictions, each cell's highest and class's lowest."""
    if rows.predicted is None:
        found = []
        for inside in (np.flatnonzero(rows.actual == code) for code in np.unique(rows.actual)):
            highest = _top(rows, inside, SCORE, most, names)
            lowest = _top(rows, inside, SCORE * -1, most, names)
            found += [highest, lowest[lowest["score"] < highest["score"].min()]]
        return _as_rows(rows, pd.concat(found, ignore_index=True), names)
    frame = rows.query.frame.select(_columns(rows, names))
    frame = frame.with_columns(order=nw.lit(0) if rows.score is None else SCORE)
    ranks = {"first": nw.col("order").rank("ordinal", descending=True).over("actual", "predicted")}
    if rows.score is not None:
        ranks["last"] = nw.col("order").rank("ordinal").over("actual")
    near = nw.any_horizontal(*(nw.col(rank) <= most for rank in ranks), ignore_nulls=True)
    return _as_rows(rows, fetch(frame.with_columns(**ranks).filter(near), PROGRESS_TEXT), names)


def _top(rows: Binned, inside: Ints, rank: nw.Expr | None, most: int, names: Sequence[Hashable]) -> pd.DataFrame:
    frame, columns = rows.query.frame, _columns(rows, names)
    if not len(inside):
        return fetch(frame.select(columns).head(0), PROGRESS_TEXT)
    frame = frame.filter(_matches_groups(rows, rows.found[inside])).select(columns)
    if rank is not None:
        frame = frame.with_columns(order=rank).sort("order", descending=True, nulls_last=True)
    return fetch(frame.head(most), PROGRESS_TEXT)


def _matches_groups(rows: Binned, found: Any) -> nw.Expr:
    """Whether a row has the labels of some of these groups, and a score within their range."""
    tests = [rows.query.among(key, list(map(to_python, pd.Series(found[key]).unique()))) for key in rows.query.codes]
    if rows.score is not None:
        tests.append(SCORE.is_between(float(found["score"].min()), float(found["high"].max())))
    return nw.all_horizontal(*tests, ignore_nulls=False)


def _columns(rows: Binned, names: Sequence[Hashable]) -> list[str]:
    query = rows.query
    return [*query.keys, *query.numbers, *(query.table.engine_name(name, "columns") for name in names)]


def _as_rows(rows: Binned, found: pd.DataFrame, names: Sequence[Hashable]) -> Predictions:
    """A lazy table has no index, so each row's is blank."""
    query, table = rows.query, rows.query.table
    own = pd.DataFrame(
        {name: table.restored(found[table.engine_name(name, "columns")], name) for name in names}, found.index
    )
    source = Source(Table(own), pd.Index([""] * len(found)), None, 0)
    sample: Predictions = query.derived(Predictions(**query.fields(query.with_labels(found))))
    return replace(sample, source=source, weight=None, squares=None)
