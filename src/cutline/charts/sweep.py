"""The data of the charts that follow the slider. `useSweep.ts` builds the same data on the live page."""

import math

import numpy as np
import pandas as pd

from cutline.charts.feed import ChartValues
from cutline.decision.goals import has_limits
from cutline.decision.search import shortfalls
from cutline.inputs.columns.arrays import Floats, Mask
from cutline.metrics.tables import METRICS
from cutline.page import schema
from cutline.tasks.check import failures
from cutline.tasks.task import Task
from cutline.thresholds.apply import ends
from cutline.thresholds.kinds import PerClass, PerGroup


def stop_thresholds(described: schema.Subject) -> Floats:
    return np.array(described["tally"]["thresholds"])


def sweep_values(task: Task, described: schema.Subject) -> ChartValues:
    """The score axis, and four data sets.

    `stops` holds the counts at each of the slider's stops, `marker` those at the current threshold, and `peak` those
    at the peak of F1. `met` holds the ranges of the axis on which the goal is met.
    """
    slider = described["slider"]
    thresholds, positions = stop_thresholds(described), np.array(described["tally"]["positions"])
    flagged = task.sweep.at(thresholds)
    upper_half, lower_half = slider["halves"]
    fields = {upper_half["field"]: flagged.tp, lower_half["field"]: flagged.fp} | task.fields_at_each(thresholds)
    stops = pd.DataFrame({"threshold": thresholds, "position": positions, **fields}).to_dict("records")
    marker = [stops[thresholds.searchsorted(end)] for end in ends(task.threshold)] or stops[:1]
    if isinstance(task.threshold, PerGroup | PerClass):  # It is a point of a curve, but has no place on the score axis.
        marker = [marker[0] | task.fields(task.threshold) | {"position": math.nan}]
    met = _runs(_meets_goal(task, thresholds)) if len(marker) == 1 else []
    return {
        **slider["axis"],
        "coarse": slider["coarse"],
        "stops": stops,
        "marker": marker,
        "peak": [stop for stop in stops if stop["threshold"] == slider["peak"]],
        "met": [{"start": positions[first], "end": positions[last]} for first, last in met],
    }


def _meets_goal(task: Task, thresholds: Floats) -> Mask:
    """Where the goal's limits are met. It is false throughout without limits, or where a bound needs resampling."""
    nowhere = np.zeros(len(thresholds), bool)
    table, confidence = task.metric_table, task.goal and task.goal.confidence
    if not has_limits(task.goal) or (confidence and not all(table[name].bounds for name in task.limited_metrics)):
        return nowhere
    if any(not METRICS[found.requirement.metric].formula for found in failures(task)):
        return nowhere
    return np.asarray(shortfalls(task, thresholds) == 0)


def _runs(mask: Mask) -> list[tuple[int, int]]:
    """The first and last position of each run of true values."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
    return [(start, end - 1) for start, end in edges]
