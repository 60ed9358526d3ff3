"""The precision–recall curve."""

from typing import Any

from cutline.charts.deferred import alt
from cutline.charts.feed import Feed
from cutline.charts.marks import DOT, GUIDE, between_stops, precision_recall_axes, with_metrics
from cutline.charts.palette import INK, RIGHT
from cutline.panels.curve import curve_panel


def draw(feed: Feed) -> Any:
    axes = precision_recall_axes(feed)
    first_stop = feed.chart("stops").transform_window(nth="row_number()").transform_filter("datum.nth == 1")
    chance = first_stop.transform_calculate(
        recall="0", precision="(datum.tp + datum.fn) / (datum.tp + datum.fp + datum.fn + datum.tn)"
    )
    # Average precision is the area under these steps. The last step extends to recall 0, where precision is 0/0.
    steps = (
        with_metrics(feed.chart("stops"), "recall", "precision")
        .transform_window(before="lag(precision)")
        .transform_calculate(precision="isValid(datum.precision) ? datum.precision : datum.before")
    )
    return alt.layer(
        chance.mark_rule(**GUIDE).encode(y=axes["y"]),
        chance.mark_text(text="chance", align="left", dx=6, dy=-8).encode(**axes),
        steps.mark_line(color=RIGHT, interpolate=between_stops(feed, "step-after")).encode(**axes, order="threshold:Q"),
        with_metrics(feed.chart("marker"), "recall", "precision").mark_point(color=INK, **DOT).encode(**axes),
    )


PANEL = curve_panel(
    "pr",
    draw,
    order=60,
    title="Precision–recall",
    label="Precision against recall",
    figures={"AP": "average_precision"},
    rule="Average precision is the area under the steps of the precision–recall curve, without interpolation.",
)
