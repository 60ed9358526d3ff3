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
from cutline.intervals.methods import Spread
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
    _why_no_default: ClassVar[str] = "the scores are not probabilities, so 0.5 means nothing"
    _tested: ClassVar[str] = "auc"  # What a paired test compares.
    _shares_threshold: ClassVar[bool] = False  # Whether models can be compared only at one threshold.

    _rows: Any  # The task's own kind of `Rows`.
    name: str | None
    _stated: Threshold
    goal: Goal | None = field(default=None, kw_only=True)
    _memo: dict[Hashable, Any] = field(default_factory=dict, kw_only=True)  # Shared by all copies.

    def __init_subclass__(cls) -> None:
        """With enough rows, any public method is slow."""
        for name, member in list(vars(cls).items()):
            if isfunction(member) and not name.startswith("_"):
                setattr(cls, name, shows_progress(member))

    @classmethod
    @abstractmethod
    def _of(cls, rows: Any, name: str | None) -> Self: ...

    @property
    @abstractmethod
    def _headline(self) -> tuple[str, ...]: ...

    @property
    @abstractmethod
    def _counted(self) -> tuple[str, ...]:
        """The fields that a curve, or a table of parts, shows."""

    @property
    @abstractmethod
    def _views(self) -> tuple[str, ...]:
        """The names of the page's views, in order."""

    @property
    @abstractmethod
    def _objective(self) -> str:
        """The metric that says which model is best."""

    @abstractmethod
    def _has(self, metric: Metric) -> bool:
        """Whether the rows and the goal supply what this entry of the task's table needs."""

    @abstractmethod
    def _facts(self) -> list[str]:
        """Short phrases that say what was counted, and by which rule."""

    @abstractmethod
    def _check(self, threshold: Any) -> Cut: ...

    @abstractmethod
    def _default(self) -> Cut: ...

    @abstractmethod
    def _fields(self, thresholds: Any) -> dict[str, Any]:
        """The flat record that formulas and bounds read, at one threshold or at an array of them."""

    @abstractmethod
    def _values_at(self, names: Iterable[str], thresholds: Any) -> dict[str, Any]:
        """Metrics that have a formula, at one threshold or at an array of them."""

    @abstractmethod
    def _of_curve(self) -> dict[str, float]:
        """The metrics that no threshold changes."""

    @abstractmethod
    def _spreads(self, names: list[str], threshold: Cut, seed: int) -> dict[str, Spread]:
        """The uncertainty of these metrics, which are defined and have no `bounds`."""

    @abstractmethod
    def _cell_rows(self, actual: Any, predicted: Any, threshold: Cut) -> Ints:
        """The positions of a cell's rows, in the order in which they are listed."""

    @abstractmethod
    def _wrong_rows(self, threshold: Cut) -> Ints:
        """The positions of the rows with a wrong answer, the worst first."""

    @abstractmethod
    def _shown(self, rows: Ints, threshold: Cut) -> dict[str, Any]:
        """These rows' `actual` and `predicted` as the user would write them, and their `score` or `error`."""

    @abstractmethod
    def _right(self, threshold: Cut) -> Mask:
        """Which rows the model gets right."""

    @property
    def _limited(self) -> list[str]:
        """The metrics that the goal limits."""
        return self.goal._limited if self.goal else []

    def _cell(self, actual: Any, predicted: Any) -> tuple[Any, Any]:
        """A cell as the user names it, checked for `_cell_rows`."""
        classes = self._rows.classes
        row = None if actual is None else classes.code(actual, "actual")
        return row, None if predicted is None else classes.code(predicted, "predicted")

    def _pairs(self, threshold: Cut) -> Pairs:
        """Counts by actual and predicted class."""
        self._refuse("matrix", "has no classes")

    def _answers(self, threshold: Cut) -> Ints:
        """Each row's predicted class."""
        self._refuse("predicted", "gives no one class to each row")

    def _confidence(self, rows: Ints, threshold: Cut) -> Floats:
        """How sure the model is of these rows' classes. Called only when there are scores."""
        self._refuse("score", "gives no one class to each row")

    def _part(self, rows: Any, name: str) -> Self:
        """The evaluation of one group or fold of these rows."""
        return self._of(rows, name)

    def _exact_at(self, cuts: Iterable[float]) -> Self:
        """This evaluation, counted again if it cannot tell the counts at these thresholds."""
        return self

    def _listing(self, names: Sequence[Hashable], most: int, cell: tuple[Any, Any] | None = None) -> Any:
        """An evaluation that holds in memory the first `most` rows of this cell, or of all, with these columns."""
        return self

    def _most_listed(self, most: int) -> int:
        return most

    def _class_areas(self) -> Floats | None:
        """Each class's ROC AUC against the rest, where the scores allow it."""
        return None

    def _influence(self) -> tuple[float, Floats] | None:
        """The `_tested` metric and each row's influence on it, where the scores allow it."""
        return None

    @property
    def _tree(self) -> tuple[Path, ...] | None:
        """Each class's path in the hierarchy."""
        return None

    @property
    def _scored(self) -> bool:
        return self._rows.score is not None

    @property
    def _table_name(self) -> str:
        return self.task

    @property
    def _table(self) -> dict[str, Metric]:
        """The metrics that this evaluation has."""
        return {name: metric for name, metric in TABLES[self._table_name].items() if self._has(metric)}

    @property
    def _moving(self) -> list[str]:
        return [name for name, metric in self._table.items() if metric.formula]

    @property
    def _chooses(self) -> bool:
        """Whether a comparison looks for this model's best threshold, where none is stated."""
        return self._resolve(None) is not None

    @property
    def _tuned(self) -> bool:
        """Whether the threshold was picked on these very rows."""
        if not isinstance(point := self._stated, OperatingPoint):
            return False
        if point._origin is self._rows.origin:
            return True
        # The same rows may have been evaluated anew, and then they give the very same figures.
        names = [name for name, metric in self._table.items() if name in point.metrics and not metric.needs]
        values = self._values(self._resolve(None), names)
        return bool(np.allclose(list(values.values()), point.metrics[names], rtol=1e-12, atol=0, equal_nan=True))

    @property
    def _at_peak_f1(self) -> bool:
        """Whether the threshold is the default for scores that are not probabilities."""
        return self._stated is None and self._tuned and not self._shares_threshold

    @property
    def _threshold_note(self) -> str:
        """What follows the threshold wherever it is written out."""
        return " (peak F1, picked on these rows)" if self._at_peak_f1 else ""

    @property
    def _prevalence(self) -> float | None:
        return None

    @property
    def _prices(self) -> Prices:
        return price_cells(self.goal.costs, self._rows) if self.goal and self.goal.costs else {}

    def _resolve(self, threshold: Threshold) -> Cut:
        """The threshold in force: this one, else the stated one, else the default."""
        threshold = self._stated if threshold is None else threshold
        if threshold is None:
            return self._default()
        return self._check(threshold.threshold if isinstance(threshold, OperatingPoint) else threshold)

    def _bounds_at(self, metric: Metric, thresholds: Floats, z: float) -> tuple[Any, Any]:
        return metric.interval(self._fields(thresholds), z)

    def _at_threshold(self, threshold: Cut) -> dict[str, float]:
        return {name: float(value) for name, value in self._values_at(self._moving, threshold).items()}

    def _values(self, threshold: Cut, names: Iterable[str] | None = None) -> dict[str, float]:
        """These metrics, or all. Those of the whole curve are worked out only if asked for."""
        names, values = list(self._table if names is None else names), self._at_threshold(threshold)
        values |= {} if values.keys() >= set(names) else self._of_curve()
        return {name: values[name] for name in names}

    def _once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._memo:
            self._memo[key] = make()
        made: T = self._memo[key]
        return made

    def _latest(self, key: str, threshold: Cut, make: Callable[[], T]) -> T:
        """Like `_once`, for what takes a pass over the rows at each threshold. Only the last is kept."""
        known = self._memo.get(key)
        if known is None or known[0] != threshold:
            known = self._memo[key] = (threshold, make())
        made: T = known[1]
        return made

    def _admit(self, goal: Goal) -> None:
        """Refuse a goal that these rows cannot be held to."""
        table = self._table
        for column in goal._columns:
            self._rows.amounts(column)
        for name, rule, _ in goal._requirements:
            find_metric(name, table, rule)
        if goal.beta != 1 and "fbeta" not in table:
            raise InputError("beta: only a binary task has F-beta. Leave it out, or call .one_vs_rest(label) first.")

    def _refuse(self, argument: str, reason: str, mend: str = "See .metrics() and .rows().") -> NoReturn:
        raise InputError(f"{argument}: a {self.task} task {reason}. {mend}")

    def _need_scores(self, argument: str) -> None:
        if not self._scored:
            mend = "Leave threshold out. To have one, evaluate" if argument == "threshold" else "Evaluate"
            raise InputError(f"{argument}: predicted labels have no threshold. {mend} the model's scores.")

    def _doubts(self) -> list[str]:
        """What is warned about, in Python and on the page."""
        warnings, found = list(self._rows.doubts), self._once("below chance", self._below_chance)
        return found.added_to(warnings) if found else warnings

    def _below_chance(self) -> BelowChance | None:
        """What shows that the scores of several classes or labels are clearly worse than chance, if they are."""
        return None

    def _size(self) -> str:
        rows = self._rows
        if rows.source is None and rows.weight is not None:
            total = rows.weight.sum().item()
            return "1 row" if total == 1 else f"{count_text(total)} rows"
        return counted(rows.size, "weighted row" if rows.has_weights else "row")

    def _label_index(self) -> "pd.Index[Any]":
        index: pd.Index[Any] = pd.Index(list(self._rows.classes.names), tupleize_cols=False)
        return index

    def _series(self, values: Mapping[str, Any]) -> "pd.Series[float]":
        return pd.Series({name: float(values[name]) for name in self._table}, dtype=float, name=self.name)
