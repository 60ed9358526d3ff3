"""A number in each period, with its interval and its limits."""

from typing import Any

from cutline.charts.deferred import alt
from cutline.charts.feed import Feed
from cutline.charts.marks import SHORT_NUMBER
from cutline.charts.palette import GOOD, MUTED, RIGHT, WRONG


def trend(feed: Feed) -> Any:
    """The periods are equally spaced, at their `position`. A period that is `worse` has its own colour and shape."""
    last = f"length({feed['names']}) - 1"
    # A week's name holds its first and its last day, and its label only the first.
    label_width = f"(8 * length(split({feed['names']}[0] || '', '/')[0]) + 28)"
    x = alt.X(
        "position:Q",
        scale=alt.Scale(domain=alt.ExprRef(f"[-0.5, {last} + 0.5]"), nice=False, zero=False),
        axis=alt.Axis(
            title=None,
            grid=False,
            values=alt.ExprRef(f"sequence(0, {last} + 1, ceil(({last} + 1) / max(floor(width / {label_width}), 1)))"),
            labelExpr=f"split({feed['names']}[datum.value] || '', '/')[0]",
            labelFlush=False,
        ),
    )
    labels = f"{feed['percent']} ? format(datum.value, '.2~%') : {SHORT_NUMBER}"

    def y(field: str) -> Any:
        axis = alt.Axis(title=None, tickCount=alt.ExprRef("ceil(height / 40)"), labelExpr=labels)
        return alt.Y(f"{field}:Q", scale=alt.Scale(zero=alt.ExprRef(feed["zero"])), axis=axis)

    periods, limits = feed.chart("periods").encode(x=x), feed.chart("limits").encode(y=y("value"))
    colour = alt.ExprRef(f"datum.worse ? '{WRONG}' : '{RIGHT}'")
    limit_colour = alt.ExprRef(f"datum.goal ? '{GOOD}' : '{MUTED}'")
    return alt.layer(
        limits.mark_rule(color=limit_colour, strokeDash=[5, 3]),
        limits.mark_text(color=limit_colour, x="width", align="right", baseline="bottom", dy=-2).encode(text="text:N"),
        periods.mark_rule(color=colour, opacity=0.45, strokeWidth=2).encode(y=y("low"), y2="high:Q"),
        periods.mark_line(color=RIGHT, strokeWidth=1.5).encode(y=y("value")),
        periods.mark_point(
            color=colour,
            filled=True,
            opacity=1,
            shape=alt.ExprRef("datum.worse ? 'triangle-down' : 'circle'"),
            size=alt.ExprRef("datum.worse ? 140 : height / 4"),
        ).encode(y=y("value"), tooltip=["Period:N", "Value:N"]),
    )
