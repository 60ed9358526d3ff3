"""Sorted scores, which answer "how many at or above this threshold?" by binary search."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.inputs.arrays import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Ranked:
    scores: Floats  # Ascending.
    tails: Floats | Ints | None  # The weight from each position to the top, and a last 0. None: weights of 1.

    @classmethod
    def of(cls, score: Floats, weight: Floats | Ints | None, rows: Mask | Ints) -> "Ranked":
        scores = score[rows]
        if weight is None:
            scores.sort()
            return cls(scores, None)
        order = scores.argsort()
        return cls.in_order(scores[order], weight[rows][order])

    @classmethod
    def in_order(cls, scores: Floats, weight: Floats | Ints | None) -> "Ranked":
        return cls(scores, None if weight is None else np.append(weight[::-1].cumsum()[::-1], 0))

    def scaled(self, factor: float) -> "Ranked":
        return Ranked(self.scores, factor * self.from_position(np.arange(len(self.scores) + 1)))

    @property
    def total(self) -> Any:
        return self.from_position(0)

    def from_position(self, position: Any) -> Any:
        return len(self.scores) - position if self.tails is None else self.tails[position]

    def at_least(self, threshold: Any) -> Any:
        if np.size(threshold) < 1_000:
            return self.from_position(self.scores.searchsorted(threshold))
        # Many thresholds come in batches of neighbours, whose few scores stay in the processor's cache.
        start, end = self.scores.searchsorted([np.min(threshold), np.max(threshold)])
        return self.from_position(start + self.scores[start:end].searchsorted(threshold))

    def above(self, threshold: Any) -> Any:
        return self.from_position(self.scores.searchsorted(threshold, "right"))

    def firsts(self) -> Ints:
        """The position at which each distinct score starts."""
        return np.flatnonzero(np.diff(self.scores, prepend=-np.inf))
