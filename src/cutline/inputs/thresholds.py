"""A threshold as the user gives it."""

import math
from numbers import Real
from typing import Any

from cutline.errors import InputError


def check_threshold(threshold: Any) -> float:
    if isinstance(threshold, bool) or not isinstance(threshold, Real) or not math.isfinite(threshold):
        raise InputError(f"threshold: got {threshold!r}. Pass a finite number, or the result of .best().")
    return float(threshold)
