"""Student's t distribution, for intervals and tests that rest on few independent units."""

import math
from functools import lru_cache

from cutline.intervals.wilson import z_for

NEARLY_NORMAL = 100_000  # With more degrees of freedom, the critical values agree with the normal ones to four digits.


def two_sided_p(statistic: float, freedom: float = math.inf) -> float:
    """The chance of a statistic at least this far from 0. With infinite degrees of freedom it is normal."""
    if freedom > NEARLY_NORMAL or not math.isfinite(statistic) or not statistic:
        return math.erfc(abs(statistic) / math.sqrt(2))
    total = freedom + statistic**2
    return _incomplete_beta(freedom / 2, 0.5, freedom / total, statistic**2 / total)


@lru_cache(256)
def t_for(level: float, freedom: float) -> float:
    """The critical value for a two-sided interval. `freedom` is at least 1."""
    low = z_for(level)
    if freedom > NEARLY_NORMAL:
        return low
    high = 2 * math.tan(math.pi * level / 2)  # Twice the value for one degree of freedom.
    while high - low > 1e-13 * high:
        middle = (low + high) / 2
        low, high = (middle, high) if two_sided_p(middle, freedom) > 1 - level else (low, middle)
    return high


def _incomplete_beta(a: float, b: float, x: float, rest: float) -> float:
    """The regularised incomplete beta function, by its continued fraction. `rest` is 1 − x."""
    if not x:
        return 0.0
    if x > (a + 1) / (a + b + 2):  # The fraction converges quickly only below this.
        return 1 - _incomplete_beta(b, a, rest, x)
    fraction = 1.0
    for m in range(200, 0, -1):
        even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
        odd = -(a + m - 1) * (a + b + m - 1) * x / ((a + 2 * m - 2) * (a + 2 * m - 1))
        fraction = 1 + odd / (1 + even / fraction)
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log(rest) - log_beta) / (a * fraction)
