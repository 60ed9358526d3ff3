"""The slider of a page with `rows=0`, on which no number is a row's own score, error or amount."""

import math
from bisect import bisect_left, insort
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, assert_never

import numpy as np

from cutline.counts.ranked import Ranked
from cutline.counts.sweep import Sweep
from cutline.inputs.columns.arrays import Floats
from cutline.lazy.bins import BinnedSweep
from cutline.page.slider.axis import Axis, at_even_ranks, axis_for, steps_around
from cutline.page.slider.presets import Presets, presets
from cutline.page.slider.stops import hull
from cutline.tasks.binary import Binary
from cutline.tasks.regression import Regression
from cutline.thresholds.apply import ends, single_value
from cutline.thresholds.kinds import PerLabel, Single, Threshold, Zone, from_value

ROUND_STOPS = 100
HULL_STOPS = 50
FEWEST_AMOUNTS = 3  # In a sum. Of two, either one gives the other away.


def private_start(task: Any) -> Any:
    """The evaluation, with a default threshold that is a row's score moved off it. A stated one stays."""
    if task.explicit_threshold is not None or task.threshold in (None, Single(0.5)) or isinstance(task, Regression):
        return task
    moved = _in_gap(task.sweep, single_value(task.threshold))
    return task.at(replace(task, goal=None).operating_point(task.headline[0], moved))


def private_slider(task: Any) -> tuple[Axis, Presets, Floats]:
    """The same for any choice of views, since two lists of stops would reveal more than each."""
    sweep, axis, marks = task.sweep, _rounded(axis_for(task.sweep)), presets(task, 8 * HULL_STOPS)

    def moved(cut: float) -> float:
        if Single(cut) == task.threshold:
            return cut
        return _in_gap(sweep, math.nextafter(cut, math.inf) if isinstance(task, Regression) else cut)

    def moved_threshold(threshold: Threshold) -> Threshold:
        if threshold == task.threshold:
            return threshold
        match threshold:
            case None:
                return None
            case Single(value):
                return Single(moved(value))
            case Zone(low, high):
                return Zone(moved(low), moved(high))
            case PerLabel(labels, values):
                sweeps = (task.counts.binary(code).sweep for code in range(len(labels)))
                return PerLabel(labels, tuple(map(_in_gap, sweeps, values)))
            case _:
                assert_never(threshold)

    jumps = [jump | {"threshold": moved_threshold(jump["threshold"])} for jump in marks.jumps]
    budgets = [budget | {"threshold": moved(budget["threshold"])} for budget in marks.budgets]
    grid = axis.rounds(ROUND_STOPS)
    rounds = grid[sweep.countable(grid) == grid].tolist()
    low, high = sweep.extent
    outer = [0.0 if low >= 0 else _in_gap(sweep, low)] if min(rounds, default=math.inf) > low else []
    outer += [_in_gap(sweep, sweep.flag_nothing)] if max(rounds, default=-math.inf) <= high else []
    # A goal's jumps come last in their list, and matter most.
    optima = [end for jump in reversed(jumps) for end in ends(jump["threshold"])]
    optima += [budget["threshold"] for budget in budgets]
    corners = sweep.corners
    bends = (
        at_even_ranks(corners.thresholds[hull(corners.fp, corners.tp)], HULL_STOPS) if isinstance(task, Binary) else []
    )
    unparted = np.setdiff1d(sweep.countable(grid), grid)  # A lazy table's bins, where a round number would part one.
    between = [moved(float(cut)) for cut in (*ends(from_value(marks.peak)), *marks.others, *bends, *unparted)]
    stops = _apart(_priced(task), ends(task.threshold), [*outer, *optima, *rounds, *between])
    jumps = [jump for jump in jumps if all(end in stops for end in ends(jump["threshold"]))]
    budgets = [budget for budget in budgets if budget["threshold"] in stops]
    peak = None if marks.peak is None else moved(marks.peak)
    return axis, replace(marks, jumps=jumps, budgets=budgets, peak=peak if peak in stops else None), stops


def _rounded(axis: Axis) -> Axis:
    """An axis's ends follow from the extreme scores, and a rank axis's knots are scores."""
    if axis.kind == "log" or list(axis.knots) == [0, 1]:
        return axis
    if axis.kind == "linear":
        return Axis("linear", steps_around(axis.knots[0], axis.knots[1], ROUND_STOPS)[[0, -1]])
    knots = np.pad(axis.knots, 1, "reflect", reflect_type="odd")
    return Axis("rank", np.unique([_shortest(*knots[i : i + 2]) for i in range(len(knots) - 1)]))


def _in_gap(sweep: Sweep, threshold: float) -> float:
    """A short number that has the same scores under it as `threshold` has."""
    sides = [sweep.positives.scores, sweep.negatives.scores]
    sides += [sweep.bins.highs] if isinstance(sweep, BinnedSweep) else []
    places = [(scores, int(scores.searchsorted(threshold))) for scores in sides]
    low, high = sweep.extent
    room = max((high - low) / 25, abs(high) * 1e-9) or 1
    below = max((scores[place - 1] for scores, place in places if place), default=low - room)
    above = min((scores[place] for scores, place in places if place < len(scores)), default=high + room)
    return _shortest(float(below), float(above))


def _shortest(below: float, above: float) -> float:
    """The shortest decimal between two numbers. Neighbouring floats have none, and give the upper."""
    texts = (f"{below / 2 + above / 2:.{digits}e}" for digits in range(17))
    return next((float(text) for text in texts if below < float(text) < above), float(above))


def _priced(task: Any) -> list[Ranked]:
    """For each cost that is a column, the scores at which one of its amounts enters or leaves the sum."""
    rows, found = task.rows, []
    for (actual, predicted), price in task.prices.items():
        if isinstance(price, str):
            inside = (rows.actual == actual) & (rows.amounts(price) != 0)
            if not rows.binary:  # A row that never has an answer stays in its cell at every threshold.
                none = len(rows.classes)
                inside &= rows.predicted == predicted if predicted < none else rows.predicted < none
            found.append(Ranked.of(rows.score, None, inside))
    return found


def _apart(priced: list[Ranked], start: list[float], wanted: Iterable[float]) -> Floats:
    """The start and, in order of want, each stop whose sums differ from its neighbours' by no amount or by several."""
    kept = sorted(start)
    for stop in wanted:
        place = bisect_left(kept, stop)
        others = np.array([-np.inf, *kept[max(place - 1, 0) : place + 1], np.inf])
        steps = (np.abs(one.at_least(others) - one.at_least(stop)) for one in priced)
        if _known(priced, stop, start) or not any(((step > 0) & (step < FEWEST_AMOUNTS)).any() for step in steps):
            insort(kept, stop)
    return np.unique(kept)


def _known(priced: list[Ranked], stop: float, start: list[float]) -> bool:
    """Whether its sums are those of the start or of a constant answer, which the page shows in any case."""
    return any(all(one.at_least(stop) == one.at_least(cut) for one in priced) for cut in (-np.inf, *start, np.inf))
