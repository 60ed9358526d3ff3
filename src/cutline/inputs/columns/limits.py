"""How many classes, labels, groups, folds and nodes there may be, and the mistake that usually lies behind more."""

import re
from collections.abc import Mapping
from typing import Any

from pandas.api.types import is_list_like

from cutline.errors import InputError, input_error
from cutline.inputs.adapters.cells import from_text
from cutline.inputs.columns.arrays import Column
from cutline.inputs.columns.table import Table

MAX_CLASSES = 5_000  # Of labels, groups and folds too.
MAX_FRACTIONS = 100  # Of four decimals or more. A group may be a learning rate or a code such as 250.01.
MAX_NODES = 200_000  # In a hierarchy's map. The most classes, at the greatest depth, need 160,000.
FIRST_ROWS = 20_000  # Enough to show an ID for what it is, before any work on all the rows.


def check_distinct(count: int, argument: str) -> None:
    if count > MAX_CLASSES:
        noun = {"group": "groups", "fold": "folds"}.get(argument, "labels")
        raise input_error(
            argument,
            f"has over {MAX_CLASSES:,} distinct values, the limit.",
            f"It looks like an ID, a score or an amount: pass the {noun} themselves.",
        )


def check_width(width: int, argument: str) -> None:
    if not 0 < width <= MAX_CLASSES:
        fix = "If each row is a class, transpose it." if width else ""
        raise input_error(
            argument, f"has {width:,} columns.", f"Pass one for each class, up to {MAX_CLASSES:,}. {fix}".strip()
        )


def check_nodes(hierarchy: Any) -> None:
    if isinstance(hierarchy, Mapping) and len(hierarchy) > MAX_NODES:
        raise input_error(
            "hierarchy",
            f"has {len(hierarchy):,} entries, and the limit is {MAX_NODES:,}.",
            "Map only the classes and their ancestors, not each row.",
        )


def check_parts(values: list[Any], kind: str) -> None:
    """The distinct groups or folds, which a file gives as text."""
    if sum(bool(re.fullmatch(r"-?\d*[.,]\d{4,}(e-?\d+)?", str(value))) for value in values) > MAX_FRACTIONS:
        raise input_error(
            kind,
            f"has over {MAX_FRACTIONS} distinct long fractions, the limit.",
            "It looks like a score: cut it into a few ranges first.",
        )


def refuse_ids(first_rows: Table, task: str | None, scored: bool, **columns: Any) -> None:
    """Hold the start of a file to the limit. Of `columns`, only those given by one name are looked at."""
    named = {argument: name for argument, name in columns.items() if first_rows.has(name)}
    found = {argument: first_rows.column(name, argument).dropna() for argument, name in named.items()}
    regression = task == "regression" or (task is None and not scored and _numbers(first_rows, found))
    for argument, column in found.items():
        is_nested = is_list_like(from_text(next(iter(column), None)))
        if not is_nested and (argument in ("group", "fold") or not regression):
            check_distinct(column.astype(str).nunique(), argument)


def _numbers(table: Table, found: Mapping[str, Column]) -> bool:
    try:
        for argument in found.keys() & {"actual", "predicted"}:
            table.numbers(found[argument], argument)
    except InputError:
        return False
    return True
