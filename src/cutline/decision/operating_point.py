"""A chosen threshold with its metrics, and the error that is raised when no threshold meets the goal."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from cutline.counts.confusion_matrix import ConfusionMatrix
from cutline.decision.goals import Goal
from cutline.formatting import significant
from cutline.thresholds.kinds import ThresholdValue


class Choice(NamedTuple):
    """The arguments with which `best` chose a threshold, so that resamples can repeat the search."""

    metric: str | None  # None only for a search with several thresholds, which then takes its own default.
    goal: Goal | None


@dataclass(frozen=True, eq=False, repr=False)
class OperatingPoint:
    """A chosen threshold, with its results on the rows it was chosen on. Any `threshold` argument accepts it.

    Attributes:
        threshold: A number, a review zone `(low, high)`, or a dict with a number for each label, group or class.
        metric: The name of the metric that it was chosen for.
        value: That metric's value at the threshold.
        matrix: The confusion matrix at the threshold, or None in regression.
        metrics: Every metric at the threshold, by name.

    >>> import cutline as cl
    >>> point = cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]).best("f1")
    >>> point
    OperatingPoint(threshold=0.6, f1=0.8)
    >>> point.threshold, point.metric, point.value, point.matrix.fp, float(point.metrics["recall"])
    (0.6, 'f1', 0.8, 1, 1.0)
    """

    threshold: ThresholdValue
    metric: str
    value: float
    matrix: ConfusionMatrix | None
    metrics: "pd.Series[float]"
    _origin: object = None  # It identifies the rows that the threshold was chosen on.
    _binned: bool = False  # Whether the search tried only the edges of a lazy table's bins.
    _choice: Choice | None = None
    _short_forms: Mapping[float, float] = field(default_factory=dict)  # What a page of those rows shows for it.

    def __repr__(self) -> str:
        among = ", the best of the bins" if self._binned else ""
        value = significant(self.value, 6).replace(",", "")
        return f"OperatingPoint(threshold={self.threshold!r}, {self.metric}={value}{among})"


class GoalNotMet(ValueError):
    """No threshold meets the goal. `nearest` is the one that comes closest.

    >>> import cutline as cl
    >>> try:
    ...     cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]).best(goal=cl.Goal({"recall": 1, "precision": 0.9}))
    ... except cl.GoalNotMet as miss:
    ...     print(miss, miss.nearest, sep="\\n")
    No threshold meets the goal. The nearest miss is at 0.6: precision is 0.6667, and must be at least 0.9.
    OperatingPoint(threshold=0.6, f1=0.8)
    """

    nearest: OperatingPoint

    def __init__(self, message: str, nearest: OperatingPoint) -> None:
        super().__init__(message, nearest)  # Pickling restores an exception from these arguments.
        self.nearest = nearest

    def __str__(self) -> str:
        return str(self.args[0])


def choice_of(point: OperatingPoint) -> Choice | None:
    return point._choice  # noqa: SLF001


def short_forms_of(point: OperatingPoint) -> Mapping[float, float]:
    return point._short_forms  # noqa: SLF001


def was_chosen_on(point: OperatingPoint, origin: object) -> bool:
    """Whether the threshold was chosen on rows that derive from the same input as those with this `origin`."""
    return point._origin is origin  # noqa: SLF001
