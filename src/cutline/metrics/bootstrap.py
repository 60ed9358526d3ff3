"""The bootstrap, on counts: its cost does not grow with the number of rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cutline.counts.cells import Cells
from cutline.counts.pairs import Pairs
from cutline.counts.sweep import Sweep
from cutline.inputs.arrays import Floats, Ints
from cutline.metrics.binary import BINARY
from cutline.progress import steps

RESAMPLES = 2_000
BUNDLES = 1_000


def resample(sums: Any, squares: Any, random: np.random.Generator, times: int | None = None) -> Floats:
    """Draws of each cell's sum of weights, one row for each resample.

    A cell stands in as sums² / squares rows of equal weight, which have its mean and its variance. Without weights
    those are its own rows, and this is the ordinary bootstrap.
    """
    times = times or RESAMPLES
    filled = np.flatnonzero((sums > 0) & (squares > 0))
    sizes = sums[filled] / squares[filled] * sums[filled]
    shares, rows = sizes / sizes.sum(), max(round(sizes.sum()), 1)
    draws = np.zeros((times, len(sums)))
    draws[:, filled] = random.multinomial(rows, shares, times) * (sums[filled] / (rows * shares))
    return draws


def resample_cells(record: Mapping[str, Any], names: Sequence[str], seed: int) -> dict[str, Floats]:
    """Draws of a binary matrix, whose cells `names` lists row by row.

    An empty cell gets half a row of its actual class: no mistake so far does not mean that none can happen.
    """
    sums, sums2 = (np.array([record[name + end] for name in names], np.float64).reshape(2, -1) for end in ("", "2"))
    totals = sums.sum(axis=1, keepdims=True)
    unit = sums2.sum(axis=1, keepdims=True) / np.where(totals > 0, totals, 1)
    sums, sums2 = np.where(sums > 0, sums, unit / 2), np.where(sums > 0, sums2, unit**2 / 2)
    return dict(zip(names, resample(sums.ravel(), sums2.ravel(), np.random.default_rng(seed)).T, strict=True))


def resample_pairs(pairs: Pairs, seed: int) -> Iterator[Pairs]:
    """Stacks of counts, with one row for each resample, in batches that stay small for any number of classes."""
    random = np.random.default_rng(seed)
    batch = max(1, 1_000_000 // max(len(pairs.count), pairs.size))
    for done in steps(range(0, RESAMPLES, batch), "batch of resamples"):
        draws = resample(pairs.count, pairs.squares, random, min(batch, RESAMPLES - done))
        yield replace(pairs, count=draws)


def resample_mean(values: Floats, weight: Any, squares: Any, seed: int) -> Floats:
    """Draws of a weighted mean. Values whose distances from it agree within 4% share a cell."""
    mean = np.average(values, weights=weight)
    fraction, exponent = np.frexp(values - mean)
    cell, _ = pd.factorize(exponent * 128 + (fraction * 64).astype(np.int32))
    sums = np.bincount(cell, weight)
    means = np.bincount(cell, values if weight is None else values * weight) / sums
    draws = resample(sums, np.bincount(cell, squares), np.random.default_rng(seed))
    return np.asarray(draws @ means / draws.sum(axis=1))


def resample_bundles(rows: int, seed: int) -> tuple[Ints, Floats]:
    """Each row's bundle, and how often each resample draws each bundle, for metrics that are made of sums over rows.

    Rows are dealt at random, so the bundles' sums vary as the rows do. Few rows are each a bundle of their own.
    """
    random, bundles = np.random.default_rng(seed), min(rows, BUNDLES)
    return random.permutation(rows) % bundles, resample(np.ones(bundles), np.ones(bundles), random)


def resample_median(rows: float, seed: int) -> Floats:
    """Draws of the share of the rows that lie under a resample's median."""
    return np.random.default_rng(seed).beta((rows + 1) / 2, (rows + 1) / 2, RESAMPLES)


def resample_curve(sweep: Sweep, squares: Sweep, exact: dict[str, float], seed: int) -> dict[str, Floats]:
    """Draws of the metrics of a whole curve, from each class's counts between at most 600 scores."""
    stops = np.unique(np.concatenate([_stops(side.scores) for side in (sweep.positives, sweep.negatives)]))[::-1]
    sums, sums2 = (np.diff([c.tp, c.fp], prepend=0).ravel() for c in (sweep.at(stops), squares.at(stops)))
    positives, negatives = np.hsplit(np.vstack([sums, resample(sums, sums2, np.random.default_rng(seed))]), 2)
    tp, fp = (np.pad(side.cumsum(axis=1), [(0, 0), (1, 0)]) for side in (positives, negatives))
    cells = Cells(tp, fp, tp[:, -1:] - tp, fp[:, -1:] - fp)
    tpr, fpr, precision, f1 = (BINARY[name](cells) for name in ("recall", "fpr", "precision", "f1"))
    binned = {
        "roc_auc": np.asarray(np.trapezoid(tpr, fpr)),
        "average_precision": (np.diff(tpr) * np.nan_to_num(precision[:, 1:])).sum(axis=1),
        "eer": np.array([np.interp(1, x + y, x) for x, y in zip(fpr, tpr, strict=True)]),
        "peak_f1": np.fmax.reduce(f1, axis=1),
    }
    # The first row is no resample: it shows how much the binning alone moves each metric.
    return {name: values[1:] - values[0] + exact[name] for name, values in binned.items()}


def _stops(scores: Floats) -> Floats:
    """Sorted scores at even ranks, and more closely toward both ends, where the other class may be."""
    if len(scores) <= 300:
        return scores
    last = len(scores) - 1
    ranks = np.concatenate([np.linspace(0, last, 200), last - np.geomspace(1, last, 60), np.geomspace(1, last, 40)])
    return np.asarray(scores[ranks.round().astype(np.intp)])
