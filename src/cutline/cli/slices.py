"""The weak slices that `cutline metrics` prints."""

from collections.abc import Sequence
from typing import Any

from cutline.breakdown.slices.losses import slice_metric
from cutline.breakdown.slices.search import FIGURES, Slices, find_columns, find_slices, slice_table
from cutline.errors import counted
from cutline.formatting import aligned, percent, terminal_text
from cutline.tasks.task import Task


def slices_of(task: Task, columns: Sequence[str], metric: str | None) -> Slices:
    """The options are checked here, so that an error names their flags."""
    by = find_columns(task, columns, "slice_by", "slice_metric")
    return find_slices(task, by or None, slice_metric(task, metric, "slice_metric").name)


def slices_json(slices: Slices) -> list[dict[str, Any]]:
    table = slice_table(slices).assign(metric=slices.metric)[["slice", "query", "metric", *FIGURES]]
    records: Any = table.astype(object).where(table.notna(), None).to_dict("records")
    return list(records)


def slices_text(slices: Slices) -> str:
    overall = f"{slices.metric} is {terminal_text(slices.overall)} overall"
    searched = f"Searched {counted(len(slices.columns), 'column')}, alone and in pairs."
    if not slices.found:
        return f"{overall}, and is not clearly worse in any slice of up to two thirds of the rows. {searched}"
    lines = [["slice", "rows", slices.metric, "low", "high", "share of mistakes"]]
    for one in slices.found:
        figures = map(terminal_text, (one.value, one.low, one.high))
        lines.append([one.query, f"{one.rows:,}", *figures, percent(one.share_of_mistakes)])
    heading = f"{overall}, and is clearly worse in these slices. {searched} --where takes any of them."
    return f"{heading}\n{aligned(lines)}"
