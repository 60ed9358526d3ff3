"""Validate the user's `threshold` argument. Each task calls the function for the kinds that it takes."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from cutline.errors import Message, input_error, listed, python_or_cli
from cutline.inputs.columns.labels import Classes
from cutline.inputs.scalars import is_number
from cutline.thresholds.kinds import PerLabel, Single, Zone


def check_single(threshold: Any) -> Single:
    return Single(_check_number(threshold))


def check_single_or_zone(threshold: Any) -> Single | Zone:
    return _check_zone(threshold) if isinstance(threshold, tuple | list) else check_single(threshold)


def check_single_or_per_label(threshold: Any, classes: Classes) -> Single | PerLabel:
    if isinstance(threshold, Mapping | pd.Series):
        return _check_per_label(threshold, classes)
    return check_single(threshold)


def numbers_in(threshold: Any) -> list[float]:
    """The valid numbers in an argument that is not validated yet, for a lazy table to count at in its first pass."""
    candidates = threshold if isinstance(threshold, tuple | list) else [threshold]
    return [float(candidate) for candidate in candidates if is_number(candidate)]


def with_labels(threshold: Any, convert: Callable[[Any], Any]) -> Any:
    """Convert each label in an argument that is not validated yet. The command line has them all as text."""
    if isinstance(threshold, Mapping):
        return {convert(label): value for label, value in threshold.items()}
    return threshold


def _check_number(threshold: Any) -> float:
    if not is_number(threshold):
        is_goal = hasattr(threshold, "at_least")
        number = python_or_cli("Pass a finite number, or the result of .best().", "Pass a finite number.")
        fix = "Pass it as goal=." if is_goal else number
        raise input_error("threshold", f"got {threshold!r}.", fix, value=threshold)
    return float(threshold)


def _check_zone(zone: Any) -> Zone:
    if len(zone) != 2 or not all(map(is_number, zone)) or zone[0] > zone[1]:
        raise input_error(
            "threshold",
            f"got {zone!r:.60}.",
            Message("A zone is {}: two finite numbers, the lower first.", python_or_cli("(low, high)", "LOW:HIGH")),
        )
    return Zone(float(zone[0]), float(zone[1]))


def _check_per_label(thresholds: Any, classes: Classes) -> PerLabel:
    by_code = {classes.code(label, "threshold"): _check_number(value) for label, value in thresholds.items()}
    if missing := [name for code, name in enumerate(classes.names) if code not in by_code]:
        raise input_error(
            "threshold", f"there is none for {listed(missing)}.", "Pass one for each label, or one for all."
        )
    return PerLabel(tuple(classes.names), tuple(by_code[code] for code in range(len(classes))))
