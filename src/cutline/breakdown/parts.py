"""The tables of metrics by group and by fold. A part is one group, fold or period."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from cutline.errors import input_error
from cutline.intervals.wilson import z_for
from cutline.metrics.metric import Metric
from cutline.progress import steps
from cutline.tasks.check import meets_goal
from cutline.tasks.task import Task

ERROR_RATES = ("fpr", "fnr", "specificity")
# Beside the headline metrics, the correction for many comparisons counts these, where the task has them.
EXTRA_METRICS = {
    "group": ("roc_auc", "cost_per_row"),
    "fold": ("roc_auc", "average_precision", "roc_auc_macro", "cost_per_row"),
}


def part_table(task: Task, kind: str) -> pd.DataFrame:
    """One row for each group or fold, with the flags of those that are worse than all rows together."""
    if not task.parts(kind):
        raise input_error(kind, f"these rows have no {kind}s.", f"Pass {kind}= to evaluate().")
    table = metrics_by_part(task, kind)
    return table.assign(**{f"{name}_worse": flags for name, flags in significantly_worse(task, kind).items()})


def metrics_by_part(task: Task, kind: str) -> pd.DataFrame:
    """Each part's counts, metrics, Wilson bounds and verdict."""
    parts, noun = task.parts(kind), kind.partition(":")[0].replace("time", "period")
    return pd.DataFrame(
        [_row(part, task.metric_table) for part in steps(parts.values(), noun)], _index(task, kind, list(parts))
    )


def _index(task: Task, kind: str, names: list[Any]) -> "pd.Index[Any]":
    source, _, position = kind.partition(":")
    columns = task.rows.parts[source].names
    if len(columns) > 1 and not position:
        return pd.MultiIndex.from_tuples(list(map(tuple, names)), names=columns)
    title = columns[int(position)] if len(columns) > 1 else source.replace("time", "period")
    index: pd.Index[Any] = pd.Index(names, name=title, tupleize_cols=False)
    return index


def significantly_worse(task: Task, kind: str) -> dict[str, list[bool]]:
    """For each metric that is tested, whether each part is significantly worse than all rows together."""
    parts = task.parts(kind)
    return worse_than_overall(task, parts, critical_value(task, kind.partition(":")[0], len(parts)))


def critical_value(task: Task, kind: str, parts: int) -> float:
    """Among many comparisons some look bad by chance, so the interval widens with their number n.

    By the Gaussian tail bound and Bonferroni's correction, z² = 2 ln(10 n) keeps the chance of any false alarm near or
    under 5%.
    """
    counted = {*task.headline_with_goal(), *EXTRA_METRICS[kind]} & task.metric_table.keys()
    return math.sqrt(2 * math.log(10 * max(parts, 1) * len(counted)))


def worse_than_overall(task: Task, parts: Mapping[Any, Task], z: float) -> dict[str, list[bool]]:
    """Whether each part's whole interval lies on the worse side of the overall value. The page marks those with ▼.

    It tests the headline metrics that have Wilson bounds, and the error rates of a binary task.
    """
    table = task.metric_table
    names = dict.fromkeys([*task.headline_with_goal(), *ERROR_RATES])
    overall = task.values(task.threshold, [name for name in names if name in table and table[name].bounds])
    flags: dict[str, list[bool]] = {name: [] for name in overall}
    for part in parts.values():
        fields = part.fields(part.threshold)
        for name, value in overall.items():
            low, high = table[name].interval(fields, z)
            flags[name].append(bool(high < value if table[name].better == "higher" else low > value))
    return flags


def _row(part: Task, table: Mapping[str, Metric]) -> dict[str, Any]:
    fields = part.fields(part.threshold)
    row = {"rows": part.rows.size} | {name: fields[name] for name in part.count_fields}
    row |= part.values(part.threshold, table)
    for name, metric in table.items():
        if metric.bounds:
            row[f"{name}_low"], row[f"{name}_high"] = metric.interval(fields, z_for(0.95))
    if part.goal:
        row["meets_goal"] = meets_goal(part)
    return row
