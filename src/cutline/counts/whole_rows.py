"""The per-row multi-label sums, exact matches and sample F1, at every shared threshold."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from cutline.counts.binning import Binning
from cutline.counts.ranked import Ranked, in_ascending_order
from cutline.inputs.columns.arrays import Floats, batches
from cutline.inputs.indicator_matrix import IndicatorMatrix

FEW_THRESHOLDS_A_LABEL = 3
BATCH_CELLS = 1 << 17  # The arrays for this many scores stay in the processor's cache.


@dataclass(frozen=True, eq=False)
class WholeRows:
    actual: IndicatorMatrix
    score: Floats  # One row for each row and one column for each label.
    weight: Any
    squares: Any

    def exact(self, thresholds: Floats, squared: bool = False) -> Any:
        """Count the exact matches: the rows where every true label passes the threshold and no false label does."""
        all_found, with_false_label = self._exact_squares if squared and self.squares is not None else self._exact
        return np.maximum(all_found.at_least(thresholds) - with_false_label.at_least(thresholds), 0)

    def row_f1(self, thresholds: Floats) -> Floats:
        """The sum of the rows' F1 at each threshold."""
        ascending, given_order = in_ascending_order(thresholds)
        is_few = len(thresholds) <= FEW_THRESHOLDS_A_LABEL * self.score.shape[1]
        sums = self._row_f1_by_counting(ascending) if is_few else self._row_f1_by_sorting(ascending)
        total = len(self.score) if self.weight is None else self.weight.sum()
        return sums.clip(0, total, out=sums)[given_order]  # Rounding can take a sum just past either end.

    def _row_f1_by_counting(self, ascending: Floats) -> Floats:
        """Count each row's labels at each threshold. With few thresholds, that beats sorting each row's scores."""
        sums, labels, binning = np.zeros(len(ascending)), self.score.shape[1], Binning(ascending)
        one = np.min_scalar_type(2 * labels).type(1)  # Small counters stay in the processor's cache.
        for batch in batches(len(self.score), max(BATCH_CELLS // labels, 256)):
            actual, score = self.actual.between(batch), self.score[batch].T
            rows, true = len(actual), actual.sizes
            # For each threshold and row, the first count is of the true and the predicted labels together, and the
            # second is of those found. A row with no true label has found none, whatever that is divided by.
            counts = np.zeros((len(ascending) + 1, 2, rows), one.dtype)
            counts[-1, 0] = np.maximum(true, 1)
            places = binning.of(score.ravel()).reshape(score.shape) * np.intp(2 * rows)
            places += np.arange(rows)
            np.add.at(counts.ravel(), places.ravel(), one)
            np.add.at(counts.ravel(), places[actual.label, actual.row] + rows, one)
            for higher, lower in pairwise(counts.reshape(len(counts), -1)[::-1]):
                lower += higher
            together, found = counts[1:].swapaxes(0, 1)
            weight = np.ones(rows) if self.weight is None else self.weight[batch]
            sums += (together[:, true == 0] == 1) @ weight[true == 0]
            sums += 2 * ((found / together) @ weight)
        return sums

    def _row_f1_by_sorting(self, ascending: Floats) -> Floats:
        """Add up the change in a row's F1 as each of its scores passes the threshold."""
        changes, labels = np.zeros(len(ascending) + 1), self.score.shape[1]
        ranks, binning = np.arange(1.0, labels + 1), Binning(ascending)
        for batch in batches(len(self.score), max(BATCH_CELLS // labels, 1)):
            actual, score = self.actual.between(batch), self.score[batch].T
            # A key holds the number of thresholds that a score misses, and in its last bit whether the label is true.
            missed = (len(ascending) - binning.of(score.ravel())).reshape(score.shape).T
            keys = np.ascontiguousarray(missed, np.int32) << 1
            keys[actual.row, actual.label] |= 1
            keys.sort(axis=1)
            half_f1 = (keys & 1).cumsum(axis=1, dtype=np.int32) / (actual.sizes[:, None] + ranks)
            steps = np.diff(half_f1, prepend=(actual.sizes[:, None] == 0) / 2)
            if self.weight is not None:
                steps *= self.weight[batch, None]
            np.add.at(changes, (keys >> 1).ravel(), steps.ravel())
        both_empty = self.actual.sizes == 0  # A row with no true label scores 1 until a label is predicted.
        changes[0] += (both_empty.sum() if self.weight is None else self.weight[both_empty].sum()) / 2
        return np.asarray(2 * changes.cumsum(out=changes)[-2::-1])

    @cached_property
    def limits(self) -> tuple[Floats, Floats]:
        """For each row, the thresholds at which a falling one makes it an exact match, and then spoils that."""
        lowest_true, highest_false = np.full(len(self.score), np.inf), np.full(len(self.score), -np.inf)
        for label, column in enumerate(self.score.T):
            rows = self.actual.rows_of(label)
            lowest_true[rows] = np.minimum(lowest_true[rows], column[rows])
            before = highest_false[rows]
            np.maximum(highest_false, column, out=highest_false)
            highest_false[rows] = before
        return lowest_true, np.minimum(lowest_true, highest_false)

    @cached_property
    def _exact(self) -> list[Ranked]:
        return [Ranked.of(limit, self.weight, np.arange(len(limit))) for limit in self.limits]

    @cached_property
    def _exact_squares(self) -> list[Ranked]:
        return [Ranked.of(limit, self.squares, np.arange(len(limit))) for limit in self.limits]
