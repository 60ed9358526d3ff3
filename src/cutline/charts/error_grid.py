"""The layers of a regression's two heatmaps."""

from typing import Any

from cutline.charts.deferred import alt
from cutline.charts.feed import ChartValues, Feed
from cutline.charts.marks import GUIDE, SHORT_NUMBER
from cutline.charts.palette import INK, RIGHT
from cutline.page import schema
from cutline.tasks.regression import Regression


def values(task: Regression, described: schema.Subject) -> ChartValues:
    """`chosen` holds the selected cell, and there is none outside the live page."""
    return {**described["residuals"], "chosen": [], "tolerance": described["threshold"]}


def axes(feed: Feed, y_title: str, y_domain: str) -> dict[str, Any]:
    def encoding(channel: Any, field: str, title: str, domain: str) -> Any:
        scale = alt.Scale(domain=alt.ExprRef(domain), nice=False, zero=False)
        return channel(f"{field}:Q", scale=scale, axis=alt.Axis(title=title, tickCount=5, labelExpr=SHORT_NUMBER))

    x, y = encoding(alt.X, "x", "Predicted", feed["values"]), encoding(alt.Y, "y", y_title, y_domain)
    return {"x": x, "y": y, "x2": "x2:Q", "y2": "y2:Q"}


def cells(feed: Feed, data_set: str, axes: dict[str, Any], y_name: str) -> Any:
    opacity = alt.Opacity("depth:Q", scale=alt.Scale(domain=[0, 1], range=[0.12, 1]), legend=None)
    tooltip = ["Predicted:N", f"{y_name}:N", "Rows:N"]
    return feed.chart(data_set).mark_rect(color=RIGHT).encode(**axes, opacity=opacity, tooltip=tooltip)


def guides(feed: Feed, axes: dict[str, Any], slope: int) -> list[Any]:
    """The line of zero error, and a line at the tolerance on each side of it."""

    def lines(rows: Any, offset: str) -> Any:
        x, x2 = (f"{feed['values']}[{end}]" for end in (0, 1))
        return rows.transform_calculate(x=x, x2=x2, y=f"{slope} * {x} + {offset}", y2=f"{slope} * {x2} + {offset}")

    exact = lines(alt.Chart(alt.sequence(0, 1)), "0").mark_rule(**GUIDE)
    limits = lines(alt.Chart(alt.sequence(-1, 2, 2)), f"datum.data * {feed['tolerance']}")
    return [exact.encode(**axes), limits.mark_rule(color=INK, strokeWidth=1.5, clip=True).encode(**axes)]
