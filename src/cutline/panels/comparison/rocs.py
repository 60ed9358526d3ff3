"""The models' ROC curves in one chart."""

from __future__ import annotations

from functools import partial
from typing import Any

import pandas as pd

from cutline.charts import overlays
from cutline.charts.deferred import alt
from cutline.charts.feed import Feed, Style
from cutline.charts.figures import decision_curve, roc
from cutline.charts.marks import GUIDE, fixed_row, roc_axes
from cutline.comparison.comparison import ComparedModels
from cutline.metrics.binary import BINARY
from cutline.metrics.tables import find_metric
from cutline.page.options import Options
from cutline.page.slider.axis import axis_for
from cutline.page.slider.stops import choose_stops
from cutline.panels.conditions import has_curves
from cutline.panels.panel import Chart, ComparisonContent, Panel, Privacy
from cutline.tasks.binary import Binary

STOPS_PER_CURVE = 600
STOPS = 4_000  # Over all models.


def any_model_has_curves(comparison: ComparedModels) -> bool:
    return any(has_curves(task) for task in comparison.models.values())


def data(comparison: ComparedModels, options: Options) -> ComparisonContent:
    """The points of each model's curve. The `prs` panel reads them too."""
    points, stops = [], min(STOPS_PER_CURVE, STOPS // len(comparison.models))
    for name, task in comparison.models.items():
        if isinstance(task, Binary) and task.has_scores:
            curve = task.cached(("curve points", stops), partial(_points, task, stops))
            points += [point | {"model": name} for point in curve]
    return ComparisonContent(curves=points)


def _points(task: Binary, most: int) -> list[dict[Any, Any]]:
    stops, _ = choose_stops(task.sweep, axis_for(task.sweep), [], most)
    cells = task.sweep.at(stops)
    curve = pd.DataFrame({metric: BINARY[metric](cells) for metric in ("fpr", "recall", "precision")})
    # The last precision is 0/0, so it repeats the one before. Five decimals are finer than a pixel.
    return curve.ffill().round(5).drop_duplicates().reset_index(names="step").to_dict("records")


def draw(feed: Feed) -> Any:
    axes = roc_axes(feed)
    chance = fixed_row(fpr=0, recall=0, end=1).mark_rule(**GUIDE).encode(**axes, x2="end:Q", y2="end:Q")
    return alt.layer(chance, *overlays.model_curves(feed, axes, "linear"))


def roc_for_print(comparison: ComparedModels, style: Style) -> alt.LayerChart:
    models = {name: task for name, task in comparison.models.items() if isinstance(task, Binary) and task.has_scores}
    return roc.several_models(models, style)


def decision_curves(comparison: ComparedModels, style: Style) -> alt.LayerChart:
    models = {}
    for name, task in comparison.models.items():
        find_metric("net_benefit", task.metric_table, f"view, for the model {name!r}")
        assert isinstance(task, Binary)
        models[name] = task
    return decision_curve.several_models(models)


PANEL = Panel(
    name="rocs",
    subject=ComparedModels,
    applies=any_model_has_curves,
    order=20,
    data=data,
    shares_data=True,
    at_rows_0=Privacy.UNCHANGED,  # The points hold rates, and no thresholds.
    charts={"roc_overlay": Chart(draw, "ROC", overlays.values, public_name="roc")},
    altair_charts={"roc": roc_for_print, "net_benefit": decision_curves},
)
