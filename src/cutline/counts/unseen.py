"""The expected weight of an unobserved row, which an interval needs when a class has no row in a cell."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cutline.inputs.columns.arrays import Floats, Mask
from cutline.inputs.predictions import Predictions


def class_weights(rows: Predictions, whole: Floats | None = None) -> Floats:
    """The expected weight of one more row of each class, Σw² / Σw. All are 0 if the classes have equal weights.

    In a group or fold, a class without rows keeps the relative weight that it has in all rows, given as `whole`.
    """
    size = len(rows.classes)
    if rows.weight is None:
        return np.zeros(size)
    sums, squares = (np.bincount(rows.actual, values, size) for values in (rows.weight, rows.squared))
    return class_weights_by_part(sums, squares, np.zeros(size) if whole is None else whole)


def class_weights_by_part(sums: Any, squares: Any, whole: Floats) -> Floats:
    """The same from each class's sums of weights and of their squares. A second axis, if any, holds the parts."""
    relative = whole if whole.any() else np.ones(len(whole))
    assumed = np.multiply.outer(relative, squares.sum(axis=0) / (relative @ sums))
    weights = np.divide(squares, sums, out=assumed, where=sums > 0)
    return np.where(np.ptp(weights, axis=0) > 1e-9 * weights.max(axis=0), weights, 0.0)


@dataclass(frozen=True, eq=False)
class Unseen:
    """For a multi-class task, the weight of the heaviest class that has no row with a given kind of answer."""

    rows: Predictions
    weights: Floats

    def fields(self, thresholds: Any) -> dict[str, Any]:
        """One field for each sum of right, wrong and unanswered rows that a proportion uses.

        None means no threshold.
        """
        sides = ("right", "wrong", "unanswered", "right_wrong", "wrong_unanswered")
        if not self.weights.any():
            return {f"unseen_{side}": 0.0 for side in sides}
        at = np.finfo(np.float64).min if thresholds is None else thresholds
        right, wrong, lowest = self._limits
        heaviest = (
            self._heaviest_below(right, at),
            self._heaviest_below(wrong, at),
            self._heaviest_from(lowest, at),
            self._heaviest_below(np.maximum(right, wrong), at),
            self._heaviest_from(np.where(wrong > -np.inf, -np.inf, lowest), at),
        )
        return {f"unseen_{side}": weight for side, weight in zip(sides, heaviest, strict=True)}

    @cached_property
    def _limits(self) -> tuple[Floats, Floats, Floats]:
        """Each class's highest confidence in a right answer, its highest in a wrong answer, and its lowest overall."""
        rows = self.rows
        assert rows.predicted is not None
        score = np.where(rows.predicted < len(rows.classes), 0.0 if rows.score is None else rows.score, -np.inf)

        def highest(values: Floats, among: Mask | slice) -> Floats:
            found = np.full(len(rows.classes), -np.inf)
            np.maximum.at(found, rows.actual[among], values[among])
            return found

        right = rows.actual == rows.predicted
        return highest(score, right), highest(score, ~right), -highest(-score, slice(None))

    def _heaviest_below(self, limits: Floats, thresholds: Any) -> Any:
        order = limits.argsort()
        return np.maximum.accumulate(np.append(0, self.weights[order]))[limits[order].searchsorted(thresholds)]

    def _heaviest_from(self, limits: Floats, thresholds: Any) -> Any:
        order = limits.argsort()
        heaviest = np.maximum.accumulate(np.append(0, self.weights[order[::-1]]))[::-1]
        return heaviest[limits[order].searchsorted(thresholds)]
