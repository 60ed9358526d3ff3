"""The slider's part of the page: its axis, its stops, its presets and the histogram above it."""

from functools import lru_cache

import numpy as np

from cutline.counts.sweep import Sweep
from cutline.formatting import count_text, significant
from cutline.inputs.columns.arrays import Floats
from cutline.page import schema
from cutline.page.counts import max_stops, tally_at_stops, tally_at_threshold
from cutline.page.options import Options
from cutline.page.slider.axis import Axis, axis_for
from cutline.page.slider.digits import shown_values, shown_values_of_each
from cutline.page.slider.presets import Presets, presets_for
from cutline.page.slider.privacy import private_slider
from cutline.page.slider.stability import slider_range
from cutline.page.slider.stops import choose_stops
from cutline.page.wording import with_minus
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task
from cutline.thresholds.apply import ends, has_value_for_each
from cutline.thresholds.kinds import Threshold

FINE_STOPS = 500  # With this many, a step from one stop to the next is about a pixel wide.


def slider_data(task: Task, options: Options) -> schema.SliderData:
    axis, limit = axis_for(task.sweep), min(options.stops, max_stops(task, options))
    presets = presets_for(task, limit)
    required = [*ends(task.threshold), *presets.extra_stops]
    if presets.peak is not None:
        required.append(presets.peak)
    required += [end for jump in presets.jumps for end in ends(jump.threshold)]
    required += [budget["threshold"] for budget in presets.budgets]
    is_tolerance = isinstance(task, Regression)
    stops, is_complete = choose_stops(task.sweep, axis, required, limit, is_tolerance=is_tolerance)
    if is_tolerance:
        # The baseline changes between two errors, so the number that the page shows has to be a stop itself.
        stops = np.union1d(required, shown_values(task, stops, options))
    return _describe(task, options, axis, presets, stops, is_complete)


def private_slider_data(task: Task, options: Options) -> schema.SliderData:
    return _describe(task, options, *private_slider(task), is_complete=False)


def extra_stops(task: Task, thresholds: list[float], options: Options) -> schema.Tally:
    """The counts at thresholds that are not among the page's stops."""
    stops = np.unique(thresholds)
    return _stops_tally(task.exact_at(thresholds), stops, axis_for(task.sweep), options)


def _stops_tally(task: Task, stops: Floats, axis: Axis, options: Options) -> schema.Tally:
    tally = tally_at_stops(task, stops, axis.position(stops), options)
    tally["shortest"] = _where_shorter(shown_values(task, stops, options), stops)
    return tally


def _tally_of_each(task: Task, threshold: Threshold, options: Options) -> schema.Tally:
    tally = tally_at_threshold(task, threshold, options)
    tally["shortest"] = _where_shorter(shown_values_of_each(task, threshold, options), np.array(tally["each"]))
    return tally


def _where_shorter(shown: Floats, thresholds: Floats) -> Floats:
    return np.where(shown == thresholds, 0, shown)


def _describe(
    task: Task, options: Options, axis: Axis, presets: Presets, stops: Floats, is_complete: bool
) -> schema.SliderData:
    thresholds = [task.threshold, *(jump.threshold for jump in presets.jumps)]
    bars = _bars(task.sweep, axis)
    upper, lower = (_sorted_heights(bars, side) for side in (1, -1))
    return {
        "slider": {
            "chart": presets.chart,
            "aside": presets.aside,
            "note": presets.note,
            "peak": presets.peak,
            "budgets": presets.budgets,
            "name": presets.name,
            "jumps": [jump.describe() for jump in presets.jumps],
            "counted": [_tally_of_each(task, one, options) for one in thresholds if has_value_for_each(one)],
            "halves": [{"name": name, "field": field} for field, name in presets.halves.items()],
            "axis": axis.describe(),
            "complete": is_complete,
            "coarse": not is_complete and len(stops) < FINE_STOPS,
            "bins": bars,
            "tallest": (upper[-1], lower[-1]),
            "range": slider_range(task, axis, options),
            "rooted": has_spike(upper) or has_spike(lower),
        },
        "tally": _stops_tally(task, stops, axis, options),
    }


def bar_edges(sweep: Sweep, axis: Axis, bars: int) -> tuple[Floats, Floats]:
    """The scores at the edges of a histogram's bars, and their positions on the axis."""
    edges = axis.evenly_spaced(bars)
    return sweep.countable(edges), axis.position(edges)


def describe_bar(edges: Floats, positions: Floats, index: int) -> schema.Bar:
    margin = (positions[1] - positions[0]) * 0.05
    return {
        "left": positions[index] + margin,
        "right": positions[index + 1] - margin,
        "Scores": " to ".join(map(_edge_text, edges[index : index + 2].tolist())),
    }


@lru_cache(maxsize=1_000)
def _edge_text(edge: float) -> str:
    """The histograms of a page's classes and parts mostly have the same edges."""
    return with_minus(significant(edge, 4))


def _bars(sweep: Sweep, axis: Axis) -> list[schema.Bin]:
    """The histogram's bars that hold any rows. `side` is 1 for the positives and −1 for the negatives."""
    rows = len(sweep.positives.scores) + len(sweep.negatives.scores)
    edges, positions = bar_edges(sweep, axis, 100 if rows > 20_000 else 50)
    # The outer bars are open-ended, so that they include the top score and the zeros that a log axis cannot show.
    cells = sweep.at(np.concatenate([[-np.inf], edges[1:-1], [np.inf]]))
    described = [describe_bar(edges, positions, i) for i in range(len(edges) - 1)]
    return [
        {
            "side": side,
            **described[i],
            "from": counts[i],
            "beyond": counts[i + 1],
            "Rows": count_text(counts[i] - counts[i + 1]),
        }
        for side, counts in ((1, cells.tp.tolist()), (-1, cells.fp.tolist()))
        for i in np.flatnonzero(np.diff(counts)).tolist()
    ]


def _sorted_heights(bars: list[schema.Bin], side: int) -> list[float]:
    return sorted(bar["from"] - bar["beyond"] for bar in bars if bar["side"] == side) or [0]


def has_spike(sorted_heights: list[float]) -> bool:
    """Whether the tallest bar would flatten the others, so that the histogram needs a square-root scale."""
    return len(sorted_heights) > 5 and bool(sorted_heights[-1] > 6 * sorted_heights[-4])
