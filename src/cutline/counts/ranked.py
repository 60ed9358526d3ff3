"""Sorted scores, which answer "how many at or above this threshold?" by binary search."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from cutline.counts.order import sorted_with_order
from cutline.inputs.columns.arrays import Floats, Ints, Mask, batches

SEARCH_BATCH = 2_048
POOLED_BATCH, SAMPLE_STEP = 1 << 17, 512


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
        order = positions[scores.argsort()]
        return cls(score.take(order), _tails(weight.take(order)), order)

    @classmethod
    def in_order(cls, scores: Floats, weight: Floats | Ints | None) -> "Ranked":
        return cls(scores, None if weight is None else _tails(weight))

    @classmethod
    def pooled(cls, parts: Sequence["Ranked"], weight: Floats | Ints | None) -> "Ranked":
        """The scores of several parts together. Each part ranks some of the rows that have these weights.

        One range of scores is gathered and sorted at a time, so that it stays in the processor's cache.
        """
        sample = np.sort(np.concatenate([part.scores[::SAMPLE_STEP] for part in parts]))
        step = max(POOLED_BATCH // SAMPLE_STEP, len(parts))
        cuts = [[0, *part.scores.searchsorted(sample[step::step]).tolist(), len(part.scores)] for part in parts]
        ends = np.sum(cuts, axis=0)
        scores = np.empty(ends[-1])
        weights = None if weight is None else np.empty(ends[-1], weight.dtype)
        for i, (start, end) in enumerate(pairwise(ends)):
            pieces = [(part, slice(own[i], own[i + 1])) for part, own in zip(parts, cuts, strict=True)]
            gathered = np.concatenate([part.scores[piece] for part, piece in pieces], out=scores[start:end])
            if weight is None or weights is None:
                gathered.sort()
            else:
                rows = np.concatenate([np.asarray(part.rows)[piece] for part, piece in pieces])
                gathered[:], order = sorted_with_order(gathered)
                weights[start:end] = weight[rows[order]]
        return cls.in_order(scores, weights)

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
