"""Counts the rows or clusters on which two models differ. A paired difference rests on those alone."""

from typing import Any

import numpy as np

from cutline.decision.costs import CELLS, OPEN_CELLS
from cutline.inputs.columns.arrays import Ints, Mask
from cutline.inputs.regression import RegressionData
from cutline.intervals.clusters import count_clusters
from cutline.metrics.metric import Metric
from cutline.tasks.binary import Binary
from cutline.tasks.classifier import Classifier
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.task import Task

# A metric that reads only these fields is the share of the rows that are right.
RIGHT_OR_NOT = frozenset({"right", "total", "exact", "inexact", "within", "beyond"})


def count_differing(first: Task, second: Task, metric: Metric, is_picked_again: bool) -> int:
    """The models have the same rows. Where the threshold is not fixed, any difference in a score may matter."""
    if is_picked_again or not metric.formula:
        differs = _outputs_differ(first, second)
    elif metric.reads <= RIGHT_OR_NOT:
        differs = first.is_right(first.threshold) != second.is_right(second.threshold)
    elif metric.over and isinstance(first, Multilabel) and isinstance(second, Multilabel):
        differs = _wrong_labels_differ(first, second)
    else:
        differs = _answers_differ(first, second)
    cells = CELLS | OPEN_CELLS
    if isinstance(first, Binary) and not is_picked_again and metric.formula and metric.reads <= cells.keys():
        differs &= np.isin(first.rows.actual, [cells[name][0] for name in metric.reads])  # Recall reads one class.
    cluster = first.rows.cluster
    return int(np.count_nonzero(differs)) if cluster is None else count_clusters(cluster[differs])


def _outputs_differ(first: Task, second: Task) -> Mask:
    a, b = _outputs(first), _outputs(second)
    if a is None or b is None or a.shape != b.shape:
        return np.ones(first.rows.size, bool)
    differs = np.asarray(a != b if a.ndim == 1 else (a != b).any(axis=1))
    if isinstance(first, Classifier) and isinstance(second, Classifier) and not isinstance(first, Binary):
        differs |= _answers_differ(first, second)  # The same confidence may be that of another class.
    return differs


def _outputs(task: Task) -> Any:
    rows = task.rows
    if isinstance(rows, RegressionData):
        return rows.predicted
    return rows.score


def _wrong_labels_differ(first: Multilabel, second: Multilabel) -> Mask:
    """For an average over the labels it matters which labels are wrong, and not only how many."""
    labels = len(first.labels)

    def wrong_entries(task: Multilabel) -> Ints:
        outcome, codes = task.outcome(task.threshold), first.rows.codes_of(task.rows)
        return np.concatenate([wrong.row * labels + codes[wrong.label] for wrong in (outcome.missed, outcome.added)])

    differs = np.zeros(first.rows.size, bool)
    differs[np.setxor1d(wrong_entries(first), wrong_entries(second), assume_unique=True) // labels] = True
    return differs


def _answers_differ(first: Task, second: Task) -> Mask:
    if isinstance(first, Multilabel) and isinstance(second, Multilabel):
        a, b = first.outcome(first.threshold), second.outcome(second.threshold)
        return np.asarray((a.missed.sizes != b.missed.sizes) | (a.added.sizes != b.added.sizes))
    if not isinstance(first, Classifier):
        return _outputs_differ(first, second)
    answers = second.answers(second.threshold)
    if not first.rows.binary:  # The classes may be in another order. The last code is that of no answer.
        answers = np.append(first.rows.codes_of(second.rows), len(first.labels))[answers]
    return np.asarray(first.answers(first.threshold) != answers)
