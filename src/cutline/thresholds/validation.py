"""Single numbers as the user gives them: thresholds and shares."""

from typing import Any

from cutline.errors import Message, input_error, listed, python_or_cli
from cutline.inputs.columns.labels import Classes
from cutline.inputs.scalars import is_number


def check_threshold(threshold: Any) -> float:
    if not is_number(threshold):
        is_goal = hasattr(threshold, "at_least")
        number = python_or_cli("Pass a finite number, or the result of .best().", "Pass a finite number.")
        fix = "Pass it as goal=." if is_goal else number
        raise input_error("threshold", f"got {threshold!r}.", fix, value=threshold)
    return float(threshold)


def check_zone(zone: Any) -> tuple[float, float]:
    if len(zone) != 2 or not all(map(is_number, zone)) or zone[0] > zone[1]:
        raise input_error(
            "threshold",
            f"got {zone!r:.60}.",
            Message("A zone is {}: two finite numbers, the lower first.", python_or_cli("(low, high)", "LOW:HIGH")),
        )
    return float(zone[0]), float(zone[1])


def check_by_label(thresholds: Any, classes: Classes) -> dict[Any, float]:
    """`{label: threshold}`, with every label under its own name and in order."""
    by_code = {classes.code(label, "threshold"): check_threshold(one) for label, one in thresholds.items()}
    if lacking := [name for code, name in enumerate(classes.names) if code not in by_code]:
        raise input_error(
            "threshold", f"there is none for {listed(lacking)}.", "Pass one for each label, or one for all."
        )
    return {name: by_code[code] for code, name in enumerate(classes.names)}
