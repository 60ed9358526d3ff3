"""The histogram and the peak of one part of a breakdown, on the slider of all rows."""

from typing import NamedTuple

import numpy as np

from cutline.inputs.columns.arrays import Floats
from cutline.page import schema
from cutline.page.options import Options
from cutline.page.slider.axis import axis_for
from cutline.page.slider.data import bar_edges, describe_bar, has_spike
from cutline.tasks.binary import Binary
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.task import Task

BARS = 50


class Edges(NamedTuple):
    """The edges of the bars that all parts share, as scores and as positions on the slider's axis."""

    scores: Floats
    positions: Floats


def shared_edges(task: Task, described: schema.Subject, options: Options) -> Edges:
    """With `rows=0` the edges are stops, so that a histogram holds no count that the breakdown lacks."""
    if not options.private:
        return Edges(*bar_edges(task.sweep, axis_for(task.sweep), BARS))
    stops, positions = (np.array(described["tally"][name]) for name in ("thresholds", "positions"))
    even = np.linspace(*described["slider"]["axis"]["domain"], BARS + 1)
    nearest = np.unique(np.abs(positions[:, None] - even).argmin(axis=0))
    return Edges(stops[nearest], positions[nearest])


def describe_bars(edges: Edges) -> list[schema.Bar]:
    return [describe_bar(*edges, index) for index in range(len(edges.scores) - 1)]


def histogram(part: Task, edges: Edges) -> tuple[list[schema.Numbers], bool]:
    """Each half's rows from each edge up, and whether the bars need a square-root scale."""
    cells = part.sweep.at(np.concatenate([[-np.inf], edges.scores[1:-1], [np.inf]]))
    heights = (-np.diff(counts) for counts in (cells.tp, cells.fp))
    return [cells.tp, cells.fp], any(has_spike(sorted(half[half > 0])) for half in heights)


def peak_stop(part: Task, stops: Floats) -> float | None:
    """The highest stop that gives the part its peak F1. The stops are those of all rows, so there may be none."""
    if isinstance(part, Binary):
        peak = part.score_curve.peak_f1_threshold
    elif isinstance(part, Multilabel):
        peak = part.counts.peak_f1_threshold
    else:
        return None
    best, cells = part.sweep.at(peak), part.sweep.at(stops)
    same = stops[(cells.tp == best.tp) & (cells.fp == best.fp)]
    return float(same[-1]) if len(same) and best.tp else None
