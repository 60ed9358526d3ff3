"""The ROC curve as a figure for print: square, through every corner, and with its AUC and confidence interval."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from cutline.charts import overlays
from cutline.charts.deferred import alt
from cutline.charts.feed import Feed, Style
from cutline.charts.marks import DOT, GUIDE, fixed_row, roc_axes
from cutline.charts.palette import INK, MODELS, RIGHT
from cutline.formatting import fixed
from cutline.metrics.auc import roc_points
from cutline.metrics.binary import BINARY
from cutline.tasks.binary import Binary
from cutline.thresholds.apply import ends, has_value_for_each

SIDE = 320
LEVEL = 0.95
STEPS = 1_000  # A curve keeps the corners that lie at least one such step apart, which is finer than print.
BAND_RATES = np.arange(201) / 200


def one_model(task: Binary, style: Style) -> alt.LayerChart:
    feed = Feed(
        {"curve": _curve(task), "marker": _dots(task), "figures": [{"fpr": 1, "recall": 0, "text": _auc_text(task)}]},
        style.aliases,
    )
    axes = roc_axes(feed)
    return _square(
        axes,
        *([_band(task, axes, RIGHT)] if style.band else []),
        feed.chart("curve").mark_line(color=RIGHT).encode(**axes, order="step:Q"),
        feed.chart("marker").mark_point(color=INK, **DOT).encode(**axes),
        feed.chart("figures")
        .mark_text(align="right", baseline="bottom", dx=-8, dy=-8, fontSize=12, color=INK)
        .encode(**axes, text="text:N"),
    )


def several_models(models: dict[str, Binary], style: Style) -> alt.LayerChart:
    named = {f"{name}: {_auc_text(task)}": task for name, task in models.items()}
    feed = Feed(
        {
            "curves": [point | {"model": name} for name, task in named.items() for point in _curve(task)],
            "thresholds": [point | {"model": name} for name, task in named.items() for point in _dots(task)],
        },
        style.aliases,
    )
    axes = roc_axes(feed)
    bands = [_band(task, axes, MODELS[i % len(MODELS)]) for i, task in enumerate(models.values()) if style.band]
    return _square(axes, *bands, *overlays.model_curves(feed, axes, "linear"))


def _square(axes: dict[str, Any], *layers: Any) -> alt.LayerChart:
    chance = fixed_row(fpr=0, recall=0, end=1).mark_rule(**GUIDE).encode(**axes, x2="end:Q", y2="end:Q")
    return alt.LayerChart(layer=[chance, *layers], width=SIDE, height=SIDE)


def _auc_text(task: Binary) -> str:
    area = task.score_curve.roc_auc
    if np.isnan(area):
        return "AUC undefined"
    low, high, _ = task.intervals_around({"roc_auc": area}, task.threshold, LEVEL)["roc_auc"]
    if np.isnan(low):
        return f"AUC {fixed(area, 3)}"
    return f"AUC {fixed(area, 3)} ({LEVEL:.0%} CI {fixed(low, 3)} to {fixed(high, 3)})"


def _curve(task: Binary) -> list[dict[Any, Any]]:
    if np.isnan(task.score_curve.roc_auc):
        return []
    fpr, recall = roc_points(task.score_curve.finest)
    # Keeping the points on both sides of each step preserves the ends of long straight pieces.
    crosses = np.diff(np.floor((fpr + recall) * STEPS)) > 0
    kept = np.append(True, crosses) | np.append(crosses, True)
    return pd.DataFrame({"fpr": fpr[kept], "recall": recall[kept]}).reset_index(names="step").to_dict("records")


def _dots(task: Binary) -> list[dict[Any, Any]]:
    """The point at the threshold, or at each end of a review zone."""
    cells = task.sweep.at(np.array(ends(task.threshold))).counts()
    if has_value_for_each(task.threshold):
        fields = task.fields(task.threshold)
        cells = {name: [fields[name]] for name in cells}
    return pd.DataFrame({name: BINARY[name](cells) for name in ("fpr", "recall")}).dropna().to_dict("records")


def _band(task: Binary, axes: dict[str, Any], colour: str) -> Any:
    low, high = task.score_curve.recall_band(BAND_RATES, LEVEL)
    values = pd.DataFrame({"fpr": BAND_RATES, "recall": low, "high": high}).dropna().to_dict("records")
    return alt.Chart({"values": values}).mark_area(color=colour, opacity=0.15).encode(**axes, y2="high:Q")
