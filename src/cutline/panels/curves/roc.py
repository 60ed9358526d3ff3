"""The ROC curve."""

from typing import Any

import altair as alt

from cutline.charts.feed import Feed
from cutline.charts.marks import DOT, GUIDE, measured, once, share_x, share_y
from cutline.charts.palette import INK, RIGHT
from cutline.panels.panel import Curve


def draw(feed: Feed) -> Any:
    place = {"x": share_x("fpr", "False positive rate"), "y": share_y("recall", "Recall")}
    ends = {"x2": "x2:Q", "y2": "y2:Q"}
    return alt.layer(
        once(fpr=0, recall=0, x2=1, y2=1).mark_rule(**GUIDE).encode(**place, **ends),
        once(fpr=0, recall=1, x2=1, y2=0).mark_rule(**GUIDE).encode(**place, **ends),
        once(fpr=0.76, recall=0.72).mark_text(text="chance", align="left").encode(**place),
        once(fpr=0.8, recall=0.16).mark_text(text="equal error", align="right").encode(**place),
        measured(feed.chart("stops"), "fpr", "recall").mark_line(color=RIGHT).encode(**place, order="threshold:Q"),
        measured(feed.chart("marker"), "fpr", "recall").mark_point(color=INK, **DOT).encode(**place),
    )


VIEW = Curve(
    draw,
    title="ROC",
    label="Recall against the false positive rate",
    figures={"AUC": "roc_auc", "EER": "eer"},
    rule="ROC AUC is the trapezoid area, so a tied pair counts half.",
)
