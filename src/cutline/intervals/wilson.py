"""The Wilson interval for a proportion. It uses only `+ - * / **`, so that the browser can evaluate it too."""

from collections.abc import Callable
from functools import reduce
from operator import add
from statistics import NormalDist
from typing import Any, TypeAlias

Bounds: TypeAlias = Callable[[Any], tuple[Any, Any]]

# The binary cells of each actual class, keyed by the field that holds the expected weight of its rows.
CELLS_BY_WEIGHT = {"positive_weight": ("tp", "fn", "open_positives"), "negative_weight": ("fp", "tn", "open_negatives")}
ANSWERS = {"right", "wrong", "unanswered"}


def z_for(level: float) -> float:
    """The critical value of the normal distribution for a two-sided interval."""
    return -NormalDist().inv_cdf((1 - level) / 2)


def wilson(a: Any, b: Any, a2: Any, b2: Any, z: Any, unseen: tuple[Any, Any] | None = None) -> tuple[Any, Any]:
    """The bounds of `a / (a + b)` at its effective sample size. `a2` and `b2` are the sums of squared weights.

    `unseen` holds, for `a` and for `b`, the weight of a class that has no row there, or 0. Such a class adds nothing
    to the observed variance. So the variance at a bound grows as if rows of that weight had moved the share there.
    """
    total = a + b
    # This is 1 if the proportion is 0 or 1. Its variance is then 0, so Kish's effective size is used.
    edge = 0 ** (a * b)
    k = (z / total) ** 2 * (b**2 * a2 + a**2 * b2 + edge * (a2 + b2)) / (a * b + edge)  # z² / size

    def lower(part: Any, rest: Any, weight: Any) -> Any:
        p, step = part / total, k
        if weight is not None:
            # If the other side is empty, use the unobserved weight. Otherwise use it only if it is larger.
            own = z**2 * weight / total
            step = k + p * (larger(own, k * (1 - 0**rest * (1 - 0**weight))) - k)
        # This form of the root avoids cancellation, and is exactly 0 when p is 0.
        return p**2 / (p + step / 2 + (k * p * (1 - p) + step**2 / 4) ** 0.5)

    in_a, in_b = unseen or (None, None)
    return lower(a, b, in_b), 1 - lower(b, a, in_a)


def larger(x: Any, y: Any) -> Any:
    """The maximum, written in the arithmetic that formulas allow."""
    return y + (x - y + ((x - y) ** 2) ** 0.5) / 2


def sum_of(c: Any, fields: str, suffix: str = "") -> Any:
    """The sum of the named fields, as in `sum_of(c, "tp tn")`."""
    return reduce(add, (getattr(c, name + suffix) for name in fields.split()))


def share(part: str, rest: str) -> Callable[[Any], Any]:
    return lambda c: sum_of(c, part) / sum_of(c, f"{part} {rest}")


def share_bounds(part: str, rest: str) -> Bounds:
    """The bounds of a share of cells: for accuracy, `share_bounds("tp tn", "fp fn")`."""
    fields = f"{part} {rest}"
    several_classes = len(_by_class(fields)) > 1 or ANSWERS.issuperset(fields.split())

    def bounds(c: Any) -> tuple[Any, Any]:
        unseen = (unseen_weight(c, part), unseen_weight(c, rest)) if several_classes else None
        return wilson(sum_of(c, part), sum_of(c, rest), sum_of(c, part, "2"), sum_of(c, rest, "2"), c.z, unseen)

    return bounds


def unseen_weight(c: Any, fields: str) -> Any:
    """The weight of the heaviest class that could have rows in these fields, and has none."""
    if not (classes := _by_class(fields)):
        return getattr(c, "_".join(["unseen", *fields.split()]))
    return reduce(larger, (0 ** sum_of(c, cells) * getattr(c, weight) for weight, cells in classes.items()))


def _by_class(fields: str) -> dict[str, str]:
    own = {weight: [name for name in fields.split() if name in cells] for weight, cells in CELLS_BY_WEIGHT.items()}
    return {weight: " ".join(cells) for weight, cells in own.items() if cells}


def f1_bounds(c: Any, part: str = "tp", rest: str = "fp fn") -> tuple[Any, Any]:
    """F1 is not a proportion, but it rises with one: J = TP / (TP + FP + FN), and F1 = 2J / (1 + J)."""
    low, high = share_bounds(part, rest)(c)
    return 2 - 2 / (1 + low), 2 - 2 / (1 + high)
