"""Counts at a list of thresholds, in the form from which the browser works out every number."""

from collections.abc import Sequence
from functools import singledispatch
from typing import Any

import numpy as np

from cutline.inputs.arrays import Floats
from cutline.tasks.binary import Binary
from cutline.tasks.evaluation import Evaluation

PARTS = {"groups": "group", "folds": "fold"}  # By view.


def tally(ev: Evaluation, thresholds: Floats | None, views: Sequence[str]) -> dict[str, Any]:
    """The counts of the whole, and of each group and fold."""
    parts = {
        view: [part_counts(part, thresholds) for part in ev._parts(kind).values()]
        for view, kind in PARTS.items()
        if view in views
    }
    return counts(ev, thresholds) | {"parts": parts}


@singledispatch
def counts(ev: Evaluation, thresholds: Floats | None) -> dict[str, Any]:
    pairs = ev._pairs(None)
    listed = {"actual": pairs.actual, "predicted": pairs.predicted, "count": pairs.count}
    return {"fields": ev._record(None), "pairs": listed}


@singledispatch
def part_counts(ev: Evaluation, thresholds: Floats | None) -> dict[str, Any]:
    """A part carries no matrix, so its averages over classes come ready made."""
    return {"fields": ev._record(None), "values": ev._at_threshold(None)}


@counts.register
@part_counts.register
def _(ev: Binary, thresholds: Floats | None) -> dict[str, Any]:
    """The page finds the other cells from each class's total and, without weights, the squares from the counts."""
    fields, everything = ev._fields(thresholds), ev._fields(-np.inf)
    for suffix in ("", "2"):
        del fields[f"fn{suffix}"], fields[f"tn{suffix}"]
        fields |= {f"positives{suffix}": everything[f"tp{suffix}"], f"negatives{suffix}": everything[f"fp{suffix}"]}
    kept = (name for name in fields if ev._rows.weight is not None or not name.endswith("2"))
    return {"fields": {name: series(fields[name]) for name in kept}}


def series(values: Any) -> Any:
    """A number at each stop: one for all, only the changes, or each listed, whichever is shortest."""
    values = np.atleast_1d(values)
    changes = np.flatnonzero(np.diff(values, prepend=np.nan))
    if len(changes) == 1:
        return values[0]
    return {"at": changes, "value": values[changes]} if len(changes) < len(values) / 2 else values
