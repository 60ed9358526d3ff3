"""The decision curve: net benefit at each threshold, beside flagging every row and flagging none."""

from typing import Any

from cutline.charts.deferred import alt
from cutline.charts.feed import ChartValues, Feed
from cutline.charts.figures import decision_curve
from cutline.charts.marks import DOT
from cutline.charts.palette import INK
from cutline.page import schema
from cutline.panels.conditions import has_real_rows
from cutline.panels.panel import Chart, Panel, Privacy
from cutline.tasks.binary import Binary


def draw(feed: Feed) -> Any:
    """The live chart spans every threshold, as the slider does."""
    return alt.layer(
        *decision_curve.lines(feed, 1, decision_curve.key(offset=2, columnPadding=12)),
        feed.chart("marker").mark_point(color=INK, clip=True, **DOT).encode(**decision_curve.axes(feed)),
    )


def values(task: Binary, described: schema.Subject) -> ChartValues:
    return decision_curve.values({decision_curve.ONE_MODEL: task})


PANEL = Panel(
    name="net_benefit",
    subject=Binary,
    applies=lambda task: "net_benefit" in task.metric_table and has_real_rows(task),
    order=175,
    at_rows_0=Privacy.UNCHANGED,  # The live page draws it from the slider's counts.
    charts={"net_benefit": Chart(draw, values=values, size=decision_curve.SIZE)},
    altair_charts={"net_benefit": lambda task, style: decision_curve.one_model(task)},
)
