"""Two classes, parted by a threshold on one score or by given labels."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cutline.counts.cells import Cells
from cutline.counts.pairs import Pairs
from cutline.counts.sweep import Sweep
from cutline.errors import InputError
from cutline.inputs.arrays import Floats, Ints
from cutline.inputs.predictions import Predictions
from cutline.inputs.thresholds import check_threshold
from cutline.metrics import areas, search
from cutline.metrics.binary import BINARY, best_constant
from cutline.metrics.metric import Metric, find_metric
from cutline.tasks.evaluation import Evaluation, Threshold
from cutline.tasks.results import OperatingPoint, count_text


@dataclass(frozen=True, eq=False)
class Curve:
    """A sweep and what is worked out from it: once, when first asked for, for all copies of an evaluation."""

    sweep: Sweep

    @cached_property
    def roc_auc(self) -> float:
        return areas.roc_auc(self.sweep)

    @cached_property
    def peak_f1_threshold(self) -> float:
        return search.peak_f1_threshold(self.sweep)

    @cached_property
    def metrics(self) -> dict[str, float]:
        return {
            "roc_auc": self.roc_auc,
            "average_precision": areas.average_precision(self.sweep),
            "eer": areas.eer(self.sweep),
            "peak_f1": float(BINARY["f1"](self.sweep.at(self.peak_f1_threshold))),
        }


@dataclass(frozen=True, eq=False, repr=False)
class Binary(Evaluation):
    task = "binary"
    _headline = ("precision", "recall", "f1", "accuracy")

    _curve: Curve

    @classmethod
    def of(cls, rows: Predictions, name: str | None) -> "Binary":
        # Given labels are counted as scores of 1 and 0, cut at 0.5.
        score = np.where(rows.predicted == 0, 1.0, 0.0) if rows.score is None else rows.score
        return cls(rows, name, None, Curve(Sweep.of(rows.actual == 0, score, rows.weight)))

    def curve(self) -> pd.DataFrame:
        self._need_scores("curve")
        thresholds = self._sweep.thresholds()
        cells = self._sweep.at(thresholds)
        values = {name: metric(cells) for name, metric in self._table.items() if metric.formula}
        return pd.DataFrame({"threshold": thresholds, **cells.counts(), **values}, copy=False)

    def best(self, metric: str | None = None) -> OperatingPoint:
        self._need_scores("best")
        chosen = find_metric(metric or "f1", self._table, "metric")
        threshold: float | None
        if chosen.name in ("f1", "peak_f1"):
            threshold = self._curve.peak_f1_threshold
        elif chosen.name == "eer":
            threshold = search.equal_error_threshold(self._sweep)
        elif chosen.formula:
            threshold = search.best_threshold(self._sweep, chosen)
        else:
            raise InputError(f"metric: {chosen.name} is the same at every threshold. Pass one such as 'f1'.")
        if threshold is None:
            raise InputError(f"metric: {chosen.name} is undefined at every threshold. Pass rows of both classes.")
        values = self.metrics(threshold)
        return OperatingPoint(threshold, chosen.name, float(values[chosen.name]), self.matrix(threshold), values)

    def one_vs_rest(self, label: Any) -> "Binary":
        if self._rows.classes.code(label, "label") == 0:
            return self
        if self._scored:
            raise InputError(
                f"label: the scores are those of {self.labels[0]!r}, and are never flipped. "
                f"Evaluate the scores of {label!r} with positive={label!r}."
            )
        return Binary.of(self._rows.as_binary(label), self.name)

    def baseline(self) -> "pd.Series[float]":
        totals = self._sweep.positives.total, self._sweep.negatives.total
        values = {name: best_constant(metric, *totals) for name, metric in self._table.items() if metric.formula}
        chance = 0.5 if all(totals) else math.nan
        precision = values["precision"] if totals[0] else math.nan
        return self._series(
            values | {"roc_auc": chance, "eer": chance, "average_precision": precision, "peak_f1": values["f1"]}
        )

    @property
    def _sweep(self) -> Sweep:
        return self._curve.sweep

    @property
    def _scored(self) -> bool:
        return self._rows.score is not None

    @property
    def _probabilities(self) -> bool:
        low, high = self._sweep.extent
        return low >= 0 and high <= 1

    @property
    def _table(self) -> dict[str, Metric]:
        return {name: metric for name, metric in BINARY.items() if metric.formula or self._scored}

    @property
    def _views(self) -> tuple[str, ...]:
        if self._scored:
            return ("scores", "matrix", "metrics", "thresholds", "roc", "pr", "rows", "all_metrics")
        return ("matrix", "metrics", "rows", "all_metrics")

    def _facts(self) -> list[str]:
        positive, positives = self.labels[0], self._sweep.positives.total
        share = f"{positives / (positives + self._sweep.negatives.total):.1%}"
        rule = f"predicted {positive} when score ≥ threshold" if self._scored else f"the positive class is {positive}"
        return [self._size(), f"{count_text(positives)} actually {positive} ({share})", rule]

    def _doubts(self) -> list[str]:
        doubts = super()._doubts()
        if self._scored and self._curve.roc_auc < 0.5 - 1e-12:
            doubts.append(
                f"ROC AUC is {self._curve.roc_auc:.3f}, below chance. "
                f"Check that a high score stands for {self.labels[0]!r}."
            )
        return doubts

    def _need_scores(self, argument: str) -> None:
        if not self._scored:
            raise InputError(f"{argument}: predicted labels have no threshold. Evaluate the model's scores.")

    def _resolve(self, threshold: Threshold) -> float | None:
        threshold = self._stated if threshold is None else threshold
        if threshold is not None:
            self._need_scores("threshold")
            return threshold.threshold if isinstance(threshold, OperatingPoint) else check_threshold(threshold)
        if not self._scored:
            return None
        return 0.5 if self._probabilities else self._curve.peak_f1_threshold

    def _cells(self, threshold: Any) -> Cells:
        return self._sweep.at(0.5 if threshold is None else threshold)

    def _pairs(self, threshold: float | None) -> Pairs:
        c = self._cells(threshold)
        return Pairs(2, np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1]), np.array([c.tp, c.fn, c.fp, c.tn]))

    def _at_threshold(self, threshold: float | None) -> dict[str, float]:
        cells = self._cells(threshold)
        return {name: float(metric(cells)) for name, metric in self._table.items() if metric.formula}

    def _of_curve(self) -> dict[str, float]:
        return self._curve.metrics if self._scored else {}

    def _class_areas(self) -> Floats | None:
        return np.full(2, self._curve.roc_auc) if self._scored else None

    def _answers(self, threshold: float | None) -> Ints:
        if self._rows.predicted is not None:
            return self._rows.predicted
        assert self._rows.score is not None and threshold is not None
        return (self._rows.score < threshold).view(np.int8)

    def _confidence(self, rows: Ints, threshold: float | None) -> Floats:
        assert self._rows.score is not None and threshold is not None
        score = self._rows.score[rows]
        flagged = score >= threshold
        if flagged.all() or not flagged.any():  # Within one cell, a subtraction could merge close scores.
            return np.where(flagged, score, -score)
        return np.abs(score - threshold)
