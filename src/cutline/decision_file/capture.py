"""Record an evaluation's decision: its rule, its goal and what was measured."""

import datetime

import numpy as np

from cutline.decision.record import DecisionRecord, Provenance, Scale
from cutline.decision_file.fingerprint import rows_fingerprint
from cutline.inputs.predictions import Predictions
from cutline.lazy.tasks import Lazy
from cutline.stability.own import own_stability
from cutline.tasks.binary import Binary
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.task import Task
from cutline.thresholds.kinds import to_value


def record_of(task: Task) -> DecisionRecord:
    rows, classes = task.rows, task.rows.classes
    if isinstance(rows, Predictions) and rows.binary and rows.positive_column == 1:
        classes = classes.take([1, 0])
    source = Provenance(
        date=datetime.date.today(),
        rows=rows.size if rows.source or rows.weight is None else round(rows.weight.sum()),
        fingerprint=rows_fingerprint(task),
        is_tuned=task.threshold is not None and task.is_tuned,
        prevalence=task.projected_prevalence,
        metrics=task.values(task.threshold),
        expected=_expected(task),
    )
    return DecisionRecord(
        name=None if task.name is None else str(task.name),
        task=task.kind,
        classes=classes,
        positive=rows.classes.ids[0] if rows.binary else None,
        scale=scale_of(task),
        has_given_labels=_has_given_labels(task),
        threshold=to_value(task.threshold),
        goal=task.goal,
        source=source,
    )


def _expected(task: Task) -> dict[str, float]:
    if (found := own_stability(task)) is None:
        return {}
    return {name: float(found.table["expected"][name]) for name in task.metric_table if name in found.table.index}


def scale_of(task: Task) -> Scale:
    if not task.has_scores:
        return "none"
    if task.rows.from_logits:
        return "logits"
    if isinstance(task, Multiclass | Multilabel):
        return "probabilities" if task.counts.probabilities else "numbers"
    assert isinstance(task, Binary)
    if task.rows.margins:
        return "margins"
    if task.rows.percentages:
        return "percentages"
    return "probabilities" if task.has_probabilities else "numbers"


def _has_given_labels(task: Task) -> bool:
    """Whether the answers do not follow from the scores alone."""
    if not isinstance(task, Multiclass) or not task.has_scores:
        return bool(task.labels) and not task.has_scores
    if isinstance(task, Lazy):
        query = task.rows.query
        return not query.class_columns or query.undecided.arguments.predicted is not None
    scores = task.rows.class_scores
    if scores is None:
        return True
    is_top = np.array_equal(task.counts.top, scores.argmax(axis=1))
    return not (is_top and np.array_equal(task.counts.score, scores.max(axis=1)))
