"""Group columns: the forms of the `group` argument, the group of missing values, and several columns crossed."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from cutline.errors import input_error, listed
from cutline.inputs.columns.arrays import from_native, is_sequence
from cutline.inputs.columns.labels import MISSING_GROUP, Combination, EncodedColumn
from cutline.inputs.columns.limits import MAX_CLASSES
from cutline.inputs.columns.table import Table

MAX_GROUP_COLUMNS = 8
DROPS_MISSING_GROUP = f' That also leaves out the rows with no group, which otherwise form the group "{MISSING_GROUP}".'


def group_columns(group: Any, table: Table, flatten: bool = False) -> Any:
    """Several group columns as `{name: column}`. A single column is returned as it was given."""
    columns: list[tuple[Hashable, Any]]
    frame = from_native(group, eager_only=True)
    if isinstance(frame, pd.DataFrame | nw.DataFrame) and frame.shape[1] > 1:
        columns = [(name, Table.of(group).native(name, "group")) for name in frame.columns]
    elif isinstance(group, Mapping):
        columns = list(group.items())
    elif isinstance(group, list | tuple | pd.Index) and _are_names(group, table, flatten):
        columns = [(table.find(name, "group"), name) for name in group]
    elif isinstance(group, list | tuple) and not flatten and _are_columns(group):
        columns = [(getattr(one, "name", None) or f"group {n}", one) for n, one in enumerate(group, 1)]
    else:
        return group
    names = [name for name, _ in columns]
    if not 0 < len(names) <= MAX_GROUP_COLUMNS:
        raise input_error("group", f"got {len(names)} columns.", f"Pass from 1 to {MAX_GROUP_COLUMNS}.")
    if repeated := [name for name in names if names.count(name) > 1]:
        raise input_error("group", f"{repeated[0]!r} is there twice.", "Name each column once.", value=repeated[0])
    for _, column in columns:
        if isinstance(column, str):
            table.find(column, "group")
    return dict(columns)


def _are_names(items: Any, table: Table, flatten: bool) -> bool:
    """Whether a list names columns. One that has an entry for each row holds the groups themselves."""
    if table.frame is None or not 0 < len(items) <= len(table.names) or not all(isinstance(one, str) for one in items):
        return False
    if not isinstance(table.frame, nw.LazyFrame) and len(items) == len(table.frame):
        return False
    return not flatten or any(map(table.has, items))


def _are_columns(items: Sequence[Any]) -> bool:
    return 0 < len(items) <= MAX_GROUP_COLUMNS and all(
        is_sequence(one) and not isinstance(one, tuple) and len(one) > 1 for one in items
    )


def group_names(group: Any) -> tuple[Hashable, ...]:
    """The name of each group column, from the result of `group_columns`."""
    if isinstance(group, Mapping):
        return tuple(group)
    name = group if isinstance(group, str | int) else getattr(group, "name", None)
    return (name if isinstance(name, str | int) and name != "" else "group",)


def with_missing_value(encoded: EncodedColumn) -> EncodedColumn:
    """Give the rows that lack a value a code of their own, whose value is None."""
    if not (missing := encoded.codes < 0).any():
        return encoded
    return EncodedColumn(np.where(missing, np.int16(len(encoded.values)), encoded.codes), [*encoded.values, None])


def as_labels(encoded: EncodedColumn, table: Table) -> EncodedColumn:
    """The values as the table reads them, and "(missing)" for None."""
    labels = iter(table.labels([value for value in encoded.values if value is not None]))
    return encoded.relabeled([MISSING_GROUP if value is None else next(labels) for value in encoded.values])


def missing_group_note(groups: EncodedColumn | None) -> str:
    """What advice to pass `missing="drop"` has to add, if some of these rows have no group."""
    values = groups.values if groups else []
    has_missing = any(MISSING_GROUP in (one if isinstance(one, Combination) else [one]) for one in values)
    return DROPS_MISSING_GROUP if has_missing else ""


def crossed(columns: Sequence[EncodedColumn], names: tuple[Hashable, ...]) -> EncodedColumn:
    """One column whose values are the combinations that occur. A single column keeps its own values."""
    if len(columns) == 1:
        return EncodedColumn(columns[0].codes, columns[0].values, names)
    codes: Any = np.zeros(len(columns[0].codes), np.int64)
    combinations: list[tuple[Any, ...]] = [()]
    for column in columns:
        width = len(column.values)
        codes, pairs = pd.factorize(codes * width + column.codes)
        if len(pairs) > MAX_CLASSES:
            problem = f"the columns {listed(names)} make over {MAX_CLASSES:,} combinations, the limit."
            raise input_error("group", problem, "Pass fewer columns, or merge their rare values.")
        combinations = [(*combinations[pair // width], column.values[pair % width]) for pair in pairs]
    return EncodedColumn(codes.astype(np.int16), list(map(Combination, combinations)), names)


def alone(groups: EncodedColumn, position: int) -> EncodedColumn:
    """One of the columns that were crossed."""
    if len(groups.names) == 1:
        return groups
    return groups.relabeled([combination[position] for combination in groups.values])
