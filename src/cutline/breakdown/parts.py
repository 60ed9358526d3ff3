"""The tables of metrics by group and by fold. A part is one group, fold or period."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from cutline.breakdown.tails import tail_interval
from cutline.counts.grouped import Grouped
from cutline.counts.unseen import class_weights_by_part
from cutline.decision.gaps import PartValues
from cutline.decision.goals import cost_columns_of, goal_of_parts, requirements_of, two_sided_level_of
from cutline.errors import input_error
from cutline.inputs.columns.arrays import Floats
from cutline.inputs.columns.labels import recoded
from cutline.inputs.columns.parts import part_column
from cutline.intervals.wilson import z_for
from cutline.progress import steps
from cutline.tasks.binary import Binary
from cutline.tasks.binary_curve import LABEL_THRESHOLD
from cutline.tasks.check import meets_goal
from cutline.tasks.task import Task
from cutline.thresholds.apply import single_value
from cutline.thresholds.kinds import Single

# The page marks these too. They mirror recall and the false positive rate, so a table has them only if the goal does.
MIRRORED = ("fnr", "specificity")
# Beside the headline metrics, the correction for many comparisons counts these, where the task has them.
EXTRA_METRICS = {
    "group": ("roc_auc", "cost_per_row"),
    "fold": ("roc_auc", "average_precision", "roc_auc_macro", "cost_per_row"),
}


@dataclass(frozen=True, eq=False)
class Measured:
    """All parts side by side. Each column and each field has one entry for each name."""

    names: list[Any]
    columns: dict[str, Any]  # The number of rows, the counts and the metrics.
    fields: Mapping[str, Any]
    meets_goal: Any


def part_table(task: Task, kind: str) -> pd.DataFrame:
    """One row for each group or fold, with the flags of those that are worse than all rows together."""
    if kind.partition(":")[0] not in task.rows.parts:
        raise input_error(kind, f"these rows have no {kind}s.", f"Pass {kind}= to evaluate().")
    parts = _measure(task, kind)
    worse = _worse(task, parts.fields, critical_value(task, _noun(kind), len(parts.names)), ["fpr"])
    return _table(task, kind, parts).assign(**{f"{name}_worse": flags for name, flags in worse.items()})


def metrics_by_part(task: Task, kind: str) -> pd.DataFrame:
    """Each part's counts, metrics, Wilson bounds and verdict."""
    return _table(task, kind, _measure(task, kind))


def _table(task: Task, kind: str, parts: Measured) -> pd.DataFrame:
    columns = dict(parts.columns)
    for name, metric in task.metric_table.items():
        if metric.bounds:
            columns[f"{name}_low"], columns[f"{name}_high"] = metric.interval(parts.fields, z_for(0.95))
    if task.goal:
        columns["meets_goal"] = parts.meets_goal
    return pd.DataFrame(columns, _index(task, kind, parts.names))


def _index(task: Task, kind: str, names: list[Any]) -> "pd.Index[Any]":
    source, _, position = kind.partition(":")
    columns = task.rows.parts[source].names
    if len(columns) > 1 and not position:
        return pd.MultiIndex.from_tuples(list(map(tuple, names)), names=columns)
    title = columns[int(position)] if len(columns) > 1 else _noun(kind)
    index: pd.Index[Any] = pd.Index(names, name=title, tupleize_cols=False)
    return index


def _noun(kind: str) -> str:
    source = kind.partition(":")[0]
    return "period" if source == "time" else source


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
    return _worse(task, PartValues(parts, []).fields, z, ["fpr", *MIRRORED])


def _worse(task: Task, fields: Mapping[str, Any], z: float, rates: list[str]) -> dict[str, list[bool]]:
    table, flags = task.metric_table, {}
    names = [name for name in dict.fromkeys([*task.headline_with_goal(), *rates]) if name in table]
    for name, value in task.values(task.threshold, [name for name in names if table[name].bounds]).items():
        if not fields:  # A search may have found no slice.
            low = high = np.zeros(0)
        elif task.rows.has_weights:
            _, low, high = tail_interval(table[name], fields, z)
        else:
            low, high = table[name].interval(fields, z)
        flags[name] = (high < value if table[name].better == "higher" else low > value).tolist()
    return flags


def _measure(task: Task, kind: str) -> Measured:
    if type(task) is Binary and _needs_only_cells(task):
        return _measure_at_once(task, kind)
    parts = task.parts(kind)
    found = part_values(task, kind, task.metric_table)
    columns: dict[str, Any] = {"rows": [part.rows.size for part in parts.values()]}
    columns |= {name: found.fields[name] for name in next(iter(parts.values())).count_fields}
    columns |= {metric.name: found.values(metric) for metric in found.metrics}
    met = [meets_goal(part) for part in steps(parts.values(), _noun(kind))] if task.goal else None
    return Measured(list(parts), columns, found.fields, met)


def part_values(task: Task, kind: str, names: Iterable[str]) -> PartValues:
    """These metrics in each part."""
    metrics = [task.metric_table[name] for name in names]
    needs_curves = any(not metric.formula for metric in metrics)
    if type(task) is Binary and needs_curves and kind.partition(":")[0] in task.rows.parts:
        return PartValues(task.parts(kind), metrics, _curve_metrics(task, kind))
    return PartValues(task.parts(kind), metrics)


def _grouped(task: Binary, kind: str) -> tuple[list[Any], Grouped]:
    """The parts' names, and the rows with the position of their part among those."""
    rows = task.rows
    column = part_column(rows.parts, kind, rows.size)
    assert column
    names = column.sorted_values()
    places = {name: place for place, name in enumerate(names)}
    codes = recoded(column.codes, [places[name] for name in column.values])
    return names, Grouped(codes, len(names), rows.actual == 0, task.score_curve.score)


def _curve_metrics(task: Binary, kind: str) -> dict[str, Floats]:
    if not task.has_scores:
        return {}
    return task.cached(("curves", kind), lambda: _grouped(task, kind)[1].curve_metrics(task.rows.weight))


def _needs_only_cells(task: Binary) -> bool:
    """Whether a part's metrics at the threshold, their bounds and its verdict all follow from its four cells."""
    goal, rows = task.goal, task.rows
    if goal and (cost_columns_of(goal) or goal.each == "class"):
        return False
    if goal and goal.confidence and not all(task.metric_table[name].bounds for name in task.limited_metrics):
        return False
    has_four_cells = isinstance(task.threshold, Single | None) and not rows.has_no_answer
    return has_four_cells and rows.cluster is None and rows.prevalence is None


def _measure_at_once(task: Binary, kind: str) -> Measured:
    """Count every part in one pass over the rows. A task for each would be slow with thousands of parts."""
    rows, table = task.rows, task.metric_table
    names, grouped = _grouped(task, kind)
    threshold = single_value(task.threshold or LABEL_THRESHOLD)
    cells = grouped.cells(threshold, rows.weight)
    squares = cells if rows.weight is None else grouped.cells(threshold, rows.squared)
    fields = (
        task.fields(task.threshold) | cells.counts() | {f"{name}2": cell for name, cell in squares.counts().items()}
    )
    if rows.weight is not None:
        whole = np.array([fields["positive_weight"], fields["negative_weight"]])
        sums, sums2 = (np.array([c.tp + c.fn, c.fp + c.tn]) for c in (cells, squares))
        fields["positive_weight"], fields["negative_weight"] = class_weights_by_part(sums, sums2, whole)

    of_curve = _curve_metrics(task, kind)
    values = {name: metric(fields) if metric.formula else of_curve[name] for name, metric in table.items()}
    met, level = np.ones(len(names), bool), two_sided_level_of(task.goal)
    for limit in requirements_of(goal_of_parts(task.goal, kind)):
        reached = limit.worse(*table[limit.metric].interval(fields, z_for(level))) if level else values[limit.metric]
        met &= limit.shortfall(reached) == 0
    columns = {"rows": np.bincount(grouped.group)} | {name: fields[name] for name in task.count_fields} | values
    return Measured(names, columns, fields, met)
