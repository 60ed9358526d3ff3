"""Multi-label classification, with one shared threshold or one for each label."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd

from cutline.counts.cells import Cells
from cutline.counts.confusion_matrix import ConfusionMatrix
from cutline.counts.outcome import Outcome
from cutline.counts.pairs import Pairs
from cutline.counts.sweep import Sweep
from cutline.decision.costs import CELLS, Prices
from cutline.decision.goals import Goal, check_goal, has_limits, limited_metrics_of, requirements_of
from cutline.decision.operating_point import Choice, GoalNotMet, OperatingPoint
from cutline.decision.search import search
from cutline.errors import InputError, counted, input_error, listed, python_or_cli, with_context
from cutline.formatting import significant
from cutline.inputs.columns.arrays import Floats, Ints, Mask
from cutline.inputs.label_sets import LabelSets
from cutline.intervals.methods import Uncertainty
from cutline.metrics.averages import averaged_uncertainties, mean_aucs, over_classes, over_stack, values_of
from cutline.metrics.binary import BINARY
from cutline.metrics.metric import Metric
from cutline.metrics.multilabel import MULTILABEL
from cutline.metrics.tables import METRICS, find_metric
from cutline.tasks.below_chance import BelowChance, auc_below_chance
from cutline.tasks.binary import Binary
from cutline.tasks.multilabel_counts import MultilabelCounts
from cutline.tasks.task import Task
from cutline.thresholds.apply import label_thresholds, single_value
from cutline.thresholds.kinds import Single, Threshold
from cutline.thresholds.validation import check_single_or_per_label


@dataclass(frozen=True, eq=False, repr=False)
class Multilabel(Task):
    kind = "multilabel"
    headline = ("f1_micro", "f1_macro", "exact_match", "hamming_loss")
    count_fields = (*CELLS, "exact")

    rows: LabelSets
    counts: MultilabelCounts

    @classmethod
    def from_rows(cls, rows: LabelSets, name: str | None) -> Self:
        return cls(rows, name, None, MultilabelCounts(rows))

    @property
    def sweep(self) -> Sweep:
        return self.counts.sweep

    def facts(self) -> list[str]:
        rule = (
            "a label is given when its score ≥ threshold"
            if self.has_scores
            else "no scores given, so there is no threshold"
        )
        each = self.counts.no_labels.cells.fn.sum() / self.counts.total
        return [
            self.size_text(),
            f"{counted(len(self.labels), 'label')}, {significant(each, 3)} a row on average",
            rule,
        ]

    def _below_chance(self) -> BelowChance | None:
        if self.rows.score is None:
            return None
        return auc_below_chance(
            self.rows.score,
            lambda rows: self.rows.actual[rows],
            lambda: self.curve_metrics()["roc_auc_macro"],
            "label",
            self.rows.cluster,
        )

    def validate_threshold(self, threshold: Any) -> Threshold:
        self.require_scores("threshold")
        return check_single_or_per_label(threshold, self.rows.classes)

    def default_threshold(self) -> Single | None:
        if not self.has_scores:
            return None
        return Single(0.5 if self.counts.probabilities else self.counts.peak_f1_threshold)

    @property
    def is_tuned(self) -> bool:
        return super().is_tuned or (self.explicit_threshold is None and not self.counts.probabilities)

    @property
    def prices(self) -> Prices:
        costs = self.goal.costs if self.goal and self.goal.costs else {}
        if any(key not in CELLS or isinstance(price, str) for key, price in costs.items()):
            self.refuse(
                "costs",
                "has the same costs for every label",
                python_or_cli(
                    'Pass numbers such as {"fp": 1, "fn": 20}, or use .one_vs_rest(label).',
                    "Pass numbers such as --cost fp=1 --cost fn=20.",
                ),
            )
        return {CELLS[key]: price for key, price in costs.items()}

    def has_metric(self, metric: Metric) -> bool:
        return bool(self.prices) if metric.needs else bool(metric.formula) or self.has_scores

    def fields(self, threshold: Threshold) -> dict[str, Any]:
        return self.counts.fields(self.outcome(threshold)) | self.price_fields

    def outcome(self, threshold: Threshold) -> Outcome:
        threshold = threshold or self.threshold
        # A page goes back and forth between a shared threshold and one for each label, so both are kept.
        key = "shared outcome" if isinstance(threshold, Single) else "outcome"
        return self.cached_at(key, threshold, lambda: self.counts.outcome(self._by_label(threshold)))

    def _by_label(self, threshold: Threshold) -> Floats | None:
        return label_thresholds(threshold or self.threshold, len(self.rows.classes))

    @property
    def price_fields(self) -> dict[str, Any]:
        prices = self.prices
        return {f"price_{name}": float(prices.get(cell, 0)) for name, cell in CELLS.items()} if prices else {}

    def fields_at_each(self, thresholds: Floats) -> dict[str, Any]:
        fields = self._fields_read_by(MULTILABEL.values(), thresholds)
        exact = self.counts.whole_rows.exact(thresholds, squared=True)
        total = self.counts.total if (squared := self.rows.squared) is None else squared.sum()
        if self.rows.cluster is not None:
            fields |= self.counts.products.at(thresholds)
        return fields | {"exact2": exact, "inexact2": np.maximum(total - exact, 0)}

    def _fields_read_by(self, metrics: Iterable[Metric], thresholds: Floats) -> dict[str, Any]:
        """The fields that these metrics read, at an array of shared thresholds."""
        counts, reads = self.counts, {field for metric in metrics for field in metric.reads}
        fields = self.sweep.at(thresholds).counts() | self.price_fields | {"total": counts.total}
        if reads & {"exact", "inexact"}:
            exact = counts.whole_rows.exact(thresholds)
            fields |= {"exact": exact, "inexact": np.maximum(counts.total - exact, 0)}
        return fields | ({"row_f1": counts.whole_rows.row_f1(thresholds)} if "row_f1" in reads else {})

    def values_at(self, names: Iterable[str], threshold: Threshold) -> dict[str, Any]:
        return values_of([MULTILABEL[name] for name in names], self.class_cells(threshold), self.fields(threshold))

    def values_at_each(self, names: Iterable[str], thresholds: Floats) -> dict[str, Any]:
        metrics = [MULTILABEL[name] for name in names]
        fields = self._fields_read_by(metrics, thresholds)
        averages = [metric for metric in metrics if metric.over not in (None, "micro")]
        values = over_stack(averages, self.counts.stack, thresholds)
        return {metric.name: values[metric.name] if metric.name in values else metric(fields) for metric in metrics}

    def curve_metrics(self) -> dict[str, float]:
        aucs = self.counts.aucs
        return {} if aucs is None else mean_aucs(aucs, self.counts.no_labels.cells)

    def class_aucs(self) -> Floats | None:
        return self.counts.aucs

    def curve(self) -> pd.DataFrame:
        self.require_scores("curve")
        thresholds = self.sweep.thresholds()
        counts, values = self.sweep.at(thresholds).counts(), self.values_at_each(self.threshold_metrics, thresholds)
        return pd.DataFrame({"threshold": thresholds, **counts, **values}, copy=False)

    def baseline(self) -> "pd.Series[float]":
        rows = self.cached("baseline", self.counts.best_constant_rows)
        no_labels = self.counts.no_labels.cells
        aucs = np.where((no_labels.fn > 0) & (no_labels.tn > 0), 0.5, np.nan)
        return self.metric_series(self._best_constant_labels(no_labels) | rows | mean_aucs(aucs, no_labels))

    def _best_constant_labels(self, no_labels: Cells) -> dict[str, float]:
        """A pooled metric is best for predicting the k most common labels or, with negative costs, the k rarest."""
        order = np.argsort(-no_labels.fn)
        sums = [
            np.append(0, side[way].cumsum()) for way in (order, order[::-1]) for side in (no_labels.fn, no_labels.tn)
        ]
        tp, fp = np.concatenate(sums[::2]), np.concatenate(sums[1::2])
        cells = Cells(tp, fp, np.maximum(tp.max() - tp, 0), np.maximum(fp.max() - fp, 0))
        fields = cells.counts() | self.price_fields | {"total": self.counts.total}
        # A mean over labels gains from every label that occurs.
        always = Cells(
            no_labels.fn, no_labels.tn * (no_labels.fn > 0), 0 * no_labels.fn, no_labels.tn * (no_labels.fn == 0)
        )
        values = {}
        for name, metric in self.metric_table.items():
            if metric.formula and metric.over in ("macro", "weighted"):
                values[name] = float(over_classes(metric, always))
            elif metric.formula and metric.reads <= fields.keys():
                values[name] = metric.best_of(metric(fields))
        return values

    def calibrate(self, bins: int) -> NoReturn:
        self.refuse("calibration", "has a score for each label", "Call .one_vs_rest(label) first.")

    def uncertainties(self, names: list[str], threshold: Threshold, seed: int) -> dict[str, Uncertainty]:
        metrics = [MULTILABEL[name] for name in names]
        with_formula = [metric for metric in metrics if metric.formula]
        batches = self.counts.resample(self.outcome(threshold), seed) if with_formula else ()
        draws = [values_of(with_formula, cells, fields | self.price_fields) for cells, fields in batches]
        return averaged_uncertainties(metrics, draws, self.counts.auc_standard_error)

    def influence(self) -> tuple[float, Floats] | None:
        return (self.curve_metrics()["roc_auc_macro"], self.counts.influences["macro"]) if self.has_scores else None

    @property
    def objective(self) -> str:
        return "cost" if self.prices else "f1_macro"

    def best(self, metric: str | None = None, goal: Goal | None = None) -> OperatingPoint:
        self.require_scores("best")
        if _is_per_label_search(metric, goal or self.goal):
            return self._best_per_label(metric, goal or self.goal)
        return super().best(metric, goal)

    def _best_per_label(self, metric: str | None, goal: Goal | None) -> OperatingPoint:
        task = replace(self, goal=Goal(costs=goal.costs) if goal and goal.costs else None)
        priced, choice = bool(task.prices), Choice(metric and find_metric(metric, METRICS, "metric").name, goal)
        required = goal is not None and goal.each == "class"
        goal = replace(goal, each=None) if goal and required else goal  # Each label gets the limits as its own.
        by_label, missed = [], []
        thresholds: dict[Any, float] = {}
        for code, label in enumerate(task.labels):
            binary = task.counts.binary(code).at(goal=goal)
            name = find_metric(metric or binary.objective, binary.metric_table, "metric").name
            if not binary.sweep.positives.total and not (priced or required):  # Every flag would be a false positive.
                thresholds[label] = binary.sweep.flag_nothing
                continue
            try:
                thresholds[label] = _best_threshold(binary, name)
            except GoalNotMet as miss:
                thresholds[label] = single_value(binary.resolve(miss.nearest))
                missed.append((label, miss))
            except InputError as error:
                raise with_context(f"label {label!r}", error) from None
            if not {name, f"{name}_macro"} & MULTILABEL.keys():
                by_label.append(binary.values(Single(thresholds[label]), [name])[name])
        values = task.metrics(thresholds)
        overall = name if name in values else f"{name}_macro"
        value = values[overall] if overall in values else np.mean(by_label or np.nan)
        point = OperatingPoint(thresholds, overall, float(value), task.matrix(thresholds), values, task.rows.origin)
        point = replace(point, _choice=choice)
        if missed:
            labels = listed(label for label, _ in missed)
            raise GoalNotMet(f"The goal is missed for {labels}. For {missed[0][0]!r}: {missed[0][1]}", point)
        return point

    def search_best(self, metric: str | None) -> OperatingPoint:
        chosen = self.find_threshold_metric(metric or self.objective)
        return self.operating_point(chosen.name, search(self, chosen, self._candidates()))

    def _candidates(self) -> Floats:
        """The shared thresholds that can be best. If a false positive never helps, those are the positives' scores."""
        goal, sweep, prices = self.goal or Goal(), self.sweep, self.price_fields
        rewards_false_positives = prices.get("price_fp", 0) < prices.get("price_tn", 0) or any(
            (rule == "at_least") != (MULTILABEL[name].better == "higher") for name, rule, _ in requirements_of(goal)
        )
        # A false positive can also close a gap, narrow a bound, or make one label's or group's precision defined.
        if rewards_false_positives or goal.each or goal.max_gap or goal.confidence:
            return sweep.thresholds()
        return np.union1d(sweep.corners.thresholds, [sweep.extent[1], sweep.flag_nothing])

    def matrix_at(self, threshold: Threshold) -> ConfusionMatrix:
        frame = pd.DataFrame(self.class_cells(threshold).counts(), self.label_index())
        return ConfusionMatrix(frame.rename_axis(index="label", columns="cell"), False)

    def pairs(self, threshold: Threshold) -> Pairs:
        return self.outcome(threshold).swaps

    def class_cells(self, threshold: Threshold) -> Cells:
        return self.outcome(threshold).cells

    def is_right(self, threshold: Threshold) -> Mask:
        return self.outcome(threshold).exact

    def cell_rows(self, actual: int | None, predicted: int | None, threshold: Threshold) -> Ints:
        """The rows that miss `actual` and wrongly add `predicted` or, if those are the same, its true positives."""
        outcome, score = self.outcome(threshold), self.rows.score
        if actual == predicted:
            sides = [(outcome.found, actual, -1)]
        else:
            sides = [(outcome.missed, actual, 1), (outcome.added, predicted, -1)]
        columns = [(matrix, label, sign) for matrix, label, sign in sides if label is not None]
        rows = columns[0][0].rows_of(columns[0][1]) if columns else np.arange(len(outcome.found))
        for matrix, label, _ in columns[1:]:
            rows = rows[matrix.column(label)[rows]]
        if score is None or not columns:
            return rows
        keys = sum(sign * score[rows, label].astype(np.float64) for _, label, sign in columns)
        return rows[np.argsort(keys, kind="stable")]

    def wrong_rows(self, threshold: Threshold) -> Ints:
        outcome = self.outcome(threshold)
        rows = np.flatnonzero(~outcome.exact)
        return rows[np.argsort(-(outcome.missed.sizes + outcome.added.sizes)[rows], kind="stable")]

    def row_columns(self, rows: Ints, threshold: Threshold) -> dict[str, Any]:
        sides = {"actual": self.rows.actual[rows], "predicted": self.counts.predicted(self._by_label(threshold), rows)}
        names = self.label_index()
        return {side: np.fromiter(matrix.named(names), object) for side, matrix in sides.items()}

    def count_parts(self, kind: str) -> dict[Any, Self]:
        return {name: self.from_rows(rows, str(name)) for name, rows in self.rows.split(kind)}

    def one_vs_rest(self, label: Any) -> Binary:
        code, thresholds = (
            self.rows.classes.code(label, "label"),
            label_thresholds(self.threshold, len(self.rows.classes)),
        )
        goal = Goal(costs=self.goal.costs) if self.goal and self.goal.costs else None
        binary = self.counts.binary(code)
        threshold = None if thresholds is None else Single(float(thresholds[code]))
        if self.is_at_peak_f1:  # The label's evaluation must know that its threshold was picked on these rows.
            point = replace(binary.operating_point("f1", single_value(threshold)), _choice=None)
            return replace(binary, explicit_threshold=point, goal=goal)
        return replace(binary, explicit_threshold=threshold, goal=goal)


def _best_threshold(label: Binary, metric: str) -> float:
    """The threshold of `label.best(metric)`. Measuring it takes longer than finding it, and only limits need that."""
    found = None if has_limits(label.goal) else label.best_threshold(label.searched_metric(metric))
    return single_value(label.resolve(label.best(metric))) if found is None else found


def _is_per_label_search(metric: Any, goal: Goal | None) -> bool:
    """Whether the metric and the goal's limits apply to each label, and not to all the labels together."""
    if isinstance(metric, Goal):
        return False
    limits = limited_metrics_of(check_goal(goal)) if goal else []
    named = [] if metric is None else [find_metric(metric, METRICS, "metric").name]
    # A cost can be either: it is minimised label by label, but a limit on it applies to all the labels together.
    per_label = [name for name in [*named, *limits] if name in BINARY and BINARY[name].needs != "costs"]
    shared = [name for name in [*named, *limits] if name not in per_label and (name in limits or name not in BINARY)]
    if per_label and shared:
        raise input_error(
            "metric",
            f"{per_label[0]} applies to one label, but {shared[0]} applies to all labels together.",
            "Use the first kind for a threshold for each label, or the second for a shared one.",
        )
    return not shared
