"""The inside of every evaluation: its state, and what each task must supply."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import isfunction
from typing import Any, ClassVar, NoReturn, Self, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from cutline.counts.pairs import Pairs
from cutline.decision.costs import Prices, price_cells
from cutline.decision.goals import Goal
from cutline.decision.results import OperatingPoint
from cutline.errors import InputError, counted
from cutline.formatting import count_text
from cutline.inputs.columns.arrays import Floats, Ints, Mask
from cutline.inputs.hierarchy import Path
from cutline.intervals.methods import Uncertainty
from cutline.metrics.metric import Metric
from cutline.metrics.tables import TABLES, find_metric
from cutline.progress import shows_progress
from cutline.tasks.below_chance import BelowChance

T = TypeVar("T")
Threshold: TypeAlias = float | tuple[float, float] | Mapping[Any, float] | OperatingPoint | None
Cut: TypeAlias = Any  # A checked threshold: None, a number, a zone's (low, high), or {label: number}.


@dataclass(frozen=True, eq=False, repr=False)
class Core(ABC):
    """Members that start with an underscore are shared with the views, and are not part of the interface."""

    task: ClassVar[str]
    why_no_default: ClassVar[str] = "the scores are not probabilities, so 0.5 means nothing"
    tested_metric: ClassVar[str] = "auc"  # What a paired test compares.
    shares_threshold: ClassVar[bool] = False  # Whether models can be compared only at one threshold.

    rows: Any  # The task's own kind of `Rows`.
    name: str | None
    explicit_threshold: Threshold
    goal: Goal | None = field(default=None, kw_only=True)
    cache: dict[Hashable, Any] = field(default_factory=dict, kw_only=True)  # Shared by all copies.

    def __init_subclass__(cls) -> None:
        """With enough rows, any public method is slow."""
        for name, member in list(vars(cls).items()):
            if isfunction(member) and not name.startswith("_"):
                setattr(cls, name, shows_progress(member))

    @classmethod
    @abstractmethod
    def from_rows(cls, rows: Any, name: str | None) -> Self: ...

    @property
    @abstractmethod
    def headline(self) -> tuple[str, ...]: ...

    @property
    @abstractmethod
    def count_fields(self) -> tuple[str, ...]:
        """The fields that a curve, or a table of parts, shows."""

    @property
    @abstractmethod
    def views(self) -> tuple[str, ...]:
        """The names of the page's views, in order."""

    @property
    @abstractmethod
    def objective(self) -> str:
        """The metric that says which model is best."""

    @abstractmethod
    def has_metric(self, metric: Metric) -> bool:
        """Whether the rows and the goal supply what this entry of the task's table needs."""

    @abstractmethod
    def facts(self) -> list[str]:
        """Short phrases that say what was counted, and by which rule."""

    @abstractmethod
    def validate_threshold(self, threshold: Any) -> Cut: ...

    @abstractmethod
    def default_threshold(self) -> Cut: ...

    @abstractmethod
    def fields(self, thresholds: Any) -> dict[str, Any]:
        """The flat record that formulas and bounds read, at one threshold or at an array of them."""

    @abstractmethod
    def values_at(self, names: Iterable[str], thresholds: Any) -> dict[str, Any]:
        """Metrics that have a formula, at one threshold or at an array of them."""

    @abstractmethod
    def curve_metrics(self) -> dict[str, float]:
        """The metrics that no threshold changes."""

    @abstractmethod
    def uncertainties(self, names: list[str], threshold: Cut, seed: int) -> dict[str, Uncertainty]:
        """The uncertainty of these metrics, which are defined and have no `bounds`."""

    @abstractmethod
    def cell_rows(self, actual: Any, predicted: Any, threshold: Cut) -> Ints:
        """The positions of a cell's rows, in the order in which they are listed."""

    @abstractmethod
    def wrong_rows(self, threshold: Cut) -> Ints:
        """The positions of the rows with a wrong answer, the worst first."""

    @abstractmethod
    def row_columns(self, rows: Ints, threshold: Cut) -> dict[str, Any]:
        """These rows' `actual` and `predicted` as the user would write them, and their `score` or `error`."""

    @abstractmethod
    def is_right(self, threshold: Cut) -> Mask:
        """Which rows the model gets right."""

    @property
    def limited_metrics(self) -> list[str]:
        """The metrics that the goal limits."""
        return self.goal._limited if self.goal else []

    def cell_codes(self, actual: Any, predicted: Any) -> tuple[Any, Any]:
        """A cell as the user names it, checked for `cell_rows`."""
        classes = self.rows.classes
        row = None if actual is None else classes.code(actual, "actual")
        return row, None if predicted is None else classes.code(predicted, "predicted")

    def pairs(self, threshold: Cut) -> Pairs:
        """Counts by actual and predicted class."""
        self.refuse("matrix", "has no classes")

    def answers(self, threshold: Cut) -> Ints:
        """Each row's predicted class."""
        self.refuse("predicted", "gives no one class to each row")

    def confidence(self, rows: Ints, threshold: Cut) -> Floats:
        """How sure the model is of these rows' classes. Called only when there are scores."""
        self.refuse("score", "gives no one class to each row")

    def part_from_rows(self, rows: Any, name: str) -> Self:
        """The evaluation of one group or fold of these rows."""
        return self.from_rows(rows, name)

    def exact_at(self, cuts: Iterable[float]) -> Self:
        """This evaluation, counted again if it cannot tell the counts at these thresholds."""
        return self

    def with_listed_rows(self, names: Sequence[Hashable], most: int, cell: tuple[Any, Any] | None = None) -> Any:
        """An evaluation that holds in memory the first `most` rows of this cell, or of all, with these columns."""
        return self

    def most_listed(self, most: int) -> int:
        return most

    def class_aucs(self) -> Floats | None:
        """Each class's ROC AUC against the rest, where the scores allow it."""
        return None

    def influence(self) -> tuple[float, Floats] | None:
        """The `tested_metric` metric and each row's influence on it, where the scores allow it."""
        return None

    @property
    def class_paths(self) -> tuple[Path, ...] | None:
        """Each class's path in the hierarchy."""
        return None

    @property
    def has_scores(self) -> bool:
        return self.rows.score is not None

    @property
    def table_name(self) -> str:
        return self.task

    @property
    def metric_table(self) -> dict[str, Metric]:
        """The metrics that this evaluation has."""
        return {name: metric for name, metric in TABLES[self.table_name].items() if self.has_metric(metric)}

    @property
    def threshold_metrics(self) -> list[str]:
        return [name for name, metric in self.metric_table.items() if metric.formula]

    @property
    def picks_threshold(self) -> bool:
        """Whether a comparison looks for this model's best threshold, where none is stated."""
        return self.resolve(None) is not None

    @property
    def is_tuned(self) -> bool:
        """Whether the threshold was picked on these very rows."""
        if not isinstance(point := self.explicit_threshold, OperatingPoint):
            return False
        if point._origin is self.rows.origin:
            return True
        # The same rows may have been evaluated anew, and then they give the very same figures.
        names = [name for name, metric in self.metric_table.items() if name in point.metrics and not metric.needs]
        values = self.values(self.resolve(None), names)
        return bool(np.allclose(list(values.values()), point.metrics[names], rtol=1e-12, atol=0, equal_nan=True))

    @property
    def is_at_peak_f1(self) -> bool:
        """Whether the threshold is the default for scores that are not probabilities."""
        return self.explicit_threshold is None and self.is_tuned and not self.shares_threshold

    @property
    def threshold_note(self) -> str:
        """What follows the threshold wherever it is written out."""
        return " (peak F1, picked on these rows)" if self.is_at_peak_f1 else ""

    @property
    def projected_prevalence(self) -> float | None:
        return None

    @property
    def prices(self) -> Prices:
        return price_cells(self.goal.costs, self.rows) if self.goal and self.goal.costs else {}

    def resolve(self, threshold: Threshold) -> Cut:
        """The threshold in force: this one, else the stated one, else the default."""
        threshold = self.explicit_threshold if threshold is None else threshold
        if threshold is None:
            return self.default_threshold()
        return self.validate_threshold(threshold.threshold if isinstance(threshold, OperatingPoint) else threshold)

    def bounds_at(self, metric: Metric, thresholds: Floats, z: float) -> tuple[Any, Any]:
        return metric.interval(self.fields(thresholds), z)

    def _at_threshold(self, threshold: Cut) -> dict[str, float]:
        return {name: float(value) for name, value in self.values_at(self.threshold_metrics, threshold).items()}

    def values(self, threshold: Cut, names: Iterable[str] | None = None) -> dict[str, float]:
        """These metrics, or all. Those of the whole curve are worked out only if asked for."""
        names, values = list(self.metric_table if names is None else names), self._at_threshold(threshold)
        values |= {} if values.keys() >= set(names) else self.curve_metrics()
        return {name: values[name] for name in names}

    def cached(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self.cache:
            self.cache[key] = make()
        made: T = self.cache[key]
        return made

    def cached_at(self, key: str, threshold: Cut, make: Callable[[], T]) -> T:
        """Like `cached`, for what takes a pass over the rows at each threshold. Only the last is kept."""
        known = self.cache.get(key)
        if known is None or known[0] != threshold:
            known = self.cache[key] = (threshold, make())
        made: T = known[1]
        return made

    def validate_goal(self, goal: Goal) -> None:
        """Refuse a goal that these rows cannot be held to."""
        table = self.metric_table
        for column in goal._columns:
            self.rows.amounts(column)
        for name, rule, _ in goal._requirements:
            find_metric(name, table, rule)
        if goal.beta != 1 and "fbeta" not in table:
            raise InputError("beta: only a binary task has F-beta. Leave it out, or call .one_vs_rest(label) first.")

    def refuse(self, argument: str, reason: str, fix: str = "See .metrics() and .rows().") -> NoReturn:
        raise InputError(f"{argument}: a {self.task} task {reason}. {fix}")

    def require_scores(self, argument: str) -> None:
        if not self.has_scores:
            fix = "Leave threshold out. To have one, evaluate" if argument == "threshold" else "Evaluate"
            raise InputError(f"{argument}: predicted labels have no threshold. {fix} the model's scores.")

    def warnings(self) -> list[str]:
        """What is warned about, in Python and on the page."""
        warnings, found = list(self.rows.warnings), self.cached("below chance", self._below_chance)
        return found.added_to(warnings) if found else warnings

    def _below_chance(self) -> BelowChance | None:
        """What shows that the scores of several classes or labels are clearly worse than chance, if they are."""
        return None

    def size_text(self) -> str:
        rows = self.rows
        if rows.source is None and rows.weight is not None:
            total = rows.weight.sum().item()
            return "1 row" if total == 1 else f"{count_text(total)} rows"
        return counted(rows.size, "weighted row" if rows.has_weights else "row")

    def label_index(self) -> "pd.Index[Any]":
        index: pd.Index[Any] = pd.Index(list(self.rows.classes.names), tupleize_cols=False)
        return index

    def _series(self, values: Mapping[str, Any]) -> "pd.Series[float]":
        return pd.Series({name: float(values[name]) for name in self.metric_table}, dtype=float, name=self.name)
