"""The charts that set models side by side."""

from typing import Any

import altair as alt

from cutline.charts.feed import Feed
from cutline.charts.marks import DASHES, DOT, GUIDE, SHORT, once, share_x, share_y
from cutline.charts.palette import FAINT, INK, MODELS, MUTED, RIGHT
from cutline.charts.wrapping import LINE_HEIGHT, lines

# In pixels. A centred title may reach into both margins, and its "(lower is better)" is of narrow letters.
TITLE_SPARE = 66


def rocs(feed: Feed) -> Any:
    place = {"x": share_x("fpr", "False positive rate"), "y": share_y("recall", "Recall")}
    chance = once(fpr=0, recall=0, end=1).mark_rule(**GUIDE).encode(**place, x2="end:Q", y2="end:Q")
    return alt.layer(chance, *_models(feed, place, "linear"))


def prs(feed: Feed) -> Any:
    place = {"x": share_x("recall", "Recall"), "y": share_y("precision", "Precision")}
    return alt.layer(*_models(feed, place, "step-after"))


def _models(feed: Feed, place: dict[str, Any], interpolate: Any) -> list[Any]:
    """Each model's line, and a dot at its threshold."""
    key = alt.Legend(
        title=None,
        orient="bottom",
        direction="vertical",
        offset=8,
        labelExpr=lines(feed, "datum.label"),
        labelLimit=0,
        symbolLimit=0,
        symbolType="stroke",
        symbolSize=320,
        symbolStrokeWidth=2,
    )
    colour = alt.Color("model:N", scale=alt.Scale(range=MODELS), sort=None, legend=key)
    dash = alt.StrokeDash("model:N", scale=alt.Scale(range=DASHES), sort=None, legend=key)
    curves = feed.chart("curves").mark_line(interpolate=interpolate)
    dots = feed.chart("thresholds").mark_circle(size=DOT["size"], opacity=1)
    return [
        curves.encode(**place, color=colour, strokeDash=dash, order="step:Q"),
        # A circle has no stroke, but Vega-Lite joins the two legends only if both scales read the same data.
        dots.encode(**place, color=colour, strokeDash=dash, tooltip="model:N"),
    ]


def tradeoff(feed: Feed) -> Any:
    """The primary metric against a secondary one. The line joins the Pareto front of the models that meet the goal."""
    across, up = (
        alt.Axis(title=None, tickCount=4, labelExpr=f"{special} : {SHORT}", labelFlush=False)
        for special in (f"datum.value < 0 && !{feed['signed']} ? ''", f"{feed['percent']} ? format(datum.value, '~%')")
    )
    # The titles are marks, since an axis cannot take its title from data.
    titles = feed.chart("titles").transform_calculate(lines=lines(feed, "datum.across", TITLE_SPARE))
    x = alt.X("secondary:Q", scale=alt.Scale(zero=False, padding=44), axis=across)
    y = alt.Y("primary:Q", scale=alt.Scale(zero=False, padding=24), axis=up)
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
        *_key(feed),
    )


def _key(feed: Feed) -> list[Any]:
    """Under the axis and its title, the names that were too long to stand at their points, each by its number."""
    rows = (
        feed.chart("key")
        .transform_calculate(lines=lines(feed, "datum.model"), title=lines(feed, "datum.across", TITLE_SPARE))
        .transform_calculate(size="length(datum.lines)")
        .transform_window(end="sum(size)", row="row_number()")
    )
    down = f"36 + 3 * datum.row + {LINE_HEIGHT} * (length(datum.title) + datum.end - datum.size)"
    style = {"y": "height", "dy": alt.ExprRef(down), "fontSize": 12, "lineHeight": LINE_HEIGHT}
    return [
        rows.mark_text(x=-14, align="right", color=INK, **style).encode(text="number:N"),
        rows.mark_text(x=-6, align="left", color=MUTED, **style).encode(text="lines:N"),
    ]
