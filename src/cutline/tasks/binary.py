"""Binary classification, by a threshold on one score or from predicted labels, with an optional review zone."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self, assert_never

import numpy as np
import pandas as pd

from cutline.counts.confusion_matrix import is_binary
from cutline.counts.pairs import Pairs
from cutline.counts.sweep import Sweep
from cutline.decision.costs import CELLS, OPEN_CELLS
from cutline.decision.goals import has_limits
from cutline.decision.operating_point import OperatingPoint
from cutline.decision.search import search
from cutline.errors import Message, input_error
from cutline.formatting import beside, count_text, fixed, percent, stated_percent
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.inputs.predictions import Predictions
from cutline.inputs.probabilities import are_probabilities
from cutline.inputs.scalars import check_share
from cutline.intervals.bootstrap import needs_prior, resample_cells
from cutline.intervals.delong import influence
from cutline.intervals.design_effect import cell_products
from cutline.intervals.methods import Resampled, Uncertainty
from cutline.metrics.binary import BINARY, odds
from cutline.metrics.calibration import Calibration
from cutline.metrics.metric import Metric
from cutline.metrics.peak_f1_and_equal_error import BALANCE, equal_error_threshold
from cutline.metrics.tables import find_metric
from cutline.metrics.zone import GRID, ZONE, zone_fields
from cutline.tasks.binary_curve import LABEL_SCORES, LABEL_THRESHOLD, LABEL_ZONE, ScoreCurve
from cutline.tasks.classifier import Classifier
from cutline.tasks.task import ThresholdArgument
from cutline.thresholds.apply import binary_answers, ends, is_zone, row_thresholds, unsupported
from cutline.thresholds.kinds import PerClass, PerGroup, PerLabel, Single, Threshold, Zone, from_value, to_value
from cutline.thresholds.validation import check_per_group, check_single_or_zone, is_mapping

SEARCHABLE_METRICS = BINARY | {BALANCE.name: BALANCE}


@dataclass(frozen=True, eq=False, repr=False)
class Binary(Classifier):
    kind = "binary"

    score_curve: ScoreCurve

    @classmethod
    def from_rows(cls, rows: Predictions, name: str | None) -> Self:
        return cls(rows, name, None, ScoreCurve.of(rows))

    @property
    def sweep(self) -> Sweep:
        return self.score_curve.sweep

    def facts(self) -> list[str]:
        positive, positives = self.labels[0], self.sweep.positives.total
        share = percent(positives / (positives + self.sweep.negatives.total))
        rule = (
            f"predicted {positive} when score ≥ threshold" if self.has_scores else f"the positive class is {positive}"
        )
        if self.has_zone and self.has_scores:
            rule = f"predicted {positive} when score ≥ high, no answer when low ≤ score < high"
        if isinstance(self.threshold, PerGroup):
            rule = f"predicted {positive} when score ≥ its group’s threshold"
        rules = [rule]
        if self.rows.margins:
            rules.append(f"score is the column of {positive} minus that of {self.labels[1]}")
        if self.rows.from_confidence:
            rules.append(f"score is the confidence where {positive} was predicted, else 1 minus it")
        if self.projected_prevalence:
            return [self.size_text(), f"projected to {stated_percent(self.projected_prevalence)} {positive}", *rules]
        if self.has_weighted_counts:
            return [self.size_text(), f"{share} actually {positive} by weight", *rules]
        return [self.size_text(), f"{count_text(positives)} actually {positive} ({share})", *rules]

    @property
    def has_zone(self) -> bool:
        """Whether rows can be unanswered, through a review zone or through the predicted labels."""
        explicit = self.explicit_threshold
        return self.withholds(from_value(explicit.threshold) if isinstance(explicit, OperatingPoint) else explicit)

    def warnings(self) -> list[str]:
        warnings = super().warnings()
        if self.has_scores and self.score_curve.roc_auc < 0.5 - 1e-12:
            auc = beside(self.score_curve.roc_auc, [0.5], lambda extra: fixed(self.score_curve.roc_auc, 3 + extra))
            warnings.append(f"ROC AUC is {auc}, below chance. Check that a high score stands for {self.labels[0]!r}.")
        return warnings

    def resolve(self, threshold: ThresholdArgument | Threshold) -> Threshold:
        if isinstance(threshold, OperatingPoint) and threshold.matrix and is_binary(threshold.matrix):
            positive = threshold.matrix.counts.index.tolist()[0]
            if self.rows.classes.get(positive) == 1:
                raise input_error(
                    "threshold",
                    f"it was chosen for the positive class {positive!r}, but here that is {self.labels[0]!r}.",
                    Message("Pass the same {positive} for both."),
                )
        stated = self.explicit_threshold if threshold is None else threshold
        outer = self.rows.outer_groups
        if isinstance(stated, PerGroup) and outer and set(stated.groups) == set(outer.values):
            return stated
        if isinstance(stated, PerGroup | OperatingPoint):
            by_group = stated.threshold if isinstance(stated, OperatingPoint) else to_value(stated)
            if is_mapping(by_group):  # It may come from other rows, which had more groups.
                self.require_scores("threshold")
                return check_per_group(by_group, self.rows.groups, allow_absent=True)
        return super().resolve(threshold)

    def validate_threshold(self, threshold: Any) -> Threshold:
        self.require_scores("threshold")
        return (
            check_per_group(threshold, self.rows.groups) if is_mapping(threshold) else check_single_or_zone(threshold)
        )

    def default_threshold(self) -> Single | None:
        if not self.has_scores:
            return None
        implied = self._implied_threshold
        return self.cached(
            "default", lambda: Single(self.score_curve.peak_f1_threshold if implied is None else implied)
        )

    @property
    def _implied_threshold(self) -> float | None:
        """The threshold that the kind of score implies, such as 0.5 for probabilities, if there is one."""
        if self.rows.default_threshold is not None:
            return self.rows.default_threshold
        return 0.5 if self.has_probabilities else None

    @property
    def has_probabilities(self) -> bool:
        return are_probabilities(*self.sweep.extent) and not self.rows.margins

    def withholds(self, threshold: Threshold) -> bool:
        return is_zone(threshold) or self.rows.has_no_answer

    @property
    def is_tuned(self) -> bool:
        return super().is_tuned or (self.explicit_threshold is None and self._implied_threshold is None)

    @property
    def table_name(self) -> str:
        return "zone" if self.has_zone else "binary"

    def has_metric(self, metric: Metric) -> bool:
        if metric.needs == "costs":
            return bool(self.prices)
        if metric.needs == "amounts":
            return isinstance(self.prices.get(CELLS["fn"]), str)
        if metric.needs == "goal":
            return self.goal is not None
        if metric.needs == "probabilities":
            return self.has_scores and self.has_probabilities and not isinstance(self.threshold, PerGroup)
        return bool(metric.formula) or self.has_scores

    @property
    def headline(self) -> tuple[str, ...]:
        return (
            ("precision", "recall", "npv", "coverage") if self.has_zone else ("precision", "recall", "f1", "accuracy")
        )

    @property
    def count_fields(self) -> tuple[str, ...]:
        return (*CELLS, *(OPEN_CELLS if self.has_zone else ()))

    def fields(self, threshold: Threshold, squares: bool = True) -> dict[str, Any]:
        fields, rows = self._fields_by_kind(threshold, squares), self.rows
        if not squares or rows.cluster is None:
            return fields
        names = self.cell_names(threshold)
        cell = rows.actual * (len(names) // 2) + self.answers(threshold)
        return fields | cell_products(names, cell, rows.weight, rows.cluster)

    def _fields_by_kind(self, threshold: Threshold, squares: bool) -> dict[str, Any]:
        match threshold:
            case None:
                return self._fields_by_kind(LABEL_ZONE if self.rows.has_no_answer else LABEL_THRESHOLD, squares)
            case Single(value):
                return self._fields(value, squares)
            case Zone(low, high):
                return zone_fields(self._fields(low, squares), self._fields(high, squares))
            case PerGroup():
                return self._decided(threshold).fields(LABEL_THRESHOLD, squares) | {"odds": math.nan}
            case PerLabel() | PerClass():
                raise unsupported(threshold)
            case _:
                assert_never(threshold)

    def _decided(self, threshold: PerGroup) -> Self:
        """The same rows with their answers as scores, so that one threshold gives the counts of all the groups'."""

        def curve() -> ScoreCurve:
            score = LABEL_SCORES[self.answers(threshold)]
            return ScoreCurve(self.rows, score, Sweep.of(self.rows.actual == 0, score, self.rows.weight))

        decided = self.cached_at("decided", threshold, curve)
        return replace(self, score_curve=decided, cache={"class weights": self._class_weights})

    def _fields(self, threshold_value: float | Floats, squares: bool) -> dict[str, Any]:
        cells = self.sweep.at(threshold_value).counts()
        fields = cells | {"odds": odds(threshold_value)}
        if squares:
            sums = cells if self.rows.weight is None else self.score_curve.squares.at(threshold_value).counts()
            fields |= {f"{name}2": cell for name, cell in sums.items()}
            fields["positive_weight"], fields["negative_weight"] = self._class_weights
            if self.projected_prevalence:
                fields["projected"] = 1.0
        if self.goal:
            fields |= {"beta": float(self.goal.beta), **self.score_curve.cost_fields(self.prices, threshold_value)}
            fields |= self.score_curve.zone_cost_fields(self.prices, threshold_value)
        return fields

    def fields_at_each(self, thresholds: Floats, squares: bool = True) -> dict[str, Any]:
        fields = self._fields(thresholds, squares)
        return (
            fields | self.score_curve.products.at(thresholds) if squares and self.rows.cluster is not None else fields
        )

    def values_at(self, names: Iterable[str], threshold: Threshold) -> dict[str, Any]:
        fields, table = self.fields(threshold, squares=False), ZONE if self.withholds(threshold) else SEARCHABLE_METRICS
        return {name: table[name](fields) for name in names}

    def values_at_each(self, names: Iterable[str], thresholds: Floats) -> dict[str, Any]:
        fields = self.fields_at_each(thresholds, squares=False)
        return {name: SEARCHABLE_METRICS[name](fields) for name in names}

    def curve_metrics(self) -> dict[str, float]:
        return self.score_curve.metrics if self.has_scores else {}

    def class_aucs(self) -> Floats | None:
        return np.full(2, self.score_curve.roc_auc) if self.has_scores else None

    def curve(self) -> pd.DataFrame:
        self.require_scores("curve")
        thresholds = self.sweep.thresholds()
        fields = self.fields_at_each(thresholds, squares=False)
        values = {name: metric(fields) for name, metric in self.without_zone.metric_table.items() if metric.formula}
        return pd.DataFrame({"threshold": thresholds, **{name: fields[name] for name in CELLS}, **values}, copy=False)

    @property
    def without_zone(self) -> "Binary":
        return replace(self, explicit_threshold=None) if self.has_zone else self

    def constant_answers(self) -> dict[str, Any]:
        """The fields of flagging every row, of flagging none and, if a review has a cost, of reviewing every row."""
        lows, highs = [-np.inf, np.inf], [-np.inf, np.inf]
        if not self.has_zone:
            return self.fields_at_each(np.array(highs), squares=False)
        if any(cell in self.prices for cell in OPEN_CELLS.values()):
            lows, highs = [*lows, -np.inf], [*highs, np.inf]
        return zone_fields(*(self.fields_at_each(np.array(end), squares=False) for end in (lows, highs)))

    def baseline(self) -> "pd.Series[float]":
        totals = self.sweep.positives.total, self.sweep.negatives.total
        answers = self.constant_answers()
        if "net_benefit" in self.metric_table:  # The constant answers are judged at this task's threshold.
            answers["odds"] = self.fields(self.threshold, squares=False)["odds"]
        values = {name: metric.best_of(metric(answers)) for name, metric in self.metric_table.items() if metric.formula}
        chance = 0.5 if all(totals) else math.nan
        precision = values["precision"] if totals[0] else math.nan
        return self.metric_series(
            values | {"roc_auc": chance, "eer": chance, "average_precision": precision, "peak_f1": values["f1"]}
        )

    def calibrate(self, bins: int) -> Calibration:
        if self.rows.margins:
            raise input_error(
                "calibration",
                "the score is a difference of two margins.",
                Message("If they are logits, pass {logits}.", logits=True),
            )
        return super().calibrate(bins)

    def metric_uncertainties(self, names: list[str], threshold: Threshold, seed: int) -> dict[str, Uncertainty]:
        fields, table = self.fields(threshold), self.metric_table
        draws = fields
        if any(table[name].formula for name in names):
            draws = fields | resample_cells(fields, self.cell_names(threshold), seed, self.clustered_cells(threshold))
        curve = self._decided(threshold).score_curve if isinstance(threshold, PerGroup) else self.score_curve
        threshold_value = max(ends(threshold) or ends(LABEL_THRESHOLD))

        def uncertainty(metric: Metric) -> Uncertainty:
            if metric.needs == "amounts":
                return curve.amount_uncertainty(str(self.prices[CELLS["fn"]]), threshold_value)
            return Resampled(metric(draws)) if metric.formula else self.score_curve.uncertainty(metric.name, seed)

        return {name: uncertainty(table[name]) for name in names}

    def cell_names(self, threshold: Threshold) -> tuple[str, ...]:
        """The names of the matrix's cells, row by row."""
        return GRID if self.withholds(threshold) else ("tp", "fn", "fp", "tn")

    def influence(self) -> tuple[float, Floats] | None:
        rows = self.rows
        if rows.score is None:
            return None
        return self.score_curve.roc_auc, self.cached(
            "influence", lambda: influence(rows.actual == 0, self.score_curve.score, rows.weight, rows.cluster)
        )

    @property
    def objective(self) -> str:
        if self.prices:
            return "cost"
        return "fbeta" if self.goal and self.goal.beta != 1 else "f1"

    def find_threshold_metric(self, name: str) -> Metric:
        metric = super().find_threshold_metric(name)
        if "odds" in metric.reads:
            raise input_error(
                "metric",
                f"{metric.name} takes the threshold as the price of a false positive, so the lowest would always win.",
                "State the threshold that fits your costs, or choose it by 'cost' or 'youden'.",
            )
        return metric

    def search_best(self, metric: str | None) -> OperatingPoint:
        self.require_scores("best")
        task = self.without_zone
        name = find_metric(metric or task.objective, task.metric_table, "metric").name
        return task.operating_point(name, task.best_threshold(task.searched_metric(name)))

    def searched_metric(self, name: str) -> Metric:
        """The metric whose optimum `best` looks for. Two metrics of the whole curve stand for a point on it."""
        return {"peak_f1": BINARY["f1"], "eer": BALANCE}.get(name) or self.find_threshold_metric(name)

    def pairs(self, threshold: Threshold) -> Pairs:
        fields, names = self.fields(threshold), self.cell_names(threshold)
        count, squares = (np.array([fields[name + suffix] for name in names]) for suffix in ("", "2"))
        actual, predicted = np.divmod(np.arange(len(names)), len(names) // 2)
        return Pairs(2, actual, predicted, count, squares)

    def answers(self, threshold: Threshold) -> Ints:
        if self.rows.predicted is not None:
            return self.rows.predicted
        return binary_answers(threshold, self.score_curve.score, self.rows.groups)

    def confidence(self, rows: Ints, threshold: Threshold) -> Floats:
        score = self.score_curve.score[rows]
        if isinstance(threshold, PerGroup):
            middle: float | Floats = row_thresholds(threshold, self.rows.groups)[rows]
        else:
            middle = float(np.mean(ends(threshold)))
        flagged = score >= middle
        # Within one cell, subtracting the threshold could turn close scores into ties.
        if flagged.all() or not flagged.any():
            return np.where(flagged, score, -score)
        return np.abs(score - middle)

    def parts(self, kind: str) -> dict[Any, Self]:
        """Thresholds by group are validated once, and not again by each part."""
        parts, threshold = super().parts(kind), self.threshold
        if not isinstance(threshold, PerGroup):
            return parts
        return {name: replace(part, explicit_threshold=threshold) for name, part in parts.items()}

    def one_vs_rest(self, label: Any) -> "Binary":
        if self.rows.classes.code(label, "label") == 0:
            return self
        if self.has_scores:
            raise input_error(
                "label",
                f"the scores are those of {self.labels[0]!r}, and are never flipped.",
                Message("Evaluate the scores of {!r} with {positive}.", label, positive=label),
            )
        return Binary.from_rows(self.rows.as_binary(label), self.name)

    def class_against_rest(self, label: Any) -> "Binary":
        code = self.rows.classes.code(label, "label")
        return Binary.from_rows(self.rows.answered_against_rest(code, self.answers(self.threshold)), str(label))

    def classes_at_each(self, thresholds: Floats) -> Iterator[tuple["Binary", Floats]]:
        yield self, thresholds
        negative = Binary.from_rows(self.rows.scored_against_rest(1, -self.score_curve.score), None)
        yield negative, np.nextafter(-thresholds, np.inf)  # A score that equals the threshold is not negative.

    def at_prevalence(self, prevalence: float) -> "Binary":
        share = check_share(prevalence, "prevalence")
        factors = self._factors(share)
        rows = self.rows.rescaled(factors, share)
        sweep = Sweep(self.sweep.positives.scaled(factors[0]), self.sweep.negatives.scaled(factors[1]))
        return replace(
            self,
            rows=rows,
            score_curve=ScoreCurve(rows, self.score_curve.score, sweep),
            cache={"default": self.default_threshold()},
        )

    def _factors(self, share: float) -> Floats:
        """The factors for each class's weights that make the positives this share of the total."""
        totals = np.array([self.sweep.positives.total, self.sweep.negatives.total])
        if not totals.all():
            raise input_error("prevalence", "all rows are of one class.", "Pass rows of both classes.")
        return np.asarray(np.array([share, 1 - share]) * totals.sum() / totals)

    def best_threshold(self, metric: Metric) -> float | None:
        if metric is BINARY["f1"] and not has_limits(self.goal):
            return self.score_curve.peak_f1_threshold
        if metric is BALANCE and not has_limits(self.goal):
            return equal_error_threshold(self.sweep)
        return search(self, metric, self.sweep.thresholds())

    def resample_by_cell(self, threshold: Threshold, seed: int) -> tuple[Floats, Floats] | None:
        """An empty cell whose cost is a column takes the mean amount of its actual class."""
        rows, fields, names = self.rows, self.fields(threshold), self.cell_names(threshold)
        if not needs_prior(fields, names):
            return None
        answers, means = self.answers(threshold), np.zeros((2, len(names) // 2))
        for (actual, predicted), price in self.prices.items():
            own = rows.actual == actual
            if predicted >= means.shape[1] or not own.any():
                continue
            if isinstance(price, str):
                cell = own & (answers == predicted)
                inside = cell if cell.any() else own
                weights = None if rows.weight is None else rows.weight[inside]
                means[actual, predicted] = np.average(rows.amounts(price)[inside], weights=weights)
            else:
                means[actual, predicted] = price
        cells = np.array(list(resample_cells(fields, names, seed, self.clustered_cells(threshold)).values()))
        return means.ravel() @ cells / cells.sum(axis=0), means[rows.actual, answers]
