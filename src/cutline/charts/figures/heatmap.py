"""The confusion matrix as an Altair chart. The page draws its own, whose cells are buttons."""

from __future__ import annotations

from typing import Any

import numpy as np

from cutline.charts.deferred import alt
from cutline.charts.palette import INK, PAPER, RIGHT, WRONG
from cutline.charts.wrapping import CHARACTER_WIDTH
from cutline.formatting import count_text
from cutline.tasks.task import Task

MAX_CLASSES_WITH_TEXT = 25


def confusion_heatmap(task: Task) -> alt.LayerChart:
    counts = task.matrix().counts
    values, row_names, column_names = counts.to_numpy(), [*map(str, counts.index)], [*map(str, counts.columns)]
    is_small = len(row_names) <= MAX_CLASSES_WITH_TEXT
    totals = values.sum(axis=1)
    cells = [
        {
            "actual": row_names[row],
            "predicted": column_names[column],
            "count": values[row, column].item(),
            "text": count_text(values[row, column]),
            "share": float(values[row, column] / (totals[row] or 1)),
        }
        for row, column in np.argwhere(values >= 0 if is_small else values).tolist()
    ]
    side = min(max(240, 56 * len(row_names)), 900)
    names_fit = max(len(name.encode()) for name in column_names) * CHARACTER_WIDTH <= side / len(column_names)
    # By default Vega truncates a long name, draws the title over it, and drops slanted names that seem to overlap.
    full_labels: dict[str, Any] = {"labelLimit": 0, "maxExtent": 10_000, "labelOverlap": not is_small}
    slant = -45 if is_small else -90
    top = alt.Axis(orient="top", labelAngle=0 if names_fit else slant, **full_labels)
    base = alt.Chart({"values": cells}).encode(
        x=alt.X("predicted:N", title="Predicted", scale=alt.Scale(domain=column_names, paddingInner=0.05), axis=top),
        y=alt.Y("actual:N", title="Actual", scale=alt.Scale(domain=row_names, paddingInner=0.05)).axis(**full_labels),
        tooltip=["actual:N", "predicted:N", alt.Tooltip("text:N", title="count")],
    )
    layers = [
        base.mark_rect().encode(
            color=alt.condition("datum.actual === datum.predicted", alt.value(RIGHT), alt.value(WRONG)),
            opacity=alt.Opacity("share:Q", scale=alt.Scale(domain=[0, 1], range=[0.04, 1], type="sqrt"), legend=None),
        )
    ]
    if is_small:
        colour = alt.condition("datum.share > 0.5", alt.value(PAPER), alt.value(INK))
        layers.append(base.mark_text(fontSize=13).encode(text="text:N", color=colour))
    return alt.LayerChart(layer=layers, width=side, height=side * 3 // 4 if is_small else side)
