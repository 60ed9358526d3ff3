"""The slider: its axis, its stops, the thresholds that it can jump to, and the histogram above it."""

from bisect import bisect_left
from typing import Any

import numpy as np

from cutline.counts.sweep import Sweep
from cutline.metrics.binary import BINARY
from cutline.metrics.search import equal_error_threshold
from cutline.tasks.binary import Binary
from cutline.tasks.results import count_text
from cutline.views.axis import Axis, axis_for, spread
from cutline.views.goal import goal_jumps
from cutline.views.options import Options
from cutline.views.stops import choose_stops, hull
from cutline.views.tally import PARTS, tally

BUDGET = 700_000  # Bytes of JSON for the counts of groups and folds.
REVIEW_SHARES = (0.01, 0.02, 0.05, 0.1, 0.2)


def slider(ev: Binary, options: Options) -> dict[str, Any]:
    sweep, axis = ev._sweep, axis_for(ev._sweep)
    peak = ev._curve.peak_f1_threshold
    jumps: list[dict[str, Any]] = [
        {"title": "Peak F1", "threshold": peak},
        {"title": "Equal error", "threshold": equal_error_threshold(sweep)},
        *goal_jumps(ev),
    ]
    jumps = [jump for jump in jumps if jump["threshold"] is not None]
    budgets = [{"share": share, "threshold": _lowest_within(sweep, share)} for share in REVIEW_SHARES]
    most = _affordable(ev, options)
    needed: list[Any] = [ev.threshold, *(one["threshold"] for one in jumps + budgets), *_amount_hull(ev, most // 8)]
    stops, complete = choose_stops(sweep, axis, needed, most)
    bins = _bins(sweep, axis)
    return {
        "slider": {
            "axis": axis.describe(),
            "complete": complete,
            "peak": peak,
            "jumps": jumps,
            "budgets": budgets,
            "bins": bins,
            **_heights(bins),
        },
        "tally": {"thresholds": stops, "positions": axis.place(stops), **tally(ev, stops, options.views_of(ev))},
    }


def extra_stop(ev: Any, threshold: float) -> dict[str, Any]:
    """A tally of one threshold that is not among the page's stops."""
    stops = np.array([threshold])
    return {"thresholds": stops, "positions": axis_for(ev._sweep).place(stops), **tally(ev, stops, ev._views)}


def _affordable(ev: Binary, options: Options) -> int:
    """How many stops fit. Groups and folds are counted at each, so many of them thin the list for all."""
    parts = sum(len(ev._parts(kind)) for view, kind in PARTS.items() if view in options.views_of(ev))
    each = (10 if ev._rows.weight is None else 76) + (38 if ev.goal and ev.goal._columns else 0)
    return min(options.stops, max(BUDGET // (each * parts + 1), 100))


def _lowest_within(sweep: Sweep, share: float) -> float:
    """The threshold that flags the most rows, but no more than this share of them."""
    found = [sweep.flag_nothing]
    for scores in (sweep.positives.scores, sweep.negatives.scores):
        first = bisect_left(scores, True, key=lambda score: bool(BINARY["flagged"](sweep.at(score)) <= share))
        found.extend(scores[first : first + 1])
    return float(min(found))


def _amount_hull(ev: Binary, most: int) -> Any:
    """Where a miss costs its amount, the thresholds at which some price of a false positive costs least."""
    if "amount_caught" not in ev._table:
        return []
    corners = ev._sweep.corners
    caught = ev._fields(corners.thresholds, squares=False)["amount_tp"]
    return spread(corners.thresholds[hull(corners.fp, caught)], most)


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
