"""Intervals for the difference, and the ratio, between the highest and the lowest of independent estimates.

Two estimates are compared by the method of variance estimates recovery (MOVER), which for Wilson intervals is
Newcombe's. The true gap is the largest difference of any pair, so its bounds are the largest of the pairs' bounds.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from cutline.inputs.columns.arrays import Floats, Ints

BISECTIONS = 50


class Estimates(NamedTuple):
    """Values with their intervals, one for each group along the first axis."""

    value: Floats
    low: Floats
    high: Floats


def level_for_every_pair(level: float, groups: int) -> float:
    """The level at which the intervals of all pairs hold together, by Bonferroni's correction."""
    return 1 - (1 - level) / math.comb(groups, 2)


def highest_gap(groups: Estimates) -> Any:
    """The upper bound of the gap, skipping undefined groups. Any further axis, such as thresholds, is kept.

    It needs no correction: it holds whenever the bound of the one pair that is truly furthest apart does.
    """
    value, up, down = groups.value, groups.high - groups.value, groups.value - groups.low
    highest = np.full(value.shape[1:], np.nan)
    for i in _candidates(value, up) if value.ndim == 1 else range(len(value)):
        bounds = value[i] - value + np.hypot(up[i], down)
        bounds[i] = np.nan
        highest = np.fmax(highest, np.fmax.reduce(bounds))
    return highest


def lowest_gap(groups: Estimates) -> float:
    """The lower bound of the gap. The groups' intervals must be at `level_for_every_pair`."""
    value, up, down = groups.value, groups.high - groups.value, groups.value - groups.low
    bounds = _over_pairs(lambda i: value[i] - value - np.hypot(down[i], up), _candidates(value, -down), np.fmax)
    return float(np.fmax(bounds, 0))


def lowest_ratio(groups: Estimates) -> float:
    """The lower bound of the lowest value over the highest. No value may be negative."""
    value, up, down = groups.value, groups.high - groups.value, groups.value - groups.low
    return _over_pairs(lambda i: _ratio_bound(value[i], down[i], value, up), _candidates(-value, down), np.fmin)


def highest_ratio(groups: Estimates) -> float:
    """The upper bound of that ratio. The groups' intervals must be at `level_for_every_pair`."""
    value, up, down = groups.value, groups.high - groups.value, groups.value - groups.low
    inverse = _over_pairs(lambda i: _ratio_bound(value[i], down[i], value, up), _candidates(value, -down), np.fmax)
    return float(1 / np.fmax(inverse, 1))


def effective_sizes(shares: Estimates) -> Floats:
    """How many unweighted, independent rows would give these Wilson intervals, which must be at z = 1."""
    width = (shares.high - shares.low) ** 2
    b = 4 * shares.value * (1 - shares.value) - 2 * width
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray((b + np.sqrt(b**2 + 4 * width * (1 - width))) / (2 * width))


def likelihood_interval(share: Floats, size: Floats, z: float) -> Estimates:
    """The likelihood-ratio interval of each proportion.

    Far out in the tails Wilson's interval is too short for a few rare events, such as one mistake in five rows.
    """

    def bound(outside: Floats) -> Floats:
        inside = share
        for _ in range(BISECTIONS):
            middle = (inside + outside) / 2
            rejected = 2 * size * (_log_ratio(share, middle) + _log_ratio(1 - share, 1 - middle)) > z**2
            inside, outside = np.where(rejected, inside, middle), np.where(rejected, middle, outside)
        return outside

    return Estimates(share, bound(np.zeros_like(share)), bound(np.ones_like(share)))


def _log_ratio(seen: Floats, expected: Floats) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(seen > 0, seen * np.log(seen / expected), 0)


def _ratio_bound(top: Any, down: Any, bottom: Floats, up: Floats) -> Floats:
    """The ratio r at which the lower bound of `top - r * bottom` is 0."""
    down = min(down, top)
    with np.errstate(divide="ignore", invalid="ignore"):
        spare = top**2 - down**2
        return np.where(spare > 0, spare / (top * bottom + np.sqrt(spare * up**2 + (bottom * down) ** 2)), 0)


def _over_pairs(bounds_against: Callable[[int], Floats], candidates: Ints, extreme: np.ufunc) -> float:
    return float(extreme.reduce([extreme.reduce(np.delete(bounds_against(i), i)) for i in candidates]))


def _candidates(first: Floats, second: Floats) -> Ints:
    """The groups that at most one other exceeds in both respects. Only they can give the most extreme bound.

    Two layers are kept because a group is not compared with itself.
    """
    order = np.lexsort((-second, -first))
    kept = np.zeros(len(order), bool)
    for _ in range(2):
        left = np.flatnonzero(~kept)
        values = second[order[left]]
        kept[left[:1]] = True
        kept[left[1:][values[1:] > np.fmax.accumulate(values)[:-1]]] = True
    return order[kept]
