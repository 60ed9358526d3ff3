"""Each label's sorted scores, and those of all labels pooled."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from cutline.counts.order import sorted_with_order
from cutline.counts.ranked import Ranked
from cutline.counts.sweep import Sweep
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.inputs.indicator_matrix import IndicatorMatrix

MANY_SCORES = 1 << 23  # The sweeps of this many take 67 MB, or 200 MB with weights.
POOLED_BATCH, SAMPLE_STEP = 1 << 18, 512


@dataclass(frozen=True, eq=False)
class LabelSweeps:
    """A sweep is in float64, and with weights it holds three numbers for each score.

    Many such sweeps would take several times the memory of the scores, so they are made again for each use.
    """

    actual: IndicatorMatrix
    score: Floats  # One column for each label, in float32 or float64.
    weight: Any
    input_rows: int  # The rows of all groups or folds together, whose sweeps would add up.
    _kept: dict[int, Sweep] = field(default_factory=dict)
    _orders: dict[int, list[Ints]] = field(default_factory=dict)  # With weights, these save sorting again.

    @property
    def are_kept(self) -> bool:
        is_small = self.input_rows * len(self) < MANY_SCORES
        return is_small or (self.weight is None and self.score.dtype == np.float64)

    def __len__(self) -> int:
        return len(self.score.T)

    def __iter__(self) -> Iterator[Sweep]:
        return (self[code] for code in range(len(self)))

    def __getitem__(self, code: int) -> Sweep:
        if code in self._kept:
            return self._kept[code]
        score = np.asarray(self.score[:, code], np.float64)
        if code in self._orders:
            return Sweep(*(Ranked.of_order(score, self.weight, rows.astype(np.intp)) for rows in self._orders[code]))
        sweep = Sweep.of(self.actual.column(code), score, self.weight)
        if self.are_kept:
            self._kept[code] = sweep
        elif self.weight is not None:
            narrow = np.min_scalar_type(len(score))
            self._orders[code] = [np.asarray(side.rows, narrow) for side in sweep.sides]
        return sweep

    def pooled(self) -> Sweep:
        """The scores are first divided into ranges, so that each stays in the processor's cache while it is sorted."""
        sample, actual = self.score[::SAMPLE_STEP], self.actual[np.arange(0, len(self.score), SAMPLE_STEP)]
        step = max(POOLED_BATCH // SAMPLE_STEP, len(self))
        edges = [np.sort(scores, axis=None)[step::step] for scores in (sample[actual.row, actual.label], sample)]
        cuts = [list(map(_cuts, sweep.sides, edges)) for sweep in self]
        pools = [_Pool(np.array(own), self.weight) for own in zip(*cuts, strict=True)]
        for code, sweep in enumerate(self):
            for pool, side in zip(pools, sweep.sides, strict=True):
                pool.add(code, side)
        return Sweep(*(pool.ranked() for pool in pools))


def _cuts(side: Ranked, edges: Floats) -> Ints:
    return np.concatenate([[0], side.scores.searchsorted(edges), [len(side.scores)]])


class _Pool:
    """The positives or the negatives of all labels. `cuts` says where each range starts in each label's scores."""

    def __init__(self, cuts: Ints, weight: Any) -> None:
        self.cuts, self.weight, self.ends = cuts, weight, cuts.sum(axis=0)
        sizes = np.diff(cuts)
        self.starts = self.ends[:-1] + sizes.cumsum(axis=0) - sizes
        self.scores = np.empty(self.ends[-1])
        self.weights = None if weight is None else np.zeros(self.ends[-1] + 1, np.result_type(weight, np.intp))

    def add(self, code: int, side: Ranked) -> None:
        weights = None if self.weight is None else self.weight[side.rows]
        for start, (low, high) in zip(self.starts[code].tolist(), pairwise(self.cuts[code].tolist()), strict=True):
            self.scores[start : start + high - low] = side.scores[low:high]
            if self.weights is not None and weights is not None:
                self.weights[start : start + high - low] = weights[low:high]

    def ranked(self) -> Ranked:
        """Sort each range. From the top down, the weights are replaced by their cumulative sums."""
        for end, start in pairwise(self.ends[::-1]):
            scores = self.scores[start:end]
            if self.weights is None:
                scores.sort()
            else:
                scores[:], order = sorted_with_order(scores)
                weights = np.append(self.weights[start:end][order], self.weights[end])
                self.weights[start : end + 1] = weights[::-1].cumsum()[::-1]
        return Ranked(self.scores, self.weights)
