"""The primary metric against each secondary metric, with the Pareto front of the models that meet the goal."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pandas as pd

from cutline.charts.deferred import alt
from cutline.charts.feed import ChartValues, Feed
from cutline.charts.marks import DOT, SHORT_NUMBER
from cutline.charts.palette import FAINT, INK, MUTED, RIGHT
from cutline.charts.wrapping import LINE_HEIGHT, wrapped_lines
from cutline.comparison.comparison import ComparedModels
from cutline.page import schema
from cutline.page.comparison import first_model
from cutline.page.options import Options
from cutline.panels.panel import Chart, ComparisonContent, Panel, Privacy

# A longer name would run off the chart. Lengths are in UTF-8 bytes, which allows for wide characters.
MAX_POINT_LABEL = 19
# The pixels by which a title may be wider than the plot. It is centred, so it can extend into both margins.
TITLE_OVERFLOW = 66


def data(comparison: ComparedModels, options: Options) -> ComparisonContent:
    table = comparison.table()
    return ComparisonContent(
        tradeoffs=[_describe(comparison, table, name, options) for name in comparison.secondary.columns]
    )


def _describe(comparison: ComparedModels, table: pd.DataFrame, secondary: str, options: Options) -> schema.Tradeoff:
    primary = options.aliases.rename(first_model(comparison).metric_table[comparison.primary])
    known = table.dropna(subset=[secondary, primary.name])
    numbers = {name: number for number, name in enumerate(table.index, 1)}
    is_numbered = any(len(str(name).encode()) > MAX_POINT_LABEL for name in known.index)
    points, last_on_front = [], (math.inf, math.inf)
    for name, row in known.iloc[np.lexsort((comparison.losses(known[primary.name]), known[secondary]))].iterrows():
        point = (float(comparison.losses(row[primary.name])), row[secondary])
        is_on_front = bool(row["meets_goal"] and (point[0] < last_on_front[0] or point == last_on_front))
        if is_on_front:
            last_on_front = point
        points.append(
            {
                "model": name,
                "label": str(numbers[name]) if is_numbered else name,
                "meets": row["meets_goal"],
                "front": is_on_front,
                "secondary": row[secondary],
                "primary": row[primary.name],
                "under": is_on_front != (primary.better == "higher"),  # A label goes on the side away from the line.
            }
        )
    x_title = f"{secondary} (lower is better)"
    return {
        "name": secondary,
        "titles": [{"across": x_title, "up": primary.title}],
        "points": points,
        "key": [{"number": numbers[name], "model": name, "across": x_title} for name in known.index if is_numbered],
        "signed": bool((known[secondary] < 0).any()),
        "percent": primary.percent,
    }


def draw(feed: Feed) -> Any:
    x_axis = _axis(f"datum.value < 0 && !{feed['signed']} ? '' : {SHORT_NUMBER}")
    y_axis = _axis(f"{feed['percent']} ? format(datum.value, '~%') : {SHORT_NUMBER}")
    # The titles are text marks, since an axis cannot take its title from data.
    titles = feed.chart("titles").transform_calculate(lines=wrapped_lines(feed, "datum.across", TITLE_OVERFLOW))
    x = alt.X("secondary:Q", scale=alt.Scale(zero=False, padding=44), axis=x_axis)
    y = alt.Y("primary:Q", scale=alt.Scale(zero=False, padding=24), axis=y_axis)
    points = feed.chart("points").encode(x=x, y=y, tooltip="model:N")
    return alt.layer(
        titles.mark_text(y="height", dy=32, fontSize=12, lineHeight=LINE_HEIGHT).encode(text="lines:N"),
        titles.mark_text(x=-50, angle=270, fontSize=12).encode(text="up:N"),
        points.transform_filter("datum.front").mark_line(color=RIGHT, interpolate="step-after", strokeWidth=1.5),
        points.transform_filter("datum.meets")
        .mark_point(**DOT)
        .encode(color=alt.condition("datum.front", alt.value(RIGHT), alt.value(FAINT))),
        points.transform_filter("!datum.meets").mark_text(text="✕", color=MUTED, fontSize=13),
        points.mark_text(dy=alt.ExprRef("datum.under ? 14 : -12"), color=INK).encode(text="label:N"),
        *_legend(feed),
    )


def _axis(label_expression: str) -> alt.Axis:
    return alt.Axis(title=None, tickCount=4, labelExpr=label_expression, labelFlush=False)


def _legend(feed: Feed) -> list[Any]:
    """Lists the models by number under the axis title, where their names are too long to label the points."""
    rows = (
        feed.chart("key")
        .transform_calculate(
            lines=wrapped_lines(feed, "datum.model"), title=wrapped_lines(feed, "datum.across", TITLE_OVERFLOW)
        )
        .transform_calculate(size="length(datum.lines)")
        .transform_window(end="sum(size)", row="row_number()")
    )
    offset = f"36 + 3 * datum.row + {LINE_HEIGHT} * (length(datum.title) + datum.end - datum.size)"
    style = {"y": "height", "dy": alt.ExprRef(offset), "fontSize": 12, "lineHeight": LINE_HEIGHT}
    return [
        rows.mark_text(x=-14, align="right", color=INK, **style).encode(text="number:N"),
        rows.mark_text(x=-6, align="left", color=MUTED, **style).encode(text="lines:N"),
    ]


def values(comparison: ComparedModels, described: schema.Subject) -> list[ChartValues]:
    return [dict(tradeoff) for tradeoff in described["comparison"]["tradeoffs"]]


PANEL = Panel(
    name="tradeoff",
    subject=ComparedModels,
    applies=lambda comparison: len(comparison.secondary.columns) > 0,
    order=40,
    data=data,
    at_rows_0=Privacy.UNCHANGED,
    charts={"tradeoff": Chart(draw, values=values)},
)
