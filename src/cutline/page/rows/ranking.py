"""Finds the first few rows in some order without sorting all rows."""

import numpy as np

from cutline.inputs.columns.arrays import Floats, Ints, Mask

SAMPLE_STEP = 50


def lowest(positions: Ints, keys: Floats, count: int) -> Ints:
    """The `count` positions with the lowest keys, in order. Among equal keys, the earlier row comes first."""
    if len(keys) > count:
        near = keys <= np.partition(keys, count - 1)[count - 1]
        positions, keys = positions[near], keys[near]
    return positions[np.argsort(keys, kind="stable")[:count]]


def highest_and_lowest(inside: Mask, score: Floats, count: int) -> list[Ints]:
    """Of the rows `inside`, the `count` with the highest scores, and the `count` with the lowest."""
    sample = np.sort(score[::SAMPLE_STEP][inside[::SAMPLE_STEP]])
    high = low = inside
    if len(sample) >= count > 0:  # The rows that are wanted lie at least as far out as those of a sample.
        high, low = inside & (score >= sample[-count]), inside & (score <= sample[count - 1])
    highest_rows, lowest_rows = np.flatnonzero(high), np.flatnonzero(low)
    return [lowest(highest_rows, -score[highest_rows], count), lowest(lowest_rows, score[lowest_rows], count)]


def lowest_in_each(groups: Ints, keys: Floats | None, count: int) -> tuple[Ints, Ints]:
    """The positions of each group's `count` lowest keys, and their ranks within the group."""
    keys = np.zeros(len(groups)) if keys is None else keys
    order = np.arange(len(groups))
    if len(groups) > 10 * count:
        # Once the first tenth of the rows has filled a group, only later rows with a lower key can enter it.
        tenth = len(groups) // 10
        early, ranks = lowest_in_each(groups[:tenth], keys[:tenth], count)
        last = early[ranks == count - 1]
        full, limit = np.zeros(int(groups.max()) + 1, bool), np.zeros(int(groups.max()) + 1)
        full[groups[last]], limit[groups[last]] = True, keys[last]
        later = ~full[groups[tenth:]] | (keys[tenth:] < limit[groups[tenth:]])
        order = np.append(early, tenth + np.flatnonzero(later))
    order = order[np.lexsort((keys[order], groups[order]))]
    ranks = np.arange(len(order)) - groups[order].searchsorted(groups[order])
    return order[ranks < count], ranks[ranks < count]
