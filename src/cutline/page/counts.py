"""Counts at a list of thresholds, in the form from which the browser works out every number."""

from functools import singledispatch
from typing import Any

import numpy as np
import pandas as pd

from cutline.decision.goals import cost_columns_of
from cutline.inputs.columns.arrays import Floats
from cutline.metrics.metric import Metric
from cutline.page.label_counts import swapped, swaps_at
from cutline.page.options import Options
from cutline.page.privacy import unpriced, withheld
from cutline.tasks.binary import Binary
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task
from cutline.thresholds.kinds import Single, Threshold

PARTS = {"groups": "group", "folds": "fold"}  # By view.
BUDGET = 700_000  # Bytes of JSON for what grows with both the stops and the number of classes, groups or folds.
FEWEST_STOPS = 100
SUMS = ("chance", "actual_spread", "predicted_spread")  # Long numbers, which the page finds from the matrix.


def tally(task: Task, thresholds: Floats | Threshold, options: Options) -> dict[str, Any]:
    """The counts of the whole, and of each group and fold."""
    views = options.views_of(task)
    parts = {view: _of_parts(task, kind, thresholds, options) for view, kind in PARTS.items() if view in views}
    whole = counts(task, thresholds, task.limited_metrics) | cells(task, thresholds)
    whole["fields"] |= whole.pop("sides", {})
    return whole | {"parts": parts}


def _of_parts(task: Task, kind: str, thresholds: Floats | Threshold, options: Options) -> list[dict[str, Any]]:
    shown = [name for names in options.headlines(task).values() for name in names]
    note = {"withheld": hidden} if (hidden := withheld(task, kind, options)) else {}
    return [counts(part, thresholds, shown) | note for part in unpriced(task, options).parts(kind).values()]


def affordable(task: Task, views: list[str]) -> int:
    """How many stops fit. Groups, folds and cells are counted at each, so many of them thin the list for all."""
    rows, number = task.rows, 6 if task.rows.weight is None else 19
    parts = sum(len(task.parts(kind)) for view, kind in PARTS.items() if view in views)
    each = (2 * number if rows.weight is None else 4 * number) + (38 if task.goal and cost_columns_of(task.goal) else 0)
    if isinstance(task, Multilabel):
        series = 2 * len(task.labels) + len(swapped(task)) / 2 + 20 * parts
        return max(int(BUDGET / (series * number)), FEWEST_STOPS)
    if not isinstance(task, Multiclass):
        return max(BUDGET // (each * parts + 1), FEWEST_STOPS)
    filled = len(task.pairs(None).count) if len(rows.actual) * (number + 8) > BUDGET else 0
    return max(BUDGET // ((each + 100) * parts + (number + 8) * filled + 1), FEWEST_STOPS)


@singledispatch
def cells(task: Task, thresholds: Floats | Threshold) -> dict[str, Any]:
    """The cells of the matrix, where the fields do not give them."""
    return {}


@cells.register
def _(task: Multiclass, thresholds: Floats | None) -> dict[str, Any]:
    rows, size = task.rows, len(task.labels)
    if thresholds is None:
        found = task.pairs(None)
        return {"pairs": {"actual": found.actual, "predicted": found.predicted, "count": found.count}}
    assert rows.score is not None and rows.predicted is not None
    shape = (size, size + 1, len(thresholds) + 1)
    until = thresholds.searchsorted(rows.score, "right")
    entries, keys = pd.factorize(np.ravel_multi_index((rows.actual, rows.predicted, until), shape))
    order = keys.argsort()
    listed = dict(zip(("actual", "predicted", "until"), np.unravel_index(keys[order], shape), strict=True))
    count = np.bincount(entries, rows.weight)[order]
    return {"pairs": listed | {"count": count if rows.weight is None else count.astype(rows.weight.dtype)}}


@cells.register
def _(task: Multilabel, thresholds: Floats | Threshold) -> dict[str, Any]:
    """`thresholds` is an array of shared ones, or else one cut: a threshold for each label, or none."""
    silence = task.counts.silence.cells
    if isinstance(thresholds, np.ndarray):
        at = [task.counts.binary(code).sweep.at(thresholds) for code in range(len(task.labels))]
        tp, fp, swaps = [one.tp for one in at], [one.fp for one in at], swaps_at(task, thresholds)
    else:
        found, pairs, followed = task.class_cells(thresholds), task.pairs(thresholds), set(swapped(task))
        every = zip(zip(pairs.actual.tolist(), pairs.predicted.tolist(), strict=True), pairs.count, strict=True)
        tp, fp, swaps = found.tp, found.fp, {cell: count for cell, count in every if cell in followed}
    labels = zip(map(series, tp), map(series, fp), silence.fn, silence.tn, strict=True)
    return {
        "labels": [{"fields": dict(zip(("tp", "fp", "positives", "negatives"), one, strict=True))} for one in labels],
        "swaps": [{"cell": cell, "count": series(count)} for cell, count in swaps.items()],
    }


@cells.register
def _(task: Regression, thresholds: Floats) -> dict[str, Any]:
    """How many rows lie beyond the tolerance to each side, and the baseline, which moves with it too."""
    constant = task.cached("constant", task.constant_model)
    return {
        "sides": {side: series(count) for side, count in task.beyond_by_side(thresholds).items()},
        "baselines": {
            name: series(one.round(12))
            for name, one in constant.values_at_each(task.threshold_metrics, thresholds).items()
        },
    }


@singledispatch
def counts(task: Task, thresholds: Floats | Threshold, names: list[str]) -> dict[str, Any]:
    """The fields that formulas read. Of these metrics, those that need more than the fields come ready made."""
    fields, table = _fields(task, thresholds), task.metric_table
    ready = [
        name
        for name in dict.fromkeys(names)
        if name in table and table[name].formula and not _follows_from_fields(table[name])
    ]
    kept = (name for name in fields if name not in SUMS and (task.rows.weight is not None or not name.endswith("2")))
    return {
        "fields": {name: series(fields[name]) for name in kept},
        "values": {name: series(values) for name, values in _values(task, ready, thresholds).items()},
    }


def _fields(task: Task, at: Floats | Threshold) -> dict[str, Any]:
    return task.fields_at_each(at) if isinstance(at, np.ndarray) else task.fields(at)


def _values(task: Task, names: list[str], at: Floats | Threshold) -> dict[str, Any]:
    return task.values_at_each(names, at) if isinstance(at, np.ndarray) else task.values_at(names, at)


def _follows_from_fields(metric: Metric) -> bool:
    return not metric.over and metric.reads.isdisjoint(SUMS)


@counts.register
def _(task: Binary, thresholds: Floats | Threshold, names: list[str]) -> dict[str, Any]:
    """The page finds the other cells from each class's total and, without weights, the squares from the counts."""
    fields, everything = _fields(task, thresholds), task.fields(Single(-np.inf))
    for suffix in ("", "2"):
        if not task.rows.has_no_answer:  # Otherwise a row that is not flagged may have no answer.
            del fields[f"fn{suffix}"], fields[f"tn{suffix}"]
        fields |= {f"positives{suffix}": everything[f"tp{suffix}"], f"negatives{suffix}": everything[f"fp{suffix}"]}
    kept = (name for name in fields if task.rows.weight is not None or not name.endswith("2"))
    return {"fields": {name: series(fields[name]) for name in kept}}


def series(values: Any) -> Any:
    """A number at each stop: one for all, only the changes, or each listed, whichever is shortest."""
    values = np.atleast_1d(values)
    changes = np.flatnonzero(np.diff(values, prepend=np.nan))
    if len(changes) == 1:
        return values[0]
    return {"at": changes, "value": values[changes]} if len(changes) < len(values) / 2 else values
