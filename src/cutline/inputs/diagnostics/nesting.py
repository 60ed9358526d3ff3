"""Detect nested labels that were probably misread: sequences that were read as sets, and lists as text."""

import re
from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager
from itertools import islice, pairwise
from typing import Any

from cutline.errors import InputError, Message, names_option, with_hint
from cutline.inputs.adapters.cells import from_text
from cutline.inputs.adapters.packed_scores import values_of
from cutline.inputs.arguments import Arguments
from cutline.inputs.columns.arrays import FIRST_CELLS, as_cells, first_cell, from_tensor, is_sequence, to_python
from cutline.inputs.columns.labels import Classes
from cutline.inputs.columns.table import Table

TO_FLATTEN = Message("If the rows are sequences or masks, pass {flatten} to evaluate each element.", flatten=True)
SEQUENCES = Message(
    "The rows look like sequences, but each is read as a set of labels, so positions and repeats are "
    "ignored. To evaluate each element, pass {flatten}. If they are sets, pass {task}.",
    flatten=True,
    task="multilabel",
)
_SPAN_TAG = re.compile(r"O|[BIESLU]-.+")


def are_sequences(rows: Sequence[Any], same_lengths: bool) -> bool:
    """Whether lists of labels look like tagged tokens: they repeat labels, or the labels are O, B-PER and the like.

    `same_lengths` says that each predicted list is as long as its actual one.
    """
    lists = [[to_python(label) for label in row] for row in rows[:FIRST_CELLS] if not isinstance(row, Set)]
    repeats = [len(row) - len(set(row)) for row in lists if len(row) > 1]
    if not repeats:
        return False
    labels = {label for row in lists for label in row}
    tagged = "O" in labels and len(labels) > 1 and all(_SPAN_TAG.fullmatch(str(label)) for label in labels)
    # Sets of labels that were merged from several sources have a repeat here and there.
    return tagged or -100 in labels or sum(repeats) >= len(repeats) * (0.25 if same_lengths else 2)


def text_list_warning(classes: Classes) -> str | None:
    """Warn if most of the classes are lists that were written as text."""
    lists = [from_text(label) for label in islice(classes.ids, FIRST_CELLS) if isinstance(label, str)]
    lists = [one for one in lists if isinstance(one, list | tuple | set)]
    if 2 * len(lists) <= min(len(classes), FIRST_CELLS) or _are_ranges(lists):
        return None
    example = next(label for label in classes.ids if from_text(label) is not label)
    return _text_lists(example) + Message(" If each is one class, pass {task}.", task="multiclass")


@contextmanager
def explained_by_nesting(arguments: Arguments, table: Table) -> Iterator[None]:
    """Where no task is stated and the actual labels are nested, add that likely cause to an error."""
    try:
        yield
    except InputError as error:
        if arguments.task or names_option(error, "flatten") or not (cause := _cause(arguments.actual, table)):
            raise
        raise with_hint(error, cause) from None


def _cause(actual: Any, table: Table) -> str | None:
    values = values_of(actual, table, "actual")
    shape: tuple[int, ...] = getattr(values, "shape", ())
    if len(shape) > 1:
        is_array = hasattr(values, "__array__") and not hasattr(values, "columns") and shape[-1] > 1
        array = from_tensor(values) if is_array or hasattr(values, "detach") else None
        is_whole = array is not None and array.dtype.kind in "iuU" and not set(array[:FIRST_CELLS].flat) <= {0, 1}
        return TO_FLATTEN if len(shape) > 2 or is_whole else None
    cell = first_cell(values)
    if isinstance(cell, str):
        parsed = from_text(cell)
        return _text_lists(cell) if isinstance(parsed, list | tuple | set) else None
    if not is_sequence(cell):
        return None
    rows = [row for row in as_cells(values, "actual").head(FIRST_CELLS) if is_sequence(row)]
    if any(is_sequence(item) for row in rows for item in row):
        return TO_FLATTEN
    if not all(isinstance(to_python(item), str | int) for row in rows for item in row):
        return None
    is_matrix = len(set(map(len, rows))) == 1 and {to_python(item) for row in rows for item in row} <= {0, 1}
    return TO_FLATTEN if not is_matrix and are_sequences(rows, same_lengths=True) else None


def _text_lists(example: str) -> str:
    return (
        f"The labels look like lists that were written as text, such as {example[:60]!r}, and each text is read "
        "as one class. "
        + Message(
            "For several labels a row, pass {task}; for sequences, pass {flatten}.", task="multilabel", flatten=True
        )
    )


def _are_ranges(lists: list[Any]) -> bool:
    """Whether they are bins such as [18, 25] and [25, 40], each of which is one class."""
    if not all(len(one) == 2 and all(isinstance(end, int | float) for end in one) for one in lists):
        return False
    bins = sorted(map(tuple, lists))
    return all(low < high for low, high in bins) and all(first[1] <= second[0] for first, second in pairwise(bins))
