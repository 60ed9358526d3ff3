"""Metrics as lines against the threshold, drawn from the data of `sweep_values`."""

from typing import Any

from cutline.charts.deferred import alt
from cutline.charts.feed import Feed
from cutline.charts.formulas import expression
from cutline.charts.marks import DASHES, DOT, PEAK, between_stops, goal_band, score_x, share_y
from cutline.charts.palette import AMBER, INK, RIGHT
from cutline.metrics.binary import BINARY
from cutline.metrics.metric import Metric


def precision_recall_f1(feed: Feed) -> Any:
    return metric_lines(feed, {"precision": AMBER, "recall": RIGHT, "f1": INK}, BINARY)


def metric_lines(feed: Feed, colours: dict[str, str], table: dict[str, Metric]) -> Any:
    """One line for each metric in `colours`, with its own dash pattern. The last is solid, and its peak is marked."""
    formulas = {feed.title(table[name]): expression(table[name].formula) for name in colours}
    titles, x = list(formulas), score_x(feed)
    columns = alt.ExprRef("width < 400 ? 2 : 4") if len(titles) > 3 else 3
    legend = alt.Legend(
        title=None, orient="bottom", offset=2, columns=columns, columnPadding=12, symbolType="stroke", symbolSize=260
    )
    dashes = [*DASHES[1 : len(titles)], DASHES[0]]
    lines = (
        feed.chart("stops")
        .transform_calculate(**formulas)
        .transform_fold(titles, ["metric", "value"])
        .mark_line(interpolate=between_stops(feed, "step-before"))
        .encode(
            x=x,
            y=share_y("value"),
            color=alt.Color("metric:N", scale=alt.Scale(domain=titles, range=[*colours.values()]), legend=legend),
            strokeDash=alt.StrokeDash("metric:N", scale=alt.Scale(domain=titles, range=dashes), legend=legend),
        )
    )

    def point(data_set: str, title: str, **style: Any) -> Any:
        with_value = feed.chart(data_set).transform_calculate(value=formulas[title])
        return with_value.mark_point(**style).encode(x=x, y=share_y("value"))

    return alt.layer(
        goal_band(feed),
        lines,
        feed.chart("marker").mark_rule(color=INK).encode(x=x),
        *(point("marker", title, color=colour, **DOT) for title, colour in zip(titles, colours.values(), strict=True)),
        point("peak", titles[-1], **PEAK),
    )
