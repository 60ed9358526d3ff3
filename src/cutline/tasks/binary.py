"""Two classes, parted by a threshold on one score or by given labels."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from cutline.counts.cells import Cells
from cutline.counts.pairs import Pairs
from cutline.counts.sweep import Sweep
from cutline.errors import InputError
from cutline.inputs.arrays import Floats, Ints
from cutline.inputs.costs import CELLS
from cutline.inputs.predictions import Predictions
from cutline.inputs.thresholds import check_share, check_threshold
from cutline.metrics.binary import BINARY, best_constant
from cutline.metrics.bootstrap import resample_cells
from cutline.metrics.delong import influence
from cutline.metrics.goals import Goal
from cutline.metrics.metric import Metric, find_metric
from cutline.metrics.search import BALANCE, equal_error_threshold
from cutline.metrics.spreads import Resampled, Spread
from cutline.tasks.choice import operating_point, search
from cutline.tasks.curve import Curve
from cutline.tasks.evaluation import Evaluation, Threshold
from cutline.tasks.results import OperatingPoint, count_text


@dataclass(frozen=True, eq=False, repr=False)
class Binary(Evaluation):
    task = "binary"
    _headline = ("precision", "recall", "f1", "accuracy")
    _counted = tuple(CELLS)

    _curve: Curve

    @classmethod
    def of(cls, rows: Predictions, name: str | None) -> Self:
        return cls(rows, name, None, Curve.of(rows))

    def curve(self) -> pd.DataFrame:
        self._need_scores("curve")
        thresholds = self._sweep.thresholds()
        fields = self._fields(thresholds, squares=False)
        values = {name: metric(fields) for name, metric in self._table.items() if metric.formula}
        return pd.DataFrame({"threshold": thresholds, **{name: fields[name] for name in CELLS}, **values}, copy=False)

    def best(self, metric: str | None = None, goal: Goal | None = None) -> OperatingPoint:
        self._need_scores("best")
        if isinstance(metric, Goal):
            raise InputError("metric: got a Goal. Pass it as goal=.")
        ev = self.at(goal=goal)
        chosen = find_metric(metric or ev._objective, ev._table, "metric")
        threshold = ev._best_threshold({"peak_f1": BINARY["f1"], "eer": BALANCE}.get(chosen.name, chosen))
        if threshold is None:
            raise InputError(
                f"metric: {chosen.name} is undefined at every threshold{' that meets the goal' if ev.goal else ''}. "
                "Pass another metric, or rows of both classes."
            )
        return operating_point(ev, chosen.name, threshold)

    def at_prevalence(self, prevalence: float) -> "Binary":
        share = check_share(prevalence, "prevalence")
        sides = self._sweep.positives, self._sweep.negatives
        totals = np.array([side.total for side in sides])
        if not totals.all():
            raise InputError("prevalence: all rows are of one class. Pass rows of both.")
        factors = np.array([share, 1 - share]) * totals.sum() / totals
        rows, sweep = (
            self._rows.rescaled(factors, share),
            Sweep(sides[0].scaled(factors[0]), sides[1].scaled(factors[1])),
        )
        return replace(self, _rows=rows, _curve=Curve(rows, self._curve.score, sweep), _memo={})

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
        answers = self._fields(np.array([-np.inf, np.inf]), squares=False)
        values = {name: best_constant(metric, answers) for name, metric in self._table.items() if metric.formula}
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
        prices = self._prices
        has = {None: True, "goal": self.goal, "costs": prices, "amounts": isinstance(prices.get(CELLS["fn"]), str)}
        return {name: one for name, one in BINARY.items() if has[one.needs] and (one.formula or self._scored)}

    @property
    def _objective(self) -> str:
        return "cost" if self._prices else "fbeta" if self.goal and self.goal.beta != 1 else "f1"

    @property
    def _tuned(self) -> bool:
        return super()._tuned or (self._stated is None and not self._probabilities)

    @property
    def _views(self) -> tuple[str, ...]:
        if not self._scored:
            return ("matrix", "metrics", "rows", *self._decision_views, "prevalence", "all_metrics")
        first = ("scores", "matrix", "metrics", "thresholds", "roc", "pr", "rows", *self._decision_views)
        return (*first, "gain", *["calibration"] * self._probabilities, "prevalence", "all_metrics")

    def _facts(self) -> list[str]:
        positive, positives = self.labels[0], self._sweep.positives.total
        share = f"{positives / (positives + self._sweep.negatives.total):.1%}"
        rule = f"predicted {positive} when score ≥ threshold" if self._scored else f"the positive class is {positive}"
        if self._prevalence:
            return [self._size(), f"projected to {self._prevalence * 100:g}% {positive}", rule]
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

    def _fields(self, thresholds: Any, squares: bool = True) -> dict[str, Any]:
        """The flat record that every formula reads, at one threshold or at an array of them."""
        cut = 0.5 if thresholds is None else thresholds
        fields = self._sweep.at(cut).counts()
        if squares:
            sums = fields if self._rows.weight is None else self._curve.squares.at(cut).counts()
            fields |= {f"{name}2": cell for name, cell in sums.items()}
        if self.goal:
            fields |= {"beta": float(self.goal.beta), **self._curve.cost_fields(self._prices, cut)}
        return fields

    def _record(self, threshold: float | None) -> dict[str, Any]:
        return self._fields(threshold)

    def _best_threshold(self, metric: Metric) -> float | None:
        goal = self.goal or Goal()
        if not metric.formula:
            raise InputError(f"metric: {metric.name} is the same at every threshold. Pass one such as 'f1'.")
        if metric is BINARY["f1"] and not goal.requirements:
            return self._curve.peak_f1_threshold
        if metric is BALANCE and not goal.requirements:
            return equal_error_threshold(self._sweep)
        return search(self, metric, self._sweep.thresholds(), lambda cuts: self._fields(cuts, bool(goal.confidence)))

    def _pairs(self, threshold: float | None) -> Pairs:
        fields = self._fields(threshold)
        count, squares = (
            np.array([fields[name + suffix] for name in ("tp", "fn", "fp", "tn")]) for suffix in ("", "2")
        )
        return Pairs(2, np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1]), count, squares)

    def _at_threshold(self, threshold: float | None) -> dict[str, float]:
        fields = self._fields(threshold, squares=False)
        return {name: float(metric(fields)) for name, metric in self._table.items() if metric.formula}

    def _spreads(self, names: list[str], threshold: float | None, seed: int) -> dict[str, Spread]:
        cut = 0.5 if threshold is None else threshold
        draws = self._fields(cut) | resample_cells(self._sweep.at(cut), self._curve.squares.at(cut), seed).counts()

        def spread(metric: Metric) -> Spread:
            if metric.needs == "amounts":
                return self._curve.amount_spread(str(self._prices[CELLS["fn"]]), cut)
            return Resampled(metric(draws)) if metric.formula else self._curve.spread(metric.name, seed)

        return {name: spread(BINARY[name]) for name in names}

    def _area_influence(self) -> tuple[float, Floats] | None:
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
