"""The layers that draw several models' curves in one chart."""

from typing import Any

from cutline.charts.deferred import alt
from cutline.charts.feed import ChartValues, Feed
from cutline.charts.marks import DASHES, DOT
from cutline.charts.palette import MODELS
from cutline.charts.wrapping import wrapped_lines
from cutline.comparison.comparison import ComparedModels
from cutline.page import schema


def model_curves(feed: Feed, axes: dict[str, Any], interpolate: Any, clip: bool = False) -> list[Any]:
    """Each model's line, and a dot at its threshold."""
    legend = alt.Legend(
        title=None,
        orient="bottom",
        direction="vertical",
        offset=8,
        labelExpr=wrapped_lines(feed, "datum.label"),
        labelLimit=0,
        symbolLimit=0,
        symbolType="stroke",
        symbolSize=320,
        symbolStrokeWidth=2,
    )
    colour = alt.Color("model:N", scale=alt.Scale(range=MODELS), sort=None, legend=legend)
    dash = alt.StrokeDash("model:N", scale=alt.Scale(range=DASHES), sort=None, legend=legend)
    curves = feed.chart("curves").mark_line(interpolate=interpolate, clip=clip)
    dots = feed.chart("thresholds").mark_circle(size=DOT["size"], opacity=1, clip=clip)
    return [
        curves.encode(**axes, color=colour, strokeDash=dash, order="step:Q"),
        # A circle has no stroke, but Vega-Lite joins the two legends only if both scales read the same data.
        dots.encode(**axes, color=colour, strokeDash=dash, tooltip="model:N"),
    ]


def values(comparison: ComparedModels, described: schema.Subject) -> ChartValues:
    return {"curves": described["comparison"]["curves"], "thresholds": described["comparison"]["thresholds"]}
