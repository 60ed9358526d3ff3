"""The allowance for a variance that is estimated from few clusters, and the warning about very few."""

import math
from dataclasses import replace

import numpy as np

from cutline.errors import counted
from cutline.inputs.rows import Rows
from cutline.intervals.clusters import count_clusters, effective_clusters, has_varied_cluster, size_balance
from cutline.intervals.methods import Normal, Resampled, Uncertainty, Unknown
from cutline.intervals.student import t_for
from cutline.intervals.wilson import z_for

FEW = 10
FEWEST_TO_RESAMPLE = 5  # With fewer, even the whole range of the resamples misses the truth more than 1 time in 10.


def few_clusters_warnings(rows: Rows) -> list[str]:
    if rows.cluster is None or (clusters := count_clusters(rows.cluster)) >= FEW:
        return []
    return [
        f"The rows are in only {counted(clusters, 'cluster')}, so their intervals are wide and rough. "
        "To compare a few sites or regions, make them groups instead."
    ]


def cluster_freedom(rows: Rows) -> float:
    """The degrees of freedom of a variance that is estimated from these rows' clusters. They are at least 1."""
    assert rows.cluster is not None
    return max(_rarer_clusters(rows) * size_balance(rows.weight, rows.cluster) - 1, 1)


def _rarer_clusters(rows: Rows) -> float:
    """The effective number of clusters or, in a binary task, of those with the class that decides the variance."""
    assert rows.cluster is not None
    classes = [rows.actual == 0, rows.actual != 0] if rows.binary else [np.ones(rows.size, bool)]
    return min(
        effective_clusters(None if rows.weight is None else rows.weight[own], rows.cluster[own])
        for own in classes
        if own.any()
    )


def with_student(uncertainties: dict[str, Uncertainty], rows: Rows, level: float) -> dict[str, Uncertainty]:
    """Use Student's t for a standard error, and the expanded percentile interval for resamples (Hesterberg, 2015).

    Only AUCs have a standard error here. A few hard clusters skew an AUC, so it is taken to the logit scale.
    Clusters of identical rows are left as they are, so that they have the intervals that single rows would have.
    """
    if rows.cluster is None or not has_varied_cluster(rows):
        return uncertainties
    clusters, freedom = _rarer_clusters(rows), cluster_freedom(rows)
    can_resample = count_clusters(rows.cluster) >= FEWEST_TO_RESAMPLE
    factor = t_for(level, freedom) / z_for(level)

    def widened(uncertainty: Uncertainty) -> Uncertainty:
        if isinstance(uncertainty, Normal):
            return replace(uncertainty, error=uncertainty.error * factor, on_logit_scale=True)
        if not isinstance(uncertainty, Resampled):
            return uncertainty
        if not can_resample:
            return Unknown(f"fewer than {FEWEST_TO_RESAMPLE} clusters are too few to resample")
        return replace(uncertainty, expansion=factor * math.sqrt(1 + 1 / max(clusters - 1, 1)))

    return {name: widened(uncertainty) for name, uncertainty in uncertainties.items()}
