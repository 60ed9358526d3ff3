"""The Wilson interval for rows in clusters: the usual formula, with a critical value raised by the design effect.

The design effect of a share follows from the products of the cells' counts, summed over the clusters. Those are the
fields named like `tp_by_fp`. `model/clusters.ts` does the same arithmetic on the page.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import pandas as pd

from cutline.inputs.columns.arrays import Floats, Ints
from cutline.intervals.clusters import renumbered, size_balance
from cutline.intervals.wilson import CELLS_BY_WEIGHT

CLUSTERED = "clustered"  # The field that marks the counts of rows in clusters. It holds their `size_balance`.
MIN_FREEDOM = 1e-3  # One cluster has no degrees of freedom, and this gives it a huge but finite critical value.


def product(fields: Mapping[str, Any], first: str, second: str) -> Any:
    """The sum over the clusters of one cell's count times another's. It is NaN if the fields lack it."""
    return fields.get(f"{first}_by_{second}", fields.get(f"{second}_by_{first}", np.nan))


def cell_products(names: Sequence[str], cell: Any, weight: Any, cluster: Ints) -> dict[str, Any]:
    """The fields of the products, for rows that each lie in one of the named cells."""
    sums = _by_cell_and_cluster(len(names), cell, weight, renumbered(cluster))
    return {CLUSTERED: size_balance(weight, cluster)} | {name: sums[i] @ sums[j] for name, i, j in _pairs_of(names)}


def _by_cell_and_cluster(cells: int, cell: Any, weight: Any, codes: Ints) -> Any:
    clusters = int(codes.max()) + 1
    return np.bincount(np.asarray(cell, np.intp) * clusters + codes, weight, cells * clusters).reshape(cells, -1)


def _pairs_of(names: Sequence[str]) -> list[tuple[str, int, int]]:
    return [(f"{names[i]}_by_{names[j]}", i, j) for i, j in combinations_with_replacement(range(len(names)), 2)]


@dataclass(frozen=True, eq=False)
class ProductSweep:
    """The fields of `cell_products` at every threshold."""

    scores: Floats  # Descending, and negated so that they can be searched.
    sums: dict[str, Any]  # Each product before any move, and after each.
    balance: float

    @classmethod
    def of(
        cls, names: Sequence[str], start: Any, moves: Sequence[tuple[Floats, Any]], weight: Any, cluster: Ints
    ) -> "ProductSweep":
        """Each row is in its `start` cell until the threshold falls to the score of a move, which has its next cell.

        A row's moves are listed by falling score.
        """
        codes = renumbered(cluster)
        cells = [np.broadcast_to(cell, len(codes)) for cell in (start, *(cell for _, cell in moves))]
        scores = -np.concatenate([score for score, _ in moves])
        order = scores.argsort(kind="stable")
        rows, left, entered = order % len(codes), np.concatenate(cells[:-1])[order], np.concatenate(cells[1:])[order]
        steps = np.array([1 * (entered == cell) - (left == cell) for cell in range(len(names))])
        if weight is not None:
            steps = steps * weight[rows]
        first = _by_cell_and_cluster(len(names), cells[0], weight, codes)
        # These are the counts of the moving row's own cluster, which is the only one whose products change.
        after = first[:, codes[rows]] + pd.DataFrame(steps.T).groupby(codes[rows], sort=False).cumsum().to_numpy().T
        before = after - steps
        sums = {
            name: np.append(first[i] @ first[j], after[i] * after[j] - before[i] * before[j]).cumsum().clip(0)
            for name, i, j in _pairs_of(names)
        }
        return cls(scores[order], sums, size_balance(weight, codes))

    def at(self, thresholds: Any) -> dict[str, Any]:
        moved = self.scores.searchsorted(-thresholds, "right")
        return {CLUSTERED: self.balance} | {name: sums[moved] for name, sums in self.sums.items()}


def clustered_z(fields: Mapping[str, Any], part: Sequence[str], rest: Sequence[str], z: float) -> Any:
    """The critical value at which the formula for independent rows gives the interval of `part / (part + rest)`."""
    return _critical_value(fields, _influences(fields, part, rest), z)


def projected_z(fields: Mapping[str, Any], part: Sequence[str], rest: Sequence[str], z: float) -> Any:
    """Like `clustered_z` at a stated prevalence, where only the shares within each class vary."""
    influences = _influences(fields, part, rest)
    centred: dict[str, Any] = {}
    least: Any = z
    for names in CELLS_BY_WEIGHT.values():
        own = {name: influences.get(name, 0.0) for name in names if name in fields}
        mean = sum(value * fields[name] for name, value in own.items()) / _total(fields, list(own))
        centred |= {name: value - mean for name, value in own.items()}
        # A class whose rows all lie on one side shows no variance, but its bound still depends on its clusters.
        for side in (part, rest):
            inside, outside = [name for name in own if name in side], [name for name in own if name not in side]
            if inside and outside:
                is_edge = _total(fields, inside) * _total(fields, outside) == 0
                least = np.maximum(least, np.where(is_edge, clustered_z(fields, inside, outside, z), z))
    return np.maximum(_critical_value(fields, centred, z), least)


def _influences(fields: Mapping[str, Any], part: Sequence[str], rest: Sequence[str]) -> dict[str, Any]:
    """How far one row of each cell moves the share, but for a common factor."""
    return dict.fromkeys(part, _total(fields, rest)) | dict.fromkeys(rest, -_total(fields, part))


def _total(fields: Mapping[str, Any], names: Sequence[str], suffix: str = "") -> Any:
    return sum(np.asarray(fields[name + suffix], np.float64) for name in names)


def _critical_value(fields: Mapping[str, Any], influences: Mapping[str, Any], z: float) -> Any:
    """Student's t times the root of the design effect, kept between two limits.

    The rows count for no more than independent rows would, and for no less than if all the rows of each cluster had
    the same outcome. So a table in which each row is repeated has the interval of the original table.
    """
    names = list(influences)
    products = {(a, b): product(fields, a, b) for a in names for b in names}
    independent = sum(influences[name] ** 2 * fields[f"{name}2"] for name in names)
    clustered = sum(influences[a] * influences[b] * value for (a, b), value in products.items())
    alike = sum(influences[a] ** 2 * value for (a, _), value in products.items())
    sizes = sum(products.values())
    with np.errstate(divide="ignore", invalid="ignore"):
        clusters = _total(fields, names) ** 2 / sizes  # Kish's effective number, which allows for unequal sizes.
        effect = np.maximum(clustered / independent, 1) * clusters / np.maximum(clusters - 1, MIN_FREEDOM)
        estimated = _student(z, np.maximum(clusters * fields[CLUSTERED] - 1, MIN_FREEDOM)) * np.sqrt(effect)
        within_limits = np.minimum(estimated, z * np.sqrt(alike / independent))
        # A share of 0 or 1 says nothing of how alike a cluster's rows are, so the widest case is taken.
        return np.where(independent > 0, within_limits, z * np.sqrt(sizes / _total(fields, names, "2")))


def _student(z: float, freedom: Any) -> Any:
    """The quantile of Student's t, by the Cornish-Fisher series, which also runs on arrays and in the browser."""
    first = (z**3 + z) / 4
    second = (5 * z**5 + 16 * z**3 + 3 * z) / 96
    third = (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    return z + first / freedom + second / freedom**2 + abs(third) / freedom**3
