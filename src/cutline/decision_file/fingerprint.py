"""A fingerprint of an evaluation's rows: their actual values and the model's output, in any order."""

import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.inputs.columns.arrays import batches, row_batches
from cutline.inputs.label_sets import LabelSets
from cutline.inputs.regression import RegressionData
from cutline.lazy.tasks import Lazy
from cutline.tasks.task import Task


def rows_fingerprint(task: Task) -> str:
    """Unlike the fingerprint of corrections, it ignores the index and the order, and it depends on the scores.

    Saved files hold it, so the way in which it is computed must not change.
    """
    return task.cached("rows fingerprint", lambda: _of_counts(task) if isinstance(task, Lazy) else _of_rows(task))


def fingerprint_method(task: Task) -> str:
    """Fingerprints of different methods cannot be compared. A better way to compute one needs a new name."""
    return "counts" if isinstance(task, Lazy) else "rows"


def _of_rows(task: Task) -> str:
    total, names = 0, _name_hashes(task)
    rows = task.rows
    for batch in row_batches(*rows.actual.shape) if isinstance(rows, LabelSets) else batches(rows.size):
        hashes: Any = np.uint64(0)
        for column in _columns(task, names, batch):
            hashes = _mixed(column + hashes)
        total += int(hashes.sum())
    return _digest(rows.size, total % 2**64)


def _of_counts(task: Lazy) -> str:
    """A lazy table is not read again. Its bins always have an edge at 0.5, whichever thresholds were counted."""
    rows, names = task.rows, _name_hashes(task)
    hashes = _mixed(names[rows.actual])
    if rows.predicted is not None:
        hashes = _mixed(hashes + names[rows.predicted])
    if rows.score is None:
        return _digest(rows.size, int(hashes @ rows.found["size"].astype(np.uint64)))
    hashes = _mixed(hashes + (rows.score >= 0.5))
    extent = _bits(np.array([rows.score.min(), rows.found["high"].max()])).tolist()
    return _digest(rows.size, int(hashes @ rows.found["size"].astype(np.uint64)), *extent)


def _columns(task: Task, names: NDArray[np.uint64], batch: slice) -> Iterator[NDArray[np.uint64]]:
    rows = task.rows
    if isinstance(rows, RegressionData):
        yield from (_bits(rows.actual[batch]), _bits(rows.predicted[batch]))
    elif isinstance(rows, LabelSets):
        for matrix in (rows.actual, rows.predicted):
            if matrix is not None:
                part = matrix[np.arange(*batch.indices(rows.size))]
                sums = np.zeros(len(part), np.uint64)
                np.add.at(sums, part.row, names[part.label])
                yield sums
        if rows.score is not None:
            yield _mixed(_bits(rows.score[batch]) + names[:-1]).sum(axis=1)
    else:
        yield from (names[codes[batch]] for codes in (rows.actual, rows.predicted) if codes is not None)
        if rows.score is not None:
            yield _bits(rows.score[batch])
    if rows.source is None and rows.weight is not None:  # In a matrix of counts, a row is a cell.
        yield _bits(rows.weight[batch])


def _name_hashes(task: Task) -> NDArray[np.uint64]:
    """A number for each class that does not depend on the order of the classes, and then one for no answer."""
    return np.array([*(int(_digest(_class_text(one)), 16) for one in task.rows.classes.ids), 0], np.uint64)


def _class_text(label: Any) -> str:
    """1, 1.0 and True are one class, which a table may store in any of these types."""
    if isinstance(label, bool) or (isinstance(label, float) and label.is_integer()):
        return str(int(label))
    return str(label)


def _digest(*parts: int | str) -> str:
    return hashlib.sha256(" ".join(map(str, parts)).encode(errors="replace")).hexdigest()[:16]


def _bits(values: Any) -> NDArray[np.uint64]:
    """Numbers are narrowed to float32, so that writing them to a text file and reading them back changes nothing."""
    with np.errstate(over="ignore"):
        narrowed: NDArray[np.float32] = values.astype(np.float32) + np.float32(0)  # The sum turns -0.0 into 0.0.
    return narrowed.view(np.uint32).astype(np.uint64)


def _mixed(values: Any) -> NDArray[np.uint64]:
    """The finaliser of SplitMix64, after which each bit depends on every bit of the input."""
    values = (values ^ (values >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> 27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(values ^ (values >> 31))
