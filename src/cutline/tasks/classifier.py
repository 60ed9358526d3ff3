"""What the tasks share in which each row is of one class, and gets one answer or none."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from cutline.counts.confusion_matrix import ConfusionMatrix
from cutline.counts.unseen import class_weights
from cutline.decision.cost_totals import cost_uncertainties
from cutline.inputs.columns.arrays import Floats, Ints, Mask
from cutline.inputs.columns.labels import NO_ANSWER
from cutline.inputs.predictions import Predictions
from cutline.intervals.methods import Uncertainty, Unknown
from cutline.metrics.calibration import Calibration, calibrate
from cutline.tasks.task import Task
from cutline.thresholds.kinds import Threshold


@dataclass(frozen=True, eq=False, repr=False)
class Classifier(Task):
    """In `pairs`, `answers` and `cell_rows`, the code of no answer is the number of classes."""

    rows: Predictions

    @abstractmethod
    def withholds(self, threshold: Threshold) -> bool:
        """Whether this kind of threshold can leave a row without an answer."""

    @abstractmethod
    def metric_uncertainties(self, names: list[str], threshold: Threshold, seed: int) -> dict[str, Uncertainty]:
        """`uncertainties` for the metrics that are no costs."""

    @property
    def projected_prevalence(self) -> float | None:
        return self.rows.prevalence

    @property
    def _class_weights(self) -> Floats:
        return self.cached("class weights", lambda: class_weights(self.rows))

    def part_from_rows(self, rows: Predictions, name: str) -> Self:
        """A stated prevalence is that of the whole. A part's own is still an estimate."""
        part = self.from_rows(replace(rows, prevalence=None), name)
        part.cached("class weights", lambda: class_weights(rows, self._class_weights))
        return part

    def matrix_at(self, threshold: Threshold) -> ConfusionMatrix:
        index = self.label_index()
        columns = self._answer_index() if self.withholds(threshold) else index
        counts = self.pairs(threshold).dense(len(columns))
        frame = pd.DataFrame(counts, index.rename("actual"), columns.rename("predicted"))
        return ConfusionMatrix(frame, self.rows.binary)

    def calibrate(self, bins: int) -> Calibration:
        return calibrate(self.rows, bins)

    def uncertainties(self, names: list[str], threshold: Threshold, seed: int) -> dict[str, Uncertainty]:
        table = self.metric_table
        rest = [name for name in names if table[name].needs != "costs"]
        spreads: dict[str, Uncertainty] = dict.fromkeys(names, Unknown("only the cost itself is resampled"))
        spreads |= cost_uncertainties(self, threshold, seed) if rest != names else {}
        return spreads | (self.metric_uncertainties(rest, threshold, seed) if rest else {})

    def cell_codes(self, actual: Any, predicted: Any) -> tuple[Any, Any]:
        if predicted is NO_ANSWER:
            return super().cell_codes(actual, None)[0], len(self.rows.classes)
        return super().cell_codes(actual, predicted)

    def cell_rows(self, actual: int | None, predicted: int | None, threshold: Threshold) -> Ints:
        inside = np.ones(len(self.rows.actual), bool) if actual is None else self.rows.actual == actual
        if predicted is not None:
            inside &= self.answers(threshold) == predicted
        return self._by_confidence(inside, threshold, least_first=predicted == len(self.rows.classes))

    def wrong_rows(self, threshold: Threshold) -> Ints:
        answers = self.answers(threshold)
        return self._by_confidence((answers != self.rows.actual) & (answers < len(self.rows.classes)), threshold)

    def _by_confidence(self, inside: Mask, threshold: Threshold, least_first: bool = False) -> Ints:
        rows = np.flatnonzero(inside)
        if self.rows.score is None:
            return rows
        confidence = self.confidence(rows, threshold)
        return rows[np.argsort(confidence if least_first else -confidence, kind="stable")]

    def row_columns(self, rows: Ints, threshold: Threshold) -> dict[str, Any]:
        answers = self._answer_index() if self.withholds(threshold) else self.label_index()
        shown = {
            "actual": self.label_index().to_numpy()[self.rows.actual[rows]],
            "predicted": answers.to_numpy()[self.answers(threshold)[rows]],
        }
        return shown if self.rows.score is None else shown | {"score": self.rows.score[rows]}

    def is_right(self, threshold: Threshold) -> Mask:
        return np.asarray(self.answers(threshold) == self.rows.actual)

    def _answer_index(self) -> "pd.Index[Any]":
        index: pd.Index[Any] = pd.Index([*self.labels, NO_ANSWER], dtype=object, tupleize_cols=False)
        return index
