"""Test whether some rows have a higher loss rate than others, from sums over each side."""

import math
from enum import IntEnum
from typing import Any

import numpy as np

from cutline.breakdown.slices.losses import Losses
from cutline.inputs.columns.arrays import Floats, Mask

MIN_UNITS = 10  # A slice, and the rows that it is compared with, need this many rows, or clusters.
MIN_RATIO = 1.25  # A slice matters if it has this many times the loss rate of the other rows,
MIN_RATIO_TO_ALL = 1.1  # and this many times that of all rows, which a slice of nearly all rows cannot have.


class Sum(IntEnum):
    """What lies along the first axis of an array of sums. A unit is a row, or a cluster."""

    UNITS = 0
    LOSS = 1
    EXPOSURE = 2
    LOSS_SQUARED = 3
    PRODUCT = 4
    EXPOSURE_SQUARED = 5


def row_terms(losses: Losses) -> Floats:
    """What each row adds to each `Sum`."""
    loss, exposure = losses.loss, losses.exposure
    weight, squares = (1.0, 1.0) if losses.weight is None else (losses.weight, losses.squares)
    units = np.ones(len(loss)) if losses.sizes is None else losses.sizes
    return np.array(
        [units, weight * loss, weight * exposure, squares * loss**2, squares * loss * exposure, squares * exposure**2]
    )


def cluster_sums(terms: Floats, cluster: Any, rows: Mask) -> Floats:
    """The sums over these rows, with each cluster as one unit."""
    loss, exposure = (np.bincount(cluster[rows], terms[one][rows]) for one in (Sum.LOSS, Sum.EXPOSURE))
    units = np.count_nonzero(exposure)
    return np.array([units, loss.sum(), exposure.sum(), loss @ loss, loss @ exposure, exposure @ exposure])


def z_score(inside: Floats, outside: Floats, is_proportion: bool, *, clustered: bool = False) -> Any:
    """The evidence that the loss rate is higher inside, as a standard normal deviate. It is 0 if that does not matter.

    A search among thousands of slices reads the far tail of this statistic, where the usual z-test is much too liberal
    for rare mistakes and skewed losses. So each side's variance is at least what all rows together would give it, and
    a proportion gets a likelihood-ratio test.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        rate, other = _rate(inside), _rate(outside)
        both = inside + outside
        if is_proportion:
            z = _likelihood_ratio(inside, outside, both, clustered)
        else:
            pooled = _residual_squares(both) / both[Sum.EXPOSURE_SQUARED]
            variance = sum(
                np.maximum(_residual_squares(side), pooled * side[Sum.EXPOSURE_SQUARED]) / side[Sum.EXPOSURE] ** 2
                for side in (inside, outside)
            )
            # Losses that are equal but for rounding have no variance, and must not be told apart.
            z = (rate - other) / np.sqrt(variance + (1e-9 * other) ** 2)
        matters = _is_worse(rate, other, MIN_RATIO, is_proportion)
        matters &= _is_worse(rate, _rate(both), MIN_RATIO_TO_ALL, is_proportion)
        units = np.minimum(inside[Sum.UNITS], outside[Sum.UNITS])
        if clustered or not is_proportion:  # The variance is estimated, so this is Student's t. Convert it.
            z = np.sqrt((units - 1.5) * np.log1p(z**2 / (units - 1)))
        return np.where(matters & (rate > other) & (units >= MIN_UNITS), np.nan_to_num(z), 0.0)


def p_value(z: float, tried: int) -> float:
    """The two-sided p-value, with Bonferroni's correction for the number of slices that were tried."""
    return min(1.0, tried * math.erfc(z / math.sqrt(2)))


def severity(z: Any, inside: Floats, total: Floats) -> Any:
    """How far a slice lies above all rows together, in standard errors. It orders the list.

    `z` compares it with the other rows only, and so is as high for nearly all rows as for the few that are easy.
    """
    return z * np.sqrt(np.maximum(1 - inside[Sum.EXPOSURE] / total[Sum.EXPOSURE], 0))


def _is_worse(rate: Any, other: Any, ratio: float, is_proportion: bool) -> Any:
    """Where most rows are wrong, a proportion cannot rise by the ratio, but the share that is right can fall by it."""
    is_higher = rate - other >= (ratio - 1) * np.abs(other)
    return is_higher | (ratio * (1 - rate) <= 1 - other) if is_proportion else is_higher


def _rate(sums: Floats) -> Any:
    return sums[Sum.LOSS] / sums[Sum.EXPOSURE]


def _residual_squares(sums: Floats) -> Any:
    """Σ (loss − rate · exposure)² over the units, from which the variance of a ratio follows."""
    rate = _rate(sums)
    return np.maximum(sums[Sum.LOSS_SQUARED] - 2 * rate * sums[Sum.PRODUCT] + rate**2 * sums[Sum.EXPOSURE_SQUARED], 0)


def _likelihood_ratio(inside: Floats, outside: Floats, both: Floats, clustered: bool) -> Any:
    """The root of the G statistic, at each side's effective sample size and with a continuity correction."""
    per_exposure = _effective_size(both) / both[Sum.EXPOSURE]
    sizes = [np.minimum(_effective_size(side), per_exposure * side[Sum.EXPOSURE]) for side in (inside, outside)]
    if not clustered:
        sizes = [np.minimum(size, _kish_size(side)) for size, side in zip(sizes, (inside, outside), strict=True)]
    pooled = (sizes[0] * _rate(inside) + sizes[1] * _rate(outside)) / (sizes[0] + sizes[1])
    excess = np.maximum(sizes[0] * (_rate(inside) - pooled) - 0.5, 0)
    deviance: Any = 0
    for size, shift in zip(sizes, (excess, -excess), strict=True):
        for expected, difference in ((size * pooled, shift), (size * (1 - pooled), -shift)):
            deviance = deviance + 2 * (expected + difference) * np.log1p(difference / expected)
    return np.sqrt(np.maximum(deviance, 0))


def _effective_size(sums: Floats) -> Any:
    """The number of independent, equally weighted rows that would give a proportion the same variance."""
    rate, squares = _rate(sums), _residual_squares(sums)
    is_constant = (rate < 1e-9) | (rate > 1 - 1e-9)
    return np.where(is_constant, _kish_size(sums), rate * (1 - rate) * sums[Sum.EXPOSURE] ** 2 / squares)


def _kish_size(sums: Floats) -> Any:
    return sums[Sum.EXPOSURE] ** 2 / sums[Sum.EXPOSURE_SQUARED]
