"""The limits on classes, labels, groups, folds and nodes, and the refusal of a column of IDs."""

import re
from collections.abc import Mapping
from typing import Any

from cutline.errors import InputError, Message, input_error, listed, python_or_cli, with_hint

MAX_CLASSES = 5_000  # The limit on labels, groups and folds too.
MAX_FRACTIONS = 100  # A few groups may be long fractions, such as learning rates.
MAX_NODES = 200_000  # In a hierarchy's mapping. The most classes, at the greatest depth, need 160,000.
FIRST_ROWS = 20_000  # This many rows are enough to recognise an ID, before any work on the rest.
CUT_INTO_RANGES = python_or_cli(
    "Each value would be judged on its own, so cut numbers into a few ranges first, as pd.qcut(column, 4) does.",
    "Each value would be judged on its own, so cut numbers into a few ranges first.",
)


def id_error(argument: str, problem: str) -> InputError:
    """The error for a column that has too many distinct values to hold labels."""
    kind = argument.partition(" ")[0]
    if kind == "group":
        return input_error(argument, problem, "It looks like an ID, a score or an amount. " + CUT_INTO_RANGES)
    noun = "folds" if kind == "fold" else "labels"
    return input_error(argument, problem, f"It looks like an ID, a score or an amount: pass the {noun} themselves.")


def check_distinct(count: int, argument: str) -> None:
    if count > MAX_CLASSES:
        raise id_error(argument, f"has over {MAX_CLASSES:,} distinct values, the limit.")


def check_class_count(actual: list[Any], rows: int, score_columns: int) -> None:
    """Refuse IDs in a small table, where they show as more classes than score columns, and nearly one for each row."""
    if len(actual) > max(score_columns, 3, 0.75 * rows):
        error = id_error("actual", f"has {len(actual):,} distinct values in {rows:,} rows ({listed(actual, 3)}).")
        hint = Message(
            "If they are classes, pass one score column for each; "
            "if the scores are predicted labels, pass them as {predicted}."
        )
        raise with_hint(error, hint)


def check_parts(values: list[Any], kind: str) -> None:
    """Refuse groups or folds that are really scores. They are matched as text, because a file gives them so."""
    if sum(bool(re.fullmatch(r"-?\d*[.,]\d{4,}(e-?\d+)?", str(value))) for value in values) > MAX_FRACTIONS:
        problem = f"has over {MAX_FRACTIONS} distinct long fractions, the limit."
        raise input_error(kind, problem, "It looks like a score or an amount. " + CUT_INTO_RANGES)


def check_width(width: int, argument: str) -> None:
    if not 0 < width <= MAX_CLASSES:
        fix = f"Pass one for each class, up to {MAX_CLASSES:,}."
        if width:
            fix += " If each row is a class, transpose it."
        raise input_error(argument, f"has {width:,} columns.", fix)


def check_nodes(hierarchy: Any) -> None:
    if isinstance(hierarchy, Mapping) and len(hierarchy) > MAX_NODES:
        problem = f"has {len(hierarchy):,} entries, and the limit is {MAX_NODES:,}."
        raise input_error("hierarchy", problem, "Map only the classes and their ancestors, not each row.")
