"""A regression's charts: actual against predicted, and the errors, each as a heatmap with the tolerance on it."""

from typing import Any

import altair as alt
import numpy as np

from cutline.charts.feed import Feed
from cutline.charts.marks import GUIDE, SHORT
from cutline.charts.palette import INK, RIGHT
from cutline.formatting import count_text, significant
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.page.options import Options
from cutline.page.slider.axis import at_even_ranks, steps_around
from cutline.page.wording import with_minus
from cutline.tasks.regression import Regression

BINS = 32


def grid_edges(task: Regression) -> Floats:
    """The ranges that a cell of the heatmap stands for, the same along both sides."""
    return _edges(task)[1]


def cells_of(task: Regression) -> tuple[Ints, Ints]:
    """Each row's place in the heatmap."""
    return task.cached(
        "cells", lambda: (_bins(grid_edges(task), task.rows.actual), _bins(grid_edges(task), task.rows.predicted))
    )


def residuals(task: Regression, options: Options) -> dict[str, Any]:
    rows, (drawn, true) = task.rows, _edges(task)
    actual, predicted = cells_of(task)
    errors = rows.predicted - rows.actual
    error_drawn, error_true = _ranges(errors, centred=True)
    return {
        "residuals": {
            "cells": _heat(task, predicted, actual, (drawn, true), (drawn, true), "Actual"),
            "errors": _heat(
                task, predicted, _bins(error_true, errors), (drawn, true), (error_drawn, error_true), "Error"
            ),
            "values": drawn[[0, -1]],
            "reach": error_drawn[[0, -1]],
            "edges": true,
            "clipped": not (np.array_equal(drawn, true) and np.array_equal(error_drawn, error_true)),
        }
    }


def _edges(task: Regression) -> tuple[Floats, Floats]:
    return task.cached("edges", lambda: _ranges(np.concatenate([task.rows.actual, task.rows.predicted])))


def _ranges(values: Floats, centred: bool = False) -> tuple[Floats, Floats]:
    """Round edges as drawn, and as they are. Far outliers would crush the rest, so the outer bins take them in."""
    ends, (low, high) = (values.min(), values.max()), np.quantile(at_even_ranks(values, 100_000), [0.005, 0.995])
    if ends[1] - ends[0] <= 2 * (high - low) or high == low:
        low, high = ends
    drawn = steps_around(*((min(low, -high), max(high, -low)) if centred else (low, high)), BINS)
    true = drawn.copy()
    outer = steps_around(*ends, BINS)  # Round too, as the extremes themselves are rows' values.
    true[0] = drawn[0] if drawn[0] <= ends[0] else outer[0]
    true[-1] = drawn[-1] if drawn[-1] > ends[1] else outer[-1]
    return drawn, true


def _bins(edges: Floats, values: Floats) -> Ints:
    return edges[1:-1].searchsorted(values, "right").astype(np.int16)


def _heat(task: Regression, x: Ints, y: Ints, across: Any, up: Any, name: str) -> list[dict[str, Any]]:
    width = len(across[0]) - 1
    counts = np.bincount(y * width + x, task.rows.weight)
    places = ((int(cell) // width, int(cell) % width, counts[cell]) for cell in np.flatnonzero(counts))
    return [
        {
            "row": row,
            "column": column,
            "count": count,
            "depth": round(float(count / counts.max()) ** 0.5, 3),
            "x": across[0][column],
            "x2": across[0][column + 1],
            "y": up[0][row],
            "y2": up[0][row + 1],
            "Predicted": _span(across[1], column),
            name: _span(up[1], row),
            "Rows": count_text(count),
        }
        for row, column, count in places
    ]


def _span(edges: Floats, index: int) -> str:
    return " to ".join(with_minus(significant(edge, 8)) for edge in edges[index : index + 2])


def heatmap(feed: Feed) -> Any:
    """Reads `chosen`, the selected cell, and `tolerance`."""
    place = _place(feed, "Actual", feed["values"])
    chosen = feed.chart("chosen").mark_rect(filled=False, stroke=INK, strokeWidth=2).encode(**place)
    return alt.layer(_cells(feed, "cells", place, "Actual"), *_guides(feed, place, 1), chosen)


def errors(feed: Feed) -> Any:
    place = _place(feed, "Error: predicted − actual", feed["reach"])
    return alt.layer(_cells(feed, "errors", place, "Error"), *_guides(feed, place, 0))


def _place(feed: Feed, title: str, domain: str) -> dict[str, Any]:
    def along(channel: Any, field: str, title: str, domain: str) -> Any:
        scale = alt.Scale(domain=alt.ExprRef(domain), nice=False, zero=False)
        return channel(f"{field}:Q", scale=scale, axis=alt.Axis(title=title, tickCount=5, labelExpr=SHORT))

    x, y = along(alt.X, "x", "Predicted", feed["values"]), along(alt.Y, "y", title, domain)
    return {"x": x, "y": y, "x2": "x2:Q", "y2": "y2:Q"}


def _cells(feed: Feed, data: str, place: dict[str, Any], name: str) -> Any:
    depth = alt.Opacity("depth:Q", scale=alt.Scale(domain=[0, 1], range=[0.12, 1]), legend=None)
    return (
        feed.chart(data)
        .mark_rect(color=RIGHT)
        .encode(**place, opacity=depth, tooltip=["Predicted:N", f"{name}:N", "Rows:N"])
    )


def _guides(feed: Feed, place: dict[str, Any], slope: int) -> list[Any]:
    """The line of no error, and one at the tolerance to each side of it."""

    def lines(offsets: Any, offset: str) -> Any:
        x, x2 = (f"{feed['values']}[{end}]" for end in (0, 1))
        return offsets.transform_calculate(x=x, x2=x2, y=f"{slope} * {x} + {offset}", y2=f"{slope} * {x2} + {offset}")

    exact = lines(alt.Chart(alt.sequence(0, 1)), "0").mark_rule(**GUIDE)
    limits = lines(alt.Chart(alt.sequence(-1, 2, 2)), f"datum.data * {feed['tolerance']}")
    return [exact.encode(**place), limits.mark_rule(color=INK, strokeWidth=1.5, clip=True).encode(**place)]
