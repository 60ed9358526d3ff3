"""The parts of a decision curve that one model and a comparison share. `net_benefit.tsx` builds the same data."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pandas as pd

from cutline.charts import overlays
from cutline.charts.deferred import alt
from cutline.charts.feed import ChartValues, Feed
from cutline.charts.formulas import expression
from cutline.charts.marks import GUIDE, fixed_row, share_x
from cutline.charts.palette import FAINT
from cutline.errors import input_error
from cutline.inputs.columns.arrays import Floats
from cutline.metrics.binary import BINARY
from cutline.tasks.binary import Binary
from cutline.thresholds.apply import ends

SIZE = (400, 260)
THRESHOLDS = np.arange(200) / 200


def axes(feed: Feed) -> dict[str, Any]:
    """No model's net benefit exceeds the prevalence, and what lies far below zero is of no interest."""
    scale = alt.Scale(domain=alt.ExprRef(f"[-{feed['prevalence']} / 5, {feed['prevalence']}]"), nice=False)
    y = alt.Y("net_benefit:Q", scale=scale, axis=alt.Axis(title="Net benefit", tickCount=5, format="~r"))
    return {"x": share_x("threshold", "Threshold probability"), "y": y}


def references(feed: Feed) -> list[Any]:
    """The lines of flagging every row and of flagging none, with their labels."""
    placed, prevalence = axes(feed), feed["prevalence"]
    every_row = (
        alt.Chart(alt.sequence(0, 1_000))
        .transform_calculate(threshold="datum.data / 1000", tp=prevalence, fp=f"1 - {prevalence}", fn="0", tn="0")
        .transform_calculate(odds="datum.threshold / (1 - datum.threshold)")
        .transform_calculate(net_benefit=str(expression(BINARY["net_benefit"].formula)))
    )
    return [
        fixed_row(net_benefit=0).mark_rule(color=FAINT).encode(y=placed["y"]),
        fixed_row(threshold=1, net_benefit=0).mark_text(text="flag none", align="right", dy=-7).encode(**placed),
        every_row.mark_line(strokeWidth=1, clip=True, **GUIDE).encode(**placed),
        # That line leaves the plot at this threshold.
        fixed_row(threshold=f"1.2 * {prevalence} / (1 + {prevalence} / 5)", net_benefit=f"-{prevalence} / 5")
        .mark_text(text="flag all", align="left", dx=4, dy=-7)
        .encode(**placed),
    ]


def several_models(models: dict[str, Binary]) -> alt.LayerChart:
    """Net benefit depends on the prevalence, so the models must have the same."""
    first, *others = map(reference_values, models.values())
    if not all(math.isclose(other["prevalence"], first["prevalence"]) for other in others):
        raise input_error(
            "view",
            "the models' rows differ in their share of positives, so their net benefits cannot be compared.",
            "Chart each model by itself, or give them all the same .at_prevalence().",
        )
    curves = [point | {"model": name} for name, task in models.items() for point in curve(task)]
    dots = [point | {"model": name} for name, task in models.items() for point in dot(task)]
    feed = Feed(first | {"curves": curves, "thresholds": dots})
    layers = [*references(feed), *overlays.model_curves(feed, axes(feed), "linear", clip=True)]
    return alt.LayerChart(layer=layers, width=SIZE[0], height=SIZE[1])


def reference_values(task: Binary) -> ChartValues:
    positives, negatives = task.sweep.positives.total, task.sweep.negatives.total
    return {"prevalence": float(positives / (positives + negatives))}


def curve(task: Binary) -> list[dict[Any, Any]]:
    return _points(task, np.unique(task.sweep.countable(THRESHOLDS)))


def dot(task: Binary) -> list[dict[Any, Any]]:
    return _points(task, np.array(ends(task.threshold)))


def _points(task: Binary, thresholds: Floats) -> list[dict[Any, Any]]:
    points = pd.DataFrame({"threshold": thresholds, **task.values_at_each(["net_benefit"], thresholds)})
    return points.dropna().reset_index(names="step").to_dict("records")
