"""The cost of each kind of outcome, and the total cost against the threshold."""

from typing import Any

import numpy as np

from cutline.charts.deferred import alt
from cutline.charts.feed import ChartValues, Feed
from cutline.charts.marks import (
    DOT,
    GUIDE,
    PEAK,
    SHORT_NUMBER,
    between_stops,
    fixed_row,
    goal_band,
    score_x,
    with_metrics,
)
from cutline.charts.palette import INK, RIGHT
from cutline.charts.sweep import stop_thresholds, sweep_values
from cutline.inputs.columns.arrays import Floats
from cutline.page import schema
from cutline.page.options import Options
from cutline.panels.conditions import has_one_threshold
from cutline.panels.panel import Chart, Panel, Privacy
from cutline.tasks.task import Task


def data(task: Task, options: Options) -> schema.PanelData:
    return {"prices": [{"cell": cell, "price": price} for cell, price in task.prices.items()]}


def draw(feed: Feed) -> Any:
    scale = alt.Scale(domain=alt.ExprRef(feed["costs"]), nice=True)
    x = score_x(feed)
    y = alt.Y("cost:Q", scale=scale, axis=alt.Axis(title="Cost", tickCount=4, labelExpr=SHORT_NUMBER))
    baseline = fixed_row(cost=feed["constant"])
    stops, marker, cheapest = (with_metrics(feed.chart(name), "cost") for name in ("stops", "marker", "cheapest"))
    return alt.layer(
        goal_band(feed),
        baseline.mark_rule(**GUIDE).encode(y=y),
        baseline.mark_text(text="best constant answer", dy=-8).encode(y=y),
        stops.mark_line(color=RIGHT, interpolate=between_stops(feed, "step-before"), clip=True).encode(x=x, y=y),
        feed.chart("marker").mark_rule(color=INK).encode(x=x),
        marker.mark_point(color=RIGHT, clip=True, **DOT).encode(x=x, y=y),
        cheapest.mark_point(**PEAK).encode(x=x, y=y),
    )


def cost_values(task: Task, described: schema.Subject) -> ChartValues:
    values = sweep_values(task, described)
    costs, baseline = (
        task.metric_table["cost"](task.fields_at_each(stop_thresholds(described))),
        task.baseline()["cost"],
    )
    cheapest = np.flatnonzero(costs == costs.min())[-1]  # The highest threshold wins a tie.
    return values | {"cheapest": [values["stops"][cheapest]], "constant": baseline, "costs": _domain(costs, baseline)}


def _domain(costs: Floats, baseline: float) -> list[float]:
    """The range of the cost axis. Costs far above the baseline are cut off, since they would flatten the minimum."""
    low = min(costs.min(), 0)
    limit = low + 1.5 * (baseline - low) if baseline > low else np.inf
    return [low, min(costs.max(), limit)]


PANEL: Panel[Task] = Panel(
    name="costs",
    subject=Task,
    applies=lambda task: bool(task.prices),
    order=140,
    data=data,
    at_rows_0=Privacy.UNCHANGED,  # A cost column appears by name only. The slider's stops protect its amounts.
    charts={"cost": Chart(draw, "Cost by threshold", cost_values, stands_alone=has_one_threshold)},
)
