"""Rows that belong together, such as one patient's. The cluster, not the row, is then the independent unit.

Each function takes the rows' `cluster` codes. None means that every row is a cluster of its own.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from cutline.inputs.columns.arrays import Floats, Ints
from cutline.inputs.indicator_matrix import IndicatorMatrix
from cutline.inputs.rows import Rows

MAX_UNITS = 1_000
MAX_DENSE = 4_000_000  # The most entries of a dense matrix of units by cells.


def renumbered(cluster: Ints) -> Ints:
    """The codes from 0 up, in order of appearance. Those of a group or a slice skip the clusters that it lacks."""
    return pd.factorize(cluster)[0]


def count_clusters(cluster: Ints) -> int:
    return len(pd.unique(cluster))


def sum_by_cluster(terms: Any, cluster: Ints | None) -> Floats:
    """Sum a term for each row, already weighted, within each cluster. The clusters are in order of appearance.

    For rows that have clusters, terms of None count the rows.
    """
    return np.asarray(terms if cluster is None else np.bincount(renumbered(cluster), terms), np.float64)


def effective_clusters(weight: Any, cluster: Ints) -> float:
    """Kish's effective number of clusters: fewer than there are, if their sizes or weights are unequal."""
    sizes = sum_by_cluster(weight, cluster)
    return float(sizes.sum() ** 2 / (sizes @ sizes))


def size_balance(weight: Any, cluster: Ints) -> float:
    """The share of the effective clusters that count as degrees of freedom. It is 1 if their sizes are equal.

    A few large clusters dominate an estimated variance even more than they dominate a mean. If the rows of each are
    fully alike, it rests on (Σn²)² / Σn⁴ clusters (Satterthwaite). This gives the geometric mean of that and Kish's.
    """
    sizes = sum_by_cluster(weight, cluster)
    shares = sizes / sizes.sum()
    return float(np.sqrt((shares @ shares) ** 3 / (shares**4).sum()))


def design_effect(terms: Floats, cluster: Ints) -> float:
    """How many times the variance of a sum of centred terms exceeds that for independent rows. It is at least 1."""
    sums = sum_by_cluster(terms, cluster)
    return max(float(sums @ sums / (terms @ terms)), 1) if terms.any() else len(terms) / len(sums)


def has_varied_cluster(rows: Rows) -> bool:
    """Whether the rows of some cluster differ. If none do, each cluster is just one row of a greater weight."""
    assert rows.cluster is not None
    codes = renumbered(rows.cluster)
    first = np.unique(codes, return_index=True)[1][codes]

    def varies(values: Any) -> bool:
        if isinstance(values, IndicatorMatrix):
            copies = values[first]
            return not (np.array_equal(copies.row, values.row) and np.array_equal(copies.label, values.label))
        return values is not None and not np.array_equal(values[first], values)

    return any(varies(getattr(rows, name)) for name in ("actual", "predicted", "score"))


@dataclass(frozen=True, eq=False)
class ClusteredCells:
    """How the clusters' rows fall into cells, such as those of a confusion matrix, for resampling whole clusters.

    Clusters that lie in a single cell are pooled by cell, as independent rows are. Each other cluster is a unit of
    its own. Where those are too many, all the clusters are dealt at random into `MAX_UNITS` units.
    """

    sums: Floats  # For each cell, the weight of the pooled clusters,
    squares: Floats  # and the sum of their squared weights.
    all_squares: float  # The sum of the squared weight of every cluster in every cell.
    units: int
    unit: Ints  # These three arrays list the weight that each unit has in each cell.
    cell: Ints
    weight: Floats

    @classmethod
    def of(cls, cell: Any, cells: int, weight: Any, cluster: Ints) -> "ClusteredCells":
        entry, keys = pd.factorize(renumbered(cluster) * cells + cell)
        owner, cell, weight = keys // cells, keys % cells, 1.0 * np.bincount(entry, weight)
        is_mixed = np.bincount(owner) > 1
        if is_mixed.sum() > MAX_UNITS:
            apart = np.ones(len(owner), bool)
            unit = (np.random.default_rng(0).permutation(len(is_mixed)) % MAX_UNITS)[owner]
        else:
            apart = is_mixed[owner]
            unit = renumbered(owner[apart])
        sums, squares = (np.bincount(cell[~apart], weight[~apart] ** n, cells).astype(np.float64) for n in (1, 2))
        return cls(sums, squares, float(weight @ weight), count_clusters(unit), unit, cell[apart], weight[apart])

    def cells_of_units(self, times: Floats) -> Floats:
        """The weight in each cell, for each row of `times`, which says how often a resample draws each unit."""
        cells = len(self.sums)
        if self.units * cells <= MAX_DENSE:
            dense = np.bincount(self.unit * cells + self.cell, self.weight, self.units * cells)
            return np.asarray(times @ dense.reshape(self.units, cells))
        return np.array([np.bincount(self.cell, drawn[self.unit] * self.weight, cells) for drawn in times])
