"""Several classes, of which each row gets one."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from cutline.counts.pairs import Pairs
from cutline.counts.sweep import Sweep
from cutline.errors import InputError
from cutline.inputs.arrays import Floats, Ints
from cutline.inputs.predictions import Predictions
from cutline.metrics.areas import roc_auc
from cutline.metrics.metric import Metric
from cutline.metrics.multiclass import MULTICLASS, average, over_classes
from cutline.tasks.binary import Binary
from cutline.tasks.evaluation import Evaluation, Threshold


@dataclass(frozen=True, eq=False)
class Tally:
    """What is counted from the rows: once, when first asked for, for all copies of an evaluation."""

    rows: Predictions

    @cached_property
    def pairs(self) -> Pairs:
        rows = self.rows
        assert rows.predicted is not None
        return Pairs.of(rows.actual, rows.predicted, rows.weight, len(rows.classes))

    @cached_property
    def areas(self) -> Floats | None:
        rows = self.rows
        if rows.class_scores is None:
            return None
        columns = enumerate(rows.class_scores.T)
        return np.array([roc_auc(Sweep.of(rows.actual == code, score, rows.weight)) for code, score in columns])


@dataclass(frozen=True, eq=False, repr=False)
class Multiclass(Evaluation):
    task = "multiclass"
    _headline = ("accuracy", "precision_macro", "recall_macro", "f1_macro")

    _tally: Tally

    @classmethod
    def of(cls, rows: Predictions, name: str | None) -> "Multiclass":
        return cls(rows, name, None, Tally(rows))

    def curve(self) -> NoReturn:
        _refuse("curve")

    def best(self, metric: str | None = None) -> NoReturn:
        _refuse("best")

    def one_vs_rest(self, label: Any) -> Binary:
        code = self._rows.classes.code(label, "label")
        return Binary.of(self._rows.one_vs_rest(code), f"{self.labels[code]} against the rest")

    def baseline(self) -> "pd.Series[float]":
        """Always answering the commonest class is the best constant answer, by every metric."""
        pairs = self._tally.pairs
        always = np.full_like(pairs.actual, self._commonest)
        classes = Pairs.of(pairs.actual, always, pairs.count, pairs.size).per_class()
        values = {name: over_classes(metric, classes) for name, metric in self._table.items() if metric.formula}
        return self._series(dict.fromkeys(self._table, 0.5) | values)

    @property
    def _commonest(self) -> int:
        pairs = self._tally.pairs
        return int(np.bincount(pairs.actual, pairs.count).argmax())

    @property
    def _table(self) -> dict[str, Metric]:
        scored = self._rows.class_scores is not None
        return {name: metric for name, metric in MULTICLASS.items() if metric.formula or scored}

    @property
    def _views(self) -> tuple[str, ...]:
        return ("matrix", "overall", "one_vs_rest", "classes", "rows", "all_metrics")

    def _facts(self) -> list[str]:
        rule = ["no scores given, so there is no threshold"] if self._rows.score is None else []
        return [self._size(), f"{len(self.labels):,} classes", *rule]

    def _resolve(self, threshold: Threshold) -> None:
        if threshold is not None:
            _refuse("threshold")

    def _pairs(self, threshold: float | None) -> Pairs:
        return self._tally.pairs

    def _at_threshold(self, threshold: float | None) -> dict[str, float]:
        classes = self._pairs(threshold).per_class()
        return {name: over_classes(metric, classes) for name, metric in self._table.items() if metric.formula}

    def _of_curve(self) -> dict[str, float]:
        if (areas := self._tally.areas) is None:
            return {}
        classes = self._tally.pairs.per_class()
        return {
            f"roc_auc_{over}": math.nan if np.isnan(areas).all() else average(areas, classes, over)
            for over in ("macro", "weighted")
        }

    def _class_areas(self) -> Floats | None:
        return self._tally.areas

    def _answers(self, threshold: float | None) -> Ints:
        assert self._rows.predicted is not None
        return self._rows.predicted

    def _confidence(self, rows: Ints, threshold: float | None) -> Floats:
        assert self._rows.score is not None
        return self._rows.score[rows]


def _refuse(argument: str) -> NoReturn:
    raise InputError(f"{argument}: several classes have no one threshold. Call .one_vs_rest(label) first.")
