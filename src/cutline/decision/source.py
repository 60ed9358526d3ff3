"""What the threshold search and the check of a goal need from a task. `Task` implements it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Protocol

from cutline.counts.cells import Cells
from cutline.decision.goals import Goal
from cutline.inputs.columns.arrays import Floats
from cutline.inputs.label_sets import LabelSets
from cutline.inputs.predictions import Predictions
from cutline.inputs.regression import RegressionData
from cutline.intervals.methods import Interval
from cutline.metrics.metric import Metric
from cutline.thresholds.kinds import Threshold


class MetricSource(Protocol):
    @property
    def goal(self) -> Goal | None: ...

    @property
    def metric_table(self) -> dict[str, Metric]: ...

    @property
    def rows(self) -> Predictions | LabelSets | RegressionData: ...

    @property
    def labels(self) -> list[Any]: ...

    @property
    def threshold(self) -> Threshold: ...

    def parts(self, kind: str) -> Mapping[Any, "MetricSource"]: ...

    def class_cells(self, threshold: Threshold) -> Cells: ...

    def class_against_rest(self, label: Any) -> "MetricSource": ...

    def classes_at_each(self, thresholds: Floats) -> Iterator[tuple["MetricSource", Floats]]: ...

    def fields(self, threshold: Threshold) -> dict[str, Any]: ...

    def values(self, threshold: Threshold, names: Iterable[str]) -> dict[str, float]: ...

    def intervals_around(
        self, values: Mapping[str, float], threshold: Threshold, level: float
    ) -> dict[str, Interval]: ...

    def values_at_each(self, names: Iterable[str], thresholds: Floats) -> dict[str, Any]: ...

    def bounds_at_each(self, metric: Metric, thresholds: Floats, z: float) -> tuple[Any, Any]: ...
