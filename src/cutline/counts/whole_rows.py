"""The per-row multi-label sums, exact matches and sample F1, at every shared threshold."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cutline.counts.ranked import Ranked
from cutline.inputs.columns.arrays import Floats, Mask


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
        steps, constant = self._row_f1
        return constant + steps.at_least(thresholds)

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
