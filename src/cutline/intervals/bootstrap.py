"""The bootstrap. It resamples counts, so its running time does not grow with the number of rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cutline.counts.pairs import Pairs
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.inputs.rows import Rows
from cutline.intervals.clusters import ClusteredCells, renumbered, sum_by_cluster
from cutline.intervals.design_effect import CLUSTERED, product
from cutline.intervals.methods import FEW_RESAMPLES
from cutline.progress import steps

RESAMPLES = 2_000
MANY_CELLS = 1_000  # A sum over more cells than this is close to normal, so a few resamples describe it.
BUNDLES = 1_000
FEW_ROWS = 10  # A cell with at most this many effective rows counts as small.
HEAVIER = 2  # Unobserved rows are drawn for a class that is this many times heavier than another.
LIGHTEST = 5  # The number of lightest classes for which unobserved mistakes are drawn.
MAX_HEAVY = 10  # The number of heavy classes that each get a whole prior of such mistakes.


def resample(sums: Any, squares: Any, random: np.random.Generator, times: int | None = None) -> Floats:
    """Draws of each cell's sum of weights, one row for each resample.

    A cell is treated as sums² / squares rows of equal weight (Kish's effective size), which have the same mean and
    variance. Without weights, this is the ordinary bootstrap.
    """
    times = times or RESAMPLES
    filled = np.flatnonzero((sums > 0) & (squares > 0))
    sizes = sums[filled] / squares[filled] * sums[filled]
    shares, rows = sizes / sizes.sum(), max(round(sizes.sum()), 1)
    drawn = random.multinomial(rows, shares, times) * (sums[filled] / (rows * shares))
    if len(filled) == len(sums):
        return np.asarray(drawn)
    draws = np.zeros((times, len(sums)))
    draws[:, filled] = drawn
    return draws


def resample_clusters(clusters: ClusteredCells, random: np.random.Generator, times: int | None = None) -> Floats:
    """Like `resample`, but whole clusters are drawn."""
    units = np.ones(clusters.units)
    draws = resample(np.append(clusters.sums, units), np.append(clusters.squares, units), random, times)
    pooled, drawn = np.hsplit(draws, [len(clusters.sums)])
    return np.asarray(pooled + clusters.cells_of_units(drawn))


def resample_cells(
    fields: Mapping[str, Any], names: Sequence[str], seed: int, clusters: ClusteredCells | None = None
) -> dict[str, Floats]:
    """Draws of a binary matrix, whose cells `names` lists row by row.

    An empty cell gets half a row, or half a cluster, of its actual class: a mistake that was not observed can still
    happen.
    """
    random, (sums, sums2) = np.random.default_rng(seed), _matrix(fields, names)
    totals = sums.sum(axis=1, keepdims=True)
    unit = sums2.sum(axis=1, keepdims=True) / np.where(totals > 0, totals, 1)
    if needs_prior(fields, names):
        weight = np.where(sums > 0, sums2 / np.where(sums > 0, sums, 1), unit)
        if clusters:
            sums, sums2 = clusters.sums.reshape(2, -1), clusters.squares.reshape(2, -1)
            weight = np.where(sums > 0, sums2 / np.where(sums > 0, sums, 1), weight)
        draws = weight * random.gamma(sums / np.where(weight > 0, weight, 1) + 0.5, size=(RESAMPLES, *sums.shape))
        if clusters:
            draws += clusters.cells_of_units(random.gamma(1, size=(RESAMPLES, clusters.units))).reshape(draws.shape)
        if "projected" in fields:  # A stated prevalence is the same in every resample.
            draws *= totals / draws.sum(axis=2, keepdims=True)
    elif clusters:
        unseen = np.where(sums > 0, 0, unit).ravel()
        wider = replace(clusters, sums=clusters.sums + unseen / 2, squares=clusters.squares + unseen**2 / 2)
        draws = resample_clusters(wider, random)
    else:
        sums, sums2 = np.where(sums > 0, sums, unit / 2), np.where(sums > 0, sums2, unit**2 / 2)
        draws = resample(sums.ravel(), sums2.ravel(), random)
    return dict(zip(names, draws.reshape(RESAMPLES, -1).T, strict=True))


def needs_prior(fields: Mapping[str, Any], names: Sequence[str]) -> bool:
    """Whether `resample_cells` uses the Bayesian bootstrap, in which Jeffreys' prior adds half a row to every cell.

    When the classes have different weights, a few heavy rows can decide a metric, and ordinary resamples of so few
    rows vary too little.
    """
    sums, sums2 = _matrix(fields, names)
    return "projected" in fields or bool(fields["positive_weight"] and (sums**2 <= FEW_ROWS * sums2).any())


def _matrix(fields: Mapping[str, Any], names: Sequence[str]) -> list[Floats]:
    """Each cell's weight, and the sum of the squared weights of its rows or of its clusters."""
    squares = [product(fields, name, name) if CLUSTERED in fields else fields[f"{name}2"] for name in names]
    return [np.array(cells, np.float64).reshape(2, -1) for cells in ([fields[name] for name in names], squares)]


def resample_pairs(pairs: Pairs, seed: int, clusters: ClusteredCells | None = None) -> Iterator[Pairs]:
    """Yield resampled matrices, one in each row of `count`, in batches that stay small for any number of classes."""
    random = np.random.default_rng(seed)
    actual, predicted, weight, share = _unseen_mistakes(pairs)
    if clusters:
        weight = weight * clusters.all_squares / pairs.squares.sum()
    wider = replace(
        pairs,
        actual=np.append(pairs.actual, actual),
        predicted=np.append(pairs.predicted, predicted),
        squares=np.append(pairs.squares, np.zeros(len(actual))),
    )
    batch = max(1, 1_000_000 // max(len(pairs.count), pairs.size))
    total = FEW_RESAMPLES if len(pairs.count) > MANY_CELLS and not clusters else RESAMPLES
    for done in steps(range(0, total, batch), "batch of resamples"):
        times = min(batch, total - done)
        if clusters:
            draws = resample_clusters(clusters, random, times)
        else:
            draws = resample(pairs.count, pairs.squares, random, times)
        unseen = weight * random.gamma(share / 2, size=(len(draws), len(actual)))
        yield replace(wider, count=np.hstack([draws, unseen]) if len(actual) else draws)


def _unseen_mistakes(pairs: Pairs) -> tuple[Ints, Ints, Floats, Floats]:
    """Find the empty cells in which one row of a heavy class would dominate the precision of a light class.

    Return their actual and predicted classes, the weight of one row, and each cell's share of the prior, which is half
    a row for each actual class. Many classes share the prior of `MAX_HEAVY`, so that it cannot lower a macro average.
    """
    sums, squares = (np.bincount(pairs.actual, one, pairs.size) for one in (pairs.count, pairs.squares))
    weights = squares / np.where(sums > 0, sums, np.nan)
    lightest = weights.argsort()[:LIGHTEST]
    actual, place = np.nonzero(weights[:, None] > HEAVIER * weights[lightest])
    codes = pairs.actual * (pairs.size + 1) + pairs.predicted
    empty = ~np.isin(actual * (pairs.size + 1) + lightest[place], codes)
    actual, predicted = actual[empty], lightest[place][empty]
    cells = np.bincount(actual)
    prior = MAX_HEAVY / max(int(np.count_nonzero(cells)), MAX_HEAVY)
    return actual, predicted, weights[actual], prior / cells[actual]


def resample_mean(values: Floats, weight: Any, squares: Any, seed: int) -> Floats:
    """Draws of a weighted mean. Values whose distances from the mean agree within 4% are resampled as one cell."""
    mean = np.average(values, weights=weight)
    fraction, exponent = np.frexp(values - mean)
    cell, _ = pd.factorize(exponent * 128 + (fraction * 64).astype(np.int32))
    sums = np.bincount(cell, weight)
    means = np.bincount(cell, values if weight is None else values * weight) / sums
    draws = resample(sums, np.bincount(cell, squares), np.random.default_rng(seed))
    return np.asarray(draws @ means / draws.sum(axis=1))


def resample_row_mean(values: Floats, rows: Rows, seed: int, cell: Any = None) -> Floats:
    """Draws of the mean of a value for each row, by rows or by whole clusters.

    If the values are those of each row's `cell`, the clusters are taken in the cells' order, as counted rows are.
    """
    if rows.cluster is None:
        return resample_mean(values, rows.weight, rows.squared, seed)
    sizes, sums = (sum_by_cluster(terms, rows.cluster) for terms in (rows.weight, rows.weighted(values)))
    order = slice(None) if cell is None else (sum_by_cluster(rows.weighted(cell), rows.cluster) / sizes).argsort()
    return resample_mean((sums / sizes)[order], sizes[order], sizes[order] ** 2, seed)


def resample_bundles(rows: int, seed: int, cluster: Ints | None = None) -> tuple[Ints, Floats]:
    """Assign the rows to bundles, and count how often each resample draws each bundle.

    This serves metrics that are sums over rows. The assignment is random, so the bundles' sums vary as the rows do.
    With up to `BUNDLES` rows, each row is its own bundle. The rows of a cluster stay together.
    """
    if cluster is not None:
        codes = renumbered(cluster)
        bundle, times = resample_bundles(int(codes.max()) + 1, seed)
        return bundle[codes], times
    random, bundles = np.random.default_rng(seed), min(rows, BUNDLES)
    return random.permutation(rows) % bundles, times_drawn(bundles, random, RESAMPLES)


def times_drawn(units: int, random: np.random.Generator, resamples: int) -> Floats:
    """How often each resample draws each of some equally likely units. It is five times as quick as `multinomial`."""
    drawn = random.integers(units, size=(resamples, units))
    drawn += units * np.arange(resamples)[:, None]
    return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(np.float64)


def resample_median(rows: float, seed: int) -> Floats:
    """Draws of the quantile of the original rows at which a resample's median lies."""
    return np.random.default_rng(seed).beta((rows + 1) / 2, (rows + 1) / 2, RESAMPLES)


def unseen_negative(positives: Floats, negatives: Floats, random: np.random.Generator) -> Floats:
    """Draws of unobserved negatives that score above the highest observed one. Scores are in descending order."""
    above = np.where(negatives.cumsum() == 0, positives, 0)
    draws = np.zeros((RESAMPLES, len(above)))
    if above.any():
        places = random.choice(len(above), RESAMPLES, p=above / above.sum())
        draws[np.arange(RESAMPLES), places] = random.gamma(0.5, size=RESAMPLES)
    return draws
