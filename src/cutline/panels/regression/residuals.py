"""Errors against predicted values, as a heatmap. The `heatmap` panel supplies its data."""

from typing import Any

from cutline.charts import error_grid
from cutline.charts.deferred import alt
from cutline.charts.feed import Feed
from cutline.panels.panel import Chart, Panel, Privacy
from cutline.tasks.regression import Regression


def draw(feed: Feed) -> Any:
    axes = error_grid.axes(feed, "Error: predicted − actual", feed["reach"])
    return alt.layer(error_grid.cells(feed, "errors", axes, "Error"), *error_grid.guides(feed, axes, slope=0))


PANEL = Panel(
    name="residuals",
    subject=Regression,
    order=40,
    at_rows_0=Privacy.UNCHANGED,
    charts={"residuals": Chart(draw, "Errors", error_grid.values)},
)
