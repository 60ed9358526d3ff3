"""The charts of a binary sweep.

They read the data sets `stops` (the counts at each stop), `marker` (at the present one) and `peak`.
"""

from typing import Any

import altair as alt

from cutline.metrics.binary import BINARY
from cutline.views.feed import Feed
from cutline.views.marks import DOT, GUIDE, measured, once, score_x, share_x, share_y
from cutline.views.palette import AMBER, INK, PAPER, RIGHT


def thresholds(feed: Feed) -> Any:
    colours = {"recall": RIGHT, "precision": AMBER, "f1": INK}
    lines, labels, dots = [], [], []
    for name, colour in colours.items():
        place = {"x": score_x(feed), "y": share_y(name)}
        lines.append(
            measured(feed.chart("stops"), name).mark_line(color=colour, interpolate="step-before").encode(**place)
        )
        labels.append(_label(feed, name, list(colours), colour).encode(**place))
        dots.append(measured(feed.chart("marker"), name).mark_point(color=colour, **DOT).encode(**place))
    rule = feed.chart("marker").mark_rule(color=INK).encode(x=score_x(feed))
    peak = measured(feed.chart("peak"), "f1").mark_point(shape="diamond", size=70, stroke=INK, fill=PAPER, opacity=1)
    return alt.layer(*lines, rule, *labels, *dots, peak.encode(x=score_x(feed), y=share_y("f1")))


def _label(feed: Feed, name: str, names: list[str], colour: str) -> Any:
    """A line's name, set where the line is furthest from the others and from the chart's edges."""
    along = f"(datum.position - {feed['domain']}[0]) / span({feed['domain']})"
    gaps = [f"abs(datum.{name} - datum.{other})" for other in names if other != name]
    edges = [f"{along} * 2", f"(0.8 - {along}) * 2", f"(1.05 - datum.{name}) * 2", f"datum.{name} * 2"]
    # Recall falls and precision rises, so there is room above and to the right of one, below the other.
    above = {"recall": "true", "precision": "false", "f1": "datum.precision > datum.recall"}[name]
    return (
        measured(feed.chart("stops"), *names)
        .transform_calculate(room=f"min({', '.join(gaps + edges)})")
        .transform_filter("isValid(datum.room)")
        .transform_window(rank="row_number()", sort=[alt.SortField("room", order="descending")])
        .transform_filter("datum.rank == 1")
        .mark_text(
            text=BINARY[name].title,
            color=colour,
            fontWeight=600,
            fontSize=12,
            align="left",
            dx=6,
            dy=alt.ExprRef(f"({above}) && datum.{name} < 0.93 ? -8 : 11"),
        )
    )


def roc(feed: Feed) -> Any:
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


def pr(feed: Feed) -> Any:
    place = {"x": share_x("recall", "Recall"), "y": share_y("precision", "Precision")}
    chance = feed.chart("peak").transform_calculate(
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
