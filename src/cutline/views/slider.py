"""The slider: its axis, its stops, the thresholds that it can jump to, and the histogram above it."""

from typing import Any

import numpy as np

from cutline.counts.sweep import Sweep
from cutline.metrics.search import equal_error_threshold
from cutline.tasks.binary import Binary
from cutline.tasks.results import count_text
from cutline.views.axis import Axis, axis_for
from cutline.views.options import Options
from cutline.views.stops import choose_stops
from cutline.views.tally import tally


def slider(ev: Binary, options: Options) -> dict[str, Any]:
    sweep, axis = ev._sweep, axis_for(ev._sweep)
    peak = ev._curve.peak_f1_threshold
    jumps = {"Peak F1": peak, "Equal error": equal_error_threshold(sweep)}
    needed = [threshold for threshold in (ev.threshold, *jumps.values()) if threshold is not None]
    stops, complete = choose_stops(sweep, axis, needed, options.stops)
    bins = _bins(sweep, axis)
    return {
        "slider": {
            "axis": axis.describe(),
            "complete": complete,
            "peak": peak,
            "jumps": [{"title": title, "threshold": at} for title, at in jumps.items() if at is not None],
            "bins": bins,
            **_heights(bins),
        },
        "tally": {"thresholds": stops, "positions": axis.place(stops), **tally(ev, stops)},
    }


def extra_stop(ev: Any, threshold: float) -> dict[str, Any]:
    """A tally of one threshold that is not among the page's stops."""
    stops = np.array([threshold])
    return {"thresholds": stops, "positions": axis_for(ev._sweep).place(stops), **tally(ev, stops)}


def _bins(sweep: Sweep, axis: Axis) -> list[dict[str, Any]]:
    """The histogram's bars. `side` is 1 for positives and -1 for negatives; `from` counts from the left edge up."""
    rows = len(sweep.positives.scores) + len(sweep.negatives.scores)
    edges = axis.even(100 if rows > 20_000 else 50)
    positions = axis.place(edges)
    gap = (positions[1] - positions[0]) * 0.05
    # The outer bins take in the top score, and the zeros that a log axis cannot place.
    cells = sweep.at(np.concatenate([[-np.inf], edges[1:-1], [np.inf]]))
    return [
        {
            "side": side,
            "left": positions[i] + gap,
            "right": positions[i + 1] - gap,
            "from": counts[i],
            "beyond": counts[i + 1],
            "Scores": f"{edges[i]:.4g} to {edges[i + 1]:.4g}",
            "Rows": count_text(counts[i] - counts[i + 1]),
        }
        for side, counts in ((1, cells.tp), (-1, cells.fp))
        for i in np.flatnonzero(np.diff(counts))
    ]


def _heights(bins: list[dict[str, Any]]) -> dict[str, Any]:
    """Each half's tallest bar. Where one spike would flatten all the others, heights are square roots."""
    halves = [sorted(bar["from"] - bar["beyond"] for bar in bins if bar["side"] == side) or [0] for side in (1, -1)]
    rooted = any(len(half) > 5 and half[-1] > 6 * half[-4] for half in halves)
    return {"tallest": [half[-1] for half in halves], "rooted": rooted}
