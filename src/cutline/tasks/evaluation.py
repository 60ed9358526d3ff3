"""What every evaluation offers, whatever its task."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from cutline.counts.pairs import Pairs
from cutline.errors import InputError, counted
from cutline.inputs.arrays import Floats, Ints
from cutline.inputs.costs import Prices, price_cells
from cutline.inputs.predictions import Predictions
from cutline.metrics.binary import BINARY
from cutline.metrics.calibration import Calibration, calibrate
from cutline.metrics.goals import Goal, check_goal
from cutline.metrics.metric import Metric, find_metric
from cutline.metrics.spreads import Spread
from cutline.tasks.parts import part_table, split
from cutline.tasks.results import ConfusionMatrix, OperatingPoint, aligned
from cutline.tasks.uncertainty import interval_table
from cutline.tasks.verdicts import Verdict, verdict_on

T = TypeVar("T")
Threshold: TypeAlias = float | OperatingPoint | None


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(ABC):
    """A model's predictions, counted. Immutable: `evaluate` makes one, and `at` a cheap copy.

    Members that start with an underscore are shared with the views, and are not part of the interface.

    >>> import cutline as cl
    >>> ev = cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9])
    >>> ev.task, ev.threshold, ev.labels
    ('binary', 0.5, [1, 0])
    """

    task: ClassVar[str]
    _headline: ClassVar[tuple[str, ...]]
    _counted: ClassVar[tuple[str, ...]]  # The fields of `_record` that a table of parts shows.

    _rows: Predictions
    name: str | None
    _stated: Threshold
    goal: Goal | None = field(default=None, kw_only=True)
    _memo: dict[Hashable, Any] = field(default_factory=dict, kw_only=True)  # Shared by all copies.

    @classmethod
    @abstractmethod
    def of(cls, rows: Predictions, name: str | None) -> Self: ...

    @property
    def threshold(self) -> float | None:
        """The default threshold of every call and view, or None when there is nothing to cut."""
        return self._resolve(None)

    @property
    def labels(self) -> list[Any]:
        """The classes in the matrix's order."""
        return list(self._rows.classes.names)

    @property
    def dropped(self) -> int:
        """How many rows `missing="drop"` left out."""
        return self._rows.source.dropped if self._rows.source else 0

    def at(self, threshold: Threshold = None, goal: Goal | None = None) -> Self:
        """A copy with another threshold or goal. It shares the counts, so it costs nothing.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]).at(0.7).matrix().tp
        1
        """
        copy = self
        if threshold is not None:
            self._resolve(threshold)
            copy = replace(copy, _stated=threshold)
        if goal is not None:
            copy = replace(copy, goal=check_goal(goal))
            copy._admit(goal)
        return copy

    def matrix(self, threshold: Threshold = None) -> ConfusionMatrix:
        """The confusion matrix, with actual classes as rows.

        >>> import cutline as cl
        >>> int(cl.examples.news().matrix().counts.loc["Technology", "Business"])
        3
        """
        index = self._label_index()
        counts = self._pairs(self._resolve(threshold)).dense()
        frame = pd.DataFrame(counts, index.rename("actual"), index.rename("predicted"))
        return ConfusionMatrix(frame, self._rows.binary)

    def metrics(self, threshold: Threshold = None) -> "pd.Series[float]":
        """Every metric by name. 0/0 is NaN.

        >>> import cutline as cl
        >>> cl.examples.contracts().metrics()[["precision", "recall"]].to_dict()
        {'precision': 0.5, 'recall': 0.2}
        """
        return self._series(self._values(self._resolve(threshold)))

    def per_class(self, threshold: Threshold = None) -> pd.DataFrame:
        """One row for each class against the rest: support, cells, precision, recall, F1 and, with scores, AUC.

        >>> import cutline as cl
        >>> cl.examples.news().per_class().loc["Technology", ["tp", "fp", "fn"]].tolist()
        [13, 8, 4]
        """
        cells = self._pairs(self._resolve(threshold)).per_class()
        columns = {"support": cells.tp + cells.fn, **cells.counts()}
        columns |= {name: BINARY[name](cells) for name in ("precision", "recall", "f1")}
        if (areas := self._class_areas()) is not None:
            columns["roc_auc"] = areas
        return pd.DataFrame(columns, self._label_index().rename("class"))

    def rows(self, actual: Any = None, predicted: Any = None, threshold: Threshold = None) -> pd.DataFrame:
        """A cell's rows of `data`, under their own index, most confident first. Leave a side out for all its cells.

        Without `data`, the columns are the actual class, the predicted class and the score.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1, 0, 0], [0.6, 0.7, 0.9, 0.1]).rows(actual=0, predicted=1)
           actual  predicted  score
        2       0          1    0.9
        0       0          1    0.6
        """
        source, classes = self._rows.source, self._rows.classes
        if source is None:
            raise InputError("rows: a matrix of counts has no rows. Pass the labels to evaluate() instead.")
        cut = self._resolve(threshold)
        row = None if actual is None else classes.code(actual, "actual")
        column = None if predicted is None else classes.code(predicted, "predicted")
        found = self._cell_rows(row, column, cut)
        frame = source.take(found, source.table.names)
        if source.table.names:
            return frame
        names = self._label_index().to_numpy()
        frame = frame.assign(actual=names[self._rows.actual[found]], predicted=names[self._answers(cut)[found]])
        return frame if self._rows.score is None else frame.assign(score=self._rows.score[found])

    def intervals(self, threshold: Threshold = None, level: float = 0.95, seed: int = 0) -> pd.DataFrame:
        """Each metric's `value`, its confidence interval from `low` to `high`, and the `method`, or why there is none.

        >>> import cutline as cl
        >>> cl.examples.contracts().intervals().round(3).loc["recall"].to_dict()
        {'value': 0.2, 'low': 0.036, 'high': 0.624, 'method': 'Wilson'}
        """
        return interval_table(self, self._resolve(threshold), level, seed)

    def check(self, goal: Goal | None = None, threshold: Threshold = None) -> Verdict:
        """Whether the goal is met at the threshold. It never picks a threshold; an undefined metric fails.

        >>> import cutline as cl
        >>> bool(cl.examples.contracts().check(cl.Goal(at_least={"accuracy": 0.9})))
        True
        """
        return verdict_on(self.at(threshold, goal))

    def by_group(self, threshold: Threshold = None) -> pd.DataFrame:
        """One row for each group: counts, metrics, 95% Wilson bounds such as `recall_low`, and `meets_goal`.

        >>> import cutline as cl
        >>> cl.evaluate([1, 1, 1], [0.9, 0.2, 0.7], group=["north", "north", "south"]).by_group()["recall"].to_dict()
        {'north': 0.5, 'south': 1.0}
        """
        return part_table(self.at(threshold), "group")

    def by_fold(self, threshold: Threshold = None) -> pd.DataFrame:
        """The same as `by_group`, for folds. `metrics` pools the folds; a mean here skips those that are undefined.

        >>> import cutline as cl
        >>> ev = cl.evaluate([0, 1, 1, 1], [0.2, 0.9, 0.3, 0.8], fold=[1, 1, 2, 2])
        >>> ev.by_fold()["roc_auc"].agg(["mean", "count"]).to_dict()
        {'mean': 1.0, 'count': 1.0}
        """
        return part_table(self.at(threshold), "fold")

    def calibration(self, bins: int = 10) -> Calibration:
        """How well scores in [0, 1] serve as probabilities, over `bins` ranges of equal width.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1], [0.5, 0.5]).calibration().brier
        0.25
        """
        found = self._once(("calibration", repr(bins)), lambda: calibrate(self._rows, bins))
        return replace(found, bins=found.bins.copy())

    def at_prevalence(self, prevalence: float) -> "Evaluation":
        """A projection of a binary evaluation to where this share of the rows is positive. Their total stays.

        >>> import cutline as cl
        >>> print(f"{cl.examples.contracts().at_prevalence(0.5).metrics()['precision']:.2f}")
        0.95
        """
        raise InputError("prevalence: only a binary task has a positive class. Call .one_vs_rest(label) first.")

    @abstractmethod
    def curve(self) -> pd.DataFrame:
        """One row for each distinct threshold, ascending: counts and metrics. The last row flags nothing.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]).curve()["tp"].tolist()
        [2, 2, 1, 0]
        """

    @abstractmethod
    def best(self, metric: str | None = None, goal: Goal | None = None) -> OperatingPoint:
        """The best of all distinct scores that meet the goal; among equals, the highest. May raise GoalNotMet.

        The default metric is the cost if the goal has costs, else F-beta.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]).best("precision").threshold
        0.9
        """

    @abstractmethod
    def one_vs_rest(self, label: Any) -> "Evaluation":
        """A binary evaluation of one class against all others.

        With a score for each class it cuts that class's column, so its counts can differ from the full matrix's.

        >>> import cutline as cl
        >>> cl.examples.news().one_vs_rest("Technology").matrix().fp
        8
        """

    @abstractmethod
    def baseline(self) -> "pd.Series[float]":
        """What the best constant answer scores, by metric.

        >>> import cutline as cl
        >>> float(cl.examples.contracts().baseline()["accuracy"])
        0.95
        """

    def __repr__(self) -> str:
        values = self.metrics()
        lines = [[name, "undefined" if math.isnan(values[name]) else f"{values[name]:.4f}"] for name in self._headline]
        matrix = [str(self.matrix())] if len(self.labels) <= 20 else []
        return "\n\n".join(["\n".join(filter(None, [self.name, ", ".join(self._facts())])), *matrix, aligned(lines)])

    @property
    @abstractmethod
    def _table(self) -> dict[str, Metric]:
        """The metrics that this evaluation has."""

    @property
    @abstractmethod
    def _views(self) -> tuple[str, ...]:
        """The names of the page's views, in order."""

    @abstractmethod
    def _facts(self) -> list[str]:
        """Short phrases that say what was counted, and by which rule."""

    @abstractmethod
    def _resolve(self, threshold: Threshold) -> float | None:
        """The threshold in force: this one, else the stated one, else the default."""

    @abstractmethod
    def _pairs(self, threshold: float | None) -> Pairs: ...

    @abstractmethod
    def _at_threshold(self, threshold: float | None) -> dict[str, float]:
        """The metrics that have a formula."""

    @abstractmethod
    def _of_curve(self) -> dict[str, float]:
        """The metrics that no threshold changes."""

    @abstractmethod
    def _class_areas(self) -> Floats | None:
        """Each class's ROC AUC against the rest, where the scores allow it."""

    @abstractmethod
    def _answers(self, threshold: float | None) -> Ints:
        """Each row's predicted class."""

    @abstractmethod
    def _confidence(self, rows: Ints, threshold: float | None) -> Floats:
        """What ranks these rows within their cell, highest first. Called only when there are scores."""

    @abstractmethod
    def _record(self, threshold: float | None) -> dict[str, Any]:
        """The fields that the metrics' `bounds` read."""

    @abstractmethod
    def _spreads(self, names: list[str], threshold: float | None, seed: int) -> dict[str, Spread]:
        """The uncertainty of these metrics, which are defined, have no `bounds`, and are no costs."""

    @abstractmethod
    def _area_influence(self) -> tuple[float, Floats] | None:
        """The AUC and each row's influence on it, where the scores allow it."""

    @property
    @abstractmethod
    def _objective(self) -> str:
        """The metric that says which threshold, or model, is best."""

    @property
    def _tuned(self) -> bool:
        """Whether the threshold was picked on these very rows."""
        return isinstance(self._stated, OperatingPoint) and self._stated._origin is self._rows.origin

    @property
    def _prevalence(self) -> float | None:
        return self._rows.prevalence

    @property
    def _prices(self) -> Prices:
        return price_cells(self.goal.costs, self._rows) if self.goal and self.goal.costs else {}

    @property
    def _decision_views(self) -> tuple[str, ...]:
        """The views that appear only when their data was given."""
        given = {"costs": self._prices, "groups": "group" in self._rows.parts, "folds": "fold" in self._rows.parts}
        return tuple(view for view, data in given.items() if data)

    def _parts(self, kind: str) -> dict[Any, "Evaluation"]:
        return split(self, kind)

    def _once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._memo:
            self._memo[key] = make()
        made: T = self._memo[key]
        return made

    def _admit(self, goal: Goal) -> None:
        """Refuse a goal that these rows cannot be held to."""
        for column in goal._columns:
            self._rows.amounts(column)
        table = self._table
        for name, rule, _ in goal.requirements:
            find_metric(name, table, rule)
        if goal.beta != 1 and "fbeta" not in table:
            raise InputError("beta: only a binary task has F-beta. Leave it out, or call .one_vs_rest(label) first.")

    def _values(self, threshold: float | None, names: Iterable[str] | None = None) -> dict[str, float]:
        """These metrics, or all. Those of the whole curve are worked out only if asked for."""
        names, values = list(self._table if names is None else names), self._at_threshold(threshold)
        values |= {} if values.keys() >= set(names) else self._of_curve()
        return {name: values[name] for name in names}

    def _doubts(self) -> list[str]:
        """What is warned about, in Python and on the page."""
        return list(self._rows.doubts)

    def _cell_rows(self, actual: int | None, predicted: int | None, threshold: float | None) -> Ints:
        """The positions of a cell's rows, most confident first."""
        inside = np.ones(len(self._rows.actual), bool) if actual is None else self._rows.actual == actual
        if predicted is not None:
            inside &= self._answers(threshold) == predicted
        rows = np.flatnonzero(inside)
        if self._rows.score is None:
            return rows
        return rows[np.argsort(-self._confidence(rows, threshold), kind="stable")]

    def _size(self) -> str:
        rows = self._rows
        if rows.source is None and rows.weight is not None:
            return f"{rows.weight.sum().item():,.12g} rows"
        return counted(len(rows.actual), "row" if rows.weight is None else "weighted row")

    def _label_index(self) -> "pd.Index[Any]":
        index: pd.Index[Any] = pd.Index(self.labels, tupleize_cols=False)
        return index

    def _series(self, values: dict[str, float]) -> "pd.Series[float]":
        return pd.Series({name: values[name] for name in self._table}, dtype=float, name=self.name)
