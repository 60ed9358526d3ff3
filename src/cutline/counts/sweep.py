"""A binary task's counts at every threshold."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cutline.counts.cells import Cells
from cutline.counts.ranked import Ranked
from cutline.inputs.columns.arrays import Floats, Ints, Mask

FEW_POSITIVES = 1 / 8


@dataclass(frozen=True, eq=False)
class Corners:
    """The corners of the ROC curve, by ascending threshold. Between two corners only the false positives change."""

    thresholds: Floats  # The distinct scores of the positives.
    tp: Floats
    fp: Floats
    fp_above: Floats  # The false positives, without the negatives that tie with the threshold.

    @cached_property
    def hull(self) -> Ints:
        return upper_hull(self.fp, self.tp)


@dataclass(frozen=True, eq=False)
class Sweep:
    """The sorted scores of the positives and of the negatives, which give the counts at any threshold."""

    positives: Ranked
    negatives: Ranked

    @classmethod
    def of(cls, positive: Mask, score: Floats, weight: Floats | Ints | None) -> "Sweep":
        if weight is not None or np.count_nonzero(positive) > FEW_POSITIVES * len(score):
            return cls(Ranked.of(score, weight, positive), Ranked.of(score, weight, ~positive))
        # Sorting a few positives to the end is quicker than picking out the many negatives.
        positives, scores = np.flatnonzero(positive), score.copy()
        scores[positives] = np.inf
        scores.sort()
        negatives = len(scores) - len(positives)
        scores[negatives:] = np.sort(score[positives])
        return cls(Ranked(scores[negatives:], None), Ranked(scores[:negatives], None))

    @property
    def sides(self) -> tuple[Ranked, Ranked]:
        return self.positives, self.negatives

    def at(self, threshold: Any) -> Cells:
        """The cells at one threshold, or at an array of them."""
        return self.cells(self.positives.at_least(threshold), self.negatives.at_least(threshold))

    def cells(self, tp: Any, fp: Any) -> Cells:
        return Cells(tp, fp, self.positives.total - tp, self.negatives.total - fp)

    @property
    def extent(self) -> tuple[float, float]:
        """The lowest and the highest score."""
        sides = [side.scores for side in self.sides if len(side.scores)]
        return float(min(scores[0] for scores in sides)), float(max(scores[-1] for scores in sides))

    @property
    def flag_nothing(self) -> float:
        """The lowest threshold that is above every score."""
        return math.nextafter(self.extent[1], math.inf)

    @property
    def binned(self) -> bool:
        """Whether some of the scores stand for a bin of scores, as they can for a lazy table."""
        return False

    def countable(self, thresholds: Any) -> Any:
        """Move each threshold down to the nearest one at which the counts are exact. In memory, all are exact."""
        return thresholds

    def sample(self) -> list[Floats]:
        """For each class that has rows, a sorted sample that has the distribution of its scores."""
        return [side.scores for side in self.sides if len(side.scores)]

    def thresholds(self) -> Floats:
        """Every distinct score, ascending, and then the threshold that flags nothing."""
        merged = np.concatenate([self.positives.scores, self.negatives.scores, [self.flag_nothing]])
        merged.sort(kind="stable")  # A stable sort merges the two sorted runs in one pass.
        return merged[Ranked(merged, None).firsts()]

    @cached_property
    def corners(self) -> Corners:
        firsts = self.positives.firsts()
        # Without ties, arrays that would be equal are shared, to save memory.
        scores = self.positives.scores if len(firsts) == len(self.positives.scores) else self.positives.scores[firsts]
        counts = self.positives.from_position(firsts), *self.negatives.around(scores)
        tp, fp, fp_above = (np.asarray(count, np.float64) for count in counts)
        return Corners(scores, tp, fp, fp if np.array_equal(fp, fp_above) else fp_above)


def upper_hull(x: Floats, y: Floats) -> Ints:
    """The indices of the points on a curve's upper convex hull, where x and y both decrease.

    On the ROC curve, the lowest cost is at one of these points for any fixed costs.
    """
    kept = np.arange(len(x))
    while len(kept) > 2:
        dx, dy = np.diff(x), np.diff(y)
        convex = np.flatnonzero(np.concatenate([[True], dx[:-1] * dy[1:] > dy[:-1] * dx[1:], [True]]))
        if len(convex) == len(kept):
            break
        kept, x, y = kept[convex], x[convex], y[convex]
    return kept
