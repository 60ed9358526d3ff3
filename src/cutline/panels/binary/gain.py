"""Cumulative gain and lift: how many positives a review of the highest scores catches."""

from typing import Any

import numpy as np

from cutline.charts.deferred import alt
from cutline.charts.feed import ChartValues, Feed
from cutline.charts.marks import DOT, GUIDE, fixed_row, share_y, with_metrics
from cutline.charts.palette import INK, RIGHT
from cutline.charts.sweep import stop_thresholds, sweep_values
from cutline.page import schema
from cutline.panels.conditions import has_one_threshold, has_real_rows
from cutline.panels.panel import Chart, Panel, Privacy
from cutline.tasks.binary import Binary


def reviewed_x() -> Any:
    """A square-root axis gives more space to the top few per cent, where review budgets lie."""
    axis = alt.Axis(title="Rows reviewed, highest scores first", format="%", values=[0.01, 0.05, 0.2, 0.5, 1])
    return alt.X("flagged:Q", scale=alt.Scale(type="sqrt", domain=[0, 1]), axis=axis)


def draw_gain(feed: Feed) -> Any:
    axes = {"x": reviewed_x(), "y": share_y("recall", "Positives caught")}
    chance = alt.Chart(alt.sequence(0, 41)).transform_calculate(
        flagged="pow(datum.data / 40, 2)", recall="datum.flagged"
    )
    stops, marker = (with_metrics(feed.chart(name), "flagged", "recall") for name in ("stops", "marker"))
    return alt.layer(
        chance.mark_line(strokeWidth=1, **GUIDE).encode(**axes),
        fixed_row(flagged=0.5, recall=0.44).mark_text(text="chance", align="left").encode(**axes),
        stops.mark_line(color=RIGHT).encode(**axes, order="threshold:Q"),
        marker.mark_point(color=INK, **DOT).encode(**axes),
    )


def draw_lift(feed: Feed) -> Any:
    scale = alt.Scale(domain=alt.ExprRef(f"[0, {feed['highestLift']}]"), nice=True)
    axis = alt.Axis(title="Times better than chance", tickCount=4, labelExpr="datum.label + '×'")
    y = alt.Y("lift:Q", scale=scale, axis=axis)

    def with_lift(data_set: str) -> Any:
        shares = with_metrics(feed.chart(data_set), "flagged", "recall")
        return shares.transform_calculate(lift="datum.recall / datum.flagged").encode(x=reviewed_x(), y=y)

    return alt.layer(
        fixed_row(lift=1).mark_rule(**GUIDE).encode(y=y),
        with_lift("stops").mark_line(color=RIGHT).encode(order="threshold:Q"),
        with_lift("marker").mark_point(color=INK, **DOT),
    )


def lift_values(task: Binary, described: schema.Subject) -> ChartValues:
    prevalence = task.baseline()["precision"] or np.nan  # Lift is undefined without positives.
    lifts = task.metric_table["precision"](task.fields_at_each(stop_thresholds(described))) / prevalence
    return sweep_values(task, described) | {"highestLift": np.fmax.reduce(np.append(lifts, 1))}


PANEL = Panel(
    name="gain",
    subject=Binary,
    applies=lambda task: has_one_threshold(task) and has_real_rows(task),
    order=170,
    at_rows_0=Privacy.UNCHANGED,
    charts={"gain": Chart(draw_gain, values=sweep_values), "lift": Chart(draw_lift, values=lift_values)},
)
