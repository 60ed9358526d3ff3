"""Actual against predicted values, as a heatmap with the tolerance drawn on it."""

from typing import Any

from cutline.charts import error_grid
from cutline.charts.deferred import alt
from cutline.charts.feed import Feed
from cutline.charts.palette import INK
from cutline.page.error_grid import describe_grids
from cutline.panels.panel import Chart, Panel, Privacy
from cutline.tasks.regression import Regression


def draw(feed: Feed) -> Any:
    axes = error_grid.axes(feed, "Actual", feed["values"])
    selected_cell = feed.chart("chosen").mark_rect(filled=False, stroke=INK, strokeWidth=2).encode(**axes)
    return alt.layer(
        error_grid.cells(feed, "cells", axes, "Actual"), *error_grid.guides(feed, axes, slope=1), selected_cell
    )


PANEL = Panel(
    name="heatmap",
    subject=Regression,
    order=20,
    data=lambda task, options: {"residuals": describe_grids(task)},
    shares_data=True,
    at_rows_0=Privacy.UNCHANGED,  # The bins have round edges, so none is a row's value.
    charts={"heatmap": Chart(draw, "Actual against predicted, with the tolerance", error_grid.values)},
)
