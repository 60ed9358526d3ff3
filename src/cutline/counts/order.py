"""Finds the order of many scores."""

import numpy as np

from cutline.inputs.columns.arrays import Floats, Ints

FEW = 10_000
LARGEST = np.finfo(np.float64).max


def sorted_with_order(scores: Floats) -> tuple[Floats, Ints]:
    """The scores in ascending order, and the position that each came from.

    NumPy's `sort` is several times faster than its `argsort`. So each score's last bits are replaced by its position
    before sorting. The few scores that differ only in those bits are put right afterwards.
    """
    if len(scores) < FEW:
        order = scores.argsort()
        return scores[order], order
    position_bits = 2 ** len(scores).bit_length() - 1
    keys = np.clip(scores, -LARGEST, LARGEST, dtype=np.float64).view(np.int64)
    keys &= ~position_bits
    keys |= np.arange(len(scores))
    keys.view(np.float64).sort()
    keys &= position_bits
    ordered = scores.take(keys)
    if (ordered[1:] >= ordered[:-1]).all():
        return ordered, keys
    corrected = ordered.argsort(kind="stable")  # A stable sort is quick if nearly all are in order.
    return ordered.take(corrected), keys.take(corrected)
