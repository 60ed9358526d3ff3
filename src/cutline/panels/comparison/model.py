"""The page of the model that the reader selects."""

from collections.abc import Iterator
from dataclasses import replace

from cutline.comparison.comparison import ComparedModels
from cutline.page.comparison import FEW_MODELS
from cutline.page.options import MIN_NESTED_STOPS, Options
from cutline.panels.panel import Nested, Panel, Privacy

MAX_ROWS = 10  # For each cell.


def each_model(comparison: ComparedModels, options: Options) -> Iterator[Nested]:
    """The models share the page's budget of stops and half of that for rows, and leave out their largest panel."""
    reduced = replace(
        options,
        rows=min(options.rows, MAX_ROWS),
        models=len(comparison.models),
        row_tables=2 * len(comparison.models),
        gallery=None,
        summary=False,
        stops=max(options.stops // len(comparison.models), MIN_NESTED_STOPS),
        stability=len(comparison.models) <= FEW_MODELS,
        only=(),
        without=("one_vs_rest",),
    )
    for code, task in enumerate(comparison.models.values()):
        yield Nested(code, task, reduced)


PANEL = Panel(
    name="model",
    subject=ComparedModels,
    order=50,
    nested=each_model,
    at_rows_0=Privacy.UNCHANGED,  # Each model's own panels apply their rules.
)
