"""The slider: its axis, its stops, the thresholds that it can jump to, and the histogram above it."""

from typing import Any

import numpy as np

from cutline.counts.sweep import Sweep
from cutline.formatting import count_text, significant
from cutline.inputs.columns.arrays import Floats
from cutline.page.counts import affordable, tally
from cutline.page.options import Options
from cutline.page.slider.axis import Axis, axis_for
from cutline.page.slider.presets import Presets, presets
from cutline.page.slider.privacy import private_slider
from cutline.page.slider.stops import choose_stops
from cutline.page.wording import with_minus
from cutline.thresholds.apply import ends, is_per_label, label_thresholds
from cutline.thresholds.kinds import Threshold, encode, from_value


def slider(task: Any, options: Options) -> dict[str, Any]:
    axis, marks, stops, complete = (*private_slider(task), False) if options.private else _at_scores(task, options)
    cuts = [task.threshold, *(jump["threshold"] for jump in marks.jumps)]
    bins = _bins(task.sweep, axis)
    return {
        "slider": {
            **{name: getattr(marks, name) for name in ("chart", "aside", "note", "peak", "budgets", "name")},
            "jumps": [jump | {"threshold": encode(jump["threshold"])} for jump in marks.jumps],
            "counted": [by_label(task, cut, options) for cut in cuts if is_per_label(cut)],
            "halves": [{"name": name, "field": field} for field, name in marks.halves.items()],
            "axis": axis.describe(),
            "complete": complete and marks.chart != "tolerance",  # A tolerance counts from below.
            "bins": bins,
            **_heights(bins),
        },
        "tally": _placed(task, stops, axis, options),
    }


def extra_stops(task: Any, thresholds: list[float], options: Options) -> dict[str, Any]:
    """A tally of thresholds that are not among the page's stops."""
    return _placed(task.exact_at(thresholds), np.unique(thresholds), axis_for(task.sweep), options)


def by_label(task: Any, cut: Threshold, options: Options) -> dict[str, Any]:
    """A tally of one threshold for each label."""
    return {
        "thresholds": [],
        "positions": [],
        "each": label_thresholds(cut, len(task.labels)),
        **tally(task, cut, options),
    }


def _at_scores(task: Any, options: Options) -> tuple[Axis, Presets, Floats, bool]:
    axis, most = axis_for(task.sweep), min(options.stops, affordable(task, options.views_of(task)))
    marks = presets(task, most)
    needed = [*ends(task.threshold), *ends(from_value(marks.peak)), *marks.others]
    needed += [end for jump in marks.jumps for end in ends(jump["threshold"])]
    needed += [budget["threshold"] for budget in marks.budgets]
    return axis, marks, *choose_stops(task.sweep, axis, needed, most)


def _placed(task: Any, stops: Floats, axis: Axis, options: Options) -> dict[str, Any]:
    return {"thresholds": stops, "positions": axis.place(stops), **tally(task, stops, options)}


def _bins(sweep: Sweep, axis: Axis) -> list[dict[str, Any]]:
    """The histogram's bars. `side` is 1 for positives and -1 for negatives; `from` counts from the left edge up."""
    rows = len(sweep.positives.scores) + len(sweep.negatives.scores)
    edges = axis.even(100 if rows > 20_000 else 50)
    positions = axis.place(edges)
    gap = (positions[1] - positions[0]) * 0.05
    edges = sweep.countable(edges)
    # The outer bins take in the top score, and the zeros that a log axis cannot place.
    cells = sweep.at(np.concatenate([[-np.inf], edges[1:-1], [np.inf]]))
    return [
        {
            "side": side,
            "left": positions[i] + gap,
            "right": positions[i + 1] - gap,
            "from": counts[i],
            "beyond": counts[i + 1],
            "Scores": " to ".join(with_minus(significant(edge, 4)) for edge in edges[i : i + 2]),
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
