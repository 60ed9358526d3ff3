"""Calibration errors and the reliability diagram, which plots observed frequency against mean score."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cutline.charts.deferred import alt
from cutline.charts.feed import Feed
from cutline.charts.marks import DOT, GUIDE, fixed_row, share_x, share_y
from cutline.charts.palette import RIGHT
from cutline.formatting import count_text, percent
from cutline.inputs.predictions import Predictions
from cutline.metrics.calibration import Calibration
from cutline.page import schema
from cutline.page.options import Options
from cutline.panels.conditions import has_curves, has_real_rows
from cutline.panels.panel import Chart, Panel
from cutline.tasks.binary import Binary
from cutline.tasks.multiclass import Multiclass

MIN_ROWS = 10  # With `rows=0`, a bin needs this many rows to show its mean score.


def applies(task: Binary | Multiclass) -> bool:
    if isinstance(task, Binary):
        return has_curves(task) and has_real_rows(task) and task.has_probabilities
    return bool(task.counts.probabilities and task.counts.pairs.answered)


def data(task: Binary | Multiclass, options: Options) -> schema.PanelData:
    calibration = task.calibration()
    return _describe(calibration, calibration.bins["score"].map(percent))


def private_data(task: Binary | Multiclass, options: Options) -> schema.PanelData:
    """A small bin is drawn at its midpoint, because its mean may be one row's score. The other means are rounded."""
    calibration = task.calibration()
    bins = calibration.bins
    is_small = _row_counts(task.rows, bins) < MIN_ROWS
    scores = bins["score"].mask(is_small, (bins["start"] + bins["end"]) / 2).round(2)
    ranges = bins["start"].map(percent) + " to " + bins["end"].map(percent)
    return _describe(replace(calibration, bins=bins.assign(score=scores)), scores.map(percent).mask(is_small, ranges))


def _row_counts(rows: Predictions, bins: pd.DataFrame) -> Any:
    """How many rows each bin holds. For a lazy table with weights, this is a lower bound."""
    if not rows.has_weights:
        return bins["count"].to_numpy()
    weight = rows.if_answered(rows.weight)
    assert rows.score is not None
    scores = rows.score if weight is None else rows.score[weight > 0]
    return np.histogram(scores.clip(0, 1), [*bins["start"], 1])[0]


def _describe(calibration: Calibration, score_texts: "pd.Series[Any]") -> schema.PanelData:
    bins = calibration.bins
    with_tooltips = bins.assign(
        Rows=bins["count"].map(count_text), Score=score_texts, Observed=bins["observed"].map(percent)
    )
    return {
        "calibration": {
            "brier": calibration.brier,
            "log_loss": calibration.log_loss,
            "ece": calibration.ece,
            "reliability": with_tooltips.to_dict("records"),
        }
    }


def draw(feed: Feed) -> Any:
    y_title = "Observed frequency"
    x, y = share_x("score", "Mean score"), share_y("observed", y_title)
    bins = feed.chart("reliability").encode(x=x)
    return alt.layer(
        fixed_row(score=0, observed=0, end=1).mark_rule(**GUIDE).encode(x=x, y=y, x2="end:Q", y2="end:Q"),
        bins.mark_rule(color=RIGHT, opacity=0.5, strokeWidth=2).encode(y=share_y("low", y_title), y2="high:Q"),
        bins.mark_line(color=RIGHT).encode(y=y),
        bins.mark_point(color=RIGHT, **DOT).encode(y=y, tooltip=["Rows:N", "Score:N", "Observed:N"]),
    )


PANEL: Panel[Binary | Multiclass] = Panel(
    name="calibration",
    subject=(Binary, Multiclass),
    applies=applies,
    order=180,
    data=data,
    at_rows_0=private_data,
    charts={"calibration": Chart(draw, values=lambda task, described: dict(described["calibration"]))},
)
