"""The definition of a metric, and how its formula is evaluated."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from cutline.intervals.design_effect import CLUSTERED, clustered_z, projected_z
from cutline.intervals.projected import METHOD
from cutline.intervals.wilson import Bounds, share, share_bounds


@dataclass(frozen=True)
class Metric:
    """One entry of a metric table.

    A formula uses only `+ - * / **`, so that it runs on NumPy arrays, and on symbols to give the expression
    that the browser runs. A metric with no formula does not depend on the threshold.

    In `sentence` and `undefined`, `{positive}` and `{negative}` stand for the classes, and `{tp + fp}` for a count.
    """

    name: str
    title: str
    formula: Callable[[Any], Any] | None
    sentence: str
    undefined: str = ""  # The sentence that explains a value of 0/0.
    better: Literal["higher", "lower", "zero"] = "higher"
    percent: bool = True  # Whether it is a proportion, and is shown as a percentage.
    over: Literal["macro", "weighted", "micro", "actual"] | None = None  # How it is averaged over classes.
    span: tuple[float, float] = (0, 1)  # The lowest and highest values that it can take.
    needs: Literal["goal", "costs", "amounts", "confidence", "hierarchy", "probabilities"] | None = None
    # The Wilson interval, as a formula that also reads `z` and the sums of squared weights.
    bounds: Bounds | None = None
    of_means: Callable[[Any], Any] | None = None  # In regression, a formula on the means of `error_terms`.
    projected: Bounds | None = None  # Its bounds at a stated prevalence, where they differ.

    @classmethod
    def share(
        cls, name: str, title: str, part: str, rest: str, sentence: str, undefined: str = "", **options: Any
    ) -> "Metric":
        """Define `part / (part + rest)` with its Wilson interval. Each lists the fields that add up to it."""
        return cls(name, title, share(part, rest), sentence, undefined, bounds=share_bounds(part, rest), **options)

    @cached_property
    def reads(self) -> frozenset[str]:
        """The fields that the formula reads, so that a task can skip computing the others."""
        fields: defaultdict[str, float] = defaultdict(float)
        if self.formula:
            self(fields)
        return frozenset(fields)

    @cached_property
    def sides(self) -> tuple[list[str], list[str]]:
        """For a metric with `bounds`, the cells whose rows raise it, and those whose rows lower it."""
        assert self.bounds
        read: defaultdict[str, float] = defaultdict(float)
        with np.errstate(divide="ignore", invalid="ignore"):
            self.bounds(_InFloats(read))
            # With all the rows in one cell the bounds are near 1, near 0, or undefined if the cell plays no part.
            cells = [name for name in read if f"{name}2" in read]
            lows = {name: self.bounds(_InFloats(read | {name: 100, f"{name}2": 100, "z": 1}))[0] for name in cells}
        return [name for name in cells if lows[name] > 0.5], [name for name in cells if lows[name] < 0.5]

    def merit(self, values: Any) -> Any:
        """Transform the metric's values so that higher is better."""
        if self.better == "zero":
            return -abs(values)
        return values if self.better == "higher" else -values

    def best_of(self, values: Any) -> float:
        """The best of the values. It is NaN only if all of them are undefined."""
        return float(values[np.argsort(-self.merit(values))[0]])

    def __call__(self, counts: Any) -> Any:
        assert self.formula
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.formula(_InFloats(counts))

    def interval(self, fields: Mapping[str, Any], z: float) -> tuple[Any, Any]:
        bounds = self.projected if self.method(fields) == METHOD else self.bounds
        assert bounds
        with np.errstate(divide="ignore", invalid="ignore"):
            if CLUSTERED in fields:
                z = (clustered_z if bounds is self.bounds else projected_z)(fields, *self.sides, z)
            return bounds(_InFloats({**fields, "z": z}))

    def method(self, fields: Mapping[str, Any]) -> str:
        """The name of the method that `interval` uses."""
        return METHOD if self.projected and "projected" in fields else "Wilson"


class _InFloats:
    """Gives a formula its fields in float64, where products cannot overflow and 0/0 is NaN."""

    def __init__(self, fields: Any) -> None:
        # Most are a dict, for which the test is many times quicker than for a Mapping.
        self._fields = fields if isinstance(fields, dict | Mapping) else vars(fields)

    def __getattr__(self, field: str) -> Any:
        return np.asarray(self._fields[field], np.float64)


def by_name(*metrics: Metric) -> dict[str, Metric]:
    return {metric.name: metric for metric in metrics}
