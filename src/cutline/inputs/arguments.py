"""The arguments of `evaluate` that describe the rows, as one record."""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal

from cutline.errors import Message, input_error, listed
from cutline.inputs.columns.arrays import to_python
from cutline.inputs.columns.limits import check_nodes
from cutline.inputs.columns.parts import is_group

TASKS = ("binary", "multiclass", "multilabel", "regression")


@dataclass(frozen=True, eq=False)
class Arguments:
    """See `evaluate` for each field. A column is `Any` because it may be a name, or any library's array."""

    actual: Any
    score: Any = None
    predicted: Any = None
    _: KW_ONLY
    weight: Any = None
    fold: Any = None
    group: Any = None  # Once the table is open, several columns are `{name: column}`.
    time: Any = None
    cluster: Any = None
    positive: Any = None
    labels: Any = None
    hierarchy: str | Mapping[Any, Any] | None = None
    task: str | None = None
    logits: bool = False
    missing: Literal["error", "drop"] = "error"
    ignore: Any = None
    flatten: bool = False
    unknown: Literal["error", "no_answer"] = "error"
    has_threshold: bool = False  # Whether the user chose the threshold.
    cost_columns: tuple[str, ...] = ()  # The columns of the table that the goal's costs name.

    @property
    def accepts_unknown(self) -> bool:
        """Whether a predicted value that is not a class counts as no answer."""
        return self.unknown == "no_answer"

    @property
    def asks_for_binary(self) -> bool:
        return self.task == "binary" or self.positive is not None

    @property
    def parts(self) -> dict[str, Any]:
        """The fold, group and time columns that were given. Several groups are "group 1", "group 2" and so on."""
        if not isinstance(self.group, Mapping):
            return self.given("fold", "group", "time")
        columns = list(self.group.values())
        groups = {f"group {n}": one for n, one in enumerate(columns, 1)} if len(columns) > 1 else {"group": columns[0]}
        return self.given("fold") | groups | self.given("time")

    @property
    def label_columns(self) -> dict[str, Any]:
        """The columns that hold labels, as opposed to numbers."""
        return self.given("actual", "predicted") | self.parts

    @property
    def limited_columns(self) -> dict[str, Any]:
        """The label columns whose number of distinct values is limited. Free text and dates may have any number."""
        return {key: column for key, column in self._known_columns.items() if key != "time"}

    @property
    def required_columns(self) -> list[str]:
        """The label columns without which a row cannot be counted."""
        return [key for key in self._known_columns if self.missing == "drop" or not is_group(key)]

    @property
    def _known_columns(self) -> dict[str, Any]:
        return self.given("actual") | self.parts if self.accepts_unknown else self.label_columns

    def given(self, *names: str) -> dict[str, Any]:
        """Those of the named arguments that are not None."""
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}


def check_arguments(arguments: Arguments) -> Arguments:
    """Make the checks that need no data, and read any iterators, which can be read only once."""
    task, missing, unknown = arguments.task, arguments.missing, arguments.unknown
    if arguments.actual is None:
        raise input_error("actual", "got None.", "Pass a list, an array or a Series.")
    if task is not None and task not in TASKS:
        raise input_error("task", f"got {task!r}.", f"Pass one of {listed(TASKS)}, or leave it out.", value=task)
    if arguments.score is None and arguments.predicted is None:
        fix = Message("Pass the model's scores, or its labels as {predicted}.")
        raise input_error("score", "there is nothing to evaluate.", fix)
    if arguments.score is None and arguments.logits:
        fix = Message("Pass {score}, or leave {logits:name} out.")
        raise input_error("logits", "there are no scores to apply the sigmoid or softmax to.", fix)
    if missing not in ("error", "drop"):
        raise input_error("missing", f"got {missing!r}.", 'Pass "error" or "drop".', value=missing)
    if unknown not in ("error", "no_answer"):
        raise input_error("unknown", f"got {unknown!r}.", 'Pass "error" or "no_answer".', value=unknown)
    check_nodes(arguments.hierarchy)
    columns: dict[str, Any] = {
        name: list(column) if isinstance(column, Iterator) else to_python(column)
        for name, column in arguments.given("actual", "score", "predicted").items()
    }
    return replace(arguments, **columns)


def check_unknown(arguments: Arguments) -> None:
    """Check `unknown`, once any predicted labels have been taken from the scores."""
    if arguments.accepts_unknown and arguments.predicted is None:
        fix = Message("Pass {predicted}, or leave it out.")
        raise input_error("unknown", "it applies to predicted labels, and there are none.", fix)
