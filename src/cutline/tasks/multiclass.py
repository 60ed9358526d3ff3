"""Several classes, of which each row gets one."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd

from cutline.counts.cells import Cells
from cutline.counts.pairs import Pairs
from cutline.counts.sweep import Sweep
from cutline.errors import InputError
from cutline.inputs.arrays import Floats, Ints
from cutline.inputs.predictions import Predictions
from cutline.metrics.areas import roc_auc
from cutline.metrics.bootstrap import resample_pairs
from cutline.metrics.delong import error, influence
from cutline.metrics.goals import Goal
from cutline.metrics.metric import Metric
from cutline.metrics.multiclass import MULTICLASS, Totals, average, class_weights, over_classes
from cutline.metrics.spreads import Normal, Resampled, Spread
from cutline.tasks.binary import Binary
from cutline.tasks.costs import cheapest_constant, total_cost
from cutline.tasks.evaluation import Evaluation, Threshold


@dataclass(frozen=True, eq=False)
class Tally:
    """What is counted from the rows: once, when first asked for, for all copies of an evaluation."""

    rows: Predictions

    @cached_property
    def pairs(self) -> Pairs:
        rows = self.rows
        assert rows.predicted is not None
        return Pairs.of(rows.actual, rows.predicted, rows.weight, len(rows.classes), rows.squared)

    @cached_property
    def areas(self) -> Floats | None:
        rows = self.rows
        if rows.class_scores is None:
            return None
        columns = enumerate(rows.class_scores.T)
        return np.array([roc_auc(Sweep.of(rows.actual == code, score, rows.weight)) for code, score in columns])

    @cached_property
    def influences(self) -> dict[str, Floats]:
        """Each row's influence on the macro and on the weighted mean of the classes' AUCs."""
        rows, classes = self.rows, self.pairs.per_class()
        assert rows.class_scores is not None and self.areas is not None
        shares = {over: (weights := class_weights(classes, over)) / weights.sum() for over in ("macro", "weighted")}
        areas = np.nan_to_num(self.areas)
        # A row also adds to its own class's share of the weighted mean.
        own = (areas - areas @ shares["weighted"])[rows.actual] / self.pairs.count.sum()
        sums = {"macro": np.zeros(len(own)), "weighted": own}
        for code, score in enumerate(rows.class_scores.T):
            pulls = np.nan_to_num(influence(rows.actual == code, score, rows.weight))  # A lone row shows no spread.
            for over, share in shares.items():
                sums[over] += share[code] * pulls
        return sums


@dataclass(frozen=True, eq=False, repr=False)
class Multiclass(Evaluation):
    task = "multiclass"
    _headline = ("accuracy", "precision_macro", "recall_macro", "f1_macro")
    _counted = ("right", "total")

    _tally: Tally

    @classmethod
    def of(cls, rows: Predictions, name: str | None) -> Self:
        return cls(rows, name, None, Tally(rows))

    def curve(self) -> NoReturn:
        _refuse("curve")

    def best(self, metric: str | None = None, goal: Goal | None = None) -> NoReturn:
        _refuse("best")

    def one_vs_rest(self, label: Any) -> Binary:
        code = self._rows.classes.code(label, "label")
        return Binary.of(self._rows.one_vs_rest(code), f"{self.labels[code]} against the rest")

    def baseline(self) -> "pd.Series[float]":
        """Always answering the commonest class is the best constant answer, by every metric but the cost."""
        pairs = self._tally.pairs
        always = np.full_like(pairs.actual, self._commonest)
        classes = Pairs.of(pairs.actual, always, pairs.count, pairs.size).per_class()
        values = self._of_classes(classes, cheapest_constant(self) if self._prices else math.nan)
        return self._series(dict.fromkeys(self._table, 0.5) | values)

    @property
    def _commonest(self) -> int:
        return int(self._tally.pairs.support.argmax())

    @property
    def _table(self) -> dict[str, Metric]:
        scored = self._rows.class_scores is not None
        has = {None: True, "costs": bool(self._prices)}
        return {name: one for name, one in MULTICLASS.items() if has[one.needs] and (one.formula or scored)}

    @property
    def _objective(self) -> str:
        return "cost" if self._prices else "f1_macro"

    @property
    def _views(self) -> tuple[str, ...]:
        scores = self._rows.score if self._rows.class_scores is None else self._rows.class_scores
        calibration = ["calibration"] if scores is not None and scores.min() >= 0 and scores.max() <= 1 else []
        return (
            "matrix",
            "overall",
            "one_vs_rest",
            "classes",
            "rows",
            *self._decision_views,
            *calibration,
            "all_metrics",
        )

    def _facts(self) -> list[str]:
        rule = ["no scores given, so there is no threshold"] if self._rows.score is None else []
        return [self._size(), f"{len(self.labels):,} classes", *rule]

    def _resolve(self, threshold: Threshold) -> None:
        if threshold is not None:
            _refuse("threshold")

    def _pairs(self, threshold: float | None) -> Pairs:
        return self._tally.pairs

    def _at_threshold(self, threshold: float | None) -> dict[str, float]:
        return self._of_classes(self._pairs(threshold).per_class(), self._cost(threshold))

    def _of_classes(self, classes: Cells, cost: float) -> dict[str, float]:
        return {name: float(over_classes(one, classes, cost)) for name, one in self._table.items() if one.formula}

    def _cost(self, threshold: float | None) -> float:
        return total_cost(self, threshold) if self._prices else math.nan

    def _record(self, threshold: float | None) -> dict[str, Any]:
        pairs = self._pairs(threshold)
        return vars(
            Totals.of(pairs.per_class(), replace(pairs, count=pairs.squares).per_class(), self._cost(threshold))
        )

    def _spreads(self, names: list[str], threshold: float | None, seed: int) -> dict[str, Spread]:
        counted = [MULTICLASS[name] for name in names if MULTICLASS[name].formula]
        batches = resample_pairs(self._pairs(threshold), seed) if counted else ()
        draws = zip(*([over_classes(metric, classes) for metric in counted] for classes in batches), strict=True)
        spreads: dict[str, Spread] = {
            metric.name: Resampled(np.concatenate(values)) for metric, values in zip(counted, draws, strict=True)
        }
        for name in set(names) - set(spreads):
            pulls = self._tally.influences[str(MULTICLASS[name].over)]
            spreads[name] = Normal(error(pulls, self._rows.squared), "delta method")
        return spreads

    def _area_influence(self) -> tuple[float, Floats] | None:
        if self._tally.areas is None:
            return None
        return self._of_curve()["roc_auc_macro"], self._tally.influences["macro"]

    def _of_curve(self) -> dict[str, float]:
        if (areas := self._tally.areas) is None:
            return {}
        classes = self._tally.pairs.per_class()
        return {
            f"roc_auc_{over}": math.nan if np.isnan(areas).all() else float(average(areas, classes, over))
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
