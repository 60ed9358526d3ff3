"""What the binary and multi-class tasks share: each row has one class, and gets one answer or none."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from cutline.counts.confusion_matrix import ConfusionMatrix
from cutline.counts.unseen import class_weights
from cutline.decision.costs import Prices, constant_costs, price_cells, row_costs
from cutline.decision.goals import cost_columns_of
from cutline.inputs.columns.arrays import Floats, Ints, Mask
from cutline.inputs.columns.labels import NO_ANSWER
from cutline.inputs.predictions import Predictions
from cutline.intervals.bootstrap import resample_mean, resample_row_mean
from cutline.intervals.clusters import ClusteredCells
from cutline.intervals.methods import Resampled, Uncertainty, Unknown
from cutline.metrics.calibration import Calibration, calibrate
from cutline.tasks.task import Task
from cutline.thresholds.kinds import Threshold


@dataclass(frozen=True, eq=False, repr=False)
class Classifier(Task):
    """In `pairs`, `answers` and `cell_rows`, the code of no answer is the number of classes."""

    rows: Predictions

    @classmethod
    @abstractmethod
    def from_rows(cls, rows: Predictions, name: str | None) -> Self: ...

    @property
    def projected_prevalence(self) -> float | None:
        return self.rows.prevalence

    @abstractmethod
    def withholds(self, threshold: Threshold) -> bool:
        """Whether this kind of threshold can leave a row without an answer."""

    @property
    def prices(self) -> Prices:
        return price_cells(self.goal.costs, self.rows) if self.goal and self.goal.costs else {}

    def calibrate(self, bins: int) -> Calibration:
        return calibrate(self.rows, bins, self.sweep if self.rows.binary else None)

    def uncertainties(self, names: list[str], threshold: Threshold, seed: int) -> dict[str, Uncertainty]:
        table = self.metric_table
        others = [name for name in names if table[name].needs != "costs"]
        uncertainties: dict[str, Uncertainty] = dict.fromkeys(names, Unknown("only the cost itself is resampled"))
        if others != names:
            uncertainties |= self.cost_uncertainties(threshold, seed)
        if others:
            uncertainties |= self.metric_uncertainties(others, threshold, seed)
        return uncertainties

    def cost_uncertainties(self, threshold: Threshold, seed: int) -> dict[str, Uncertainty]:
        """Resample the cost per row. The total cost is that times the number of rows."""
        rows, has_amounts = self.rows, bool(self.goal and cost_columns_of(self.goal))
        by_cell = self.resample_by_cell(threshold, seed)
        if by_cell is None and rows.cluster is not None:
            costs = row_costs(rows, self.prices, self.answers(threshold))
            cell = None if has_amounts else self.cell_of_rows(threshold)
            return self.cost_uncertainties_from(threshold, resample_row_mean(costs, rows, seed, cell))
        if by_cell is None:
            return self.cost_uncertainties_from(threshold, resample_mean(*self._cost_items(threshold), seed))
        draws, means = by_cell
        if has_amounts:
            within = row_costs(rows, self.prices, self.answers(threshold)) - means
            draws = draws + resample_row_mean(within, rows, seed + 1)
        return self.cost_uncertainties_from(threshold, draws)

    def cell_of_rows(self, threshold: Threshold) -> Ints:
        """Each row's position among the cells of `pairs`."""
        pairs = self.pairs(threshold)
        cells = self.rows.actual.astype(np.intp) * (pairs.size + 1) + self.answers(threshold)
        return np.searchsorted(pairs.actual * (pairs.size + 1) + pairs.predicted, cells)

    def clustered_cells(self, threshold: Threshold) -> ClusteredCells | None:
        """How the clusters fall into the cells of `pairs`, if the rows have clusters."""
        rows = self.rows
        if rows.cluster is None:
            return None
        return ClusteredCells.of(
            self.cell_of_rows(threshold), len(self.pairs(threshold).count), rows.weight, rows.cluster
        )

    def resample_by_cell(self, threshold: Threshold, seed: int) -> tuple[Floats, Floats] | None:
        """Resample the cost per row with each cell at its mean cost. Return the draws, and that mean for each row.

        Only a binary task whose classes have different weights needs this. Any other returns None.
        """
        return None

    def cost_uncertainties_from(self, threshold: Threshold, draws: Floats) -> dict[str, Uncertainty]:
        """The uncertainties of both cost metrics, from draws of the cost per row."""
        return {"cost_per_row": Resampled(draws), "cost": Resampled(draws * self.pairs(threshold).count.sum())}

    def _cost_items(self, threshold: Threshold) -> tuple[Floats, Any, Any]:
        """The costs, weights and squared weights of each cell or, if any cost names a column, of each row."""
        rows, prices = self.rows, self.prices
        if not any(isinstance(price, str) for price in prices.values()):
            pairs = self.pairs(threshold)
            used = pairs.count > 0
            return (
                constant_costs(prices, pairs.actual[used], pairs.predicted[used]),
                pairs.count[used],
                pairs.squares[used],
            )
        return row_costs(rows, prices, self.answers(threshold)), rows.weight, rows.squared

    @abstractmethod
    def metric_uncertainties(self, names: list[str], threshold: Threshold, seed: int) -> dict[str, Uncertainty]:
        """The same as `uncertainties`, for the metrics other than costs."""

    def matrix_at(self, threshold: Threshold) -> ConfusionMatrix:
        index = self.label_index()
        columns = self._answer_index() if self.withholds(threshold) else index
        counts = self.pairs(threshold).dense(len(columns))
        frame = pd.DataFrame(counts, index.rename("actual"), columns.rename("predicted"))
        return ConfusionMatrix(frame, self.rows.binary)

    def _answer_index(self) -> "pd.Index[Any]":
        index: pd.Index[Any] = pd.Index([*self.labels, NO_ANSWER], dtype=object, tupleize_cols=False)
        return index

    def is_right(self, threshold: Threshold) -> Mask:
        return np.asarray(self.answers(threshold) == self.rows.actual)

    def cell_codes(self, actual: Any, predicted: Any) -> tuple[Any, Any]:
        if predicted is NO_ANSWER:
            return super().cell_codes(actual, None)[0], len(self.rows.classes)
        return super().cell_codes(actual, predicted)

    def cell_rows(self, actual: int | None, predicted: int | None, threshold: Threshold) -> Ints:
        inside = np.ones(len(self.rows.actual), bool) if actual is None else self.rows.actual == actual
        if predicted is not None:
            inside &= self.answers(threshold) == predicted
        return self._by_confidence(inside, threshold, least_first=predicted == len(self.rows.classes))

    def _by_confidence(self, inside: Mask, threshold: Threshold, least_first: bool = False) -> Ints:
        rows = np.flatnonzero(inside)
        if self.rows.score is None:
            return rows
        confidence = self.confidence(rows, threshold)
        return rows[np.argsort(confidence if least_first else -confidence, kind="stable")]

    def wrong_rows(self, threshold: Threshold) -> Ints:
        answers = self.answers(threshold)
        return self._by_confidence((answers != self.rows.actual) & (answers < len(self.rows.classes)), threshold)

    def row_columns(self, rows: Ints, threshold: Threshold) -> dict[str, Any]:
        answers = self._answer_index() if self.withholds(threshold) else self.label_index()
        columns = {
            "actual": self.label_index().to_numpy()[self.rows.actual[rows]],
            "predicted": answers.to_numpy()[self.answers(threshold)[rows]],
        }
        return columns if self.rows.score is None else columns | {"score": self.rows.score[rows]}

    def count_parts(self, kind: str) -> dict[Any, Self]:
        return {name: self.part_from_rows(rows, str(name)) for name, rows in self.rows.split(kind)}

    def part_from_rows(self, rows: Predictions, name: str | None) -> Self:
        """A projected prevalence is known only for all rows together. In a part, it is still an estimate."""
        part = self.from_rows(replace(rows, prevalence=None), name)
        part.cached("class weights", lambda: class_weights(rows, self._class_weights))
        return part

    @property
    def _class_weights(self) -> Floats:
        return self.cached("class weights", lambda: class_weights(self.rows))

    def total_cost(self, threshold: Threshold) -> float:
        costs, weight, _ = self._cost_items(threshold)
        return float(costs.sum() if weight is None else costs @ weight)

    def cheapest_constant(self) -> float:
        """The cost of the cheapest constant prediction. Giving no answer is a candidate only if it has a cost."""
        rows, support = self.rows, self.pairs(self.threshold).support
        costs = np.zeros(max(len(support), *(predicted + 1 for _, predicted in self.prices)))
        for (actual, predicted), price in self.prices.items():
            if isinstance(price, str):
                costs[predicted] += rows.weighted(rows.amounts(price))[rows.actual == actual].sum()
            else:
                costs[predicted] += price * support[actual]
        return float(costs.min())
