"""Selects the rows of one group, period or fold in a lazy table's engine."""

from dataclasses import replace
from typing import Any

import narwhals as nw

from cutline.inputs.columns.parts import part_column
from cutline.lazy.counting import Binned


def with_own_frame(rows: Binned) -> Binned:
    """A part is counted together with all rows, so its query has to be narrowed before any of its rows are fetched."""
    if rows.part is None:
        return rows
    (kind, name), query = rows.part, rows.query
    found = query.part_values
    column = part_column(query.parts_of(found), kind, query.size)
    assert column is not None
    inside = found.iloc[column.positions()[name]]
    tests = [_has_text(key, inside[f"{key}_text"]) for key in query.part_keys]
    return replace(rows, query=replace(query, frame=query.frame.filter(*tests)), part=None)


def _has_text(key: str, texts: Any) -> nw.Expr:
    """Values are matched as the engine's own text, since those of some types do not survive the way to Python."""
    has_text = nw.col(key).cast(nw.String).is_in(texts.dropna().unique().tolist()).fill_null(False)
    if texts.isna().all():
        return nw.col(key).is_null()
    return has_text | nw.col(key).is_null() if texts.isna().any() else has_text
