"""Several classes, of which each row gets one. Under a threshold on the confidence it gets no answer."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from cutline.counts.pairs import Pairs
from cutline.counts.sweep import Sweep
from cutline.counts.unseen import Unseen
from cutline.decision.cost_totals import cheapest_constant, total_cost
from cutline.decision.results import OperatingPoint
from cutline.decision.search import find_moving, operating_point, search
from cutline.errors import InputError, counted
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.inputs.hierarchy import Path
from cutline.inputs.indicator_matrix import Marks
from cutline.inputs.predictions import Predictions
from cutline.intervals.bootstrap import resample_pairs
from cutline.intervals.methods import Spread
from cutline.metrics.averages import averaged_spreads, mean_areas, over_stack, values_of
from cutline.metrics.metric import Metric
from cutline.metrics.multiclass import MULTICLASS, micro_cells, totals
from cutline.tasks.below_chance import BelowChance, auc_below_chance
from cutline.tasks.binary import Binary
from cutline.tasks.classifier import Classifier
from cutline.tasks.core import Cut
from cutline.tasks.hierarchy import at_level, best_constant_node
from cutline.tasks.multiclass_counts import Tally
from cutline.thresholds.validation import check_threshold


@dataclass(frozen=True, eq=False, repr=False)
class Multiclass(Classifier):
    task = "multiclass"

    _tally: Tally

    @classmethod
    def _of(cls, rows: Predictions, name: str | None) -> Self:
        return cls(rows, name, None, Tally(rows))

    def curve(self) -> pd.DataFrame:
        self._need_scores("curve")
        thresholds = self._sweep.thresholds()
        fields = self._tally.answer_fields(thresholds, squares=False)
        counts = {name: fields[name] for name in ("right", "wrong", "unanswered")}
        return pd.DataFrame(
            {"threshold": thresholds, **counts, **self._values_at(self._moving, thresholds)}, copy=False
        )

    def one_vs_rest(self, label: Any) -> Binary:
        code = self._rows.classes.code(label, "label")
        return Binary._of(self._rows.one_vs_rest(code), f"{self.labels[code]} against the rest")

    def at_level(self, depth: int) -> "Multiclass":
        rows = at_level(self._rows, depth)
        goal = None if self.goal and self.goal.costs else self.goal  # Costs price classes that are gone.
        return replace(self, _rows=rows, _tally=Tally(rows), _memo={}, goal=goal)

    def baseline(self) -> "pd.Series[float]":
        pairs, tree = self._tally.pairs, self._rows.tree
        always = Pairs.of(pairs.actual, np.full_like(pairs.actual, self._commonest), pairs.count, pairs.size)
        values = self._of_pairs(self._moving, always, cheapest_constant(self) if self._prices else None)
        nodes = best_constant_node(tree, pairs.support) if tree else {}
        auc = 0.5 if np.count_nonzero(pairs.support) > 1 else np.nan
        return self._series(dict.fromkeys(self._table, auc) | values | nodes)

    @property
    def _sweep(self) -> Sweep:
        return self._tally.sweep

    @property
    def _tree(self) -> tuple[Path, ...] | None:
        return self._rows.tree.paths if self._rows.tree else None

    @property
    def _commonest(self) -> int:
        return int(self._tally.pairs.support.argmax())

    @property
    def _headline(self) -> tuple[str, ...]:
        last = ("hierarchical_f1",) if self._tree else ()
        if not self._withholds(self._stated):
            return ("accuracy", "precision_macro", "recall_macro", "f1_macro", *last)
        return ("coverage", "answer_precision", "accuracy", "f1_macro", *last)

    @property
    def _counted(self) -> tuple[str, ...]:
        return ("right", "wrong", "unanswered", "total") if self._withholds(self._stated) else ("right", "total")

    @property
    def _wants_precision(self) -> bool:
        """Whether the goal has a limit that withholding answers helps to reach."""
        return self._scored and any("precision" in name for name in (self.goal.at_least if self.goal else ()))

    @property
    def _prices_no_answer(self) -> bool:
        return self._scored and any(predicted == len(self._rows.classes) for _, predicted in self._prices)

    @property
    def _chooses(self) -> bool:
        return self._wants_precision or self._prices_no_answer

    @property
    def _objective(self) -> str:
        if self._wants_precision and not self._prices_no_answer:
            return "coverage"
        return "cost" if self._prices else "f1_macro"

    @property
    def _sought(self) -> str:
        """What `best` looks for by default."""
        if self._objective == "f1_macro":
            return "answer_precision" if self.goal and "coverage" in self.goal.at_least else "answer_f1"
        if self.goal and not (self._chooses or self.goal._requirements):
            raise InputError("costs: giving no answer is free, so it would always win. Price (actual, cl.NO_ANSWER).")
        return self._objective

    @property
    def _views(self) -> tuple[str, ...]:
        calibration = ["calibration"] if self._tally.probabilities and self._tally.pairs.answered else []
        tables = ["confusions", "classes"] if len(self.labels) > 24 else ["classes", "confusions"]
        return (
            *["confidence"] * self._scored,
            *("matrix", "overall", "one_vs_rest"),
            *["answers"] * self._scored,
            *tables,
            *["hierarchy"] * bool(self._tree),
            *("rows", *self._decision_views, *calibration, "all_metrics", "explain"),
        )

    def _has(self, metric: Metric) -> bool:
        if not metric.formula:
            return self._rows.class_scores is not None
        if metric.needs == "costs":
            return bool(self._prices)
        if metric.needs == "confidence":
            return self._scored or self._rows.has_no_answer
        return metric.needs != "hierarchy" or bool(self._tree)

    def _facts(self) -> list[str]:
        levels = [f"{max(map(len, self._tree))} levels"] if self._tree and max(map(len, self._tree)) > 1 else []
        rule = [] if self._scored else ["no scores given, so there is no threshold"]
        rule += [] if self._stated is None else ["answered when confidence ≥ threshold"]
        return [self._size(), counted(len(self.labels), "class"), *levels, *rule]

    def _below_chance(self) -> BelowChance | None:
        if self._rows.class_scores is None:
            return None

        def actual_of(rows: Ints) -> Marks:
            return Marks((len(rows), len(self.labels)), np.arange(len(rows)), self._rows.actual[rows])

        return auc_below_chance(self._rows.class_scores, actual_of, lambda: self._of_curve()["roc_auc_macro"], "class")

    def _check(self, threshold: Any) -> float:
        self._need_scores("threshold")
        return check_threshold(threshold)

    def _default(self) -> None:
        return None

    def _withholds(self, threshold: Cut) -> bool:
        return threshold is not None or self._rows.has_no_answer

    def _best(self, metric: str | None) -> OperatingPoint:
        self._need_scores("best")
        chosen = find_moving(self, metric or self._sought)
        return operating_point(self, chosen.name, search(self, chosen, self._sweep.thresholds()))

    def _pairs(self, threshold: Cut) -> Pairs:
        if threshold is None:
            return self._tally.pairs
        return self._latest("pairs", threshold, lambda: self._tally.count(self._answers(threshold)))

    def _cost(self, threshold: Cut) -> float | None:
        return total_cost(self, threshold) if self._prices else None

    def _fields(self, thresholds: Any) -> dict[str, Any]:
        if np.ndim(thresholds):
            cuts = np.asarray(thresholds, np.float64)
            return self._swept(list(self._table.values()), cuts, squares=True) | self._unseen(cuts)
        fields = totals(self._pairs(thresholds), self._rows.tree) | self._unseen(thresholds)
        return fields | ({"cost": self._cost(thresholds)} if self._prices else {})

    def _unseen(self, thresholds: Any) -> dict[str, Any]:
        return self._once("unseen", lambda: Unseen(self._rows, self._class_weights)).fields(thresholds)

    def _swept(self, metrics: list[Metric], thresholds: Floats, squares: bool = False) -> dict[str, Any]:
        """The fields that these metrics read, at an array of thresholds."""
        tally, reads = self._tally, {field for one in metrics for field in one.reads}
        fields = tally.answer_fields(thresholds, squares)
        if reads & {"chance", "predicted_spread"}:
            fields |= tally.chance_fields(thresholds)
        if reads & {"shared", "actual_nodes", "predicted_nodes"}:
            fields |= tally.node_fields(thresholds)
        return fields | ({"cost": tally.cost(self._prices, thresholds)} if "cost" in reads else {})

    def _bounds_at(self, metric: Metric, thresholds: Floats, z: float) -> tuple[Any, Any]:
        return metric.interval(self._tally.answer_fields(thresholds, squares=True) | self._unseen(thresholds), z)

    def _values_at(self, names: Iterable[str], thresholds: Any) -> dict[str, Any]:
        if not np.ndim(thresholds):
            return self._of_pairs(names, self._pairs(thresholds), self._cost(thresholds))
        metrics, cuts = [MULTICLASS[name] for name in names], np.asarray(thresholds, np.float64)
        fields = self._swept(metrics, cuts)

        def value(metric: Metric) -> Any:
            if metric.over == "micro":
                return metric(micro_cells(fields, len(self.labels)))
            return over_stack(metric, self._tally.stack, cuts) if metric.over else metric(fields)

        return {metric.name: value(metric) for metric in metrics}

    def _of_pairs(self, names: Iterable[str], pairs: Pairs, cost: float | None = None) -> dict[str, Any]:
        classes = pairs.per_class()
        fields = totals(pairs, self._rows.tree, classes) | {"cost": cost}
        return values_of((MULTICLASS[name] for name in names), classes, fields)

    def _metric_spreads(self, names: list[str], threshold: Cut, seed: int) -> dict[str, Spread]:
        moving = [name for name in names if MULTICLASS[name].formula]
        draws = [self._of_pairs(moving, one) for one in resample_pairs(self._pairs(threshold), seed)] if moving else []
        return averaged_spreads([MULTICLASS[name] for name in names], draws, self._tally.area_error)

    def _influence(self) -> tuple[float, Floats] | None:
        if self._tally.areas is None:
            return None
        return self._of_curve()["roc_auc_macro"], self._tally.influences["macro"]

    def _of_curve(self) -> dict[str, float]:
        areas = self._tally.areas
        return {} if areas is None else mean_areas(areas, self._tally.pairs.per_class())

    def _class_areas(self) -> Floats | None:
        return self._tally.areas

    def _answers(self, threshold: Cut) -> Ints:
        top = self._tally.top
        return top if threshold is None else np.where(self._tally.score >= threshold, top, len(self._rows.classes))

    def _confidence(self, rows: Ints, threshold: Cut) -> Floats:
        return self._tally.score[rows]
