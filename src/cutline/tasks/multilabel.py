"""Rows with any number of labels, under one shared threshold or one for each label."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd

from cutline.counts.cells import Cells
from cutline.counts.outcome import Outcome
from cutline.counts.pairs import Pairs
from cutline.counts.sweep import Sweep
from cutline.decision.costs import CELLS, Prices
from cutline.decision.goals import Goal
from cutline.decision.results import ConfusionMatrix, OperatingPoint
from cutline.decision.search import find_moving, operating_point, search
from cutline.errors import counted
from cutline.formatting import significant
from cutline.inputs.columns.arrays import Floats, Ints, Mask
from cutline.inputs.label_sets import LabelSets
from cutline.intervals.methods import Spread
from cutline.metrics.averages import averaged_spreads, mean_areas, over_stack, values_of
from cutline.metrics.metric import Metric
from cutline.metrics.multilabel import MULTILABEL
from cutline.tasks.below_chance import BelowChance, auc_below_chance
from cutline.tasks.binary import Binary
from cutline.tasks.core import Cut, Threshold
from cutline.tasks.evaluation import Evaluation
from cutline.tasks.multilabel_counts import LabelTally
from cutline.tasks.multilabel_search import best_by_label, best_constant_labels, is_by_label
from cutline.thresholds.validation import check_by_label, check_threshold


@dataclass(frozen=True, eq=False, repr=False)
class Multilabel(Evaluation):
    task = "multilabel"
    _headline = ("f1_micro", "f1_macro", "exact_match", "hamming_loss")
    _counted = (*CELLS, "exact")

    _rows: LabelSets
    _tally: LabelTally

    @classmethod
    def _of(cls, rows: LabelSets, name: str | None) -> Self:
        return cls(rows, name, None, LabelTally(rows))

    def curve(self) -> pd.DataFrame:
        self._need_scores("curve")
        thresholds = self._sweep.thresholds()
        counts, values = self._sweep.at(thresholds).counts(), self._values_at(self._moving, thresholds)
        return pd.DataFrame({"threshold": thresholds, **counts, **values}, copy=False)

    def best(self, metric: str | None = None, goal: Goal | None = None) -> OperatingPoint:
        self._need_scores("best")
        if is_by_label(metric, goal or self.goal):
            return best_by_label(self, metric, goal or self.goal)
        return super().best(metric, goal)

    def one_vs_rest(self, label: Any) -> Binary:
        code, cuts = self._rows.classes.code(label, "label"), self._cuts(self.threshold)
        goal = Goal(costs=self.goal.costs) if self.goal and self.goal.costs else None
        binary = self._tally.binary(code)
        threshold: Threshold = None if cuts is None else float(cuts[code])
        if self._at_peak_f1:  # The label's evaluation must know that its threshold was picked on these rows.
            threshold = operating_point(binary, "f1", threshold)
        return replace(binary, _stated=threshold, goal=goal)

    def baseline(self) -> "pd.Series[float]":
        rows = self._once("baseline", self._tally.best_constant_rows)
        silence = self._tally.silence.cells
        areas = np.where((silence.fn > 0) & (silence.tn > 0), 0.5, np.nan)
        return self._series(best_constant_labels(self, silence) | rows | mean_areas(areas, silence))

    @property
    def _views(self) -> tuple[str, ...]:
        first = ("pooled", "micro", "metrics") if self._scored else ("metrics",)
        by_label = ("labels", "one_vs_rest", "swaps", "classes")
        return (*first, *by_label, "lists", *self._decision_views, "all_metrics", "explain")

    @property
    def _sweep(self) -> Sweep:
        return self._tally.sweep

    @property
    def _objective(self) -> str:
        return "cost" if self._prices else "f1_macro"

    @property
    def _tuned(self) -> bool:
        return super()._tuned or (self._stated is None and not self._tally.probabilities)

    @property
    def _prices(self) -> Prices:
        costs = self.goal.costs or {} if self.goal else {}
        if any(key not in CELLS or isinstance(price, str) for key, price in costs.items()):
            self._refuse(
                "costs",
                "prices every label alike",
                'Pass numbers such as {"fp": 1, "fn": 20}, or use .one_vs_rest(label).',
            )
        return {CELLS[key]: price for key, price in costs.items()}

    @property
    def _price_fields(self) -> dict[str, Any]:
        prices = self._prices
        return {f"price_{name}": float(prices.get(cell, 0)) for name, cell in CELLS.items()} if prices else {}

    def _has(self, metric: Metric) -> bool:
        return bool(self._prices) if metric.needs else bool(metric.formula) or self._scored

    def _facts(self) -> list[str]:
        rule = (
            "a label is given when its score ≥ threshold"
            if self._scored
            else "no scores given, so there is no threshold"
        )
        each = self._tally.silence.cells.fn.sum() / self._tally.total
        return [self._size(), f"{counted(len(self.labels), 'label')}, {significant(each, 3)} a row on average", rule]

    def _below_chance(self) -> BelowChance | None:
        if self._rows.score is None:
            return None
        return auc_below_chance(
            self._rows.score, lambda rows: self._rows.actual[rows], lambda: self._of_curve()["roc_auc_macro"], "label"
        )

    def _check(self, threshold: Any) -> Cut:
        self._need_scores("threshold")
        if isinstance(threshold, Mapping | pd.Series):
            return check_by_label(threshold, self._rows.classes)
        return check_threshold(threshold)

    def _default(self) -> float | None:
        if not self._scored:
            return None
        return 0.5 if self._tally.probabilities else self._tally.peak_f1_threshold

    def _cuts(self, threshold: Cut) -> Floats | None:
        """Each label's threshold."""
        if isinstance(threshold, Mapping):
            return np.array([threshold[name] for name in self._rows.classes.names])
        return None if threshold is None else np.full(len(self._rows.classes), threshold, np.float64)

    def _outcome(self, threshold: Cut) -> Outcome:
        cut = self._resolve(threshold)
        return self._latest("outcome", cut, lambda: self._tally.outcome(self._cuts(cut)))

    def _best(self, metric: str | None) -> OperatingPoint:
        chosen = find_moving(self, metric or self._objective)
        return operating_point(self, chosen.name, search(self, chosen, self._sweep.thresholds()))

    def _matrix(self, threshold: Cut) -> ConfusionMatrix:
        frame = pd.DataFrame(self._classes(threshold).counts(), self._label_index())
        return ConfusionMatrix(frame.rename_axis(index="label", columns="cell"), False)

    def _classes(self, threshold: Cut) -> Cells:
        return self._outcome(threshold).cells

    def _pairs(self, threshold: Cut) -> Pairs:
        return self._outcome(threshold).swaps

    def _calibrate(self, bins: int) -> NoReturn:
        self._refuse("calibration", "has a score for each label", "Call .one_vs_rest(label) first.")

    def _fields(self, thresholds: Any) -> dict[str, Any]:
        if not np.ndim(thresholds):
            return self._tally.fields(self._outcome(thresholds)) | self._price_fields
        rows, cuts = self._rows, np.asarray(thresholds, np.float64)
        fields = self._swept(MULTILABEL.values(), cuts)
        exact = self._tally.whole_rows.exact(cuts, squared=True)
        total = self._tally.total if (squared := rows.squared) is None else squared.sum()
        return fields | {"exact2": exact, "inexact2": np.maximum(total - exact, 0)}

    def _swept(self, metrics: Iterable[Metric], thresholds: Floats) -> dict[str, Any]:
        """The fields that these metrics read, at an array of shared thresholds."""
        tally, reads = self._tally, {field for one in metrics for field in one.reads}
        fields = self._sweep.at(thresholds).counts() | self._price_fields | {"total": tally.total}
        if reads & {"exact", "inexact"}:
            exact = tally.whole_rows.exact(thresholds)
            fields |= {"exact": exact, "inexact": np.maximum(tally.total - exact, 0)}
        return fields | ({"row_f1": tally.whole_rows.row_f1(thresholds)} if "row_f1" in reads else {})

    def _values_at(self, names: Iterable[str], thresholds: Any) -> dict[str, Any]:
        metrics = [MULTILABEL[name] for name in names]
        if not np.ndim(thresholds):
            return values_of(metrics, self._classes(thresholds), self._fields(thresholds))
        cuts = np.asarray(thresholds, np.float64)
        fields = self._swept(metrics, cuts)
        return {
            one.name: one(fields) if one.over in (None, "micro") else over_stack(one, self._tally.stack, cuts)
            for one in metrics
        }

    def _of_curve(self) -> dict[str, float]:
        areas = self._tally.areas
        return {} if areas is None else mean_areas(areas, self._tally.silence.cells)

    def _class_areas(self) -> Floats | None:
        return self._tally.areas

    def _influence(self) -> tuple[float, Floats] | None:
        return (self._of_curve()["roc_auc_macro"], self._tally.influences["macro"]) if self._scored else None

    def _spreads(self, names: list[str], threshold: Cut, seed: int) -> dict[str, Spread]:
        metrics = [MULTILABEL[name] for name in names]
        moving = [one for one in metrics if one.formula]
        batches = self._tally.resample(self._outcome(threshold), seed) if moving else ()
        draws = [values_of(moving, cells, fields | self._price_fields) for cells, fields in batches]
        return averaged_spreads(metrics, draws, self._tally.area_error)

    def _cell_rows(self, actual: int | None, predicted: int | None, threshold: Cut) -> Ints:
        """The rows that miss `actual` and wrongly add `predicted`; where those are one label, that rightly have it."""
        outcome, score = self._outcome(threshold), self._rows.score
        sides = [(outcome.missed, actual, 1), (outcome.added, predicted, -1)]
        sides = [(outcome.found, actual, -1)] if actual == predicted else sides
        inside, doubt = np.ones(len(outcome.found), bool), np.zeros(len(outcome.found))
        for marks, label, sign in sides:
            if label is not None:
                inside &= marks.column(label)
                doubt += 0 if score is None else sign * score[:, label]
        rows = np.flatnonzero(inside)
        return rows[np.argsort(doubt[rows], kind="stable")]

    def _wrong_rows(self, threshold: Cut) -> Ints:
        outcome = self._outcome(threshold)
        rows = np.flatnonzero(~outcome.exact)
        return rows[np.argsort(-(outcome.missed.sizes + outcome.added.sizes)[rows], kind="stable")]

    def _shown(self, rows: Ints, threshold: Cut) -> dict[str, Any]:
        sides, names = (
            {"actual": self._rows.actual, "predicted": self._outcome(threshold).predicted},
            self._label_index(),
        )
        return {side: np.fromiter(marks[rows].named(names), object) for side, marks in sides.items()}

    def _right(self, threshold: Cut) -> Mask:
        return self._outcome(threshold).exact
