"""Finds the number with the fewest digits that gives the same counts as a threshold, for the page to show.

A threshold has one text wherever it appears. So on other rows it is never shorter than on those it was chosen on.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from cutline.counts.sweep import Sweep
from cutline.decision.operating_point import OperatingPoint, short_forms_of
from cutline.formatting import RELIABLE_DIGITS
from cutline.inputs.columns.arrays import Floats, Ints, Mask
from cutline.page.options import Options
from cutline.page.wording import threshold_text
from cutline.search.each import rows_by_top_class
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task
from cutline.thresholds.apply import all_values, ends, has_value_for_each
from cutline.thresholds.kinds import Threshold, in_brief, to_value

SHORT_DIGITS = 3  # A threshold with no more digits than this is always shown as it is.
TYPED_DIGITS = 8  # A given threshold with more digits than this was computed, not typed.
LARGEST_EXACT_POWER = 22  # No greater power of ten is exactly a float.


def shown_values(task: Task, thresholds: Floats, options: Options) -> Floats:
    """The number to show for each threshold. One that was chosen from the data is shortened, and a typed one is not.

    On a private page only the starting threshold is shortened, so that it does not reveal which stops are scores.
    """
    sweep = task.sweep
    is_start = np.isin(thresholds, ends(task.threshold))
    is_chosen = is_start if options.private else is_start | is_score(sweep, thresholds)
    limits = np.full(len(thresholds), np.nan)
    limits[is_start] = [_limit(task, sweep, value, options) for value in thresholds[is_start].tolist()]
    shown = thresholds.astype(float)
    shown[is_chosen] = shortest(
        sweep,
        thresholds[is_chosen],
        limits[is_chosen],
        is_tolerance=isinstance(task, Regression),
        private=options.private,
    )
    return shown


def shown_values_of_each(task: Task, threshold: Threshold, options: Options) -> Floats:
    """The number to show for each label's, group's or class's own threshold."""
    own_sweep, is_start, shown = _own_sweeps(task), threshold == task.threshold, []
    for code, value in enumerate(all_values(threshold)):
        sweep = own_sweep(code)
        limit = _limit(task, sweep, value, options) if is_start else np.nan
        shown.append(shortest(sweep, np.array([value]), np.array([limit]), private=options.private)[0])
    return np.array(shown)


def shown_start(task: Task, options: Options) -> list[tuple[float, float]]:
    """Each number of the task's threshold, with the number that its page shows for it."""
    threshold, values = task.threshold, all_values(task.threshold)
    if not values:
        return []
    if has_value_for_each(threshold):
        return list(zip(values, shown_values_of_each(task, threshold, options).tolist(), strict=True))
    return list(zip(values, shown_values(task, np.array(values), options).tolist(), strict=True))


def with_short_forms(point: OperatingPoint, task: Task) -> OperatingPoint:
    """Note in the point what a page of the rows that it was chosen on shows, for the pages of other rows."""
    chosen = replace(task, goal=None, explicit_threshold=point)
    return replace(point, _short_forms=agreed(shown_start(chosen, Options())))


def agreed(shown: Iterable[tuple[float, float]]) -> dict[float, float]:
    """For each threshold, one number that divides all the sets of rows as the threshold does.

    Every number between a threshold and its short form divides the rows alike, so the nearest short form suits all.
    """
    found: dict[float, float] = {}
    for exact, short in shown:
        found[exact] = sorted([exact, short, found.get(exact, short)])[1]
    return found


def _limit(task: Task, sweep: Sweep, value: float, options: Options) -> float:
    """How far a number of the starting threshold may be shortened, or NaN if only these rows limit that."""
    given = task.explicit_threshold
    if value in options.shown_thresholds:
        return options.shown_thresholds[value]
    if given is None:
        return np.nan
    if isinstance(given, OperatingPoint):
        if (short := short_forms_of(given).get(value)) is not None and not (options.private and task.is_tuned):
            return short
    elif _has_digits(np.array([value]), TYPED_DIGITS)[0]:
        return value
    # One that comes from unknown rows keeps its digits, since a shorter one might miss the goal on those.
    return np.nan if options.private or is_score(sweep, np.array([value]))[0] or task.is_tuned else value


def _own_sweeps(task: Task) -> Callable[[int], Sweep]:
    """The scores that each of several thresholds divides, by its position."""
    if isinstance(task, Multilabel):
        return lambda code: task.counts.sweeps[code]
    parts = rows_by_top_class(task) if isinstance(task, Multiclass) else dict(enumerate(task.parts("group").values()))
    return lambda code: parts.get(code, task).sweep


def starting_threshold_text(task: Task, options: Options) -> str:
    """The task's threshold, for a sentence or a table."""
    return in_brief(task.threshold, lambda value: threshold_text(shown_values(task, np.array([value]), options)[0]))


def full_threshold_text(task: Task, options: Options) -> str:
    """The same, but with the number of each label, group or class."""
    value = to_value(task.threshold)
    if not isinstance(value, dict):
        return starting_threshold_text(task, options)
    shown = shown_values_of_each(task, task.threshold, options)
    return ", ".join(f"{name}: {threshold_text(one)}" for name, one in zip(value, shown.tolist(), strict=True))


def shortest(
    sweep: Sweep, thresholds: Floats, limits: Floats, *, is_tolerance: bool = False, private: bool = False
) -> Floats:
    """For each threshold, the nearest of the numbers with the fewest significant digits that divide the rows alike.

    A threshold flags the scores that equal it, but a tolerance counts the errors that equal it with those below.
    The result lies between the threshold and its limit, unless that is NaN. With `private`, it is no row's score.
    """
    found = thresholds.astype(float)
    pending = np.flatnonzero(~_has_digits(found, SHORT_DIGITS))
    ranks = _scores_below(sweep, found, inclusive=is_tolerance)
    for digits in np.array_split(np.arange(1, RELIABLE_DIGITS + 1), 3):  # Few thresholds need the longer numbers.
        if not len(pending):
            break
        # Each row lists one threshold's candidates, the best first.
        values, limit = found[pending, None], limits[pending, None]
        candidates = np.stack(_neighbours(values, digits), axis=-1).reshape(len(pending), -1)
        is_same = _scores_below(sweep, candidates, inclusive=is_tolerance) == ranks[pending, None]
        is_same &= sweep.countable(candidates) == candidates
        is_same &= np.isnan(limit) | _is_between(candidates, values, limit)
        if private:
            is_same &= ~is_score(sweep, candidates)
        is_found = is_same.any(axis=1)
        found[pending[is_found]] = candidates[is_found, is_same[is_found].argmax(axis=1)]
        pending = pending[~is_found]
    return found


def decimals(integers: Floats, powers: Floats) -> Floats:
    """Each integer times ten to its power, as the float that the decimal would be read as."""
    scales = 10.0 ** np.minimum(np.abs(powers), LARGEST_EXACT_POWER)
    values = np.where(powers < 0, integers / scales, integers * scales)
    for i in np.flatnonzero(np.abs(powers) > LARGEST_EXACT_POWER):
        values.flat[i] = float(f"{integers.flat[i]:.0f}e{powers.flat[i]:.0f}")
    return values


def _neighbours(values: Floats, digits: Ints | int) -> tuple[Floats, Floats]:
    """The nearest number with this many significant digits, and the one on the value's other side."""
    powers = np.floor(np.log10(np.abs(values).clip(1e-290, 1e290))) - digits + 1
    scaled = values.clip(-1e290, 1e290) / 10.0**powers
    integers = scaled.round()
    nearest = decimals(integers, powers)
    return nearest, decimals(integers + np.where(nearest > values, -1, 1), powers)


def _is_between(values: Floats, one_end: Floats, other_end: Floats) -> Mask:
    return np.asarray((np.minimum(one_end, other_end) <= values) & (values <= np.maximum(one_end, other_end)))


def _has_digits(values: Floats, digits: int) -> Mask:
    return np.asarray((_neighbours(values, digits)[0] == values) | np.isinf(values))


def _scores_below(sweep: Sweep, thresholds: Floats, *, inclusive: bool) -> Floats:
    positives, negatives = (
        ranked.scores.searchsorted(thresholds, "right" if inclusive else "left")
        for ranked in (sweep.positives, sweep.negatives)
    )
    return np.asarray(positives + negatives)


def is_score(sweep: Sweep, thresholds: Floats) -> Mask:
    """Whether each threshold is a row's score, or the float just above the highest."""
    ties = _scores_below(sweep, thresholds, inclusive=True) - _scores_below(sweep, thresholds, inclusive=False)
    return np.asarray((ties > 0) | (thresholds == sweep.flag_nothing))
