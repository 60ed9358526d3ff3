"""The axes and marks that charts are built from."""

from __future__ import annotations

from typing import Any

from cutline.charts.deferred import alt
from cutline.charts.feed import Feed
from cutline.charts.formulas import expression
from cutline.charts.palette import FAINT, GOOD, INK, PAPER
from cutline.metrics.binary import BINARY

# An axis label such as 1,200 or 45k.
SHORT_NUMBER = "abs(datum.value) >= 1e4 ? replace(format(datum.value, '~s'), 'G', 'B') : format(datum.value, ',~r')"
# Each line has its own dash pattern, so that colour is not the only way to tell them apart.
# There is one more than there are colours for models, so that 42 models each get their own pair.
DASHES = [[1, 0], [7, 2], [2, 2], [9, 2, 2, 2], [4, 4], [9, 2, 2, 2, 2, 2], [2, 5]]
DOT: dict[str, Any] = {"filled": True, "size": 110, "opacity": 1, "stroke": PAPER, "strokeWidth": 1.5}
PEAK: dict[str, Any] = {"shape": "diamond", "size": 70, "stroke": INK, "fill": PAPER, "opacity": 1}
GUIDE: dict[str, Any] = {"color": FAINT, "strokeDash": [3, 3]}


def with_metrics(counts: Any, *names: str) -> Any:
    """Add these binary metrics as fields to a chart of counts."""
    return counts.transform_calculate(**{name: expression(BINARY[name].formula) for name in names})


def between_stops(feed: Feed, steps: str) -> Any:
    """How a line joins the slider's stops: in these steps, or straight if many scores lie between them."""
    return alt.ExprRef(f"{feed['coarse']} ? 'linear' : '{steps}'")


def fixed_row(**fields: Any) -> Any:
    """A chart of one row, for a guide line or its label."""
    return alt.Chart(alt.sequence(0, 1)).transform_calculate(**{name: str(value) for name, value in fields.items()})


def score_x(feed: Feed, field: str = "position", **axis: Any) -> alt.X:
    labels = f"{feed['labels']}[indexof({feed['ticks']}, datum.value)]"
    ticks: dict[str, Any] = {
        "title": "Threshold",
        "values": alt.ExprRef(feed["ticks"]),
        "labelExpr": labels,
        "labelFlush": True,
    }
    scale = alt.Scale(domain=alt.ExprRef(feed["domain"]), nice=False, zero=False)
    return alt.X(f"{field}:Q", scale=scale, axis=alt.Axis(**(ticks | axis)))


def goal_band(feed: Feed) -> Any:
    """Shades the ranges of thresholds that meet the goal."""
    return feed.chart("met").mark_rect(color=GOOD, opacity=0.1).encode(x=score_x(feed, "start"), x2="end:Q")


def share_x(field: str, title: str) -> alt.X:
    return alt.X(f"{field}:Q", scale=alt.Scale(domain=[0, 1]), axis=_share_axis(title))


def share_y(field: str, title: str | None = None) -> alt.Y:
    return alt.Y(f"{field}:Q", scale=alt.Scale(domain=[0, 1]), axis=_share_axis(title))


def roc_axes(feed: Feed) -> dict[str, Any]:
    recall = feed.title(BINARY["recall"])
    # Those who say sensitivity write the other axis in terms of specificity.
    across = "1 − specificity" if recall == "Sensitivity" else "False positive rate"
    return {"x": share_x("fpr", across), "y": share_y("recall", recall)}


def precision_recall_axes(feed: Feed) -> dict[str, Any]:
    recall, precision = feed.title(BINARY["recall"]), feed.title(BINARY["precision"])
    return {"x": share_x("recall", recall), "y": share_y("precision", precision)}


def _share_axis(title: str | None) -> alt.Axis:
    return alt.Axis(title=title, format="%", values=[0, 0.25, 0.5, 0.75, 1])
