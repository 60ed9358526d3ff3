"""The decision curve: the parts that the live page draws too, and the figure for print of one model or of several."""

from __future__ import annotations

import json
import math
from typing import Any

import numpy as np
import pandas as pd

from cutline.charts.deferred import alt
from cutline.charts.feed import ChartValues, Feed
from cutline.charts.formulas import expression
from cutline.charts.marks import DASHES, DOT
from cutline.charts.palette import FAINT, INK, MODELS
from cutline.charts.wrapping import wrapped_lines
from cutline.errors import input_error
from cutline.inputs.columns.arrays import Floats
from cutline.metrics.binary import BINARY
from cutline.page.options import Options
from cutline.page.slider.digits import starting_threshold_text
from cutline.tasks.binary import Binary
from cutline.thresholds.apply import ends

SIZE = (400, 260)
STEPS = 200
ONE_MODEL = "Model"
# The possible ends of the threshold axis, in thousandths. Each divides into four round steps.
AXIS_ENDS = (1, 2, 4, 10, 20, 40, 100, 200, 400, 600, 800, 1_000)
SMALL_BENEFIT = 0.1  # As a share of the highest possible net benefit.


def axes(feed: Feed, end: float = 1) -> dict[str, Any]:
    """No model's net benefit exceeds the prevalence, and what lies far below zero is of no interest."""
    scale = alt.Scale(domain=alt.ExprRef(f"[-{feed['prevalence']} / 5, 1.05 * {feed['prevalence']}]"), nice=False)
    across = alt.Axis(title="Threshold probability", format=".3~%", values=[end * i / 4 for i in range(5)])
    return {
        "x": alt.X("threshold:Q", scale=alt.Scale(domain=[0, end], nice=False), axis=across),
        "y": alt.Y("net_benefit:Q", scale=scale, axis=alt.Axis(title="Net benefit", tickCount=5, format="~r")),
    }


def lines(feed: Feed, models: int, legend: alt.Legend, end: float = 1) -> list[Any]:
    """The lines of flagging every row, of flagging none and of each model. A key names them, as they can cross."""
    prevalence, repeats = feed["prevalence"], math.ceil(models / len(MODELS))
    encodings = axes(feed, end) | {
        "color": alt.Color(
            "model:N", scale=alt.Scale(range=[FAINT, FAINT, *MODELS * repeats]), sort=None, legend=legend
        ),
        "strokeDash": alt.StrokeDash(
            "model:N", scale=alt.Scale(range=[[3, 3], [1, 0], *DASHES * repeats]), sort=None, legend=legend
        ),
    }
    flag_all = (
        alt.Chart(alt.sequence(0, 1_000))
        .transform_calculate(threshold=f"{end} * datum.data / 1000", tp=prevalence, fp=f"1 - {prevalence}")
        .transform_calculate(fn="0", tn="0", odds="datum.threshold / (1 - datum.threshold)", model="'Flag all'")
        .transform_calculate(net_benefit=str(expression(BINARY["net_benefit"].formula)))
    )
    flag_none = alt.Chart(alt.sequence(0, 2)).transform_calculate(
        threshold=f"{end} * datum.data", net_benefit="0", model="'Flag none'"
    )
    return [
        *(one.mark_line(strokeWidth=1, clip=True).encode(**encodings) for one in (flag_all, flag_none)),
        feed.chart("curves").mark_line(clip=True).encode(**encodings),
    ]


def key(**options: Any) -> alt.Legend:
    return alt.Legend(title=None, orient="bottom", symbolType="stroke", symbolSize=320, symbolStrokeWidth=2, **options)


def one_model(task: Binary) -> alt.LayerChart:
    return _figure({ONE_MODEL: task}, f"Threshold {starting_threshold_text(task, Options())}")


def several_models(models: dict[str, Binary]) -> alt.LayerChart:
    """Net benefit depends on the prevalence, so the models must have the same."""
    first, *others = map(_prevalence, models.values())
    if not all(math.isclose(other, first) for other in others):
        raise input_error(
            "view",
            "the models' rows differ in their share of positives, so their net benefits cannot be compared.",
            "Chart each model by itself, or give them all the same .at_prevalence().",
        )
    return _figure(models, "A model’s threshold")


def values(models: dict[str, Binary], end: float = 1) -> ChartValues:
    """`net_benefit.tsx` builds the same data for the live page."""
    dots = [point for task in models.values() for point in _points(task, np.array(ends(task.threshold)))]
    return {
        "prevalence": _prevalence(next(iter(models.values()))),
        "curves": [point | {"model": name} for name, task in models.items() for point in _curve(task, end)],
        "marker": [point for point in dots if point["threshold"] <= end],
    }


def _figure(models: dict[str, Binary], dot_label: str) -> alt.LayerChart:
    end = max(map(_axis_end, models.values()))
    feed = Feed(values(models, end))
    legend = key(direction="vertical", labelExpr=wrapped_lines(feed, "datum.label"), labelLimit=0, symbolLimit=0)
    layers = lines(feed, len(models), legend, end)
    if feed.values["marker"]:
        dot_key = alt.Legend(title=None, orient="bottom", labelLimit=0, symbolFillColor=INK)
        shape = alt.Shape("label:N", scale=alt.Scale(range=["circle"]), legend=dot_key)
        dots = feed.chart("marker").transform_calculate(label=json.dumps(dot_label))
        layers.append(dots.mark_point(color=INK, clip=True, **DOT).encode(**axes(feed, end), shape=shape))
    return alt.LayerChart(layer=layers, width=SIZE[0], height=SIZE[1])


def _axis_end(task: Binary) -> float:
    """The axis reaches past the model's benefit, that of flagging every row, and a threshold that was given."""
    prevalence, thresholds = _prevalence(task), np.unique(task.sweep.countable(np.arange(1_000) / 1_000))
    benefit = task.values_at_each(["net_benefit"], thresholds)["net_benefit"]
    given = [] if task.explicit_threshold is None else ends(task.threshold)
    needed = max(2 * prevalence, *thresholds[benefit > SMALL_BENEFIT * prevalence], *given, 0)
    return next((end / 1_000 for end in AXIS_ENDS if end / 1_000 > needed), 1.0)


def _prevalence(task: Binary) -> float:
    positives, negatives = task.sweep.positives.total, task.sweep.negatives.total
    return float(positives / (positives + negatives))


def _curve(task: Binary, end: float) -> list[dict[Any, Any]]:
    thresholds = np.arange(STEPS + 1) * round(1_000 * end) / (1_000 * STEPS)
    return _points(task, np.unique(task.sweep.countable(thresholds[thresholds < 1])))


def _points(task: Binary, thresholds: Floats) -> list[dict[Any, Any]]:
    points = pd.DataFrame({"threshold": thresholds, **task.values_at_each(["net_benefit"], thresholds)})
    return points.dropna().to_dict("records")
