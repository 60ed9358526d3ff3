"""The slider of a page with `rows=0`, on which no number may be a single row's score, error or amount."""

import math
from bisect import bisect_left, insort
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import assert_never

import numpy as np

from cutline.counts.ranked import Ranked
from cutline.counts.sweep import Sweep
from cutline.inputs.columns.arrays import Floats, Mask
from cutline.inputs.predictions import Predictions
from cutline.lazy.bins import BinnedSweep
from cutline.page import schema
from cutline.page.slider.axis import Axis, at_even_ranks, axis_for, steps_around
from cutline.page.slider.presets import Presets, presets_for
from cutline.tasks.binary import Binary
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task
from cutline.thresholds.apply import ends, single_value
from cutline.thresholds.kinds import PerClass, PerGroup, PerLabel, Single, Threshold, Zone

ROUND_STOPS = 100
HULL_STOPS = 50
MIN_AMOUNTS = 3  # The fewest amounts in a sum. Whoever knows one of two amounts could subtract it to get the other.


def with_private_threshold(task: Task) -> Task:
    """Move a default threshold off the score that it equals, without changing any count. A given one stays."""
    if task.explicit_threshold is not None or task.threshold in (None, Single(0.5)) or isinstance(task, Regression):
        return task
    moved = _between_scores(task.sweep, single_value(task.threshold))
    return task.at(replace(task, goal=None).operating_point(task.headline[0], moved, choice=task.peak_f1_choice))


def private_slider(task: Task) -> tuple[Axis, Presets, Floats]:
    """The axis, presets and stops. They depend on no option, since two lists of stops would reveal more than one."""
    sweep, axis, presets = task.sweep, _rounded(axis_for(task.sweep)), presets_for(task, 8 * HULL_STOPS)
    jumps = [replace(jump, threshold=_private_threshold(task, jump.threshold)) for jump in presets.jumps]
    budgets: list[schema.Budget] = [
        {**budget, "threshold": _private_value(task, budget["threshold"])} for budget in presets.budgets
    ]
    peak = None if presets.peak is None else _private_value(task, presets.peak)

    grid = axis.round_numbers(ROUND_STOPS)
    round_stops = grid[sweep.countable(grid) == grid].tolist()
    at_scores = list(presets.extra_stops)
    if isinstance(task, Binary):
        corners = sweep.corners
        at_scores.extend(at_even_ranks(corners.thresholds[corners.hull], HULL_STOPS))
    # A round number inside one of a lazy table's bins cannot be counted, so the bin's edge replaces it.
    at_scores.extend(np.setdiff1d(sweep.countable(grid), grid))

    # The candidates are in order of priority. The goal's jumps matter most, and are the last of the jumps.
    candidates = _outer_stops(sweep, round_stops)
    candidates += [end for jump in reversed(jumps) for end in ends(jump.threshold)]
    candidates += [budget["threshold"] for budget in budgets]
    candidates += round_stops
    if peak is not None:
        candidates.append(peak)
    candidates += [_private_value(task, float(score)) for score in at_scores]
    if isinstance(task.threshold, PerGroup | PerClass):
        candidates = _apart_from_start(task, candidates)
    stops = _select_stops(_scores_with_amounts(task), ends(task.threshold), candidates)

    reachable = replace(
        presets,
        jumps=[jump for jump in jumps if all(end in stops for end in ends(jump.threshold))],
        budgets=[budget for budget in budgets if budget["threshold"] in stops],
        peak=peak if peak in stops else None,
    )
    return axis, reachable, stops


def _private_threshold(task: Task, threshold: Threshold) -> Threshold:
    """A threshold with the same counts that is no row's score. The starting threshold stays as it is."""
    if threshold == task.threshold:
        return threshold
    match threshold:
        case None:
            return None
        case Single(value):
            return Single(_private_value(task, value))
        case Zone(low, high):
            return Zone(_private_value(task, low), _private_value(task, high))
        case PerLabel(labels, values):
            assert isinstance(task, Multilabel)
            sweeps = task.counts.sweeps
            return PerLabel(labels, tuple(map(_between_scores, sweeps, values)))
        case PerGroup(_, values) | PerClass(_, values):
            return replace(threshold, values=tuple(_between_scores(task.sweep, value) for value in values))
        case _:
            assert_never(threshold)


def _private_value(task: Task, value: float) -> float:
    if Single(value) == task.threshold:
        return value
    if isinstance(task, Regression):  # A tolerance includes the errors equal to it, so it moves up, not down.
        value = math.nextafter(value, math.inf)
    return _between_scores(task.sweep, value)


def _outer_stops(sweep: Sweep, round_stops: list[float]) -> list[float]:
    """The stops that flag every row and no row, where the round numbers do not reach that far."""
    low, high = sweep.extent
    stops = []
    if min(round_stops, default=math.inf) > low:
        stops.append(0.0 if low >= 0 else _between_scores(sweep, low))
    if max(round_stops, default=-math.inf) <= high:
        stops.append(_between_scores(sweep, sweep.flag_nothing))
    return stops


def _rounded(axis: Axis) -> Axis:
    """Round an axis, since its ends would reveal the extreme scores, and the knots of a rank axis are scores."""
    if axis.kind == "log" or list(axis.knots) == [0, 1]:
        return axis
    if axis.kind == "linear":
        return Axis("linear", steps_around(axis.knots[0], axis.knots[1], ROUND_STOPS)[[0, -1]])
    knots = np.pad(axis.knots, 1, "reflect", reflect_type="odd")
    return Axis("rank", np.unique([_shortest_between(below, above) for below, above in pairwise(knots)]))


def _between_scores(sweep: Sweep, threshold: float) -> float:
    """A short decimal that has the same scores below it as `threshold` has."""
    sorted_scores = [sweep.positives.scores, sweep.negatives.scores]
    if isinstance(sweep, BinnedSweep):
        sorted_scores.append(sweep.bins.highs)
    splits = [(scores, int(scores.searchsorted(threshold))) for scores in sorted_scores]
    low, high = sweep.extent
    margin = max((high - low) / 25, abs(high) * 1e-9) or 1
    below = max((scores[split - 1] for scores, split in splits if split), default=low - margin)
    above = min((scores[split] for scores, split in splits if split < len(scores)), default=high + margin)
    return _shortest_between(float(below), float(above))


def _shortest_between(below: float, above: float) -> float:
    """The shortest decimal strictly between two numbers, or the upper one if they are adjacent floats."""
    texts = (f"{below / 2 + above / 2:.{digits}e}" for digits in range(17))
    return next((float(text) for text in texts if below < float(text) < above), float(above))


def _apart_from_start(task: Task, candidates: list[float]) -> list[float]:
    """The stops whose totals differ by no amount, or by several, from those at each group's or class's threshold."""
    stops, answers = np.array(candidates), task.answers(task.threshold)
    is_reached = answers == 0 if task.rows.binary else answers < len(task.labels)
    is_safe = np.ones(len(stops), bool)
    for reached, others in zip(*(_scores_with_amounts(task, rows) for rows in (is_reached, ~is_reached)), strict=True):
        changed = reached.total - reached.at_least(stops) + others.at_least(stops)
        is_safe &= (changed == 0) | (changed >= MIN_AMOUNTS)
    return list(stops[is_safe].tolist())


def _scores_with_amounts(task: Task, among: Mask | bool = True) -> list[Ranked]:
    """For each cost that is a column, the scores at which one of its amounts enters or leaves the total."""
    rows, found = task.rows, []
    for (actual, predicted), price in task.prices.items():
        if isinstance(price, str):
            assert isinstance(rows, Predictions) and rows.score is not None
            has_amount = (rows.actual == actual) & (rows.amounts(price) != 0) & among
            if not rows.binary:  # A row that never has an answer stays in its cell at every threshold.
                assert rows.predicted is not None
                no_answer = len(rows.classes)
                has_amount &= rows.predicted == predicted if predicted < no_answer else rows.predicted < no_answer
            found.append(Ranked.of(rows.score, None, has_amount))
    return found


def _select_stops(amounts: list[Ranked], start: list[float], candidates: Iterable[float]) -> Floats:
    """Keep the start, and then each candidate whose totals differ from its neighbours' by no amount or by several."""
    kept = sorted(start)
    for stop in candidates:
        index = bisect_left(kept, stop)
        neighbours = np.array([-np.inf, *kept[max(index - 1, 0) : index + 1], np.inf])
        differences = (np.abs(ranked.at_least(neighbours) - ranked.at_least(stop)) for ranked in amounts)
        reveals_amount = any(((difference > 0) & (difference < MIN_AMOUNTS)).any() for difference in differences)
        if not reveals_amount or _has_public_totals(amounts, stop, start):
            insort(kept, stop)
    return np.unique(kept)


def _has_public_totals(amounts: list[Ranked], stop: float, start: list[float]) -> bool:
    """Whether the stop's totals equal those at the start or of a constant answer, which the page shows anyway."""
    return any(
        all(ranked.at_least(stop) == ranked.at_least(shown) for ranked in amounts)
        for shown in (-np.inf, *start, np.inf)
    )
