"""The tasks for lazy tables. They work on binned counts, and override only what needs more than the bins."""

import math
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import narwhals as nw
import numpy as np
import pandas as pd

from cutline.decision.goals import Goal, check_goal, cost_columns_of
from cutline.decision.operating_point import GoalNotMet, OperatingPoint
from cutline.errors import counted, warn
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.inputs.predictions import Predictions
from cutline.inputs.probabilities import are_probabilities
from cutline.inputs.scalars import check_share
from cutline.intervals.methods import Uncertainty, Unknown
from cutline.lazy import calibration_and_costs, samples
from cutline.lazy.bins import SCORE, BinnedSweep
from cutline.lazy.counting import AUC_ERROR, Binned, Plan, count
from cutline.lazy.parts import with_own_frame
from cutline.lazy.query import Query
from cutline.lazy.score_warning import with_score_warning
from cutline.lazy.table import needs_rows
from cutline.metrics.calibration import Calibration
from cutline.metrics.metric import Metric
from cutline.tasks.below_chance import BelowChance, accuracy_below_chance
from cutline.tasks.binary import Binary
from cutline.tasks.binary_curve import ScoreCurve
from cutline.tasks.classifier import Classifier
from cutline.tasks.hierarchy import at_level
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multiclass_counts import MulticlassCounts
from cutline.tasks.task import ThresholdArgument
from cutline.thresholds.apply import all_values
from cutline.thresholds.kinds import Threshold
from cutline.thresholds.validation import numbers_in

MAX_ROWS = 10_000  # The most rows that `rows` and `mistakes` return.
MAX_SAMPLED = 100_000  # The most rows that are fetched for a page to choose from.


def count_lazily(query: Query, threshold: Any, amounts: Sequence[str], name: str | None) -> "Lazy":
    stated = threshold.threshold if isinstance(threshold, OperatingPoint) else threshold
    thresholds = (*numbers_in(stated), *numbers_in(query.checked.default_threshold))
    rows = with_score_warning(count(query, Plan(thresholds, tuple(amounts))))
    return LazyBinary.from_rows(rows, name) if rows.binary else LazyMulticlass.from_rows(rows, name)


@dataclass(frozen=True, eq=False, repr=False)
class Lazy(Classifier):
    rows: Binned

    def facts(self) -> list[str]:
        facts = super().facts()  # type: ignore[safe-super]
        if self._binned:
            bins = len(self.rows.bins.lows)
            facts.append(f"thresholds from {counted(bins, 'score bin')}, each with exact counts")
        parts = [part for kind in self.rows.parts for part in self.parts(kind).values()]
        whole, worst = self.auc_error, max((part.auc_error for part in parts), default=0)
        if worst > max(whole, AUC_ERROR):
            within = f"{_rounded_up(worst)} in a {' or '.join(self.rows.parts).replace('time', 'period')}"
            return [*facts, f"ROC AUC within {_rounded_up(whole)} of exact ({within})"]
        return [*facts, f"ROC AUC within {_rounded_up(max(whole, worst))} of exact"] if whole or worst else facts

    @property
    def _binned(self) -> bool:
        return self.rows.score is not None and bool(self.rows.bins.mixed.any())

    def at(self, threshold: ThresholdArgument | Threshold = None, goal: Goal | None = None) -> Self:
        thresholds = [] if threshold is None else all_values(self.resolve(threshold))
        task = self.exact_at(thresholds, [] if goal is None else cost_columns_of(check_goal(goal)))
        return super(Lazy, task).at(threshold, goal)

    def exact_at(self, thresholds: Iterable[float], amounts: Iterable[str] = ()) -> Self:
        rows, plan = self.rows, self.rows.plan
        thresholds = tuple(threshold for threshold in thresholds if rows.bins.countable(threshold) != threshold)
        amounts = tuple(name for name in amounts if name not in plan.amounts)
        if not thresholds and not amounts:
            return self
        extended = replace(plan, thresholds=plan.thresholds + thresholds, amounts=plan.amounts + amounts)
        recounted = self.cached_at(
            "recount",
            (thresholds, amounts),
            lambda: self.from_rows(count(rows.query, extended, rows.pooled), self.name),
        )
        carried = replace(self._carry_over(recounted), name=self.name, decision=self.decision)
        return replace(carried, explicit_threshold=self.explicit_threshold, goal=self.goal)

    @abstractmethod
    def _carry_over(self, recounted: Self) -> Self:
        """Carry over what must not change when the same rows are counted again."""

    def curve(self) -> pd.DataFrame:
        table: pd.DataFrame = super().curve()  # type: ignore[safe-super]
        table.attrs["binned"] = self._binned
        return table

    def calibrate(self, bins: int) -> Calibration:
        return calibration_and_costs.calibration(self.rows, bins)

    def uncertainties(self, names: list[str], threshold: Threshold, seed: int) -> dict[str, Uncertainty]:
        own = calibration_and_costs.amount_uncertainties(self, self.rows, threshold, seed)
        return super().uncertainties([name for name in names if name not in own], threshold, seed) | own

    def best(self, metric: str | None = None, goal: Goal | None = None) -> OperatingPoint:
        try:
            return replace(super().best(metric, goal), _binned=self._binned)
        except GoalNotMet as miss:
            if not self._binned:
                raise
            note = "Only the lowest score of each bin was tried."
            raise GoalNotMet(f"{miss} {note}", replace(miss.nearest, _binned=True)) from None

    def cell_frame(
        self,
        actual: Any = None,
        predicted: Any = None,
        threshold: ThresholdArgument | Threshold = None,
        with_predictions: bool = False,
    ) -> pd.DataFrame:
        task, cell = self.without_goal_at(threshold), self.cell_codes(actual, predicted)
        task.warn_if_truncated(task.cell_rows(*cell, task.threshold))
        sample: Classifier = task.with_listed_rows(self.rows.query.table.names, MAX_ROWS, cell)
        return sample.cell_frame(actual, predicted, with_predictions=with_predictions).reset_index(drop=True)

    def mistakes(self, threshold: ThresholdArgument | Threshold = None, with_predictions: bool = False) -> pd.DataFrame:
        task = self.without_goal_at(threshold)
        task.warn_if_truncated(wrong := task.wrong_rows(task.threshold))
        return (
            task.with_first_rows(wrong, task.rows.query.table.names, MAX_ROWS)
            .mistakes(with_predictions=with_predictions)
            .reset_index(drop=True)
        )

    def with_first_rows(self, positions: Ints, names: Sequence[Hashable], most: int) -> Classifier:
        return self.in_memory(
            samples.of_mistakes(with_own_frame(self.rows), positions, self.row_order(None), most, names)
        )

    def row_count(self, positions: Ints) -> int:
        return int(self.rows.found["size"][positions].sum())

    def with_listed_rows(self, names: Sequence[Hashable], most: int, cell: tuple[Any, Any] | None = None) -> Classifier:
        if cell is None:
            return self.in_memory(samples.of_every_cell(with_own_frame(self.rows), most, names))
        inside = self.cell_rows(*cell, self.threshold)
        return self.in_memory(samples.of_cell(with_own_frame(self.rows), inside, self.row_order(cell[1]), most, names))

    def in_memory(self, sample: Predictions) -> Classifier:
        return replace(
            (Binary if sample.binary else Multiclass).from_rows(sample, self.name), explicit_threshold=self.threshold
        )

    def row_order(self, predicted: int | None) -> nw.Expr | None:
        """An expression that sorts a cell's rows as `cell_rows` does, when the highest value comes first."""
        if self.rows.score is None:
            return None
        if self.rows.binary and predicted in (0, 1):
            return SCORE * (1 - 2 * predicted)
        confidence = (SCORE - float(np.mean(all_values(self.threshold)))).abs() if self.rows.binary else SCORE
        return confidence * (-1 if predicted == len(self.labels) else 1)

    def most_listed(self, most: int) -> int:
        return min(most, max(MAX_SAMPLED // int(np.count_nonzero(self.pairs(None).count)), 1))

    def warn_if_truncated(self, listed: Ints) -> None:
        if (total := self.row_count(listed)) > MAX_ROWS:
            warn(f"These are the first {MAX_ROWS:,} of {total:,} rows. For all of them, filter the table itself.")


@dataclass(frozen=True, eq=False, repr=False)
class LazyBinary(Lazy, Binary):
    @classmethod
    def from_rows(cls, rows: Predictions, name: str | None) -> Self:
        assert isinstance(rows, Binned)
        if rows.score is None:
            return cls(rows, name, None, ScoreCurve.of(rows))
        return cls(
            rows, name, None, ScoreCurve(rows, rows.score, rows.sweep, rows.pooled.sweep if rows.pooled else None)
        )

    @property
    def auc_error(self) -> float:
        rows = self.rows.pooled or self.rows
        return 0.0 if rows.score is None else float(rows.sweep.auc_error_bounds().sum())

    def at_prevalence(self, prevalence: float) -> "LazyBinary":
        share = check_share(prevalence, "prevalence")
        factors = self._factors(share)
        rows = self.rows.derive(lambda rows: rows.rescaled(factors, share))
        return replace(
            self._carry_over(self.from_rows(rows, self.name)),
            explicit_threshold=self.explicit_threshold,
            goal=self.goal,
            decision=self.decision,
        )

    def one_vs_rest(self, label: Any) -> Binary:
        if super().one_vs_rest(label) is self:
            return self
        return self.from_rows(self.rows.derive(lambda rows: rows.as_binary(label)), self.name)

    def _carry_over(self, recounted: Self) -> Self:
        """The default threshold stays the same with other bins, or at another prevalence."""
        recounted.cached("default", self.default_threshold)
        return recounted


@dataclass(frozen=True, eq=False)
class LazyMulticlassCounts(MulticlassCounts):
    rows: Binned
    against: Callable[[int], LazyBinary] = field(kw_only=True)  # Gives a class's one-vs-rest task.

    @cached_property
    def probabilities(self) -> bool:
        return self.rows.score is not None and are_probabilities(*self.rows.query.extent)

    @cached_property
    def aucs(self) -> Floats | None:
        codes = range(len(self.rows.query.class_columns))
        return np.array([self.against(code).score_curve.roc_auc for code in codes]) if codes else None


@dataclass(frozen=True, eq=False, repr=False)
class LazyMulticlass(Lazy, Multiclass):
    counts: LazyMulticlassCounts

    @classmethod
    def from_rows(cls, rows: Predictions, name: str | None) -> Self:
        assert isinstance(rows, Binned)
        known: dict[int, LazyBinary] = {}

        def against(code: int) -> LazyBinary:
            if code not in known:
                title = f"{rows.classes.names[code]} against the rest"
                known[code] = LazyBinary.from_rows(count(rows.query.of_class(code), Plan()), title)
            return known[code]

        return cls(rows, name, None, LazyMulticlassCounts(rows, against=against))

    @property
    def sweep(self) -> BinnedSweep:
        return self.cached("sweep", lambda: self.rows.swept(self.counts.sweep))

    @property
    def auc_error(self) -> float:
        codes = range(len(self.rows.query.class_columns))
        return max((self.counts.against(code).auc_error for code in codes), default=0.0)

    def _below_chance(self) -> BelowChance | None:
        return accuracy_below_chance(self.counts.pairs) if self.rows.query.class_columns else None

    def has_metric(self, metric: Metric) -> bool:
        return super().has_metric(metric) if metric.formula else bool(self.rows.query.class_columns)

    def metric_uncertainties(self, names: list[str], threshold: Threshold, seed: int) -> dict[str, Uncertainty]:
        aucs = {name: Unknown("it needs the rows themselves") for name in names if not self.metric_table[name].formula}
        return super().metric_uncertainties([name for name in names if name not in aucs], threshold, seed) | aucs

    def parts(self, kind: str) -> dict[Any, Self]:
        def within(name: Any) -> Callable[[int], LazyBinary]:
            return lambda code: self.counts.against(code).parts(kind)[name]

        parts = super().parts(kind)
        return {name: part.with_one_vs_rest(within(name)) for name, part in parts.items()}

    def one_vs_rest(self, label: Any) -> Binary:
        code = self.rows.classes.code(label, "label")
        if self.rows.query.class_columns:
            return self.counts.against(code)
        return LazyBinary.from_rows(
            self.rows.derive(lambda rows: rows.one_vs_rest(code)), super().one_vs_rest(label).name
        )

    def at_level(self, depth: int) -> "LazyMulticlass":
        coarse = super().at_level(depth)
        if self.rows.query.class_columns:
            raise needs_rows("at_level", "summing the classes' scores by branch")
        rows = self.rows.derive(lambda rows: at_level(rows, depth))
        return replace(self.from_rows(rows, self.name), explicit_threshold=self.explicit_threshold, goal=coarse.goal)

    def _carry_over(self, recounted: Self) -> Self:
        """The one-vs-rest tasks do not depend on the threshold on the confidence."""
        return recounted.with_one_vs_rest(self.counts.against)

    def with_one_vs_rest(self, against: Callable[[int], LazyBinary]) -> Self:
        return replace(self, counts=replace(self.counts, against=against))


def _rounded_up(bound: float) -> str:
    digits = 1 - math.floor(math.log10(bound or 1))
    return f"{math.ceil(bound * 10**digits) / 10**digits:.{digits}f}"
