"""Single numbers as the user gives them: thresholds and shares."""

import math
from numbers import Real
from typing import Any

from cutline.errors import InputError, listed
from cutline.inputs.labels import Classes


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def check_threshold(threshold: Any) -> float:
    if not is_number(threshold):
        is_goal = hasattr(threshold, "at_least")
        mend = "Pass it as goal=." if is_goal else "Pass a finite number, or the result of .best()."
        raise InputError(f"threshold: got {threshold!r}. {mend}")
    return float(threshold)


def check_zone(zone: Any) -> tuple[float, float]:
    if len(zone) != 2 or not all(map(is_number, zone)) or zone[0] > zone[1]:
        raise InputError(f"threshold: got {zone!r:.60}. A zone is (low, high): two finite numbers, the lower first.")
    return float(zone[0]), float(zone[1])


def check_by_label(thresholds: Any, classes: Classes) -> dict[Any, float]:
    """`{label: threshold}`, with every label under its own name and in order."""
    by_code = {classes.code(label, "threshold"): check_threshold(one) for label, one in thresholds.items()}
    if lacking := [name for code, name in enumerate(classes.names) if code not in by_code]:
        raise InputError(f"threshold: there is none for {listed(lacking)}. Pass one for each label, or one for all.")
    return {name: by_code[code] for code, name in enumerate(classes.names)}


def check_share(share: Any, argument: str, above: float = 0) -> float:
    if not (is_number(share) and above < share < 1):
        raise InputError(f"{argument}: got {share!r}. Pass a share above {above} and below 1.{as_percentage(share)}")
    return float(share)


def as_percentage(value: Any) -> str:
    """A sentence that offers 0.8 for 80, or nothing."""
    return f" For {value:g}%, pass {value / 100:g}." if is_number(value) and 1 < value <= 100 else ""
