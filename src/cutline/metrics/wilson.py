"""Wilson's interval for a share, in arithmetic that the browser can run too."""

from collections.abc import Callable
from functools import reduce
from operator import add
from statistics import NormalDist
from typing import Any, TypeAlias

Bounds: TypeAlias = Callable[[Any], tuple[Any, Any]]


def z_for(level: float) -> float:
    """How many standard errors a two-sided interval reaches to each side."""
    return -NormalDist().inv_cdf((1 - level) / 2)


def wilson(a: Any, b: Any, a2: Any, b2: Any, z: Any) -> tuple[Any, Any]:
    """The bounds of `a / (a + b)` at its effective size. `a2` and `b2` are the sums of squared weights."""
    edge = 0 ** (a * b)  # 1 where the share is 0 or 1. Its variance is then 0, and Kish's size stands in.
    k = (z / (a + b)) ** 2 * (b**2 * a2 + a**2 * b2 + edge * (a2 + b2)) / (a * b + edge)  # z² / size

    def lower(p: Any) -> Any:  # This form of the root subtracts nothing, and is exactly 0 at 0.
        return p**2 / (p + k / 2 + (k * (p * (1 - p) + k / 4)) ** 0.5)

    return lower(a / (a + b)), 1 - lower(b / (a + b))


def summed(c: Any, fields: str, suffix: str = "") -> Any:
    """The sum of some fields of a record: `summed(c, "tp tn")`."""
    return reduce(add, (getattr(c, name + suffix) for name in fields.split()))


def share(part: str, rest: str) -> Callable[[Any], Any]:
    return lambda c: summed(c, part) / summed(c, f"{part} {rest}")


def share_bounds(part: str, rest: str) -> Bounds:
    """The bounds of a share of cells: for accuracy, `share_bounds("tp tn", "fp fn")`."""
    return lambda c: wilson(summed(c, part), summed(c, rest), summed(c, part, "2"), summed(c, rest, "2"), c.z)


def f1_bounds(c: Any, part: str = "tp", rest: str = "fp fn") -> tuple[Any, Any]:
    """F1 is no share of rows, but it rises with one: J = TP / (TP + FP + FN), and F1 = 2J / (1 + J)."""
    low, high = share_bounds(part, rest)(c)
    return 2 - 2 / (1 + low), 2 - 2 / (1 + high)
