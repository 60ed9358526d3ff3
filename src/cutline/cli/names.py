"""Parse the classes, columns and matrix cells that the flags name."""

from collections.abc import Sequence
from typing import Any

from pandas.api.types import is_list_like

from cutline.decision.costs import CELLS
from cutline.errors import input_error
from cutline.inputs.adapters.cells import from_text
from cutline.inputs.adapters.packed_scores import is_packed
from cutline.inputs.columns.arrays import as_cells
from cutline.inputs.columns.labels import NO_ANSWER
from cutline.inputs.columns.spelling import read_label
from cutline.inputs.columns.table import Table
from cutline.inputs.label_sets import holds_label_sets
from cutline.lazy.table import LazyTable, needs_rows

UNANSWERED = "no-answer"


def columns_of(words: Sequence[str], table: Table, argument: str) -> Any:
    """Return one column's name, a list of names, or `{class: column}` if any is given as CLASS=COLUMN."""
    pairs = [class_and_column(word, table) for word in words]
    given = {label or table.find(column, argument): column for label, column in pairs}
    if len(given) < len(pairs):
        raise input_error(argument, "two columns are given for one class.", "Pass one for each.")
    if any(label for label, _ in pairs):
        return given
    return list(given) if len(given) > 1 else next(iter(given), None)


def costs_of(words: Sequence[str], table: Table, classes: Sequence[Any]) -> dict[Any, float | str]:
    costs: dict[Any, float | str] = {}
    keywords = (*CELLS, UNANSWERED)
    for word in words:
        name, price = class_and_column(word, table)
        if not name or (name not in keywords and ("," not in name or name.partition("=")[0] in keywords)):
            raise input_error(
                "costs",
                f"got {word!r}.",
                "Pass one such as fp=1, fn=COLUMN or ACTUAL,PREDICTED=5, and repeat it for more.",
                value=word,
            )
        cell = name if name in keywords else _pair(name, classes)
        if cell in costs:
            raise input_error("costs", f"{name!r} is there twice.", "State each once.", value=name)
        try:
            costs[cell] = float(price)
        except ValueError:
            costs[cell] = price
    if UNANSWERED in costs:
        price_of_all = costs.pop(UNANSWERED)
        return {(label, NO_ANSWER): price_of_all for label in classes} | costs
    return costs


def _pair(word: str, classes: Sequence[Any]) -> tuple[Any, Any]:
    """Split ACTUAL,PREDICTED. Either may hold a comma."""
    pairs = [(word[:position], word[position + 1 :]) for position, character in enumerate(word) if character == ","]
    actual, predicted = max(pairs, key=lambda pair: sum(side in classes for side in pair))
    unanswered = predicted == UNANSWERED and predicted not in classes
    return class_of(actual, classes), NO_ANSWER if unanswered else class_of(predicted, classes)


def class_and_column(word: str, table: Table) -> tuple[str | None, str]:
    """Split CLASS=COLUMN. Either may hold an equals sign, as the class <=50K does."""
    signs = [position for position, character in enumerate(word) if character == "="]
    if not signs or word in table.names:
        return None, word
    sign = next((sign for sign in signs if word[sign + 1 :] in table.names), signs[-1])
    return word[:sign], word[sign + 1 :]


def is_multilabel(actual: Any, table: Table) -> bool:
    """In a large file, a column of lists is detected later, and the file is then read into memory."""
    return isinstance(actual, list | dict) or (not isinstance(table, LazyTable) and holds_label_sets(actual, table))


def ignored_of(words: Sequence[str]) -> list[Any]:
    """Return each value both as text and as a number or boolean, because a file's labels may be either."""
    return list(dict.fromkeys(value for word in words for value in (word, read_label(word))))


def classes_in(whole: Table, nested: bool, ignored: Sequence[Any], **columns: Any) -> list[Any]:
    """The labels in the file, typed as `evaluate` will type them. With `nested`, each row holds a list of them."""
    if isinstance(actual := columns["actual"], list | dict):
        return list(actual)
    if nested and isinstance(whole, LazyTable):
        raise needs_rows("actual", "a column of lists")
    if nested:
        elements = as_cells(whole.native(actual, "actual"), "actual").map(from_text)
        while elements.map(is_list_like).any():
            elements = elements.explode()
        return [label for label in elements.dropna().unique().tolist() if label not in ignored]
    values: list[Any] = []
    for argument, name in columns.items():
        if name is not None:
            table = whole.first_rows(name, argument) if isinstance(whole, LazyTable) else whole
            column = table.column(name, argument).dropna()
            if argument == "actual" or not is_packed(column):
                values.extend(column[~column.astype(str).duplicated()])
    return table.labels([value for value in values if value not in ignored])


def class_of(word: str, classes: Sequence[Any]) -> Any:
    """Flags are text, but the file's classes may be numbers or booleans."""
    return word if any(isinstance(label, str) for label in classes) else read_label(word)


def _position_of_equals(word: str, classes: Sequence[Any]) -> int:
    """Where ID ends in ID=NAME, or -1 if there is no name. A class may itself contain an equals sign."""
    if word in classes:
        return -1
    lengths = [len(str(label)) for label in classes if word.startswith(f"{label}=")]
    return max(lengths) if lengths else word.find("=")


def labels_of(words: Sequence[str], classes: Sequence[Any]) -> dict[Any, Any]:
    """Parse the values of --label into `{id: name}`."""
    labels = {}
    for word in words:
        sign = _position_of_equals(word, classes)
        label = class_of(word if sign < 0 else word[:sign], classes)
        if label in labels:
            raise input_error("labels", f"{label!r} is there twice.", "Name each class once.", value=label)
        labels[label] = label if sign < 0 else word[sign + 1 :]
    return labels
