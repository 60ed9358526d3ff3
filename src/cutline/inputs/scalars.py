"""Validate single numbers, such as shares."""

import math
from numbers import Integral, Real
from typing import Any

from cutline.errors import input_error


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def check_share(share: Any, argument: str, above: float = 0) -> float:
    if not (is_number(share) and above < share < 1):
        raise input_error(
            argument, f"got {share!r}.", f"Pass a share above {above} and below 1.{as_percentage(share)}", value=share
        )
    return float(share)


def check_seed(seed: Any) -> None:
    if not isinstance(seed, Integral) or seed < 0:
        raise input_error("seed", f"got {seed!r}.", "Pass a whole number of 0 or more.", value=seed)


def as_percentage(value: Any) -> str:
    """A sentence that suggests 0.8 for 80, or an empty string."""
    return f" For {value:g}%, pass {value / 100:g}." if is_number(value) and 1 < value <= 100 else ""
