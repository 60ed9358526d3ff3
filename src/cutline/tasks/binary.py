"""Two classes, parted by a threshold on one score or by given labels. Two thresholds leave a zone with no answer."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from cutline.counts.pairs import Pairs
from cutline.counts.sweep import Sweep
from cutline.decision.costs import CELLS, OPEN_CELLS
from cutline.decision.goals import Goal
from cutline.decision.results import OperatingPoint
from cutline.decision.search import find_moving, operating_point, search
from cutline.errors import InputError
from cutline.formatting import beside, count_text, fixed, percent, stated_percent
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.inputs.predictions import Predictions
from cutline.inputs.probabilities import are_probabilities
from cutline.inputs.scalars import check_share
from cutline.intervals.bootstrap import resample_cells
from cutline.intervals.delong import influence
from cutline.intervals.methods import Resampled, Spread
from cutline.metrics.binary import BINARY
from cutline.metrics.calibration import Calibration
from cutline.metrics.metric import Metric
from cutline.metrics.optima import BALANCE, equal_error_threshold
from cutline.metrics.tables import find_metric
from cutline.metrics.zone import GRID, ZONE, zone_fields
from cutline.tasks.binary_curve import LABEL_ZONE, ScoreCurve
from cutline.tasks.classifier import Classifier
from cutline.tasks.core import Cut, Threshold
from cutline.thresholds.validation import check_threshold, check_zone

MEASURES = BINARY | {BALANCE.name: BALANCE}


@dataclass(frozen=True, eq=False, repr=False)
class Binary(Classifier):
    task = "binary"

    _curve: ScoreCurve

    @classmethod
    def _of(cls, rows: Predictions, name: str | None) -> Self:
        return cls(rows, name, None, ScoreCurve.of(rows))

    def curve(self) -> pd.DataFrame:
        self._need_scores("curve")
        thresholds = self._sweep.thresholds()
        fields = self._fields(thresholds, squares=False)
        values = {name: metric(fields) for name, metric in self._unzoned._table.items() if metric.formula}
        return pd.DataFrame({"threshold": thresholds, **{name: fields[name] for name in CELLS}, **values}, copy=False)

    def at_prevalence(self, prevalence: float) -> "Binary":
        factors = self._factors(share := check_share(prevalence, "prevalence"))
        rows = self._rows.rescaled(factors, share)
        sweep = Sweep(self._sweep.positives.scaled(factors[0]), self._sweep.negatives.scaled(factors[1]))
        return replace(
            self, _rows=rows, _curve=ScoreCurve(rows, self._curve.score, sweep), _memo={"default": self._default()}
        )

    def one_vs_rest(self, label: Any) -> "Binary":
        if self._rows.classes.code(label, "label") == 0:
            return self
        if self._scored:
            raise InputError(
                f"label: the scores are those of {self.labels[0]!r}, and are never flipped. "
                f"Evaluate the scores of {label!r} with positive={label!r}."
            )
        return Binary._of(self._rows.as_binary(label), self.name)

    def baseline(self) -> "pd.Series[float]":
        totals = self._sweep.positives.total, self._sweep.negatives.total
        ends = np.array([-np.inf, np.inf])
        answers = self._fields((ends, ends) if self._zoned else ends, squares=False)
        values = {name: metric.best_of(metric(answers)) for name, metric in self._table.items() if metric.formula}
        chance = 0.5 if all(totals) else math.nan
        precision = values["precision"] if totals[0] else math.nan
        return self._series(
            values | {"roc_auc": chance, "eer": chance, "average_precision": precision, "peak_f1": values["f1"]}
        )

    @property
    def _sweep(self) -> Sweep:
        return self._curve.sweep

    @property
    def _probabilities(self) -> bool:
        return are_probabilities(*self._sweep.extent) and not self._rows.margins

    @property
    def _zoned(self) -> bool:
        """Whether some rows can get no answer: by a review zone, or among the given labels."""
        return isinstance(self._stated, tuple | list) or self._rows.has_no_answer

    @property
    def _unzoned(self) -> "Binary":
        return replace(self, _stated=None) if self._zoned else self

    @property
    def _table_name(self) -> str:
        return "zone" if self._zoned else "binary"

    @property
    def _headline(self) -> tuple[str, ...]:
        return ("precision", "recall", "npv", "coverage") if self._zoned else ("precision", "recall", "f1", "accuracy")

    @property
    def _counted(self) -> tuple[str, ...]:
        return (*CELLS, *(OPEN_CELLS if self._zoned else ()))

    def _has(self, metric: Metric) -> bool:
        if metric.needs in ("costs", "amounts"):
            return bool(self._prices) if metric.needs == "costs" else isinstance(self._prices.get(CELLS["fn"]), str)
        return bool(self.goal) if metric.needs == "goal" else bool(metric.formula) or self._scored

    @property
    def _objective(self) -> str:
        return "cost" if self._prices else "fbeta" if self.goal and self.goal.beta != 1 else "f1"

    @property
    def _tuned(self) -> bool:
        return super()._tuned or (self._stated is None and self._usual_threshold is None)

    @property
    def _views(self) -> tuple[str, ...]:
        listed = ("rows", *self._decision_views)
        if self._rows.has_no_answer:
            return ("matrix", "metrics", *listed, "explain", "all_metrics")
        if not self._scored:
            return ("matrix", "metrics", *listed, "prevalence", "explain", "all_metrics")
        middle = ("matrix", "metrics", "thresholds", "roc", "pr", *listed)
        if self._zoned:
            return ("zone", *middle, "all_metrics", "explain")
        return (
            "scores",
            *middle,
            "gain",
            *["calibration"] * self._probabilities,
            "prevalence",
            "all_metrics",
            "explain",
        )

    def _facts(self) -> list[str]:
        positive, positives = self.labels[0], self._sweep.positives.total
        share = percent(positives / (positives + self._sweep.negatives.total))
        rule = f"predicted {positive} when score ≥ threshold" if self._scored else f"the positive class is {positive}"
        if self._zoned and self._scored:
            rule = f"predicted {positive} when score ≥ high, no answer when low ≤ score < high"
        rules = [rule]
        if self._rows.margins:
            rules.append(f"score is the column of {positive} minus that of {self.labels[1]}")
        if self._rows.from_confidence:
            rules.append(f"score is the confidence where {positive} was predicted, else 1 minus it")
        if self._prevalence:
            return [self._size(), f"projected to {stated_percent(self._prevalence)} {positive}", *rules]
        return [self._size(), f"{count_text(positives)} actually {positive} ({share})", *rules]

    def _doubts(self) -> list[str]:
        doubts = super()._doubts()
        if self._scored and self._curve.roc_auc < 0.5 - 1e-12:
            auc = beside(self._curve.roc_auc, [0.5], lambda extra: fixed(self._curve.roc_auc, 3 + extra))
            doubts.append(f"ROC AUC is {auc}, below chance. Check that a high score stands for {self.labels[0]!r}.")
        return doubts

    def _resolve(self, threshold: Threshold) -> Cut:
        if isinstance(threshold, OperatingPoint) and threshold.matrix and threshold.matrix._binary:
            positive = threshold.matrix.counts.index.tolist()[0]
            if self._rows.classes.get(positive) == 1:
                raise InputError(
                    f"threshold: it was chosen for the positive class {positive!r}, but here that is "
                    f"{self.labels[0]!r}. Pass the same positive= for both."
                )
        return super()._resolve(threshold)

    def _check(self, threshold: Any) -> Cut:
        self._need_scores("threshold")
        return check_zone(threshold) if isinstance(threshold, tuple | list) else check_threshold(threshold)

    def _calibrate(self, bins: int) -> Calibration:
        if self._rows.margins:
            raise InputError(
                "calibration: the score is a difference of two margins. If they are logits, pass logits=True."
            )
        return super()._calibrate(bins)

    def _withholds(self, threshold: Cut) -> bool:
        return isinstance(threshold, tuple) or self._rows.has_no_answer

    def _default(self) -> float | None:
        if not self._scored:
            return None
        usual = self._usual_threshold
        return self._once("default", lambda: self._curve.peak_f1_threshold if usual is None else usual)

    @property
    def _usual_threshold(self) -> float | None:
        """The default threshold, where the kind of score gives one."""
        if self._rows.default_threshold is not None:
            return self._rows.default_threshold
        return 0.5 if self._probabilities else None

    def _factors(self, share: float) -> Floats:
        """What each class's weights are multiplied by for the positives to be this share."""
        totals = np.array([self._sweep.positives.total, self._sweep.negatives.total])
        if not totals.all():
            raise InputError("prevalence: all rows are of one class. Pass rows of both.")
        return np.asarray(np.array([share, 1 - share]) * totals.sum() / totals)

    def _fields(self, thresholds: Any, squares: bool = True) -> dict[str, Any]:
        """The flat record that every formula reads, at one threshold or at an array of them.

        Only a tuple is a zone: an array gives the records of single thresholds, whatever the evaluation's own is.
        """
        if thresholds is None and self._rows.has_no_answer:
            thresholds = LABEL_ZONE
        if isinstance(thresholds, tuple):
            return zone_fields(*(self._fields(end, squares) for end in thresholds))
        cut = 0.5 if thresholds is None else thresholds
        fields = self._sweep.at(cut).counts()
        if squares:
            sums = fields if self._rows.weight is None else self._curve.squares.at(cut).counts()
            fields |= {f"{name}2": cell for name, cell in sums.items()}
            fields["positive_weight"], fields["negative_weight"] = self._class_weights
            if self._prevalence:
                fields["projected"] = 1.0
        if self.goal:
            fields |= {"beta": float(self.goal.beta), **self._curve.cost_fields(self._prices, cut)}
            fields |= self._curve.zone_cost_fields(self._prices, cut)
        return fields

    def _values_at(self, names: Iterable[str], thresholds: Any) -> dict[str, Any]:
        fields, table = self._fields(thresholds, squares=False), ZONE if self._withholds(thresholds) else MEASURES
        return {name: table[name](fields) for name in names}

    def _best(self, metric: str | None) -> OperatingPoint:
        self._need_scores("best")
        ev = self._unzoned
        name = find_metric(metric or ev._objective, ev._table, "metric").name
        chosen = {"peak_f1": BINARY["f1"], "eer": BALANCE}.get(name) or find_moving(ev, name)
        return operating_point(ev, name, ev._best_threshold(chosen))

    def _best_threshold(self, metric: Metric) -> float | None:
        goal = self.goal or Goal()
        if metric is BINARY["f1"] and not goal._requirements:
            return self._curve.peak_f1_threshold
        if metric is BALANCE and not goal._requirements:
            return equal_error_threshold(self._sweep)
        return search(self, metric, self._sweep.thresholds())

    def _grid(self, threshold: Cut) -> tuple[str, ...]:
        """The names of the matrix's cells, row by row."""
        return GRID if self._withholds(threshold) else ("tp", "fn", "fp", "tn")

    def _pairs(self, threshold: Cut) -> Pairs:
        fields, names = self._fields(threshold), self._grid(threshold)
        count, squares = (np.array([fields[name + suffix] for name in names]) for suffix in ("", "2"))
        actual, predicted = np.divmod(np.arange(len(names)), len(names) // 2)
        return Pairs(2, actual, predicted, count, squares)

    def _metric_spreads(self, names: list[str], threshold: Cut, seed: int) -> dict[str, Spread]:
        fields, table = self._fields(threshold), self._table
        draws = fields | resample_cells(fields, self._grid(threshold), seed)
        cut = 0.5 if threshold is None else float(np.max(threshold))

        def spread(metric: Metric) -> Spread:
            if metric.needs == "amounts":
                return self._curve.amount_spread(str(self._prices[CELLS["fn"]]), cut)
            return Resampled(metric(draws)) if metric.formula else self._curve.spread(metric.name, seed)

        return {name: spread(table[name]) for name in names}

    def _influence(self) -> tuple[float, Floats] | None:
        rows = self._rows
        if rows.score is None:
            return None
        return self._curve.roc_auc, self._once(
            "influence", lambda: influence(rows.actual == 0, self._curve.score, rows.weight)
        )

    def _of_curve(self) -> dict[str, float]:
        return self._curve.metrics if self._scored else {}

    def _class_areas(self) -> Floats | None:
        return np.full(2, self._curve.roc_auc) if self._scored else None

    def _answers(self, threshold: Cut) -> Ints:
        if self._rows.predicted is not None:
            return self._rows.predicted
        score = self._curve.score
        if self._withholds(threshold):
            return np.asarray(2 * (score < threshold[1]).view(np.int8) - (score < threshold[0]).view(np.int8))
        return np.asarray(score < threshold).view(np.int8)

    def _confidence(self, rows: Ints, threshold: Cut) -> Floats:
        score, middle = self._curve.score[rows], float(np.mean(threshold))
        flagged = score >= middle
        if flagged.all() or not flagged.any():  # Within one cell, a subtraction could merge close scores.
            return np.where(flagged, score, -score)
        return np.abs(score - middle)
