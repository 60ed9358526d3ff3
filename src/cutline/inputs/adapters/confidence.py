"""Interpret a score that comes with the predicted labels of two classes, and find the threshold that they imply."""

import math

import numpy as np

from cutline.errors import Message, input_error
from cutline.inputs.columns.arrays import Floats, Mask
from cutline.inputs.probabilities import are_probabilities

CHANCE_ODDS = 1_000  # An order that arises by chance less than once in this many times is taken to have a cause.


def is_confidence(score: Floats, flagged: Mask) -> bool:
    """Whether the score is that of the predicted class, as opposed to that of the positive class.

    A confidence lies from 0.5 to 1. A score of the positive class is higher for every flagged row than for any other.
    """
    high, low = score[flagged], score[~flagged]
    in_range = bool(score.min() >= 0.5 and are_probabilities(0.5, score.max()))
    if not _is_ordered(low, high):
        return in_range
    distinct = [min(len(np.unique(side)), CHANCE_ODDS) for side in (low, high)]
    return in_range and math.comb(sum(distinct), distinct[0]) < CHANCE_ODDS


def implied_threshold(score: Floats, flagged: Mask) -> float:
    """The threshold on the positive class's score that gives these predicted labels: 0.5 or 0 if either one does."""
    high, low = score[flagged], score[~flagged]
    if not _is_ordered(low, high):
        fix = Message("Pass {score} or {predicted}, or leave {positive:name} out to keep both as they are.")
        if score.min() >= 50 and score.max() <= 100:
            fix = "If it is a confidence in percent, divide it by 100. " + fix
        raise input_error(
            "predicted",
            "in a binary task the threshold makes the predictions, and none gives these labels. "
            "The score is neither that of the positive class nor a confidence from 0.5 to 1 in the predicted class.",
            fix,
        )
    highest_unflagged, lowest_flagged = float(low.max(initial=-np.inf)), float(high.min(initial=np.inf))
    for usual in (0.5, 0.0):
        if highest_unflagged < usual <= lowest_flagged:
            return usual
    return lowest_flagged if len(high) else math.nextafter(highest_unflagged, math.inf)


def _is_ordered(low: Floats, high: Floats) -> bool:
    """Whether no low score exceeds a high one. A tie is allowed, because rounding may cause one at the threshold."""
    return bool(low.max(initial=-np.inf) <= high.min(initial=np.inf))
