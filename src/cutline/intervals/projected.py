"""Bounds at a stated prevalence, from Wilson's bounds within each class.

The two classes' totals are then known, and only the rates within them, such as recall and specificity, are estimates.
Their bounds are combined by the method of variance estimates recovery (MOVER; Donner and Zou, 2012).
"""

from typing import Any, NamedTuple

from cutline.intervals.wilson import Bounds, share_bounds, sum_of

METHOD = "MOVER from Wilson"
MATRIX = ("tp fn", "fp tn")  # The cells of each actual class.


class Estimate(NamedTuple):
    """A sum of weights, and the distances from it to the two ends of its interval."""

    value: Any
    down: Any
    up: Any


def of_all_rows(part: str, classes: tuple[str, str] = MATRIX) -> Bounds:
    """The bounds of a share of all rows, such as accuracy. `part` lists cells of both classes."""

    def bounds(c: Any) -> tuple[Any, Any]:
        x, y = (_estimate(c, part, cells) for cells in classes)
        value, total = x.value + y.value, sum_of(c, " ".join(classes))
        return (value - (x.down**2 + y.down**2) ** 0.5) / total, (value + (x.up**2 + y.up**2) ** 0.5) / total

    return bounds


def across_classes(part: str, rest: str, classes: tuple[str, str] = MATRIX) -> Bounds:
    """The bounds of `part / (part + rest)` for one cell of each class, such as precision."""

    def bounds(c: Any) -> tuple[Any, Any]:
        x, y = (_estimate(c, cell, next(one for one in classes if cell in one.split())) for cell in (part, rest))
        (low, over), (high, under) = _lowest_ratio(x, y), _lowest_ratio(y, x)
        return low / (low + over), under / (high + under)

    return bounds


def projected_f1(c: Any) -> tuple[Any, Any]:
    """F1's bounds follow from those of J = TP / (positives + FP), as in `f1_bounds`."""
    x, fp = (_estimate(c, "tp fp", cells) for cells in MATRIX)
    y = fp._replace(value=c.tp + c.fn + fp.value)
    (low, over), (high, under) = _lowest_ratio(x, y), _lowest_ratio(y, x)
    return 2 * low / (low + over), 2 * under / (high + under)


def _estimate(c: Any, part: str, cells: str) -> Estimate:
    """Estimate the sum of those cells of one class that `part` lists."""
    inside = " ".join(cell for cell in cells.split() if cell in part.split())
    outside = " ".join(cell for cell in cells.split() if cell not in part.split())
    (low, high), value, total = share_bounds(inside, outside)(c), sum_of(c, inside), sum_of(c, cells)
    return Estimate(value, value - total * low, total * high - value)


def _lowest_ratio(x: Estimate, y: Estimate) -> tuple[Any, Any]:
    """The lower bound of x / y, as a numerator and a denominator. Both are 0 only if x and y are."""
    numerator = x.value**2 - x.down**2
    root = (numerator * y.up**2 + (y.value * x.down) ** 2) ** 0.5
    return numerator, (x.value + 0**x.value) * y.value + root
