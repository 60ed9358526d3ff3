"""Apply a threshold to scores. Each task validates its threshold, so a kind that it does not take is a bug here."""

from typing import assert_never

import numpy as np

from cutline.inputs.columns.arrays import Floats, Ints
from cutline.thresholds.kinds import PerLabel, Single, Threshold, Zone


def ends(threshold: Threshold) -> list[float]:
    """The positions that the threshold has on the shared score axis: none, one, or the two of a review zone."""
    match threshold:
        case None | PerLabel():
            return []
        case Single(value):
            return [value]
        case Zone(low, high):
            return [low, high]
        case _:
            assert_never(threshold)


def is_zone(threshold: Threshold) -> bool:
    """Whether the threshold leaves a range of scores without an answer."""
    match threshold:
        case Zone():
            return True
        case None | Single() | PerLabel():
            return False
        case _:
            assert_never(threshold)


def is_per_label(threshold: Threshold) -> bool:
    """Whether the threshold varies by label, and so has no position on the shared score axis."""
    match threshold:
        case PerLabel():
            return True
        case None | Single() | Zone():
            return False
        case _:
            assert_never(threshold)


def single_value(threshold: Threshold) -> float:
    """The number, where only a single threshold can occur."""
    match threshold:
        case Single(value):
            return value
        case None | Zone() | PerLabel():
            raise unsupported(threshold)
        case _:
            assert_never(threshold)


def binary_answers(threshold: Threshold, score: Floats) -> Ints:
    """Each row's answer: 0 for positive, 1 for negative, and 2 for no answer."""
    match threshold:
        case Single(value):
            return np.asarray(score < value).view(np.int8)
        case Zone(low, high):
            return np.asarray(2 * (score < high).view(np.int8) - (score < low).view(np.int8))
        case None | PerLabel():
            raise unsupported(threshold)
        case _:
            assert_never(threshold)


def label_thresholds(threshold: Threshold, labels: int) -> Floats | None:
    """The threshold of each label of a multi-label task."""
    match threshold:
        case None:
            return None
        case Single(value):
            return np.full(labels, value, np.float64)
        case PerLabel(_, values):
            return np.array(values)
        case Zone():
            raise unsupported(threshold)
        case _:
            assert_never(threshold)


def unsupported(threshold: Threshold) -> TypeError:
    return TypeError(f"This task cannot apply the threshold {threshold!r}.")
