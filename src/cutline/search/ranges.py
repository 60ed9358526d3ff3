"""Interval arithmetic. A metric's formula, run on ranges of counts, gives a range that holds all of its values."""

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Range:
    """The lowest and highest possible values, each a number or an array. NaN means undefined throughout."""

    low: Any
    high: Any

    __array_ufunc__ = None  # This makes NumPy leave an operation on a number and a range to the methods below.

    @classmethod
    def of(cls, value: Any) -> "Range":
        return value if isinstance(value, Range) else cls(np.float64(value), np.float64(value))

    @classmethod
    def around(cls, *values: Any) -> "Range":
        return cls(reduce(np.fmin, values), reduce(np.fmax, values))

    def __add__(self, other: Any) -> "Range":
        other = Range.of(other)
        return Range(self.low + other.low, self.high + other.high)

    def __sub__(self, other: Any) -> "Range":
        other = Range.of(other)
        return Range(self.low - other.high, self.high - other.low)

    def __rsub__(self, other: Any) -> "Range":
        return Range.of(other) - self

    def __mul__(self, other: Any) -> "Range":
        other = Range.of(other)
        products = (one * two for one in (self.low, self.high) for two in (other.low, other.high))
        return Range.around(*(np.where(np.isnan(product), 0, product) for product in products))  # 0 × infinity

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> "Range":
        other = Range.of(other)
        found = Range.around(*(one / two for one in (self.low, self.high) for two in (other.low, other.high)))
        changes_sign = (other.low < 0) & (other.high >= 0)
        return Range(np.where(changes_sign, -np.inf, found.low), np.where(changes_sign, np.inf, found.high))

    def __rtruediv__(self, other: Any) -> "Range":
        return Range.of(other) / self

    def __pow__(self, power: float) -> "Range":
        """Formulas take only squares and square roots."""
        if power == 2:
            nearest_zero = np.clip(0, self.low, self.high)
            return Range(nearest_zero**2, np.maximum(self.low**2, self.high**2))
        return Range(np.maximum(self.low, 0) ** power, np.maximum(self.high, 0) ** power)

    def __rpow__(self, base: float) -> "Range":
        """Formulas write `0 ** count` for a number that is 1 if the count is 0, and else 0."""
        return Range(base ** np.maximum(self.high, 0), base ** np.maximum(self.low, 0))
