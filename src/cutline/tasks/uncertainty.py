"""Intervals for any task: Wilson's where the metric has bounds, else by whatever spread the task knows."""

import math
from collections.abc import Mapping
from numbers import Integral
from typing import TYPE_CHECKING

import pandas as pd

from cutline.errors import input_error
from cutline.inputs.scalars import check_share
from cutline.intervals.methods import Interval, no_interval
from cutline.intervals.wilson import z_for
from cutline.thresholds.kinds import Threshold

if TYPE_CHECKING:
    from cutline.tasks.task import Task


def interval_table(task: "Task", threshold: Threshold, level: float, seed: int) -> pd.DataFrame:
    if not isinstance(seed, Integral) or seed < 0:
        raise input_error("seed", f"got {seed!r}.", "Pass a whole number of 0 or more.", value=seed)
    values = task.values(threshold)
    found = intervals_around(values, task, threshold, check_share(level, "level"), seed)
    lines = [(value, *found[name]) for name, value in values.items()]
    return pd.DataFrame(lines, pd.Index(list(values), name="metric"), ["value", *Interval._fields])


def intervals_around(
    values: Mapping[str, float], task: "Task", threshold: Threshold, level: float, seed: int = 0
) -> dict[str, Interval]:
    """The interval of each of these metrics. Only what they need is worked out."""
    table, record = task.metric_table, task.fields(threshold)
    others = [name for name, value in values.items() if not (table[name].bounds or math.isnan(value))]
    spreads = task.uncertainties(others, threshold, seed) if others else {}

    def around(name: str, value: float) -> Interval:
        if math.isnan(value):
            return no_interval("the metric is undefined")
        metric = table[name]
        if metric.bounds:
            low, high, method = (*metric.interval(record, z_for(level)), metric.method(record))
        else:
            low, high, method = spreads[name].around(value, level)
        return Interval(float(max(low, metric.span[0])), float(min(high, metric.span[1])), method)

    return {name: around(name, value) for name, value in values.items()}
