"""Multi-label predictions compared with the actual labels: those found, missed and wrongly added."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cutline.counts.cells import Cells
from cutline.counts.pairs import Pairs
from cutline.inputs.columns.arrays import Floats, Ints, Mask
from cutline.inputs.indicator_matrix import IndicatorMatrix


@dataclass(frozen=True, eq=False)
class Outcome:
    found: IndicatorMatrix
    missed: IndicatorMatrix
    added: IndicatorMatrix
    weight: Any

    @classmethod
    def of(cls, actual: IndicatorMatrix, predicted: IndicatorMatrix, weight: Any) -> "Outcome":
        is_found, is_true = actual.shared_with(predicted)
        return cls(actual.only(is_found), actual.only(~is_found), predicted.only(~is_true), weight)

    @classmethod
    def of_scores(cls, actual: IndicatorMatrix, score: Floats, thresholds: Floats, weight: Any) -> "Outcome":
        predicted = (score >= thresholds).ravel("F")  # Scores are stored label by label.
        places = actual.label * np.intp(len(actual)) + actual.row
        is_found = predicted[places]
        predicted[places] = False
        added = IndicatorMatrix.where(predicted.reshape(score.shape, order="F"))
        return cls(actual.only(is_found), actual.only(~is_found), added, weight)

    @classmethod
    def without_predictions(cls, actual: IndicatorMatrix, weight: Any) -> "Outcome":
        empty = actual.only(np.zeros(len(actual.row), bool))
        return cls(empty, actual, empty, weight)

    @cached_property
    def exact(self) -> Mask:
        """Whether each row has every label right."""
        return np.asarray(self.missed.sizes + self.added.sizes == 0)

    @cached_property
    def row_f1(self) -> Floats:
        """A row with no true and no predicted label scores 1."""
        twice = 2 * self.found.sizes
        return np.where(self.exact, 1, twice / np.maximum(twice + self.missed.sizes + self.added.sizes, 1))

    @cached_property
    def cells(self) -> Cells:
        matrices, rows = (self.found, self.added, self.missed), len(self.found)
        tp, fp, fn = (matrix.counts(self.weight) for matrix in matrices)
        others = rows - sum(matrix.counts(None) for matrix in matrices)
        # Subtracting sums of weights leaves a rounding residue where the true count is 0.
        tn = others if self.weight is None else np.maximum(self.weight.sum() - tp - fp - fn, 0) * (others > 0)
        return Cells(tp, fp, fn, tn)

    def bundled(self, bundle: Ints, bundles: int) -> list[Any]:
        """The TP, FP and FN counts of each label in each bundle of rows. See `resample_bundles`."""
        labels = self.found.shape[1]
        weight = np.ones(len(bundle)) if self.weight is None else self.weight
        return [
            np.bincount(bundle[m.row] * labels + m.label, weight[m.row], bundles * labels).reshape(bundles, labels)
            for m in (self.found, self.added, self.missed)
        ]

    @cached_property
    def swaps(self) -> Pairs:
        """Count the rows that miss the `actual` label and wrongly add the `predicted` one."""
        labels, lines = self.found.shape[1], []
        for label in range(labels):
            rows = self.missed.rows_of(label)
            counts = self.added[rows].counts(None if self.weight is None else self.weight[rows])
            added = np.flatnonzero(counts)
            lines.append((np.full(len(added), label), added, counts[added]))
        actual, predicted, count = map(np.concatenate, zip(*lines, strict=True))
        return Pairs(labels, actual, predicted, count, count)
