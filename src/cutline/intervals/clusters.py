"""Rows that belong together, such as one patient's. The cluster, not the row, is then the independent unit.

Each function takes the rows' `cluster` codes. None means that every row is a cluster of its own.
"""

from typing import Any

import numpy as np
import pandas as pd

from cutline.inputs.columns.arrays import Floats, Ints


def renumbered(cluster: Ints) -> Ints:
    """The codes from 0 up, in order of appearance. Those of a group or a slice skip the clusters that it lacks."""
    return pd.factorize(cluster)[0]


def count_clusters(cluster: Ints) -> int:
    return len(pd.unique(cluster))


def sum_by_cluster(terms: Any, cluster: Ints | None) -> Floats:
    """Sum a term for each row, already weighted, within each cluster. The clusters are in order of appearance."""
    return np.asarray(terms if cluster is None else np.bincount(renumbered(cluster), terms), np.float64)
