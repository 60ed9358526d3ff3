"""The precision–recall curve."""

from typing import Any

import altair as alt

from cutline.charts.feed import Feed
from cutline.charts.marks import DOT, GUIDE, measured, share_x, share_y
from cutline.charts.palette import INK, RIGHT
from cutline.panels.panel import Curve


def draw(feed: Feed) -> Any:
    place = {"x": share_x("recall", "Recall"), "y": share_y("precision", "Precision")}
    first = feed.chart("stops").transform_window(nth="row_number()").transform_filter("datum.nth == 1")
    chance = first.transform_calculate(
        recall="0", precision="(datum.tp + datum.fn) / (datum.tp + datum.fp + datum.fn + datum.tn)"
    )
    # Average precision is the area under these steps. The last one runs on to recall 0, where precision is 0/0.
    steps = (
        measured(feed.chart("stops"), "recall", "precision")
        .transform_window(before="lag(precision)")
        .transform_calculate(precision="isValid(datum.precision) ? datum.precision : datum.before")
    )
    return alt.layer(
        chance.mark_rule(**GUIDE).encode(y=place["y"]),
        chance.mark_text(text="chance", align="left", dx=6, dy=-8).encode(**place),
        steps.mark_line(color=RIGHT, interpolate="step-after").encode(**place, order="threshold:Q"),
        measured(feed.chart("marker"), "recall", "precision").mark_point(color=INK, **DOT).encode(**place),
    )


VIEW = Curve(
    draw,
    title="Precision–recall",
    label="Precision against recall",
    figures={"AP": "average_precision"},
    rule="Average precision is the step sum.",
)
