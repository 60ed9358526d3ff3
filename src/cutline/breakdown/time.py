"""The table of metrics by period, with the drift of the scores and the periods that are worse than those before."""

import numpy as np
import pandas as pd

from cutline.breakdown.drift import psi_by_period
from cutline.breakdown.parts import metrics_by_part, part_values
from cutline.breakdown.tails import cautious_sizes, tail_interval
from cutline.decision.gaps import PartValues
from cutline.decision.goals import WHOLE_ONLY
from cutline.inputs.columns.arrays import Floats, Mask
from cutline.intervals.extremes import Estimates, likelihood_interval
from cutline.intervals.wilson import z_for
from cutline.metrics.metric import Metric
from cutline.tasks.task import Task

# Beside the proportions, these get an interval and a test. Their values in short and in long periods are comparable.
RESAMPLED_METRICS = ("roc_auc", "mae", "cost_per_row")
FALSE_ALARMS = 0.05  # At most this often is a model that never changes said to get worse.
LEAST_CHANGE = 0.1  # With many rows any change is significant, so the error must also grow by this share of itself.


def time_table(task: Task, kind: str) -> pd.DataFrame:
    """One row for each period. `kind` is one such as "time:month"."""
    table, periods = metrics_by_part(task, kind), _period_values(task, kind)
    for metric in periods.metrics:
        if not metric.bounds:
            low, high = zip(*(interval[:2] for interval in periods.resampled(metric)), strict=True)
            table[f"{metric.name}_low"], table[f"{metric.name}_high"] = low, high
    if task.kind in ("binary", "multilabel"):
        shares = pd.DataFrame(list(map(_positive_shares, task.parts(kind).values())), table.index)
        table[shares.columns] = shares
    table["psi"] = psi_by_period(task, kind)
    flags = {f"{name}_worse": worse for name, worse in _worse_than_before(periods).items()}
    return table.assign(**flags, worse=np.any(list(flags.values()), axis=0))


def _positive_shares(period: Task) -> dict[str, float]:
    """The shares that are positive and that are flagged: of the rows or, with several labels a row, of all labels."""
    cells = period.class_cells(period.threshold)
    tp, fp, fn, tn = (cell[0] if period.kind == "binary" else cell.sum() for cell in cells.counts().values())
    return {"prevalence": (tp + fn) / (tp + fp + fn + tn), "flagged": (tp + fp) / (tp + fp + fn + tn)}


def worse_than_before(task: Task, kind: str) -> dict[str, list[bool]]:
    """For each metric that is tested, whether each period is clearly worse than all the earlier ones together."""
    return _worse_than_before(_period_values(task, kind))


def _period_values(task: Task, kind: str) -> PartValues:
    table = task.metric_table
    shown = [name for name in task.headline_with_goal() if table[name].bounds and name not in WHOLE_ONLY]
    return part_values(task, kind, [name for name in [*shown, *RESAMPLED_METRICS] if name in table])


def period_critical_value(task: Task, kind: str) -> float:
    """The z at which `worse_than_before` tests a proportion."""
    return z_for(_level(_period_values(task, kind)))


def _level(periods: PartValues) -> float:
    """Bonferroni's correction shares the false alarms among the tests.

    Only one side of each is reported, which leaves room for intervals that are a little short in their tails.
    """
    return 1 - FALSE_ALARMS / (max(len(periods.parts) - 1, 1) * len(periods.metrics))


def _worse_than_before(periods: PartValues) -> dict[str, list[bool]]:
    level = _level(periods)
    return {metric.name: _is_worse(periods, metric, level).tolist() for metric in periods.metrics}


def _is_worse(periods: PartValues, metric: Metric, level: float) -> Mask:
    with np.errstate(divide="ignore", invalid="ignore"):
        if metric.bounds:
            own = tail_interval(metric, periods.fields, z_for(level))
            before = pooled_before(own.value, cautious_sizes(metric, periods.fields), z_for(level))
        else:
            own = periods.estimates(metric, level)
            before = _earlier_means(periods, own)
        better, worse = (before, own) if metric.better == "higher" else (own, before)
        margin = np.hypot(better.value - better.low, worse.high - worse.value)
        error = 1 - before.value if metric.better == "higher" else np.abs(before.value)
        return np.asarray(better.value - worse.value > np.maximum(margin, LEAST_CHANGE * error))


def pooled_before(shares: Floats, sizes: Floats, z: float) -> Estimates:
    """For each period, the proportion in all earlier periods together."""
    size = _sum_before(sizes)
    return likelihood_interval(_sum_before(sizes * shares) / size, size, z)


def _earlier_means(periods: PartValues, own: Estimates) -> Estimates:
    """For each period, the mean by rows of the earlier values that have an interval."""
    rows = np.where(np.isfinite(own.high - own.low), [part.rows.size for part in periods.parts.values()], np.nan)
    size = _sum_before(rows)
    value = _sum_before(rows * own.value) / size
    down, up = (np.sqrt(_sum_before((rows * (end - own.value)) ** 2)) / size for end in (own.low, own.high))
    return Estimates(value, value - down, value + up)


def _sum_before(values: Floats) -> Floats:
    return np.append(0, np.nancumsum(values)[:-1])
