"""Which evaluations can be corrected, and a fingerprint that tells their rows from any others."""

import hashlib
from typing import Any

import numpy as np

from cutline.inputs.columns.arrays import Ints
from cutline.inputs.label_sets import LabelSets
from cutline.inputs.predictions import Predictions
from cutline.tasks.task import Task

SAMPLE = 2_000


def can_be_corrected(task: Task) -> bool:
    """A matrix of counts has no rows, and the rows of a lazy table have no identity."""
    return task.rows.source is not None and not task.rows.source.is_lazy


def fingerprint(task: Task) -> str:
    """A hash of all actual values and of a sample of the index. Another model on the same rows has the same one."""
    # The letter keeps a spreadsheet from reading it as a number.
    return task.cached("fingerprint", lambda: "f" + digest(_index_sample(task), *_actual_values(task)))


def sample_rows(task: Task) -> Ints:
    return np.arange(0, task.rows.size, task.rows.size // SAMPLE + 1)


def digest(*parts: Any) -> str:
    """A short hash of arrays of numbers, and of other values by their `repr`."""
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode())
    return hashed.hexdigest()[:16]


def _index_sample(task: Task) -> list[str]:
    assert task.rows.source is not None
    return [str(one) for one in task.rows.source.take(sample_rows(task), []).index.tolist()]


def _actual_values(task: Task) -> list[Any]:
    """The actual values, in a form that does not depend on the order of the classes or on those that no row has."""
    rows = task.rows
    if isinstance(rows, LabelSets):
        names, ranks = _ranked(task, rows.actual.label)
        return [names, np.sort(rows.actual.row.astype(np.int64) * len(names) + ranks)]
    return list(_ranked(task, rows.actual)) if isinstance(rows, Predictions) else [rows.actual]


def _ranked(task: Task, codes: Ints) -> tuple[list[str], Ints]:
    """The sorted names of the classes that occur, and each code's place among them."""
    names = [str(name) for name in task.labels]
    used = sorted(np.flatnonzero(np.bincount(codes)).tolist(), key=names.__getitem__)
    ranks = np.zeros(len(names), np.int16)
    ranks[used] = np.arange(len(used))
    return [names[code] for code in used], ranks[codes]
