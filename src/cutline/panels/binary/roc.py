"""The ROC curve."""

from dataclasses import replace
from typing import Any

from cutline.charts.deferred import alt
from cutline.charts.feed import Feed
from cutline.charts.figures import roc
from cutline.charts.marks import DOT, GUIDE, fixed_row, roc_axes, with_metrics
from cutline.charts.palette import INK, RIGHT
from cutline.panels.curve import curve_panel


def draw(feed: Feed) -> Any:
    axes = roc_axes(feed)
    line_ends = {"x2": "x2:Q", "y2": "y2:Q"}
    return alt.layer(
        fixed_row(fpr=0, recall=0, x2=1, y2=1).mark_rule(**GUIDE).encode(**axes, **line_ends),
        fixed_row(fpr=0, recall=1, x2=1, y2=0).mark_rule(**GUIDE).encode(**axes, **line_ends),
        fixed_row(fpr=0.76, recall=0.72).mark_text(text="chance", align="left").encode(**axes),
        fixed_row(fpr=0.8, recall=0.16).mark_text(text="equal error", align="right").encode(**axes),
        with_metrics(feed.chart("stops"), "fpr", "recall").mark_line(color=RIGHT).encode(**axes, order="threshold:Q"),
        with_metrics(feed.chart("marker"), "fpr", "recall").mark_point(color=INK, **DOT).encode(**axes),
    )


_LIVE = curve_panel(
    "roc",
    draw,
    order=50,
    title="ROC",
    label="Recall against the false positive rate",
    figures={"AUC": "roc_auc", "EER": "eer"},
    rule="ROC AUC is the trapezoid area, so a tied pair counts half.",
)
PANEL = replace(_LIVE, altair_charts={"roc": roc.one_model})
