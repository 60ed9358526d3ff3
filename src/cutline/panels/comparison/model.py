"""The page of the model that the reader selects."""

from collections.abc import Iterator
from dataclasses import replace

from cutline.comparison.comparison import ComparedModels
from cutline.page.options import MIN_NESTED_STOPS, Options
from cutline.panels.panel import Nested, Panel, Privacy


def each_model(comparison: ComparedModels, options: Options) -> Iterator[Nested]:
    """The models share the page's budget of stops, and leave out their largest panels."""
    reduced = replace(
        options,
        columns=(),
        rows=0,
        summary=False,
        stops=max(options.stops // len(comparison.models), MIN_NESTED_STOPS),
        only=(),
        without=("rows", "lists", "one_vs_rest"),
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
