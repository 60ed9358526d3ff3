"""Each chart with its data, as plain Altair."""

from typing import Any

import altair as alt

from cutline.errors import InputError, listed, nearest
from cutline.tasks.evaluation import Evaluation, Threshold
from cutline.views.feed import Feed
from cutline.views.heatmap import heatmap
from cutline.views.options import Options
from cutline.views.page import CHARTS, describe


def chart(ev: Evaluation, view: str, threshold: Threshold = None) -> alt.LayerChart:
    """One view as a plain Altair chart, to restyle, combine or save.

    `view` is "matrix" or, for a binary evaluation with scores, "scores", "thresholds", "roc" or "pr".

    >>> import cutline as cl
    >>> roc = cl.chart(cl.examples.fraud(), "roc", threshold=0.35).properties(title="Card fraud")
    """
    if not isinstance(ev, Evaluation):
        raise InputError(f"ev: got a {type(ev).__name__}. Pass the result of evaluate(), or an explorer's .evaluation.")
    names = [name for name in ev._views if name == "matrix" or name in CHARTS]
    if view not in names:
        raise InputError(f"view: this evaluation has no chart {view!r}.{nearest(view, names)} It has {listed(names)}.")
    ev = ev.at(threshold)
    if view == "matrix":
        return heatmap(ev)
    width, height = size(view)
    drawn: alt.LayerChart = CHARTS[view](feed_of(describe(ev, Options(rows=0))))
    return drawn.properties(width=width, height=height)


def size(view: str) -> tuple[int, int]:
    return (720, 150) if view == "scores" else (280, 220)


def feed_of(subject: dict[str, Any]) -> Feed:
    """What the page hands its charts, for the state that it starts in."""
    tally, slider = subject["tally"], subject["slider"]
    columns = {"threshold": tally["thresholds"], "position": tally["positions"], **tally["fields"]}
    stops = [
        {name: column[i] if isinstance(column, list) else column for name, column in columns.items()}
        for i in range(len(tally["thresholds"]))
    ]
    marker, peak = (stops[tally["thresholds"].index(at)] for at in (subject["threshold"], slider["peak"]))
    halves = [{"name": f"Actually {name}", "y": y} for name, y in zip(subject["classes"], (0.5, -0.5), strict=True)]
    cut = [marker["position"], marker["tp"], marker["fp"]]
    return Feed(
        slider | slider["axis"] | {"stops": stops, "marker": [marker], "peak": [peak], "halves": halves, "cut": cut}
    )
