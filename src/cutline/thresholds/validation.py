"""Validate the user's `threshold` argument. Each task calls the function for the kinds that it takes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd

from cutline.errors import Message, input_error, listed, nearest, python_or_cli
from cutline.inputs.columns.labels import Classes, EncodedColumn
from cutline.inputs.scalars import is_number
from cutline.thresholds.kinds import PerClass, PerGroup, PerLabel, Single, Zone


def check_single(threshold: Any) -> Single:
    return Single(_check_number(threshold))


def check_single_or_zone(threshold: Any) -> Single | Zone:
    return _check_zone(threshold) if isinstance(threshold, tuple | list) else check_single(threshold)


def check_single_or_per_label(threshold: Any, classes: Classes) -> Single | PerLabel:
    if is_mapping(threshold):
        return PerLabel(classes.names, _one_for_each_class(threshold, classes, "label"))
    return check_single(threshold)


def check_single_or_per_class(threshold: Any, classes: Classes) -> Single | PerClass:
    if is_mapping(threshold):
        return PerClass(classes.names, _one_for_each_class(threshold, classes, "class"))
    return check_single(threshold)


def check_per_group(thresholds: Any, groups: EncodedColumn | None, *, allow_absent: bool = False) -> PerGroup:
    """Every group of the rows needs a threshold.

    A threshold for a group that has no rows is most likely a spelling mistake. `allow_absent` accepts it, for
    thresholds that were chosen on other rows.
    """
    if groups is None:
        fix = Message("Pass {group} too, or one threshold for all rows.")
        raise input_error("threshold", "it has a number for each group, but these rows have no groups.", fix)
    names = groups.sorted_values()
    # The command line and JSON have each group as text.
    spellings = {_as_text(name): name for name in names} | {name: name for name in names}
    found: dict[Any, float] = {}
    for given, value in thresholds.items():
        name = spellings.get(given, spellings.get(_as_text(given)))
        if name is None and not allow_absent:
            known = f"The groups are {listed(names)}.{nearest(given, names)}"
            raise input_error("threshold", f"{given!r} is not a group.", known, value=given)
        if name in found:
            raise input_error("threshold", f"{name!r} is there twice.", "State it once.", value=given)
        if name is not None:
            found[name] = _check_number(value)
    _refuse_missing([name for name in names if name not in found], "group")
    return PerGroup(tuple(names), tuple(found[name] for name in names))


def refuse_name_as_threshold(threshold: Any, option: str) -> None:
    """A breakdown takes the threshold first, where pandas' `groupby` takes a column. `option` is the one for a name."""
    names = threshold if isinstance(threshold, list | tuple) else [threshold]
    if names and all(isinstance(name, str) and not name[:1].isdigit() for name in names):
        problem = f"got {threshold!r}, but the first argument is the threshold."
        raise input_error("threshold", problem, f"Pass {option}={threshold!r}.", value=threshold)


def groups_without_threshold(known: Sequence[Any], groups: EncodedColumn) -> list[Any]:
    """The groups of the rows that `check_per_group` would match with none of the known ones."""
    texts = set(map(_as_text, known))
    return [name for name in groups.sorted_values() if _as_text(name) not in texts and name not in known]


def is_mapping(threshold: Any) -> bool:
    """Whether the argument gives a threshold for each label, group or class."""
    return isinstance(threshold, Mapping | pd.Series)


def numbers_in(threshold: Any) -> list[float]:
    """The valid numbers in an argument that is not validated yet, for a lazy table to count at in its first pass."""
    if is_mapping(threshold):
        threshold = [value for _, value in threshold.items()]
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


def _one_for_each_class(thresholds: Any, classes: Classes, noun: str) -> tuple[float, ...]:
    by_code = {classes.code(label, "threshold"): _check_number(value) for label, value in thresholds.items()}
    _refuse_missing([name for code, name in enumerate(classes.names) if code not in by_code], noun)
    return tuple(by_code[code] for code in range(len(classes)))


def _refuse_missing(names: Sequence[Any], noun: str) -> None:
    if names:
        raise input_error(
            "threshold", f"there is none for {listed(names)}.", f"Pass one for each {noun}, or one for all."
        )


def _as_text(group: Any) -> str:
    """A group as it may be typed: "north,phone" for a combination, with or without a space, and "1" for 1.0."""
    if isinstance(group, tuple):
        return ",".join(map(_as_text, group))
    return str(int(group) if isinstance(group, float) and group.is_integer() else group).replace(", ", ",")
