"""The per-row multi-label sums, exact matches and sample F1, at every shared threshold."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cutline.counts.bins import Bins
from cutline.counts.ranked import Ranked, in_ascending_order, sum_from_top
from cutline.inputs.columns.arrays import Floats, Ints, batches
from cutline.inputs.indicator_matrix import IndicatorMatrix

FEW_THRESHOLDS_A_LABEL = 8
COUNTED_CELLS = 1 << 16  # The several arrays that count this many scores stay in the processor's cache.
SORTED_CELLS = 1 << 18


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
        is_few = 0 < len(thresholds) <= FEW_THRESHOLDS_A_LABEL * self.score.shape[1]
        return (self._row_f1_by_counting(ascending) if is_few else self._row_f1_by_sorting(ascending))[given_order]

    def _row_f1_by_counting(self, ascending: Floats) -> Floats:
        """Count each row's labels at each threshold. With few thresholds, that beats sorting all the scores."""
        bins, width, sums = Bins(ascending), len(ascending) + 1, np.zeros(len(ascending))

        def passing(places: Ints, rows: int) -> Ints:
            """For each row, and each threshold from the highest down, how many of these scores reach it."""
            counts = np.bincount(places.ravel(), minlength=rows * width).reshape(rows, width)
            return counts.cumsum(axis=1, out=counts)

        for batch in batches(len(self.score), max(COUNTED_CELLS // max(self.score.shape[1], width), 64)):
            actual, weight = self.actual.between(batch), self._weights[batch]
            rows, true = len(actual), actual.sizes
            places = np.arange(1, rows + 1) * width - 1 - bins.of(self.score[batch].T)
            found, sizes = passing(places[actual.label, actual.row], rows), passing(places, rows)
            both_empty = weight[true == 0] @ (sizes[true == 0] == 0)
            sizes += np.maximum(true, 1)[:, None]  # A row with no true label has found none, whatever it is divided by.
            sums += (2 * (weight @ (found / sizes)) + both_empty)[:-1]
        return sums[::-1]

    def _row_f1_by_sorting(self, ascending: Floats) -> Floats:
        """Add up the change in a row's F1 as each of its scores passes the threshold."""
        changes, labels = np.zeros(len(ascending) + 1), self.score.shape[1]
        for batch in batches(len(self.score), max(SORTED_CELLS // labels, 1)):
            score = np.ascontiguousarray(self.score[batch])
            order = (-score).argsort(axis=1)
            found = np.take_along_axis(self.actual.between(batch).dense(), order, 1).cumsum(axis=1)
            true = found[:, -1:]
            steps = np.diff(2 * found / (true + np.arange(1, labels + 1)), prepend=true == 0)
            steps *= self._weights[batch, None]
            scores = np.take_along_axis(score, order, 1).ravel()
            by_score = scores.argsort()  # Sorted scores are searched several times as fast.
            np.add.at(changes, ascending.searchsorted(scores[by_score], "right"), steps.ravel()[by_score])
        changes[-1] += self._weights[self.actual.sizes == 0].sum()
        return sum_from_top(changes)[1:]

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
    def _weights(self) -> Floats:
        return np.ones(len(self.score)) if self.weight is None else np.asarray(self.weight)

    @cached_property
    def _exact(self) -> list[Ranked]:
        return [Ranked.of(limit, self.weight, np.arange(len(limit))) for limit in self.limits]

    @cached_property
    def _exact_squares(self) -> list[Ranked]:
        return [Ranked.of(limit, self.squares, np.arange(len(limit))) for limit in self.limits]
