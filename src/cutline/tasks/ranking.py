"""Two measures of how scores rank, each with a parameter of its own: top-k accuracy and partial AUC."""

import math
from numbers import Integral
from typing import Any

import numpy as np

from cutline.errors import input_error
from cutline.inputs.columns.arrays import row_batches
from cutline.inputs.scalars import as_percentage, is_number
from cutline.metrics import auc
from cutline.tasks.binary import Binary
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.task import Task


def top_k(task: Task, k: Any) -> float:
    if not isinstance(k, Integral) or isinstance(k, bool) or int(k) < 1:
        raise input_error("k", f"got {k!r}.", "Pass a whole number of 1 or more.", value=k)
    if isinstance(task, Binary):
        return 1.0 if int(k) > 1 else task.values(task.threshold, ["accuracy"])["accuracy"]
    if not isinstance(task, Multiclass):
        task.refuse("top_k", "does not rank one actual class among the others", "See .metrics().")
    rows = task.rows
    if rows.class_scores is None:
        if rows.source and rows.source.is_lazy:
            fix = "Collect the labels and each class's scores, or a sample of them, and evaluate that."
            raise input_error("top_k", "it needs each row's class scores, and a lazy table is only counted.", fix)
        raise input_error("top_k", "it needs a score for each class.", "Evaluate the model's class scores.")
    codes, found = np.arange(len(rows.classes)), np.empty(rows.size, bool)
    for batch in row_batches(*rows.class_scores.shape):
        scores, actual = rows.class_scores[batch], rows.actual[batch, None]
        own = np.take_along_axis(scores, actual, axis=1)
        ahead = (scores > own) | ((scores == own) & (codes > actual))  # As in scikit-learn, the later class wins a tie.
        found[batch] = ahead.sum(axis=1) < int(k)
    return float(np.average(found, weights=rows.weight))


def partial_auc(task: Task, max_fpr: Any) -> float:
    if not (is_number(max_fpr) and 0 < max_fpr <= 1):
        fix = f"Pass a false positive rate above 0 and up to 1.{as_percentage(max_fpr)}"
        raise input_error("max_fpr", f"got {max_fpr!r}.", fix, value=max_fpr)
    if not isinstance(task, Binary | Multilabel):
        fix = "Call .one_vs_rest(label) first." if task.labels else "See .metrics()."
        task.refuse("partial_auc", "has no single ROC curve", fix)
    task.require_scores("partial_auc")
    binaries = [task] if isinstance(task, Binary) else map(task.counts.binary, range(len(task.labels)))
    areas = [auc.partial_auc(one.score_curve.finest, float(max_fpr)) for one in binaries]
    defined = [area for area in areas if not math.isnan(area)]
    return float(np.mean(defined)) if defined else math.nan
