"""Sorted scores, which answer "how many at or above this threshold?" by binary search."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cutline.inputs.columns.arrays import Floats, Ints, Mask, batches

SEARCH_BATCH = 2_048


@dataclass(frozen=True, eq=False)
class Ranked:
    scores: Floats  # Ascending.
    # The cumulative weight from each position to the top, followed by 0. It is None if every weight is 1.
    tails: Floats | Ints | None
    rows: Ints | None = None  # The row of each score. It is kept only if there are weights.

    @classmethod
    def of(cls, score: Floats, weight: Floats | Ints | None, rows: Mask | Ints) -> "Ranked":
        scores = score[rows]
        if weight is None:
            scores.sort()
            return cls(scores, None)
        positions: Any = np.flatnonzero(rows) if rows.dtype == bool else rows
        return cls.of_order(score, weight, positions[scores.argsort()])

    @classmethod
    def of_order(cls, score: Floats, weight: Floats | Ints, order: Ints) -> "Ranked":
        """`order` lists the rows by ascending score."""
        return cls(score.take(order), _tails(weight.take(order)), order)

    @classmethod
    def in_order(cls, scores: Floats, weight: Floats | Ints | None) -> "Ranked":
        return cls(scores, None if weight is None else _tails(weight))

    def scaled(self, factor: float) -> "Ranked":
        return replace(self, tails=factor * self.from_position(np.arange(len(self.scores) + 1)))

    @property
    def total(self) -> Any:
        return self.from_position(0)

    def from_position(self, position: Any) -> Any:
        return len(self.scores) - position if self.tails is None else self.tails[position]

    def at_least(self, threshold: Any) -> Any:
        return self.from_position(self._count_below(threshold))

    def above(self, threshold: Any) -> Any:
        return self.from_position(self.scores.searchsorted(threshold, "right"))

    def around(self, thresholds: Floats) -> tuple[Any, Any]:
        """Return both `at_least` and `above`. Only a threshold that ties with a score needs a second search."""
        positions = self._count_below(thresholds)
        at_least = self.from_position(positions)
        if len(self.scores):
            tied = np.flatnonzero(self.scores.take(positions, mode="clip") == thresholds)
            # The float after the largest one is infinity, which is a valid threshold here.
            with np.errstate(over="ignore"):
                positions[tied] = self._count_below(np.nextafter(thresholds[tied], np.inf))
        return at_least, self.from_position(positions)

    def firsts(self) -> Ints:
        """The position at which each distinct score starts."""
        starts = np.ones(len(self.scores), bool)
        starts[1:] = self.scores[1:] != self.scores[:-1]
        return np.flatnonzero(starts)

    def _count_below(self, threshold: Any) -> Any:
        """Count the scores below the threshold.

        Large arrays of thresholds are usually sorted, so each batch searches only a short range of the scores.
        """
        if np.size(threshold) < SEARCH_BATCH:
            return self.scores.searchsorted(threshold)
        positions = np.empty(len(threshold), np.intp)
        for batch in batches(len(threshold), SEARCH_BATCH):
            nearby = np.asarray(threshold[batch])
            start, end = self.scores.searchsorted([nearby.min(), nearby.max()])
            positions[batch] = start + self.scores[start:end].searchsorted(nearby)
        return positions


def in_ascending_order(thresholds: Floats) -> tuple[Floats, Ints | slice]:
    """The sorted thresholds, and the index that puts results for them back in the given order."""
    if (thresholds[1:] >= thresholds[:-1]).all():
        return thresholds, slice(None)
    order = thresholds.argsort()
    return thresholds[order], order.argsort()


def _tails(weight: Any) -> Any:
    tails = np.zeros(len(weight) + 1, np.result_type(weight, np.intp))
    weight[::-1].cumsum(out=tails[-2::-1])
    return tails
