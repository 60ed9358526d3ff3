"""Counts a multi-label task's swaps: the rows in which the model misses one label and wrongly adds another."""

from itertools import permutations
from typing import Any

import numpy as np

from cutline.counts.pairs import Pairs
from cutline.counts.ranked import Ranked
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.tasks.multilabel import Multilabel

MAX_SWAPS = 240  # Enough for every ordered pair of 16 labels.


def swapped(task: Multilabel) -> list[tuple[int, int]]:
    """The (missed, added) pairs that the page tracks: all of them, or the most common at the starting threshold."""
    size = len(task.labels)
    if size * (size - 1) <= MAX_SWAPS:
        return [(missed, added) for missed, added in permutations(range(size), 2)]
    return task.cached_at("most common swaps", task.threshold, lambda: _most_common(task.pairs(task.threshold)))


def _most_common(pairs: Pairs) -> list[tuple[int, int]]:
    most_common = np.argsort(-pairs.count, kind="stable")[:MAX_SWAPS]
    return list(zip(pairs.actual[most_common].tolist(), pairs.predicted[most_common].tolist(), strict=True))


def swaps_at(task: Multilabel, thresholds: Floats) -> dict[tuple[int, int], Any]:
    """A row swaps two labels at the thresholds above the missed label's score and up to the added label's score."""
    rows, score = task.rows, task.rows.score
    assert score is not None

    def count(missed: int, added: int, positions: Ints, weight: Floats | Ints | None) -> Any:
        with_added = Ranked.of(score[:, added], weight, positions).at_least(thresholds)
        with_both = Ranked.of(score[:, missed], weight, positions).at_least(thresholds)
        return with_added - with_both

    swaps = {}
    for missed, added in swapped(task):
        positions = rows.actual.rows_of(missed)
        can_swap = ~rows.actual.column(added)[positions] & (score[positions, added] > score[positions, missed])
        positions = positions[can_swap]
        if len(positions):
            counts = count(missed, added, positions, None)
            if rows.weight is not None:
                # A difference of summed weights can leave a rounding error where there are no rows.
                counts = np.where(counts > 0, count(missed, added, positions, rows.weight), 0)
            swaps[missed, added] = counts
    return swaps
