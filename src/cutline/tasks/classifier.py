"""What the tasks share in which each row is of one class, and gets one answer or none."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from cutline.counts.unseen import class_weights
from cutline.decision.cost_totals import cost_spreads
from cutline.decision.results import ConfusionMatrix
from cutline.inputs.columns.arrays import Floats, Ints, Mask
from cutline.inputs.columns.labels import NO_ANSWER
from cutline.inputs.predictions import Predictions
from cutline.intervals.methods import Spread, Unknown
from cutline.metrics.calibration import Calibration, calibrate
from cutline.tasks.core import Cut
from cutline.tasks.evaluation import Evaluation


@dataclass(frozen=True, eq=False, repr=False)
class Classifier(Evaluation):
    """In `_pairs`, `_answers` and `_cell_rows`, the code of no answer is the number of classes."""

    _rows: Predictions

    @abstractmethod
    def _withholds(self, threshold: Cut) -> bool:
        """Whether this kind of threshold can leave a row without an answer."""

    @abstractmethod
    def _metric_spreads(self, names: list[str], threshold: Cut, seed: int) -> dict[str, Spread]:
        """`_spreads` for the metrics that are no costs."""

    @property
    def _prevalence(self) -> float | None:
        return self._rows.prevalence

    @property
    def _class_weights(self) -> Floats:
        return self._once("class weights", lambda: class_weights(self._rows))

    def _part(self, rows: Predictions, name: str) -> Self:
        """A stated prevalence is that of the whole. A part's own is still an estimate."""
        part = self._of(replace(rows, prevalence=None), name)
        part._once("class weights", lambda: class_weights(rows, self._class_weights))
        return part

    def _matrix(self, threshold: Cut) -> ConfusionMatrix:
        index = self._label_index()
        columns = self._answer_index() if self._withholds(threshold) else index
        counts = self._pairs(threshold).dense(len(columns))
        frame = pd.DataFrame(counts, index.rename("actual"), columns.rename("predicted"))
        return ConfusionMatrix(frame, self._rows.binary)

    def _calibrate(self, bins: int) -> Calibration:
        return calibrate(self._rows, bins)

    def _spreads(self, names: list[str], threshold: Cut, seed: int) -> dict[str, Spread]:
        table = self._table
        rest = [name for name in names if table[name].needs != "costs"]
        spreads: dict[str, Spread] = dict.fromkeys(names, Unknown("only the cost itself is resampled"))
        spreads |= cost_spreads(self, threshold, seed) if rest != names else {}
        return spreads | (self._metric_spreads(rest, threshold, seed) if rest else {})

    def _cell(self, actual: Any, predicted: Any) -> tuple[Any, Any]:
        if predicted is NO_ANSWER:
            return super()._cell(actual, None)[0], len(self._rows.classes)
        return super()._cell(actual, predicted)

    def _cell_rows(self, actual: int | None, predicted: int | None, threshold: Cut) -> Ints:
        inside = np.ones(len(self._rows.actual), bool) if actual is None else self._rows.actual == actual
        if predicted is not None:
            inside &= self._answers(threshold) == predicted
        return self._by_confidence(inside, threshold, least_first=predicted == len(self._rows.classes))

    def _wrong_rows(self, threshold: Cut) -> Ints:
        answers = self._answers(threshold)
        return self._by_confidence((answers != self._rows.actual) & (answers < len(self._rows.classes)), threshold)

    def _by_confidence(self, inside: Mask, threshold: Cut, least_first: bool = False) -> Ints:
        rows = np.flatnonzero(inside)
        if self._rows.score is None:
            return rows
        confidence = self._confidence(rows, threshold)
        return rows[np.argsort(confidence if least_first else -confidence, kind="stable")]

    def _shown(self, rows: Ints, threshold: Cut) -> dict[str, Any]:
        answers = self._answer_index() if self._withholds(threshold) else self._label_index()
        shown = {
            "actual": self._label_index().to_numpy()[self._rows.actual[rows]],
            "predicted": answers.to_numpy()[self._answers(threshold)[rows]],
        }
        return shown if self._rows.score is None else shown | {"score": self._rows.score[rows]}

    def _right(self, threshold: Cut) -> Mask:
        return np.asarray(self._answers(threshold) == self._rows.actual)

    def _answer_index(self) -> "pd.Index[Any]":
        index: pd.Index[Any] = pd.Index([*self.labels, NO_ANSWER], dtype=object, tupleize_cols=False)
        return index
