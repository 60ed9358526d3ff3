"""A multi-label task's counts: each label's cells, and the rows that miss one label while they add another."""

from itertools import permutations
from typing import Any

import numpy as np

from cutline.counts.ranked import Ranked
from cutline.inputs.columns.arrays import Floats
from cutline.tasks.multilabel import Multilabel

MOST_SWAPS = 240  # Every pair of 16 labels.


def swapped(task: Multilabel) -> list[tuple[int, int]]:
    """The pairs of labels that the page follows: all of a few; of many, the commonest at the start."""
    size = len(task.labels)
    if size * (size - 1) <= MOST_SWAPS:
        return [(missed, added) for missed, added in permutations(range(size), 2)]
    pairs = task.pairs(task.threshold)
    worst = np.argsort(-pairs.count, kind="stable")[:MOST_SWAPS]
    return list(zip(pairs.actual[worst].tolist(), pairs.predicted[worst].tolist(), strict=True))


def swaps_at(task: Multilabel, thresholds: Floats) -> dict[tuple[int, int], Any]:
    """A row swaps two labels at the thresholds above the missed one's score, and up to the added one's."""
    rows, found = task.rows, {}
    assert rows.score is not None
    for missed, added in swapped(task):
        inside = rows.actual.rows_of(missed)
        inside = inside[~rows.actual.column(added)[inside] & (rows.score[inside, added] > rows.score[inside, missed])]
        if len(inside):
            counts = [
                np.subtract(
                    *(Ranked.of(rows.score[:, one], weight, inside).at_least(thresholds) for one in (added, missed))
                )
                for weight in (rows.weight, None)
            ]
            found[missed, added] = counts[0] * (counts[1] > 0)  # Weights leave crumbs where no row is.
    return found
