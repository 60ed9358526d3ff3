"""Bins of scores: the expressions that an engine groups by, and the ranges that it returns.

No result depends on how an engine rounds those expressions. Each bin comes back with its lowest and highest score,
and those alone say at which thresholds the counts are exact.
"""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import narwhals as nw
import numpy as np

from cutline.counts.sweep import Sweep
from cutline.inputs.columns.arrays import Floats, Mask

SCORE = nw.col("score")


@dataclass(frozen=True, eq=False)
class Bins:
    """Ranges of scores, in ascending order and with no overlap."""

    lows: Floats
    highs: Floats

    @classmethod
    def merged(cls, lows: Floats, highs: Floats) -> "Bins":
        order = lows.argsort()
        lows, reach = lows[order], np.maximum.accumulate(highs[order])
        starts = np.append(True, lows[1:] > reach[:-1])
        return cls(lows[starts], reach[np.roll(starts, -1)])

    @property
    def mixed(self) -> Mask:
        return self.lows < self.highs

    def countable(self, thresholds: Any) -> Floats:
        """Return each threshold or, if it would split a bin, that bin's lowest score."""
        below = np.maximum(self.lows.searchsorted(thresholds) - 1, 0)
        inside = (self.lows[below] < thresholds) & (thresholds <= self.highs[below])
        return np.asarray(np.where(inside, self.lows[below], thresholds))


@dataclass(frozen=True, eq=False)
class BinnedSweep(Sweep):
    """A sweep whose scores are the lowest score of each bin."""

    bins: Bins

    @property
    def extent(self) -> tuple[float, float]:
        return float(self.bins.lows[0]), float(self.bins.highs[-1])

    @property
    def binned(self) -> bool:
        return bool(self.bins.mixed.any())

    def countable(self, thresholds: Any) -> Floats:
        return self.bins.countable(thresholds)

    def sample(self) -> list[Floats]:
        """Bins hold unequal shares of the rows, so their own ranks would misplace the quantiles."""
        sides = [side for side in (self.positives, self.negatives) if len(side.scores)]
        tails = [side.from_position(np.arange(len(side.scores))) for side in sides]
        places = [(-tail).searchsorted(np.linspace(-tail[0], 0, 4_001), "right") - 1 for tail in tails]
        return [side.scores[place] for side, place in zip(sides, places, strict=True)]

    def auc_error_bounds(self) -> Floats:
        """How far each bin can move the AUC: its pairs are counted as ties, but each is worth 0, a half or 1."""
        cells = self.at(np.append(self.bins.lows, np.inf))
        p, n = (-np.diff(tail) / (tail[0] or 1) for tail in (cells.tp, cells.fp))
        return np.asarray(p * n / 2 * self.bins.mixed)


def with_log_odds_bin(frame: Any, low: float, high: float, detail: int) -> Any:
    """Add the column `odds`, which splits the scores into at most 2 × `detail` bins that narrow toward both ends."""
    span, odds = (high - low) or 1.0, nw.col("odds")
    above, below = ((distance / span).clip(1e-300, 1.0) for distance in (SCORE - low, high - SCORE))
    frame = frame.with_columns(odds=(above / below).log())
    return frame.with_columns(odds=(odds / (odds.abs() + 8) * detail).floor())


def by_grid(scale: float) -> dict[str, nw.Expr]:
    """Split the scores at the multiples of 1 / `scale`. A score within rounding of one gets a bin of its own.

    The exception is 0: scaling never changes a sign, and any number of tiny scores may lie near it.
    """
    scaled = SCORE * float(scale)
    multiple = (scaled + 0.5).floor()
    return {"grid": scaled.floor(), "near": nw.when((scaled - multiple).abs() < 1e-10, multiple != 0).then(SCORE)}


def round_scale(low: float, high: float, most: int) -> float:
    """The power of ten whose grid has up to `most` steps."""
    return 10.0 ** math.floor(math.log10(min(most / ((high - low) or 1), 1e300)))


def refinement_key(sweep: BinnedSweep, count: int) -> nw.Expr:
    """A key that adds `count` bins where they reduce the AUC's error most, by the square root of each bin's error."""
    shares = np.append(0, np.sqrt(sweep.auc_error_bounds()).cumsum())
    positions = np.unique(shares.searchsorted(np.linspace(1e-9, 1 - 1e-9, 13) * shares[-1]) - 1)
    knots = np.column_stack([sweep.bins.lows[positions], sweep.bins.highs[positions]]).ravel()
    steps = np.diff(np.column_stack([shares[positions], shares[positions + 1]]).ravel()) * count / shares[-1]
    keys = []
    for (low, high), step in zip(pairwise(knots.tolist()), steps.tolist(), strict=True):
        if step and low < high:
            inside = SCORE.clip(low, high)
            if 0 < 10 * low < high:
                inside, low, high = inside.log(), math.log(low), math.log(high)
            keys.append(((inside - low) / (high - low) * (step + 1)).floor())
    return nw.sum_horizontal(*keys)
