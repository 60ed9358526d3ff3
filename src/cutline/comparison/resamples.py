"""Resample a task's rows as a few bundles, so that the work does not grow with the number of rows."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from cutline.comparison.tallies import Bundles
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.inputs.predictions import Predictions
from cutline.inputs.rows import Rows
from cutline.intervals.bootstrap import BUNDLES, resample, times_drawn
from cutline.intervals.clusters import count_clusters, renumbered
from cutline.intervals.few_clusters import cluster_freedom
from cutline.tasks.task import Task

RESAMPLES = 2_000


@dataclass(frozen=True, eq=False)
class Resamples:
    bundles: Bundles
    # How often each resample draws each bundle. Row 0 is the original data. In float32 these are whole numbers, and
    # each resample draws as many bundles as there are.
    times: Any
    units: float  # The effective number of independent rows or clusters.


def holds_counts(task: Task) -> bool:
    """Whether each of the task's rows stands for several, as in a matrix of counts or a lazy table."""
    return task.rows.source is None or task.rows.source.is_lazy


def effective_units(rows: Rows) -> float:
    """The effective number of clusters, or else Kish's of rows. It is one more than the degrees of freedom."""
    if rows.cluster is not None:
        return cluster_freedom(rows) + 1 if count_clusters(rows.cluster) > 1 else 1
    return (
        rows.size if rows.weight is None else float(rows.weight.sum() ** 2 / np.square(rows.weight, dtype=float).sum())
    )


def resamples_of(task: Task, candidates: Floats | None, seed: int) -> Resamples:
    """Two models on the same rows get the same resamples from the same seed. A cluster is never split."""
    if holds_counts(task):
        return _of_counts(task, candidates, seed)
    cluster = None if task.rows.cluster is None else renumbered(task.rows.cluster)
    units = len(task.rows.actual) if cluster is None else int(cluster.max()) + 1
    count = min(units, BUNDLES)
    bundle = _bundle_of_units(units, count, seed).astype(np.intp)
    bundles = Bundles(bundle if cluster is None else bundle[cluster], count)
    return Resamples(bundles, _times(count, seed, RESAMPLES), effective_units(task.rows))


@lru_cache(1)
def _bundle_of_units(units: int, bundles: int, seed: int) -> Ints:
    """The assignment is random, so the bundles' sums vary as the rows do."""
    return (np.random.default_rng([seed, 1]).permutation(units) % bundles).astype(np.int16)


@lru_cache(1)
def _times(bundles: int, seed: int, resamples: int) -> Any:
    return np.vstack([np.ones(bundles), times_drawn(bundles, np.random.default_rng(seed), resamples)], dtype=np.float32)


def _of_counts(task: Task, candidates: Floats | None, seed: int) -> Resamples:
    """Rows that are alike at every candidate threshold form one bundle, whose count is resampled."""
    rows = task.rows
    assert isinstance(rows, Predictions) and rows.score is not None and candidates is not None
    cell = rows.actual.astype(np.int64) * (len(task.labels) + 1) + (0 if rows.predicted is None else rows.predicted)
    bundle, keys = pd.factorize(cell * (len(candidates) + 1) + candidates.searchsorted(rows.score, "right"))
    sums, squares = (np.bincount(bundle, values).astype(np.float64) for values in (rows.weight, rows.squared))
    draws = resample(sums, squares, np.random.default_rng(seed), RESAMPLES) / np.where(sums > 0, sums, 1)
    units = float(sums.sum() ** 2 / squares.sum())
    return Resamples(Bundles(bundle, len(keys)), np.vstack([np.ones(len(keys)), draws]), units)
