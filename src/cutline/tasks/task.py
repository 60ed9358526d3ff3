"""`Task`: what every kind of task shares, and what each must implement."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, NoReturn, Self, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from cutline.counts.cells import Cells
from cutline.counts.confusion_matrix import ConfusionMatrix
from cutline.counts.pairs import Pairs
from cutline.counts.sweep import Sweep
from cutline.decision.costs import Prices
from cutline.decision.findings import examine_goal
from cutline.decision.goals import (
    Goal,
    check_goal,
    cost_columns_of,
    gap_requirements_of,
    goal_of_parts,
    limited_metrics_of,
    requirements_of,
)
from cutline.decision.groups import crossed_advice
from cutline.decision.operating_point import Choice, GoalNotMet, OperatingPoint, was_chosen_on
from cutline.decision.record import AppliedDecision
from cutline.decision.wording import finding_sentence
from cutline.errors import Message, counted, input_error, python_or_cli
from cutline.formatting import aligned, count_text, terminal_text
from cutline.inputs.columns.arrays import Floats, Ints, Mask
from cutline.inputs.hierarchy import Path, Tree
from cutline.inputs.label_sets import LabelSets
from cutline.inputs.predictions import Predictions
from cutline.inputs.regression import RegressionData
from cutline.inputs.scalars import check_seed, check_share
from cutline.intervals.clusters import count_clusters
from cutline.intervals.few_clusters import few_clusters_warnings, with_student
from cutline.intervals.methods import Interval, Uncertainty, by_cluster, no_interval
from cutline.intervals.wilson import z_for
from cutline.metrics.binary import BINARY
from cutline.metrics.calibration import Calibration
from cutline.metrics.metric import Metric
from cutline.metrics.tables import TABLES, find_metric
from cutline.tasks.below_chance import BelowChance
from cutline.thresholds.apply import has_value_for_each
from cutline.thresholds.kinds import Threshold, as_python, to_value

T = TypeVar("T")
# What a user may pass as `threshold`. None stands for the evaluation's own.
ThresholdArgument: TypeAlias = float | tuple[float, float] | Mapping[Any, float] | OperatingPoint | None


@dataclass(frozen=True, eq=False, repr=False)
class Task(ABC):
    """The implementation of an `Evaluation`: validated rows, with a threshold and a goal.

    Each kind of task is a subclass. A method that `Evaluation` also has is documented there. It takes a threshold as
    the user gives it, where None means the task's own. The other methods take a validated `Threshold`.
    """

    kind: ClassVar[str]
    why_no_default: ClassVar[str] = "the scores are not probabilities, so 0.5 means nothing"
    tested_metric: ClassVar[Literal["auc", "mae"]] = "auc"  # The metric that a paired test compares.
    shares_threshold: ClassVar[bool] = False  # Whether compared models must all have the same threshold.

    rows: Predictions | LabelSets | RegressionData  # Each subclass narrows this to one type.
    name: str | None
    explicit_threshold: Threshold | OperatingPoint  # None if the user gave none. `threshold` is the one in force.
    goal: Goal | None = field(default=None, kw_only=True)
    decision: AppliedDecision | None = field(default=None, kw_only=True)  # The file that the rows are tested against.
    cache: dict[Hashable, Any] = field(default_factory=dict, kw_only=True)  # All the copies that `at` makes share it.

    @classmethod
    @abstractmethod
    def from_rows(cls, rows: Any, name: str | None) -> Self:
        """Count validated rows, with no threshold or goal."""

    # What was evaluated

    @property
    def labels(self) -> list[Any]:
        return list(self.rows.classes.names)

    def label_index(self) -> "pd.Index[Any]":
        index: pd.Index[Any] = pd.Index(list(self.rows.classes.names), tupleize_cols=False)
        return index

    @property
    def dropped(self) -> int:
        return self.rows.source.dropped if self.rows.source else 0

    @property
    def has_scores(self) -> bool:
        return self.rows.score is not None

    @property
    def tree(self) -> Tree | None:
        """The hierarchy of the classes, if one was given."""
        return None

    @property
    def class_paths(self) -> tuple[Path, ...] | None:
        """Each class's path in the hierarchy."""
        return self.tree.paths if self.tree else None

    @property
    @abstractmethod
    def sweep(self) -> Sweep:
        """The sorted scores, confidences or errors that the threshold divides."""

    @property
    def projected_prevalence(self) -> float | None:
        return None

    @property
    def has_weighted_counts(self) -> bool:
        """Whether counts are sums of weights, as they are in a projection too, and not numbers of rows."""
        return self.rows.has_weights or self.projected_prevalence is not None

    @property
    def auc_error(self) -> float:
        return 0.0

    def size_text(self) -> str:
        """The number of rows in words, such as "1,000 weighted rows"."""
        rows = self.rows
        if rows.source is None and rows.weight is not None:
            total = float(f"{rows.weight.sum():.15g}")  # A projection keeps the total, but for rounding error.
            return "1 row" if total == 1 else f"{count_text(total)} rows"
        size = counted(rows.size, "weighted row" if rows.has_weights else "row")
        return size if rows.cluster is None else f"{size} in {counted(count_clusters(rows.cluster), 'cluster')}"

    @abstractmethod
    def facts(self) -> list[str]:
        """Short phrases that describe the rows and the decision rule."""

    def all_facts(self) -> list[str]:
        """The `facts`, and the saved decision that the rows are tested against."""
        return [*self.facts(), self.decision.fact] if self.decision else self.facts()

    def warnings(self) -> list[str]:
        """The warnings that Python issues and the page repeats."""
        warnings = [*self.rows.warnings, *few_clusters_warnings(self.rows)]
        if self.decision:
            warnings += self.decision.warnings
        found = self.cached("below chance", self._below_chance)
        return found.added_to(warnings) if found else warnings

    def _below_chance(self) -> BelowChance | None:
        """The evidence that multi-class or multi-label scores are significantly worse than chance, if any."""
        return None

    def __repr__(self) -> str:
        values = self.metrics()
        lines = [[name, terminal_text(values[name], self.limits_on(name))] for name in self.headline]
        heading = [self.name] if self.name else []
        heading.append(", ".join(self.all_facts()))
        if self.threshold is not None and not has_value_for_each(self.threshold):
            heading.append(f"threshold {as_python(self.threshold)}{self.threshold_note}")
        matrix = [str(self.matrix())] if 0 < len(self.labels) <= 20 else []
        return "\n\n".join(["\n".join(heading), *matrix, aligned(lines)])

    # The threshold

    @cached_property
    def threshold(self) -> Threshold:
        return self.resolve(None)

    def resolve(self, threshold: ThresholdArgument | Threshold) -> Threshold:
        """Validate a threshold argument. None gives the explicit threshold, or else the default."""
        threshold = self.explicit_threshold if threshold is None else threshold
        if threshold is None:
            return self.cached("default", self.default_threshold)
        if isinstance(threshold, OperatingPoint):
            return self.validate_threshold(threshold.threshold)
        if isinstance(threshold, Threshold):  # It may come from another task, so it is validated again.
            return self.validate_threshold(to_value(threshold))
        return self.validate_threshold(threshold)

    @abstractmethod
    def validate_threshold(self, threshold: Any) -> Threshold:
        """Validate the user's argument, and refuse the kinds of threshold that this task does not take."""

    @abstractmethod
    def default_threshold(self) -> Threshold: ...

    def at(self, threshold: ThresholdArgument | Threshold = None, goal: Goal | None = None) -> Self:
        copy = self
        if threshold is not None:
            validated = self.resolve(threshold)
            copy = replace(copy, explicit_threshold=threshold if isinstance(threshold, OperatingPoint) else validated)
        if goal is not None:
            copy = replace(copy, goal=check_goal(goal))
        if copy.goal and (goal or copy.table_name != self.table_name):
            copy.validate_goal(copy.goal)
        return copy

    def without_goal_at(self, threshold: ThresholdArgument | Threshold) -> Self:
        """A copy at this threshold for calls that only count, so that a goal which does not fit it raises no error."""
        return replace(self, goal=None).at(threshold)

    def exact_at(self, thresholds: Iterable[float]) -> Self:
        """A task with exact counts at these thresholds. Only a lazy table may have to be counted again."""
        return self

    @property
    def is_tuned(self) -> bool:
        """Whether the threshold was chosen on these same rows."""
        if not isinstance(point := self.explicit_threshold, OperatingPoint):
            return self.decision is not None and self.decision.is_tuned_at(to_value(self.threshold))
        return was_chosen_on(point, self.rows.origin) or self.measures_as(point)

    def measures_as(self, point: OperatingPoint) -> bool:
        """Whether every metric is the same as where the threshold was chosen, as it is on the same rows."""
        names = [name for name, metric in self.metric_table.items() if name in point.metrics and not metric.needs]
        values = self.values(self.threshold, names)
        return bool(np.allclose(list(values.values()), point.metrics[names], rtol=1e-12, atol=0, equal_nan=True))

    @property
    def is_at_peak_f1(self) -> bool:
        """Whether the threshold is the default for scores that are not probabilities."""
        return self.explicit_threshold is None and self.is_tuned and not self.shares_threshold

    @property
    def peak_f1_choice(self) -> Choice:
        """How the default threshold is chosen for scores that are not probabilities."""
        return Choice("f1_micro" if self.kind == "multilabel" else "f1", None)

    @property
    def threshold_note(self) -> str:
        """The note that follows the threshold wherever it is printed."""
        return " (peak F1, picked on these rows)" if self.is_at_peak_f1 else ""

    # The goal

    def validate_goal(self, goal: Goal) -> None:
        """Raise an error if the goal needs a metric or a column that this task does not have."""
        table = self.metric_table
        for column in cost_columns_of(goal):
            self.rows.amounts(column)
        for name, rule, _ in (*requirements_of(goal), *gap_requirements_of(goal)):
            find_metric(name, table, rule)
        if (goal.max_gap or goal.each == "group") and "group" not in self.rows.parts:
            fix = Message("Pass {group}{}.", python_or_cli(" to evaluate()", ""))
            raise input_error("max_gap" if goal.max_gap else "each", "these rows have no groups.", fix)
        if goal.each == "class" and not self.labels:
            self.refuse("each", "has no classes", "Leave it out.")
        if goal.beta != 1 and "fbeta" not in table:
            raise input_error(
                "beta",
                "only a binary task has F-beta.",
                python_or_cli("Leave it out, or call .one_vs_rest(label) first.", "Leave it out."),
            )

    @property
    def limited_metrics(self) -> list[str]:
        """The metrics that the goal limits."""
        return limited_metrics_of(self.goal)

    def limits_on(self, metric: str) -> list[float]:
        """The goal's limits on a metric."""
        return [limit for name, _, limit in requirements_of(self.goal) if name == metric]

    @property
    def prices(self) -> Prices:
        """The goal's costs, by the codes of the actual and the predicted class."""
        return {}

    # Which metrics there are

    @property
    def table_name(self) -> str:
        """The key of this task's metrics in `TABLES`."""
        return self.kind

    @cached_property
    def metric_table(self) -> dict[str, Metric]:
        """The metrics that these rows and this goal support."""
        return {name: metric for name, metric in TABLES[self.table_name].items() if self.has_metric(metric)}

    @abstractmethod
    def has_metric(self, metric: Metric) -> bool:
        """Whether the rows and the goal provide what this metric needs."""

    @property
    def threshold_metrics(self) -> list[str]:
        """The names of the metrics that depend on the threshold."""
        return [name for name, metric in self.metric_table.items() if metric.formula]

    def find_threshold_metric(self, name: str) -> Metric:
        """Look up a metric to optimise, which must depend on the threshold."""
        metric = find_metric(name, self.metric_table, "metric")
        if not metric.formula:
            raise input_error(
                "metric",
                f"{metric.name} is the same at every threshold.",
                f"Pass one such as {self.threshold_metrics[0]!r}.",
            )
        return metric

    @property
    @abstractmethod
    def headline(self) -> tuple[str, ...]:
        """The few metrics that are shown first."""

    def headline_with_goal(self, chosen: Sequence[str] = ()) -> list[str]:
        """The chosen metrics or else the task's headline, followed by those that the goal names."""
        beta = ["fbeta"] if self.goal and self.goal.beta != 1 else []
        return list(dict.fromkeys([*(chosen or self.headline), *beta, *self.limited_metrics]))

    @property
    @abstractmethod
    def count_fields(self) -> tuple[str, ...]:
        """The counts that `curve`, `by_group` and `by_fold` list before the metrics."""

    # The values of the metrics

    @abstractmethod
    def fields(self, threshold: Threshold) -> dict[str, Any]:
        """The counts and sums that the metrics' formulas and bounds read."""

    @abstractmethod
    def fields_at_each(self, thresholds: Floats) -> dict[str, Any]:
        """The same as `fields` for each of an array of single thresholds, whatever kind the task's own is."""

    @abstractmethod
    def values_at(self, names: Iterable[str], threshold: Threshold) -> dict[str, Any]:
        """The values of these metrics, which all depend on the threshold."""

    @abstractmethod
    def values_at_each(self, names: Iterable[str], thresholds: Floats) -> dict[str, Any]:
        """The same as `values_at` for each of an array of single thresholds."""

    @abstractmethod
    def curve_metrics(self) -> dict[str, float]:
        """The metrics that do not depend on the threshold."""

    def class_aucs(self) -> Floats | None:
        """Each class's one-vs-rest ROC AUC, if the scores allow it."""
        return None

    def values(self, threshold: Threshold, names: Iterable[str] | None = None) -> dict[str, float]:
        """The values of these metrics, or of all. `curve_metrics` is slow, so it is called only if it is needed."""
        table = self.metric_table
        names = list(table if names is None else names)
        with_formula = [name for name in names if name in table and table[name].formula]
        found = self.values_at(with_formula, threshold) if with_formula else {}
        values = {name: float(value) for name, value in found.items()}
        if not values.keys() >= set(names):
            values |= self.curve_metrics()
        return {name: values[name] for name in names}

    def metrics(self, threshold: ThresholdArgument | Threshold = None) -> "pd.Series[float]":
        task = self.at(threshold)
        return task.metric_series(task.values(task.threshold))

    def metric_series(self, values: Mapping[str, Any]) -> "pd.Series[float]":
        return pd.Series({name: float(values[name]) for name in self.metric_table}, dtype=float, name=self.name)

    @abstractmethod
    def curve(self) -> pd.DataFrame: ...

    @abstractmethod
    def baseline(self) -> "pd.Series[float]": ...

    def calibration(self, bins: int = 10) -> Calibration:
        found = self.cached(("calibration", repr(bins)), lambda: self.calibrate(bins))
        return replace(found, bins=found.bins.copy())

    @abstractmethod
    def calibrate(self, bins: int) -> Calibration: ...

    # Confidence intervals

    def interval_table(self, level: float, seed: int) -> pd.DataFrame:
        """The table that `Evaluation.intervals` returns."""
        check_seed(seed)
        values = self.values(self.threshold)
        found = self.intervals_around(values, self.threshold, check_share(level, "level"), seed)
        lines = [(value, *found[name]) for name, value in values.items()]
        return pd.DataFrame(lines, pd.Index(list(values), name="metric"), ["value", *Interval._fields])

    def intervals_around(
        self, values: Mapping[str, float], threshold: Threshold, level: float, seed: int = 0
    ) -> dict[str, Interval]:
        """The confidence interval around each value: from the metric's `bounds`, or else from `uncertainties`."""
        table, fields = self.metric_table, self.fields(threshold)
        others = [name for name, value in values.items() if not (table[name].bounds or math.isnan(value))]
        uncertainties = with_student(self.uncertainties(others, threshold, seed), self.rows, level) if others else {}

        def around(name: str, value: float) -> Interval:
            if math.isnan(value):
                return no_interval("the metric is undefined")
            metric = table[name]
            if metric.bounds:
                low, high, method = (*metric.interval(fields, z_for(level)), metric.method(fields))
            else:
                low, high, method = uncertainties[name].around(value, level)
            interval = Interval(float(max(low, metric.span[0])), float(min(high, metric.span[1])), method)
            return interval if self.rows.cluster is None else by_cluster(interval)

        return {name: around(name, value) for name, value in values.items()}

    def bounds_at_each(self, metric: Metric, thresholds: Floats, z: float) -> tuple[Any, Any]:
        return metric.interval(self.fields_at_each(thresholds), z)

    @abstractmethod
    def uncertainties(self, names: list[str], threshold: Threshold, seed: int) -> dict[str, Uncertainty]:
        """The uncertainty of each of these metrics, which must be defined and have no `bounds` formula."""

    def influence(self) -> tuple[float, Floats] | None:
        """The value of `tested_metric` and each row's influence on it, if the scores allow it."""
        return None

    # The best threshold

    @property
    @abstractmethod
    def objective(self) -> str:
        """The metric that `best` optimises by default, and that ranks the models in a comparison."""

    @property
    def picks_threshold(self) -> bool:
        """Whether a comparison searches for this model's best threshold, if it has no explicit one."""
        return self.threshold is not None

    def best(self, metric: str | None = None, goal: Goal | None = None) -> OperatingPoint:
        if isinstance(metric, Goal):
            raise input_error("metric", "got a Goal.", "Pass it as goal=.")
        return self.at(goal=goal).search_best(metric)

    @abstractmethod
    def search_best(self, metric: str | None) -> OperatingPoint:
        """Search for the best threshold under this task's own goal."""

    def operating_point(self, metric: str, threshold: float | None, *, choice: Choice | None = None) -> OperatingPoint:
        """Measure a threshold that a search found. Raise GoalNotMet if it is only the nearest miss."""
        if threshold is None:
            raise input_error(
                "metric",
                f"{metric} is undefined at every threshold{' that meets the goal' if self.goal else ''}.",
                "Pass another metric, or rows of both classes.",
            )
        values = self.metrics(threshold)
        matrix = self.matrix(threshold) if self.labels else None
        point = OperatingPoint(threshold, metric, float(values[metric]), matrix, values, self.rows.origin)
        point = replace(point, _choice=choice or Choice(metric, self.goal))
        findings = examine_goal(self.at(threshold))
        if missed := [finding_sentence(found) for found in findings if not found.met]:
            missed += crossed_advice(self, findings)
            raise GoalNotMet(
                f"No threshold meets the goal. The nearest miss is at {threshold!r}: {' '.join(missed)}", point
            )
        return point

    # The confusion matrix

    def matrix(self, threshold: ThresholdArgument | Threshold = None) -> ConfusionMatrix:
        task = self.without_goal_at(threshold)
        return task.matrix_at(task.threshold)

    @abstractmethod
    def matrix_at(self, threshold: Threshold) -> ConfusionMatrix: ...

    def pairs(self, threshold: Threshold) -> Pairs:
        """Counts by actual and predicted class."""
        self.refuse("matrix", "has no classes")

    def class_cells(self, threshold: Threshold) -> Cells:
        """Each class's one-vs-rest counts."""
        return self.pairs(threshold).per_class()

    def per_class(self, threshold: ThresholdArgument | Threshold = None) -> pd.DataFrame:
        task = self.without_goal_at(threshold)
        cells = task.class_cells(task.threshold)
        columns = {"support": cells.tp + cells.fn, **cells.counts()}
        columns |= {name: BINARY[name](cells) for name in ("precision", "recall", "f1")}
        if (aucs := self.class_aucs()) is not None:
            columns["roc_auc"] = aucs
        return pd.DataFrame(columns, self.label_index().rename("class"))

    def confusions(self, threshold: ThresholdArgument | Threshold = None) -> pd.DataFrame:
        if not self.labels:
            self.refuse("confusions", "has no classes")
        task = self.without_goal_at(threshold)
        pairs, names = task.pairs(task.threshold), self.label_index()
        wrong = (pairs.actual != pairs.predicted) & (pairs.predicted < pairs.size) & (pairs.count > 0)
        actual, predicted = pairs.actual[wrong], pairs.predicted[wrong]
        table = pd.DataFrame({"actual": names[actual], "predicted": names[predicted], "count": pairs.count[wrong]})
        if tree := self.tree:
            table["distance"] = tree.depths[actual] + tree.depths[predicted] - 2 * tree.shared(actual, predicted)
        return table.sort_values("count", ascending=False, kind="stable", ignore_index=True)

    # Individual rows

    def answers(self, threshold: Threshold) -> Ints:
        """Each row's predicted class."""
        self.refuse("predicted", "does not predict one class for each row")

    def confidence(self, rows: Ints, threshold: Threshold) -> Floats:
        """The model's confidence in its answers to these rows. It needs scores."""
        self.refuse("score", "does not predict one class for each row")

    @abstractmethod
    def is_right(self, threshold: Threshold) -> Mask:
        """Whether the model gets each row right."""

    def cell_codes(self, actual: Any, predicted: Any) -> tuple[Any, Any]:
        """Convert a cell from the user's labels to the class codes or regression ranges that `cell_rows` takes."""
        classes = self.rows.classes
        row = None if actual is None else classes.code(actual, "actual")
        return row, None if predicted is None else classes.code(predicted, "predicted")

    @abstractmethod
    def cell_rows(self, actual: Any, predicted: Any, threshold: Threshold) -> Ints:
        """The positions of a cell's rows, in the order in which they are listed."""

    @abstractmethod
    def wrong_rows(self, threshold: Threshold) -> Ints:
        """The positions of the rows with a wrong answer, the worst first."""

    @abstractmethod
    def row_columns(self, rows: Ints, threshold: Threshold) -> dict[str, Any]:
        """These rows' `actual` and `predicted` values in the user's labels, and their `score` or `error`."""

    def cell_frame(
        self,
        actual: Any = None,
        predicted: Any = None,
        threshold: ThresholdArgument | Threshold = None,
        with_predictions: bool = False,
    ) -> pd.DataFrame:
        """The table that `Evaluation.rows` returns."""
        validated = self.resolve(threshold)
        found = self.cell_rows(*self.cell_codes(actual, predicted), validated)
        return self._frame(found, validated, "rows", with_predictions)

    def mistakes(self, threshold: ThresholdArgument | Threshold = None, with_predictions: bool = False) -> pd.DataFrame:
        validated = self.resolve(threshold)
        return self._frame(self.wrong_rows(validated), validated, "mistakes", with_predictions)

    def _frame(self, found: Ints, threshold: Threshold, call: str, with_predictions: bool) -> pd.DataFrame:
        if (source := self.rows.source) is None:
            raise input_error(call, "a matrix of counts has no rows.", "Pass the labels to evaluate() instead.")
        frame = source.take(found, source.table.names)
        if not source.table.names:
            return frame.assign(**self.row_columns(found, threshold))
        if not with_predictions:
            return frame
        added = {}
        for name, values in self.row_columns(found, threshold).items():
            # A column of the user's own is never replaced.
            while name in frame and frame[name].tolist() != values.tolist():
                name = f"model_{name}"
            if not name.endswith("actual") and name not in frame:
                added[name] = values
        return frame.assign(**added)

    def with_listed_rows(self, names: Sequence[Hashable], most: int, cell: tuple[Any, Any] | None = None) -> "Task":
        """A task that holds in memory the first `most` rows of this cell, or of every cell, with these columns."""
        return self

    def with_first_rows(self, positions: Ints, names: Sequence[Hashable], most: int) -> "Task":
        """A task that holds in memory the first `most` of these rows, by confidence, with these columns."""
        return self

    def row_count(self, positions: Ints) -> int:
        """How many of the user's rows these positions stand for."""
        return len(positions)

    def most_listed(self, most: int) -> int:
        """How many of the requested rows of each cell can be listed."""
        return most

    # Derived tasks

    def parts(self, kind: str) -> dict[Any, Self]:
        """The task of each group, fold or period, with this task's threshold and goal. All copies share their counts.

        `inputs/columns/parts.py` lists the kinds.
        """
        parts = self.cached(kind, lambda: self.count_parts(kind))
        threshold = self.threshold if self.explicit_threshold is None else self.explicit_threshold
        goal = goal_of_parts(self.goal, kind)
        return {name: replace(part, explicit_threshold=threshold, goal=goal) for name, part in parts.items()}

    def part_from_rows(self, rows: Any, name: str | None) -> Self:
        """Count some of this task's rows as a task of their own, with no threshold or goal."""
        return self.from_rows(rows, name)

    @abstractmethod
    def count_parts(self, kind: str) -> dict[Any, Self]:
        """Count the rows of each group or fold as a task of their own."""

    @abstractmethod
    def one_vs_rest(self, label: Any) -> "Task": ...

    def class_against_rest(self, label: Any) -> "Task":
        """One class as a binary task that has the counts of `per_class`."""
        return self.one_vs_rest(label)

    def classes_at_each(self, thresholds: Floats) -> Iterator[tuple["Task", Floats]]:
        """Each class as a binary task, with the thresholds at which it has the counts of `per_class` at these."""
        return ((self.one_vs_rest(label), thresholds) for label in self.labels)

    def at_prevalence(self, prevalence: float) -> "Task":
        fix = "Call .one_vs_rest(label) first." if self.labels else ""
        raise input_error("prevalence", "only a binary task has a positive class.", fix)

    def at_level(self, depth: int) -> "Task":
        self.refuse("at_level", "has no hierarchy", "Pass hierarchy= with several classes.")

    # Caching and errors

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self.cache:
            self.cache[key] = compute()
        result: T = self.cache[key]
        return result

    def cached_at(self, key: str, threshold: Hashable, compute: Callable[[], T]) -> T:
        """Like `cached`, for a result that depends on the threshold. Only the latest result is kept."""
        entry = self.cache.get(key)
        if entry is None or entry[0] != threshold:
            entry = self.cache[key] = (threshold, compute())
        result: T = entry[1]
        return result

    def refuse(self, argument: str, reason: str, fix: str = "See .metrics() and .rows().") -> NoReturn:
        """Raise the error for a call that this kind of task does not support."""
        raise input_error(argument, f"a {self.kind} task {reason}.", fix)

    def require_scores(self, argument: str) -> None:
        if not self.has_scores:
            fix = "Evaluate the model's scores."
            if argument == "threshold":
                fix = Message("Leave {threshold:name} out. To have one, evaluate the model's scores.")
            raise input_error(argument, "predicted labels have no threshold.", fix)
