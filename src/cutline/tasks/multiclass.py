"""Multi-class classification. A row whose confidence is below the threshold gets no answer."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from cutline.counts.against_rest import cells_against_rest, class_sums
from cutline.counts.pairs import Pairs
from cutline.counts.sweep import Sweep
from cutline.counts.unseen import Unseen
from cutline.decision.goals import has_limits
from cutline.decision.operating_point import OperatingPoint
from cutline.decision.search import search
from cutline.errors import counted, input_error
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.inputs.hierarchy import Tree
from cutline.inputs.indicator_matrix import IndicatorMatrix
from cutline.inputs.predictions import Predictions
from cutline.intervals.bootstrap import resample_pairs
from cutline.intervals.methods import Uncertainty
from cutline.metrics.averages import averaged_uncertainties, mean_aucs, over_stack, values_of
from cutline.metrics.metric import Metric
from cutline.metrics.multiclass import MULTICLASS, micro_cells, totals
from cutline.tasks.below_chance import BelowChance, auc_below_chance
from cutline.tasks.binary import Binary
from cutline.tasks.classifier import Classifier
from cutline.tasks.hierarchy import at_level, best_constant_node
from cutline.tasks.multiclass_counts import MulticlassCounts
from cutline.thresholds.apply import class_answers, single_value
from cutline.thresholds.kinds import PerClass, Single, Threshold
from cutline.thresholds.validation import check_single_or_per_class


@dataclass(frozen=True, eq=False, repr=False)
class Multiclass(Classifier):
    kind = "multiclass"

    counts: MulticlassCounts

    @classmethod
    def from_rows(cls, rows: Predictions, name: str | None) -> Self:
        return cls(rows, name, None, MulticlassCounts(rows))

    @property
    def tree(self) -> Tree | None:
        return self.rows.tree

    @property
    def sweep(self) -> Sweep:
        return self.counts.sweep

    def facts(self) -> list[str]:
        facts = [self.size_text(), counted(len(self.labels), "class")]
        levels = max(map(len, self.class_paths)) if self.class_paths else 1
        if levels > 1:
            facts.append(f"{levels} levels")
        if not self.has_scores:
            facts.append("no scores given, so there is no threshold")
        if isinstance(self.threshold, PerClass):
            facts.append("answered when confidence ≥ the top class’s threshold")
        elif self.explicit_threshold is not None:
            facts.append("answered when confidence ≥ threshold")
        return facts

    def _below_chance(self) -> BelowChance | None:
        if self.rows.class_scores is None:
            return None

        def actual_of(rows: Ints) -> IndicatorMatrix:
            return IndicatorMatrix((len(rows), len(self.labels)), np.arange(len(rows)), self.rows.actual[rows])

        return auc_below_chance(
            self.rows.class_scores, actual_of, lambda: self.curve_metrics()["roc_auc_macro"], "class", self.rows.cluster
        )

    def validate_threshold(self, threshold: Any) -> Single | PerClass:
        self.require_scores("threshold")
        return check_single_or_per_class(threshold, self.rows.classes)

    def default_threshold(self) -> None:
        return None

    def withholds(self, threshold: Threshold) -> bool:
        return threshold is not None or self.rows.has_no_answer

    def has_metric(self, metric: Metric) -> bool:
        if not metric.formula:
            return self.rows.class_scores is not None
        if metric.needs == "costs":
            return bool(self.prices)
        if metric.needs == "confidence":
            return self.has_scores or self.rows.has_no_answer
        return metric.needs != "hierarchy" or bool(self.class_paths)

    @property
    def headline(self) -> tuple[str, ...]:
        last = ("hierarchical_f1",) if self.class_paths else ()
        if not self.withholds(self.threshold):
            return ("accuracy", "precision_macro", "recall_macro", "f1_macro", *last)
        return ("coverage", "answer_precision", "accuracy", "f1_macro", *last)

    @property
    def count_fields(self) -> tuple[str, ...]:
        return ("right", "wrong", "unanswered", "total") if self.withholds(self.threshold) else ("right", "total")

    def fields(self, threshold: Threshold) -> dict[str, Any]:
        if isinstance(threshold, PerClass):
            unseen = Unseen(replace(self.rows, predicted=self.answers(threshold)), self._class_weights).fields(None)
        else:
            unseen = self._unseen(None if threshold is None else single_value(threshold))
        fields = totals(self.pairs(threshold), self.rows.tree) | unseen
        if self.rows.cluster is not None:
            fields |= self.counts.products(self.answers(threshold))
        return fields | ({"cost": self._cost(threshold)} if self.prices else {})

    def _unseen(self, thresholds: float | Floats | None) -> dict[str, Any]:
        return self.cached("unseen", lambda: Unseen(self.rows, self._class_weights)).fields(thresholds)

    def _cost(self, threshold: Threshold) -> float | None:
        return self.total_cost(threshold) if self.prices else None

    def fields_at_each(self, thresholds: Floats) -> dict[str, Any]:
        return self._fields_read_by(list(self.metric_table.values()), thresholds, squares=True) | self._unseen(
            thresholds
        )

    def _fields_read_by(self, metrics: list[Metric], thresholds: Floats, squares: bool = False) -> dict[str, Any]:
        """The fields that these metrics read, at an array of thresholds."""
        counts, reads = self.counts, {field for metric in metrics for field in metric.reads}
        fields = counts.answer_fields(thresholds, squares)
        if reads & {"chance", "predicted_spread"}:
            fields |= counts.chance_fields(thresholds)
        if reads & {"shared", "actual_nodes", "predicted_nodes"}:
            fields |= counts.node_fields(thresholds)
        return fields | ({"cost": counts.cost(self.prices, thresholds)} if "cost" in reads else {})

    def values_at(self, names: Iterable[str], threshold: Threshold) -> dict[str, Any]:
        return self._values_from_pairs(names, self.pairs(threshold), self._cost(threshold))

    def _values_from_pairs(self, names: Iterable[str], pairs: Pairs, cost: float | None = None) -> dict[str, Any]:
        classes = pairs.per_class()
        fields = totals(pairs, self.rows.tree, classes) | {"cost": cost}
        return values_of((MULTICLASS[name] for name in names), classes, fields)

    def values_at_each(self, names: Iterable[str], thresholds: Floats) -> dict[str, Any]:
        metrics = [MULTICLASS[name] for name in names]
        fields = self._fields_read_by(metrics, thresholds)

        def value(metric: Metric) -> Any:
            if metric.over == "micro":
                return metric(micro_cells(fields, len(self.labels)))
            return over_stack([metric], self.counts.stack, thresholds)[metric.name] if metric.over else metric(fields)

        return {metric.name: value(metric) for metric in metrics}

    def curve_metrics(self) -> dict[str, float]:
        aucs = self.counts.aucs
        return {} if aucs is None else mean_aucs(aucs, self.counts.pairs.per_class())

    def class_aucs(self) -> Floats | None:
        return self.counts.aucs

    def curve(self) -> pd.DataFrame:
        self.require_scores("curve")
        thresholds = self.sweep.thresholds()
        fields = self.counts.answer_fields(thresholds, squares=False)
        counts = {name: fields[name] for name in ("right", "wrong", "unanswered")}
        return pd.DataFrame(
            {"threshold": thresholds, **counts, **self.values_at_each(self.threshold_metrics, thresholds)}, copy=False
        )

    def baseline(self) -> "pd.Series[float]":
        pairs, tree = self.counts.pairs, self.rows.tree
        always = Pairs.of(pairs.actual, np.full_like(pairs.actual, self._most_common_class), pairs.count, pairs.size)
        values = self._values_from_pairs(
            self.threshold_metrics, always, self.cheapest_constant() if self.prices else None
        )
        nodes = best_constant_node(tree, pairs.support) if tree else {}
        auc = 0.5 if np.count_nonzero(pairs.support) > 1 else np.nan
        return self.metric_series(dict.fromkeys(self.metric_table, auc) | values | nodes)

    @property
    def _most_common_class(self) -> int:
        return int(self.counts.pairs.support.argmax())

    def bounds_at_each(self, metric: Metric, thresholds: Floats, z: float) -> tuple[Any, Any]:
        return metric.interval(self.counts.answer_fields(thresholds, squares=True) | self._unseen(thresholds), z)

    def metric_uncertainties(self, names: list[str], threshold: Threshold, seed: int) -> dict[str, Uncertainty]:
        with_formula = [name for name in names if MULTICLASS[name].formula]
        draws = (
            [
                self._values_from_pairs(with_formula, pairs)
                for pairs in resample_pairs(self.pairs(threshold), seed, self.clustered_cells(threshold))
            ]
            if with_formula
            else []
        )
        return averaged_uncertainties([MULTICLASS[name] for name in names], draws, self.counts.auc_standard_error)

    def influence(self) -> tuple[float, Floats] | None:
        if self.counts.aucs is None:
            return None
        return self.curve_metrics()["roc_auc_macro"], self.counts.influences["macro"]

    @property
    def objective(self) -> str:
        if self._wants_precision and not self._no_answer_has_cost:
            return "coverage"
        return "cost" if self.prices else "f1_macro"

    @property
    def _wants_precision(self) -> bool:
        """Whether the goal limits a precision, which leaving rows unanswered can raise."""
        return self.has_scores and any("precision" in name for name in (self.goal.at_least if self.goal else ()))

    @property
    def _no_answer_has_cost(self) -> bool:
        return self.has_scores and any(predicted == len(self.rows.classes) for _, predicted in self.prices)

    @property
    def picks_threshold(self) -> bool:
        return self._wants_precision or self._no_answer_has_cost

    def search_best(self, metric: str | None) -> OperatingPoint:
        self.require_scores("best")
        chosen = self.find_threshold_metric(metric or self.default_search_metric)
        return self.operating_point(chosen.name, search(self, chosen, self.sweep.thresholds()))

    @property
    def default_search_metric(self) -> str:
        if self.objective == "f1_macro":
            return "answer_precision" if self.goal and "coverage" in self.goal.at_least else "answer_f1"
        if self.goal and not (self.picks_threshold or has_limits(self.goal)):
            raise input_error(
                "costs", "giving no answer is free, so it would always win.", "Give (actual, cl.NO_ANSWER) a cost."
            )
        return self.objective

    def pairs(self, threshold: Threshold) -> Pairs:
        if threshold is None:
            return self.counts.pairs
        return self.cached_at("pairs", threshold, lambda: self.counts.count(self.answers(threshold)))

    def answers(self, threshold: Threshold) -> Ints:
        if threshold is None:
            return self.counts.top
        return class_answers(threshold, self.counts.top, self.counts.score, len(self.rows.classes))

    def confidence(self, rows: Ints, threshold: Threshold) -> Floats:
        return self.counts.score[rows]

    def one_vs_rest(self, label: Any) -> Binary:
        code = self.rows.classes.code(label, "label")
        return Binary.from_rows(self.rows.one_vs_rest(code), f"{self.labels[code]} against the rest")

    def class_against_rest(self, label: Any) -> Binary:
        code = self.rows.classes.code(label, "label")
        if self.rows.cluster is not None:
            return Binary.from_rows(self.rows.answered_against_rest(code, self.answers(self.threshold)), str(label))
        sums = self.cached_at("class sums", self.threshold, lambda: class_sums(self.pairs(self.threshold)))
        return Binary.from_rows(cells_against_rest(self.rows, code, sums), str(label))

    def classes_at_each(self, thresholds: Floats) -> Iterator[tuple[Binary, Floats]]:
        for code in range(len(self.labels)):
            yield Binary.from_rows(self.counts.scored_against_rest(code), None), thresholds

    def at_level(self, depth: int) -> "Multiclass":
        rows = at_level(self.rows, depth)
        if isinstance(self.threshold, PerClass):
            raise input_error("at_level", "the thresholds are those of classes that it merges.", "Call .reset() first.")
        goal = None if self.goal and self.goal.costs else self.goal  # The costs name classes that no longer exist.
        return replace(self, rows=rows, counts=MulticlassCounts(rows), cache={}, goal=goal)
