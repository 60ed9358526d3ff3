"""The charts for a decision: what each threshold costs, and what reviewing the top rows gains."""

from typing import Any

import altair as alt

from cutline.charts.feed import Feed
from cutline.charts.marks import DOT, GUIDE, PEAK, SHORT, goal_band, measured, once, score_x, share_y
from cutline.charts.palette import INK, RIGHT

# A square-root axis leaves room for the top few per cent, where review budgets lie.
REVIEWED = alt.X(
    "flagged:Q",
    scale=alt.Scale(type="sqrt", domain=[0, 1]),
    axis=alt.Axis(title="Rows reviewed, highest scores first", format="%", values=[0.01, 0.05, 0.2, 0.5, 1]),
)


def cost(feed: Feed) -> Any:
    """Reads `cheapest`, the stop with the lowest cost, and `constant`, the cost of the best constant answer."""
    scale = alt.Scale(domain=alt.ExprRef(feed["costs"]), nice=True)
    x, y = score_x(feed), alt.Y("cost:Q", scale=scale, axis=alt.Axis(title="Cost", tickCount=4, labelExpr=SHORT))
    constant = once(cost=feed["constant"])
    return alt.layer(
        goal_band(feed),
        constant.mark_rule(**GUIDE).encode(y=y),
        constant.mark_text(text="best constant answer", dy=-8).encode(y=y),
        measured(feed.chart("stops"), "cost")
        .mark_line(color=RIGHT, interpolate="step-before", clip=True)
        .encode(x=x, y=y),
        feed.chart("marker").mark_rule(color=INK).encode(x=x),
        measured(feed.chart("marker"), "cost").mark_point(color=RIGHT, clip=True, **DOT).encode(x=x, y=y),
        measured(feed.chart("cheapest"), "cost").mark_point(**PEAK).encode(x=x, y=y),
    )


def gain(feed: Feed) -> Any:
    place = {"x": REVIEWED, "y": share_y("recall", "Positives caught")}
    chance = alt.Chart(alt.sequence(0, 41)).transform_calculate(
        flagged="pow(datum.data / 40, 2)", recall="datum.flagged"
    )
    return alt.layer(
        chance.mark_line(strokeWidth=1, **GUIDE).encode(**place),
        once(flagged=0.5, recall=0.44).mark_text(text="chance", align="left").encode(**place),
        measured(feed.chart("stops"), "flagged", "recall").mark_line(color=RIGHT).encode(**place, order="threshold:Q"),
        measured(feed.chart("marker"), "flagged", "recall").mark_point(color=INK, **DOT).encode(**place),
    )


def lift(feed: Feed) -> Any:
    scale = alt.Scale(domain=alt.ExprRef(f"[0, {feed['highestLift']}]"), nice=True)
    axis = alt.Axis(title="Times better than chance", tickCount=4, labelExpr="datum.label + '×'")
    y = alt.Y("lift:Q", scale=scale, axis=axis)

    def lifted(data: str) -> Any:
        shares = measured(feed.chart(data), "flagged", "recall")
        return shares.transform_calculate(lift="datum.recall / datum.flagged").encode(x=REVIEWED, y=y)

    return alt.layer(
        once(lift=1).mark_rule(**GUIDE).encode(y=y),
        lifted("stops").mark_line(color=RIGHT).encode(order="threshold:Q"),
        lifted("marker").mark_point(color=INK, **DOT),
    )
