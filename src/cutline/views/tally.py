"""Counts at a list of thresholds, in the form from which the browser works out every number."""

from functools import singledispatch
from typing import Any

from cutline.inputs.arrays import Floats
from cutline.tasks.binary import Binary
from cutline.tasks.evaluation import Evaluation


@singledispatch
def tally(ev: Evaluation, thresholds: Floats | None) -> dict[str, Any]:
    pairs = ev._pairs(None)
    return {"pairs": {"actual": pairs.actual, "predicted": pairs.predicted, "count": pairs.count}}


@tally.register
def _(ev: Binary, thresholds: Floats | None) -> dict[str, Any]:
    return {"fields": ev._cells(thresholds).counts()}
