"""The ways to split rows into parts. Each has a key, the `kind` that `Rows.split` and `Task.parts` take.

- "fold"
- "group": the one group column, or the combinations of several
- "group:0", "group:1" and so on: one of several group columns
- "time": periods of the default length
- "time:day", "time:week", "time:month", "time:quarter" and "time:year"
"""

from collections.abc import Hashable, Mapping
from typing import Any, TypeAlias

from cutline.errors import Message, input_error, listed, nearest
from cutline.inputs.columns.groups import alone, crossed
from cutline.inputs.columns.labels import EncodedColumn
from cutline.inputs.columns.periods import check_period, default_period, in_periods
from cutline.inputs.columns.spelling import matching_name

Parts: TypeAlias = Mapping[str, EncodedColumn]  # Those that were given of "fold", "group" and "time", which holds days.


def is_group(key: str) -> bool:
    """Whether this key of `Arguments.parts` is "group", or one of "group 1", "group 2" and so on."""
    return key.partition(" ")[0] == "group"


def assemble(columns: Parts, group_names: tuple[Hashable, ...]) -> dict[str, EncodedColumn]:
    """Turn a column for each key of `Arguments.parts` into `Rows.parts`, where the group columns are crossed."""
    groups = [column for key, column in columns.items() if is_group(key)]
    parts = {**columns, "group": crossed(groups, group_names)} if groups else columns
    return {kind: parts[kind] for kind in ("fold", "group", "time") if kind in parts}


def part_column(parts: Parts, kind: str, rows: int) -> EncodedColumn | None:
    """Each row's part, or None if that column was not given. `rows` is how many of the user's rows there are."""
    source, _, detail = kind.partition(":")
    if (column := parts.get(source)) is None:
        return None
    if source == "time":
        return in_periods(column, detail or default_period(column, rows))
    return alone(column, int(detail)) if detail else column


def group_kinds(parts: Parts) -> dict[str, str]:
    """The kind and the title of each group column and then, if there are several, of their combinations."""
    if "group" not in parts:
        return {}
    titles = list(map(str, parts["group"].names))
    each = {f"group:{position}": title for position, title in enumerate(titles)} if len(titles) > 1 else {}
    return each | {"group": " × ".join(titles)}


def group_kind(parts: Parts, by: Any = None) -> str:
    """The kind for the `by` argument: the name of one group column, or None for all of them."""
    if "group" not in parts:
        raise input_error("group", "these rows have no groups.", Message("Pass {group} to evaluate()."))
    names = parts["group"].names
    if by is None or (isinstance(by, list | tuple) and len(by) == len(names) and all(name in by for name in names)):
        return "group"
    if isinstance(by, list | tuple) and len(by) == 1:
        by = by[0]
    if isinstance(by, list):
        raise input_error("by", f"got {by!r}.", f"Pass one of {listed(names)}, or leave it out to cross them all.")
    if not isinstance(by, Hashable) or (name := matching_name(by, names)) not in names:
        fix = f"Pass one of {listed(names)}, or leave it out."
        fix += nearest(by, names) or " To break down by another column, make it a group column too."
        raise input_error("by", f"{by!r} is not a group column.", fix, value=by)
    return "group" if len(names) == 1 else f"group:{names.index(name)}"


def time_kind(parts: Parts, rows: int, period: Any = None) -> str:
    """The kind for the `period` argument, such as "time:month". None gives the default for this many rows."""
    if "time" not in parts:
        raise input_error("time", "these rows have no dates.", Message("Pass {time} to evaluate()."))
    return f"time:{default_period(parts['time'], rows) if period is None else check_period(period)}"
