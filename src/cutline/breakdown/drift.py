"""How far each period's scores have drifted from the first period's: the population stability index (PSI)."""

from typing import Any

import numpy as np

from cutline.inputs.columns.arrays import Floats
from cutline.inputs.label_sets import LabelSets
from cutline.inputs.regression import RegressionData
from cutline.tasks.task import Task

LEAST_SHARE = 1e-4  # PSI counts an empty bin as this share of the rows, since it takes the logarithm.


def psi_by_period(task: Task, kind: str) -> list[float]:
    return task.cached(("psi", kind), lambda: _psi(list(task.parts(kind).values())))


def _psi(periods: list[Task]) -> list[float]:
    first = periods[0]
    if first.has_scores or isinstance(first.rows, RegressionData):
        edges = _deciles(*_outputs(first))
        counts = [_counts_between(edges, *_outputs(period)) for period in periods]
    else:
        counts = list(map(_predicted_counts, periods))
    totals = np.sum(counts, axis=1, keepdims=True)
    shares = np.divide(counts, totals, out=np.zeros(np.shape(counts)), where=totals > 0)
    shares[shares == 0] = LEAST_SHARE
    indexes: list[float] = ((shares - shares[0]) * np.log(shares / shares[0])).sum(axis=1).tolist()
    return indexes


def _outputs(period: Task) -> tuple[Floats, Floats]:
    """The scores, confidences or predicted numbers, and the weight of each."""
    rows = period.rows
    values: Any = rows.predicted if isinstance(rows, RegressionData) else rows.score
    weights = rows.weighted(np.ones(len(values)))
    return np.asarray(values, np.float64).ravel(), weights.repeat(values.size // len(values))


def _deciles(values: Floats, weights: Floats) -> Floats:
    """The distinct deciles. They are NumPy's, with a whole weight taken as that many rows."""
    order = values.argsort()
    values, ends = values[order], (weights[order] / min(weights.min(), 1)).cumsum()
    ranks = (ends[-1] - 1) * np.arange(1, 10) / 10
    below, above = (values[ends[:-1].searchsorted(np.floor(ranks) + step, "right")] for step in (0, 1))
    edges = np.where(below == above, below, below * (1 - ranks % 1) + above * (ranks % 1))
    # Where a tenth of the rows share the lowest value, they get a bin of their own.
    return np.unique(np.where(edges == values[0], np.nextafter(edges, np.inf), edges))


def _counts_between(edges: Floats, values: Floats, weights: Floats) -> Any:
    return np.bincount(edges.searchsorted(values, "right"), weights, len(edges) + 1)


def _predicted_counts(period: Task) -> Any:
    """Without scores, the bins are the predicted classes and no answer, or each label as given and as not given."""
    cells = period.class_cells(period.threshold)
    if isinstance(period.rows, LabelSets):
        return np.concatenate([cells.tp + cells.fp, cells.fn + cells.tn])
    pairs = period.pairs(period.threshold)
    return np.bincount(pairs.predicted, pairs.count, pairs.size + 1)
