"""Sorted scores, which answer "how many at or above this threshold?" by binary search."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cutline.inputs.columns.arrays import Floats, Ints, Mask, batches

NEIGHBOURS = 2_048


@dataclass(frozen=True, eq=False)
class Ranked:
    scores: Floats  # Ascending.
    tails: Floats | Ints | None  # The weight from each position to the top, and a last 0. None: weights of 1.
    rows: Ints | None = None  # Where each score came from, if weights had to follow it.

    @classmethod
    def of(cls, score: Floats, weight: Floats | Ints | None, rows: Mask | Ints) -> "Ranked":
        scores = score[rows]
        if weight is None:
            scores.sort()
            return cls(scores, None)
        positions: Any = np.flatnonzero(rows) if rows.dtype == bool else rows
        order = positions[scores.argsort()]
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
        return self.from_position(self._under(threshold))

    def above(self, threshold: Any) -> Any:
        return self.from_position(self.scores.searchsorted(threshold, "right"))

    def around(self, thresholds: Floats) -> tuple[Any, Any]:
        """`at_least` and `above`. Only a threshold that ties with a score takes a second search."""
        places = self._under(thresholds)
        at_least = self.from_position(places)
        if len(self.scores):
            tied = np.flatnonzero(self.scores.take(places, mode="clip") == thresholds)
            with np.errstate(over="ignore"):  # The float after the largest is infinity, which serves as well.
                places[tied] = self._under(np.nextafter(thresholds[tied], np.inf))
        return at_least, self.from_position(places)

    def firsts(self) -> Ints:
        """The position at which each distinct score starts."""
        starts = np.ones(len(self.scores), bool)
        starts[1:] = self.scores[1:] != self.scores[:-1]
        return np.flatnonzero(starts)

    def _under(self, threshold: Any) -> Any:
        """How many scores lie under it. Many thresholds come in order, so a batch has few scores to search."""
        if np.size(threshold) < NEIGHBOURS:
            return self.scores.searchsorted(threshold)
        places = np.empty(len(threshold), np.intp)
        for batch in batches(len(threshold), NEIGHBOURS):
            near = np.asarray(threshold[batch])
            start, end = self.scores.searchsorted([near.min(), near.max()])
            places[batch] = start + self.scores[start:end].searchsorted(near)
        return places


def _tails(weight: Any) -> Any:
    tails = np.zeros(len(weight) + 1, np.result_type(weight, np.intp))
    weight[::-1].cumsum(out=tails[-2::-1])
    return tails
