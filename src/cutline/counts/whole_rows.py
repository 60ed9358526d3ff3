"""The per-row multi-label sums, exact matches and sample F1, at every shared threshold."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from cutline.counts.ranked import Ranked
from cutline.inputs.columns.arrays import Floats, Ints, Mask, row_batches

FEW_THRESHOLDS_A_LABEL = 8


@dataclass(frozen=True, eq=False)
class WholeRows:
    actual: Mask  # One row for each row and one column for each label, like `score`.
    score: Floats
    weight: Any
    squares: Any

    def exact(self, thresholds: Floats, squared: bool = False) -> Any:
        """Count the exact matches: the rows where every true label passes the threshold and no false label does."""
        all_found, with_false_label = self._exact_squares if squared else self._exact
        return np.maximum(all_found.at_least(thresholds) - with_false_label.at_least(thresholds), 0)

    def row_f1(self, thresholds: Floats) -> Any:
        """The sum of the rows' F1 at each threshold."""
        if len(thresholds) <= FEW_THRESHOLDS_A_LABEL * self.score.shape[1]:
            order = thresholds.argsort()
            sums = sum(self._row_f1_of_batch(batch, thresholds[order]) for batch in row_batches(*self.score.shape))
            return np.asarray(sums)[order.argsort()]
        steps, constant = self._row_f1
        return constant + steps.at_least(thresholds)

    def _row_f1_of_batch(self, batch: slice, ascending: Floats) -> Floats:
        """Count each row's labels at each threshold. With few thresholds, that beats sorting all the scores."""
        score, steps = np.array(self.score[batch], order="C"), len(ascending) + 1
        row, label = np.divmod(np.flatnonzero(self.actual[batch]), score.shape[1])

        def passing(rows: Ints, scores: Floats) -> Any:
            """For each threshold from the highest down, and each row, how many of these scores reach it."""
            places = (steps - 1 - ascending.searchsorted(scores, "right")) * len(score) + rows
            counts = np.bincount(places.ravel(), minlength=steps * len(score)).reshape(steps, -1)[:-1].astype(float)
            for higher, lower in pairwise(counts):
                lower += higher
            return counts

        found = passing(row, score[row, label])
        score.sort(axis=1)  # Sorted scores are searched several times as fast.
        true = np.bincount(row, minlength=len(score))
        sizes = passing(np.arange(len(score))[:, None], score)
        weight = np.ones(len(score)) if self.weight is None else self.weight[batch]
        both_empty = (sizes[:, true == 0] == 0) @ weight[true == 0]
        sizes += np.maximum(true, 1)  # A row with no true label has found none, whatever it is divided by.
        return np.asarray(2 * (np.divide(found, sizes, out=found) @ weight) + both_empty)[::-1]

    @cached_property
    def limits(self) -> tuple[Floats, Floats]:
        """For each row, the thresholds at which a falling one makes it an exact match, and then spoils that."""
        lowest = self.score.min(axis=1, where=self.actual, initial=np.inf)
        return lowest, np.minimum(lowest, self.score.max(axis=1, where=~self.actual, initial=-np.inf))

    @cached_property
    def _exact(self) -> list[Ranked]:
        return [Ranked.of(limit, self.weight, np.arange(len(limit))) for limit in self.limits]

    @cached_property
    def _exact_squares(self) -> list[Ranked]:
        return [Ranked.of(limit, self.squares, np.arange(len(limit))) for limit in self.limits]

    @cached_property
    def _row_f1(self) -> tuple[Ranked, Any]:
        """The change in a row's F1 as each score passes the threshold, and the sum of F1 when no score passes."""
        order = (-self.score).argsort(axis=1)
        found = np.take_along_axis(self.actual, order, 1).cumsum(axis=1)
        true = found[:, -1:]
        weight = np.ones(true.shape) if self.weight is None else self.weight[:, None]
        steps = np.diff(2 * found / (true + np.arange(1, found.shape[1] + 1)), prepend=true == 0) * weight
        scores = np.take_along_axis(self.score, order, 1)
        return Ranked.of(scores, steps, steps != 0), weight[true == 0].sum()
