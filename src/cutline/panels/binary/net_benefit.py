"""The decision curve: net benefit at each threshold, beside flagging every row and flagging none."""

from typing import Any

from cutline.charts.deferred import alt
from cutline.charts.feed import ChartValues, Feed
from cutline.charts.figures import decision_curve
from cutline.charts.marks import DOT
from cutline.charts.palette import INK, RIGHT
from cutline.page import schema
from cutline.panels.conditions import has_real_rows
from cutline.panels.panel import Chart, Panel, Privacy
from cutline.tasks.binary import Binary


def draw(feed: Feed) -> Any:
    axes = decision_curve.axes(feed)
    return alt.layer(
        *decision_curve.references(feed),
        feed.chart("curves").mark_line(color=RIGHT, clip=True).encode(**axes),
        feed.chart("marker").mark_point(color=INK, clip=True, **DOT).encode(**axes),
    )


def values(task: Binary, described: schema.Subject) -> ChartValues:
    return decision_curve.reference_values(task) | {
        "curves": decision_curve.curve(task),
        "marker": decision_curve.dot(task),
    }


PANEL = Panel(
    name="net_benefit",
    subject=Binary,
    applies=lambda task: "net_benefit" in task.metric_table and has_real_rows(task),
    order=175,
    at_rows_0=Privacy.UNCHANGED,  # The live page draws it from the slider's counts.
    charts={"net_benefit": Chart(draw, values=values, size=decision_curve.SIZE)},
)
