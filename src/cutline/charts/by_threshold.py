"""Metrics as lines over the threshold.

They read the data sets `stops` (the counts at each stop), `marker` (at the present one) and `peak`.
"""

from typing import Any

import altair as alt

from cutline.charts.feed import Feed
from cutline.charts.formulas import expression
from cutline.charts.marks import DASHES, DOT, PEAK, goal_band, score_x, share_y
from cutline.charts.palette import AMBER, INK, RIGHT, VIOLET
from cutline.metrics.binary import BINARY
from cutline.metrics.metric import Metric
from cutline.metrics.multiclass import MULTICLASS


def thresholds(feed: Feed) -> Any:
    return by_threshold(feed, {"precision": AMBER, "recall": RIGHT, "f1": INK}, BINARY)


def answers(feed: Feed) -> Any:
    colours = {"answer_precision": AMBER, "coverage": VIOLET, "answer_recall": RIGHT, "answer_f1": INK}
    return by_threshold(feed, colours, MULTICLASS)


def by_threshold(feed: Feed, colours: dict[str, str], table: dict[str, Metric]) -> Any:
    """Lines of these metrics, each with its own dashes. The last is solid, and its peak is marked."""
    formulas = {table[name].title: expression(table[name].formula) for name in colours}
    titles, x = list(formulas), score_x(feed)
    columns = alt.ExprRef("width < 400 ? 2 : 4") if len(titles) > 3 else 3
    key = alt.Legend(
        title=None, orient="bottom", offset=2, columns=columns, columnPadding=12, symbolType="stroke", symbolSize=260
    )
    dashes = [*DASHES[1 : len(titles)], DASHES[0]]
    lines = (
        feed.chart("stops")
        .transform_calculate(**formulas)
        .transform_fold(titles, ["metric", "value"])
        .mark_line(interpolate="step-before")
        .encode(
            x=x,
            y=share_y("value"),
            color=alt.Color("metric:N", scale=alt.Scale(domain=titles, range=[*colours.values()]), legend=key),
            strokeDash=alt.StrokeDash("metric:N", scale=alt.Scale(domain=titles, range=dashes), legend=key),
        )
    )

    def point(data: str, title: str, **look: Any) -> Any:
        valued = feed.chart(data).transform_calculate(value=formulas[title])
        return valued.mark_point(**look).encode(x=x, y=share_y("value"))

    return alt.layer(
        goal_band(feed),
        lines,
        feed.chart("marker").mark_rule(color=INK).encode(x=x),
        *(point("marker", title, color=colour, **DOT) for title, colour in zip(titles, colours.values(), strict=True)),
        point("peak", titles[-1], **PEAK),
    )
