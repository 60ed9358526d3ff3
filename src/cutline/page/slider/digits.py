"""Finds the number with the fewest digits that gives the same counts as a threshold, for the page to show."""

import numpy as np

from cutline.counts.sweep import Sweep
from cutline.decision.operating_point import OperatingPoint
from cutline.formatting import RELIABLE_DIGITS
from cutline.inputs.columns.arrays import Floats, Mask
from cutline.page.wording import threshold_text
from cutline.search.each import rows_by_top_class
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task
from cutline.thresholds.apply import ends
from cutline.thresholds.kinds import in_brief

SHORT_DIGITS = 3  # A threshold with no more digits than this is always shown as it is.
TYPED_DIGITS = 8  # A given threshold with more digits than this was computed, not typed.
LARGEST_EXACT_POWER = 22  # No greater power of ten is exactly a float.


def shown_values(task: Task, thresholds: Floats, *, private: bool = False) -> Floats:
    """The number to show for each threshold. One that was chosen from the data is shortened, and a typed one is not.

    With `private`, only the starting threshold is shortened, so that the page does not reveal which stops are scores.
    """
    sweep = task.sweep
    is_start = np.isin(thresholds, ends(task.threshold))
    is_chosen = np.zeros(len(thresholds), bool) if private else is_score(sweep, thresholds)
    is_chosen[is_start] = ~_was_typed(task, thresholds[is_start])
    shown = thresholds.astype(float)
    shown[is_chosen] = shortest(
        sweep, thresholds[is_chosen], is_tolerance=isinstance(task, Regression), private=private
    )
    return shown


def shown_values_of_each(task: Task, thresholds: Floats, *, is_start: bool, private: bool) -> Floats:
    """The number to show for each label's, group's or class's own threshold."""
    shown = thresholds.astype(float)
    is_typed = _was_typed(task, thresholds) & is_start
    sweeps = _own_sweeps(task)
    for code in np.flatnonzero(~is_typed).tolist():
        shown[code] = shortest(sweeps.get(code, task.sweep), thresholds[[code]], private=private)[0]
    return shown


def _own_sweeps(task: Task) -> dict[int, Sweep]:
    """The scores that each of several thresholds divides, by its position."""
    if isinstance(task, Multilabel):
        return {code: task.counts.binary(code).sweep for code in range(len(task.labels))}
    if isinstance(task, Multiclass):
        return {code: part.sweep for code, part in rows_by_top_class(task).items()}
    return {code: part.sweep for code, part in enumerate(task.parts("group").values())}


def starting_threshold_text(task: Task, *, private: bool) -> str:
    """The task's threshold, for a sentence or a table."""
    return in_brief(
        task.threshold, lambda value: threshold_text(shown_values(task, np.array([value]), private=private)[0])
    )


def shortest(sweep: Sweep, thresholds: Floats, *, is_tolerance: bool = False, private: bool = False) -> Floats:
    """For each threshold, the nearest of the numbers with the fewest significant digits that divide the rows alike.

    A threshold flags the scores that equal it, but a tolerance counts the errors that equal it with those below.
    With `private`, no threshold is shortened to a row's score.
    """
    found = thresholds.astype(float)
    pending = np.flatnonzero(~_has_digits(found, SHORT_DIGITS))
    ranks = _scores_below(sweep, found, inclusive=is_tolerance)
    for digits in range(1, RELIABLE_DIGITS + 1):
        # The number on the far side is tried only if the nearer one would change the counts.
        for far_side in (False, True):
            candidates = _rounded(found[pending], digits, far_side=far_side)
            is_same = _scores_below(sweep, candidates, inclusive=is_tolerance) == ranks[pending]
            is_same &= sweep.countable(candidates) == candidates
            if private:
                is_same &= ~is_score(sweep, candidates)
            found[pending[is_same]] = candidates[is_same]
            pending = pending[~is_same]
        if not len(pending):
            break
    return found


def decimals(integers: Floats, powers: Floats) -> Floats:
    """Each integer times ten to its power, as the float that the decimal would be read as."""
    scales = 10.0 ** np.minimum(np.abs(powers), LARGEST_EXACT_POWER)
    values = np.where(powers < 0, integers / scales, integers * scales)
    for i in np.flatnonzero(np.abs(powers) > LARGEST_EXACT_POWER):
        values[i] = float(f"{integers[i]:.0f}e{powers[i]:.0f}")
    return values


def _rounded(values: Floats, digits: int, *, far_side: bool = False) -> Floats:
    """Round to this many significant digits or, with `far_side`, to the neighbour on the value's other side."""
    powers = np.floor(np.log10(np.abs(values).clip(1e-290, 1e290))) - digits + 1
    scaled = values.clip(-1e290, 1e290) / 10.0**powers
    integers = scaled.round()
    if far_side:
        integers += np.where(decimals(integers, powers) > values, -1, 1)
    return decimals(integers, powers)


def _has_digits(values: Floats, digits: int) -> Mask:
    return np.asarray((_rounded(values, digits) == values) | np.isinf(values))


def _was_typed(task: Task, thresholds: Floats) -> Mask:
    is_given = task.explicit_threshold is not None and not isinstance(task.explicit_threshold, OperatingPoint)
    return _has_digits(thresholds, TYPED_DIGITS) & is_given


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
