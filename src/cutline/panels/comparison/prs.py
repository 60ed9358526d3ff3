"""The models' precision–recall curves in one chart. The `rocs` panel supplies their points."""

from typing import Any

from cutline.charts import overlays
from cutline.charts.deferred import alt
from cutline.charts.feed import Feed
from cutline.charts.marks import precision_recall_axes
from cutline.comparison.comparison import ComparedModels
from cutline.panels.comparison.rocs import any_model_has_curves
from cutline.panels.panel import Chart, Panel, Privacy


def draw(feed: Feed) -> Any:
    axes = precision_recall_axes(feed)
    return alt.layer(*overlays.model_curves(feed, axes, "step-after"))


PANEL = Panel(
    name="prs",
    subject=ComparedModels,
    applies=any_model_has_curves,
    order=30,
    at_rows_0=Privacy.UNCHANGED,
    charts={"pr_overlay": Chart(draw, "Precision–recall", overlays.values, public_name="pr")},
)
