"""Apply a threshold to scores. Each task validates its threshold, so a kind that it does not take is a bug here."""

from typing import assert_never

import numpy as np

from cutline.inputs.columns.arrays import Floats, Ints
from cutline.inputs.columns.labels import EncodedColumn
from cutline.thresholds.kinds import PerClass, PerGroup, PerLabel, Single, Threshold, Zone


def ends(threshold: Threshold) -> list[float]:
    """The positions that the threshold has on the shared score axis: none, one, or the two of a review zone."""
    match threshold:
        case None | PerLabel() | PerGroup() | PerClass():
            return []
        case Single(value):
            return [value]
        case Zone(low, high):
            return [low, high]
        case _:
            assert_never(threshold)


def all_values(threshold: Threshold) -> list[float]:
    """Every number in the threshold. A lazy table must be counted at each."""
    match threshold:
        case PerLabel(_, values) | PerGroup(_, values) | PerClass(_, values):
            return list(values)
        case None | Single() | Zone():
            return ends(threshold)
        case _:
            assert_never(threshold)


def is_zone(threshold: Threshold) -> bool:
    """Whether the threshold leaves a range of scores without an answer."""
    match threshold:
        case Zone():
            return True
        case None | Single() | PerLabel() | PerGroup() | PerClass():
            return False
        case _:
            assert_never(threshold)


def has_value_for_each(threshold: Threshold) -> bool:
    """Whether the threshold varies by label, group or class, and so has no position on the shared score axis."""
    match threshold:
        case PerLabel() | PerGroup() | PerClass():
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
        case None | Zone() | PerLabel() | PerGroup() | PerClass():
            raise unsupported(threshold)
        case _:
            assert_never(threshold)


def binary_answers(threshold: Threshold, score: Floats, groups: EncodedColumn | None = None) -> Ints:
    """Each row's answer: 0 for positive, 1 for negative, and 2 for no answer. Only `PerGroup` reads `groups`."""
    match threshold:
        case Single(value):
            return np.asarray(score < value).view(np.int8)
        case Zone(low, high):
            return np.asarray(2 * (score < high).view(np.int8) - (score < low).view(np.int8))
        case PerGroup():
            return np.asarray(score < row_thresholds(threshold, groups)).view(np.int8)
        case None | PerLabel() | PerClass():
            raise unsupported(threshold)
        case _:
            assert_never(threshold)


def row_thresholds(threshold: PerGroup, groups: EncodedColumn | None) -> Floats:
    """The threshold of each row's group. `check_per_group` has made sure that each group has one."""
    return np.array(threshold.values)[group_positions(threshold, groups)]


def group_positions(threshold: PerGroup, groups: EncodedColumn | None) -> Ints:
    """The position of each row's group among the threshold's groups."""
    assert groups is not None
    positions = {group: position for position, group in enumerate(threshold.groups)}
    return np.array([positions[group] for group in groups.values])[groups.codes]


def class_answers(threshold: Threshold, top: Ints, confidence: Floats, classes: int) -> Ints:
    """Each row's answer in a multi-class task: the code of its top class, or `classes` for no answer."""
    match threshold:
        case None:
            return top
        case Single(value):
            return np.where(confidence >= value, top, classes)
        case PerClass(_, values):  # A row that the model left unanswered has no top class, and stays unanswered.
            return np.where(confidence >= np.append(values, np.inf)[top], top, classes)
        case Zone() | PerLabel() | PerGroup():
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
        case Zone() | PerGroup() | PerClass():
            raise unsupported(threshold)
        case _:
            assert_never(threshold)


def unsupported(threshold: Threshold) -> TypeError:
    return TypeError(f"This task cannot apply the threshold {threshold!r}.")
