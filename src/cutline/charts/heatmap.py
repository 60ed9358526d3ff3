"""The confusion matrix as an Altair chart. The page draws its own, whose cells are buttons."""

from typing import Any

import altair as alt
import numpy as np

from cutline.charts.palette import INK, PAPER, RIGHT, WRONG
from cutline.charts.wrapping import CHARACTER_WIDTH
from cutline.formatting import count_text
from cutline.tasks.task import Task

MOST_WITH_TEXT = 25


def heatmap(task: Task) -> alt.LayerChart:
    counts = task.matrix().counts
    values, down, across = counts.to_numpy(), [*map(str, counts.index)], [*map(str, counts.columns)]
    small = len(down) <= MOST_WITH_TEXT
    totals = values.sum(axis=1)
    cells = [
        {
            "actual": down[row],
            "predicted": across[column],
            "count": values[row, column].item(),
            "text": count_text(values[row, column]),
            "share": float(values[row, column] / (totals[row] or 1)),
        }
        for row, column in np.argwhere(values >= 0 if small else values).tolist()
    ]
    side = min(max(240, 56 * len(down)), 900)
    level = max(len(name.encode()) for name in across) * CHARACTER_WIDTH <= side / len(across)
    # Vega would cut a long name, lay the title over it, and take slanted names to overlap and leave some out.
    whole: dict[str, Any] = {"labelLimit": 0, "maxExtent": 10_000, "labelOverlap": not small}
    top = alt.Axis(orient="top", labelAngle=0 if level else -45 if small else -90, **whole)
    base = alt.Chart({"values": cells}).encode(
        x=alt.X("predicted:N", title="Predicted", scale=alt.Scale(domain=across, paddingInner=0.05), axis=top),
        y=alt.Y("actual:N", title="Actual", scale=alt.Scale(domain=down, paddingInner=0.05)).axis(**whole),
        tooltip=["actual:N", "predicted:N", alt.Tooltip("text:N", title="count")],
    )
    layers = [
        base.mark_rect().encode(
            color=alt.condition("datum.actual === datum.predicted", alt.value(RIGHT), alt.value(WRONG)),
            opacity=alt.Opacity("share:Q", scale=alt.Scale(domain=[0, 1], range=[0.04, 1], type="sqrt"), legend=None),
        )
    ]
    if small:
        colour = alt.condition("datum.share > 0.5", alt.value(PAPER), alt.value(INK))
        layers.append(base.mark_text(fontSize=13).encode(text="text:N", color=colour))
    return alt.LayerChart(layer=layers, width=side, height=side * 3 // 4 if small else side)
