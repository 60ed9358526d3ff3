"""The kinds of threshold, and how each is given to the user, sent to the page and written in text.

Every `match` on a threshold ends in `assert_never`. Add a kind to `Threshold`, and mypy lists the places that need it.
An array of candidate thresholds is not a `Threshold`: it has the type `Floats`, and goes to the `*_at_each` methods.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict, assert_never

from cutline.inputs.columns.labels import EncodedColumn


@dataclass(frozen=True)
class Single:
    """One threshold on the score or on the confidence. In regression, it is the tolerance on the absolute error."""

    value: float


@dataclass(frozen=True)
class Zone:
    """A review zone. A row is positive at `high` or above, negative below `low`, and gets no answer in between."""

    low: float
    high: float


@dataclass(frozen=True)
class PerLabel:
    """One threshold for each label of a multi-label task, in the order of the task's labels."""

    labels: tuple[Any, ...]
    values: tuple[float, ...]


@dataclass(frozen=True)
class PerGroup:
    """One threshold on the score for each group of a binary task, in the order of the groups."""

    groups: tuple[Any, ...]
    values: tuple[float, ...]


@dataclass(frozen=True)
class PerClass:
    """One threshold for each class. A row is answered when its top score reaches the threshold of its top class."""

    classes: tuple[Any, ...]
    values: tuple[float, ...]


class SeveralThresholds(TypedDict):
    each: list[float]
    by: NotRequired[Literal["group", "class"]]  # Without it, there is one for each label.


# None means that there is no threshold: every row keeps the answer that the model gave it.
Threshold: TypeAlias = Single | Zone | PerLabel | PerGroup | PerClass | None
# A threshold as the public interface returns it.
ThresholdValue: TypeAlias = float | tuple[float, float] | dict[Any, float] | None
# A threshold in the page's JSON: one number, a review zone's two ends, one for each label, group or class, or none.
EncodedThreshold: TypeAlias = float | tuple[float, float] | SeveralThresholds | None


def to_value(threshold: Threshold) -> ThresholdValue:
    match threshold:
        case None:
            return None
        case Single(value):
            return value
        case Zone(low, high):
            return low, high
        case PerLabel(names, values) | PerGroup(names, values) | PerClass(names, values):
            return dict(zip(names, values, strict=True))
        case _:
            assert_never(threshold)


def from_value(value: ThresholdValue) -> Threshold:
    """The inverse of `to_value`. It validates nothing, so a user's argument goes through `Task.resolve` instead.

    A dict does not say what its keys are, and becomes a `PerLabel`. `Task.resolve` turns that into the task's own kind.
    """
    match value:
        case None:
            return None
        case float() | int():
            return Single(value)
        case tuple():
            return Zone(*value)
        case dict():
            return PerLabel(tuple(value), tuple(value.values()))
        case _:
            assert_never(value)


def encode(threshold: Threshold) -> EncodedThreshold:
    match threshold:
        case None:
            return None
        case Single(value):
            return value
        case Zone(low, high):
            return low, high
        case PerLabel(_, values):
            return {"each": list(values)}
        case PerGroup(_, values):
            return {"each": list(values), "by": "group"}
        case PerClass(_, values):
            return {"each": list(values), "by": "class"}
        case _:
            assert_never(threshold)


def decode(encoded: EncodedThreshold, labels: Sequence[Any], groups: EncodedColumn | None = None) -> Threshold:
    match encoded:
        case None:
            return None
        case float() | int():
            return Single(encoded)
        case (low, high):  # It arrives as a list, as JSON has no tuples.
            return Zone(low, high)
        case dict():
            values = tuple(encoded["each"])
            if encoded.get("by") == "group" and groups:
                return PerGroup(tuple(groups.sorted_values()), values)
            return PerClass(tuple(labels), values) if "by" in encoded else PerLabel(tuple(labels), values)
        case _:
            assert_never(encoded)


def as_python(threshold: Threshold) -> str:
    """The threshold in full, as it would be passed to `evaluate`."""
    return repr(to_value(threshold))


def as_option(threshold: Threshold) -> str:
    """The threshold in full, as it would be passed to `--threshold`."""
    match threshold:
        case None:
            return ""
        case Single(value):
            return repr(value)
        case Zone(low, high):
            return f"{low!r}:{high!r}"
        case PerLabel(names, values) | PerGroup(names, values) | PerClass(names, values):
            return " ".join(f"{name}={value!r}" for name, value in zip(names, values, strict=True))
        case _:
            assert_never(threshold)


def in_brief(threshold: Threshold, write_number: Callable[[float], str]) -> str:
    """A few words for a table's cell or a sentence."""
    match threshold:
        case None:
            return "none"
        case Single(value):
            return write_number(value)
        case Zone(low, high):
            return f"{write_number(low)} to {write_number(high)}"
        case PerLabel():
            return "per label"
        case PerGroup():
            return "per group"
        case PerClass():
            return "per class"
        case _:
            assert_never(threshold)
