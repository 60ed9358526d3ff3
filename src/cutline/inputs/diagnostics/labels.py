"""Warnings about labels that probably do not mean what they are read as."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from cutline.errors import Message, counted, listed, python_or_cli
from cutline.inputs.columns.arrays import Column, Ints
from cutline.inputs.columns.labels import Classes, EncodedColumn
from cutline.inputs.columns.spelling import normalised, read_label
from cutline.inputs.columns.table import Table

ENOUGH_ROWS = 20  # With fewer, an unusual pattern may be due to chance.
TOTALS = {"total", "totals", "grand total"}
PADDING_NUMBERS = (-100, -999, -9999)
PADDING_TOKENS = {"<pad>", "[pad]"}
NON_ANSWERS = {"", "n/a", "no answer", "unknown", "unsure", "not sure"}


def one_class(actual: Sequence[Any]) -> str | None:
    if len(actual) != 1:
        return None
    return (
        f"Every row has the actual class {actual[0]!r}, so ROC AUC is undefined and other metrics say little. "
        "Check that the rows were not filtered or sorted and cut. "
        + Message("If they are right, list every class with {labels}.")
    )


def totals_rows(column: Column, encoded: EncodedColumn, table: Table) -> list[str]:
    """Warn about a spreadsheet's row of totals."""
    return [
        f"One row has the actual label {value!r}, which is counted as a class. "
        + Message("If it is a row of totals, delete it; if not, list every class with {labels}.")
        for code, value in enumerate(encoded.values)
        if normalised(value).rstrip(":") in TOTALS and table.count(column[encoded.codes == code]) == 1
    ]


def padding(actual: Sequence[Any], predicted: Sequence[Any]) -> str | None:
    """Warn about a label that libraries use to mark padding, or a row that has no label."""
    # One word among the labels of a file leaves its numbers as text.
    read_actual, read_predicted = ([_as_number(one) for one in labels] for labels in (actual, predicted))
    for value, read in zip(actual, read_actual, strict=True):
        if _is_padding(read, read_actual, read_predicted):
            return f"The actual label {value!r} usually marks padding or an unlabelled row. " + Message(
                "To leave those rows out, pass {ignore}. If it is a class, list every class with {labels}.",
                ignore=value,
            )
    return None


def _as_number(label: Any) -> Any:
    return read_label(label) if isinstance(label, str) else label


def _is_padding(value: Any, actual: Sequence[Any], predicted: Sequence[Any]) -> bool:
    if isinstance(value, str):
        return normalised(value) in PADDING_TOKENS
    if value not in (*PADDING_NUMBERS, -1, 255) or len(actual) == 1:
        return False
    others = [other for other in actual if other != value and isinstance(other, int | float)]
    if value in PADDING_NUMBERS:
        return all(other in PADDING_NUMBERS or (other >= 0 and other != -value) for other in others)
    if not others or len(others) < len(actual) - 1 or value in predicted or min(others) < 0:
        return False
    # The classes -1, 0 and 1 are a common scale, and 0 and 255 a common binary mask.
    return bool(max(others) >= 2 if value == -1 else len(others) > 1 and max(others) < 200)


def look_alikes(actual: Sequence[Any], predicted: Sequence[Any], unknown: bool = False) -> str | None:
    """Warn about labels that differ only in letter case, spaces or punctuation.

    With `unknown`, a predicted value that is no class counts as no answer.
    """
    known: dict[str, Any] = {}
    pairs = []
    has_cased_letters = False  # A task may tell the letter "a" from "A".
    for value in actual:
        similar = known.setdefault(_comparable(value), value)
        if similar is not value and len(str(value)) == 1 == len(str(similar)):
            has_cased_letters = True
        elif similar is not value:
            pairs.append((value, similar))
    is_actual = set(actual)
    for value in predicted:
        if value not in is_actual and _comparable(value) in known and not (has_cased_letters and len(str(value)) == 1):
            pairs.append((value, known[_comparable(value)]))
    if not pairs:
        return None
    shown = "; ".join(f"{value!r} and {similar!r}" for value, similar in pairs[:5])
    more = f"; and {len(pairs) - 5:,} more" if len(pairs) > 5 else ""
    other = (
        "An answer that differs counts as no answer."
        if unknown
        else Message("If they do differ, list them in {labels}.")
    )
    return (
        f"These labels look alike, but are counted as different: {shown}{more}. "
        + python_or_cli("Spell them alike, as .str.strip().str.lower() does. ", "Spell them alike. ")
        + other
    )


def _comparable(value: Any) -> str:
    """A label without its letter case, its surrounding punctuation, and any "_" or "-" between two letters."""
    text = re.sub(r"(?<=[^\W\d_])[_-](?=[^\W\d_])", " ", normalised(value))
    return text.strip(" \"'`*“”").rstrip(".!") or text


def abbreviations(actual: Sequence[Any], predicted: Sequence[Any]) -> str | None:
    """Warn about classes that one side writes in full and the other shortens, such as "positive" and "pos"."""
    only_actual, only_predicted = (
        sorted(label for label in set(own) - set(other) if isinstance(label, str) and label.isalpha())
        for own, other in ((actual, predicted), (predicted, actual))
    )
    if not 2 <= len(only_actual) == len(only_predicted):
        return None
    pairs = list(zip(only_actual, only_predicted, strict=True))
    if not all(max(pair, key=len).casefold().startswith(min(pair, key=len).casefold()) for pair in pairs):
        return None
    shown = "; ".join(f"{first!r} and {second!r}" for first, second in pairs[:5])
    return f"These actual and predicted labels seem to be different codings of the same classes: {shown}. " + Message(
        "If so, spell them alike. If not, list every class with {labels}."
    )


def free_text(actual: Sequence[Any], predicted: Sequence[Any], rarest: int) -> str | None:
    """Warn about predicted text that is not a class. `rarest` is how many rows the rarest actual class has."""
    known = set(map(_comparable, actual))
    others = [value for value in predicted if isinstance(value, str) and _comparable(value) not in known]
    most_words = max(len(str(value).split()) for value in actual)
    is_prose = any(
        _comparable(value) in NON_ANSWERS or len(value.split()) > most_words + 1 or re.search(r"\n|: |\w[.!?]$", value)
        for value in others
    )
    # Where every class has several rows, many unknown answers cannot be classes that the sample missed.
    if not is_prose and not (len(others) >= 5 and rarest >= 5):
        return None
    return (
        f"The predicted labels have {counted(len(others), 'value')} that no row has as its actual class "
        f"({listed([value[:60] for value in others], 3)}). "
        "Each is counted as a class, which lowers macro averages. "
        + Message(
            "To count them as no answer, pass {unknown}. If they are classes, list every class with {labels}.",
            unknown="no_answer",
        )
    )


def no_common_label(actual: Sequence[Any], predicted: Sequence[Any], classes: Classes) -> str | None:
    is_one_mistake = len(classes) == 2 and None not in map(classes.get, predicted)
    if not predicted or is_one_mistake or set(map(classes.get, actual)) & set(map(classes.get, predicted)):
        return None
    return (
        f"No predicted label ({listed(predicted, 3)}) is an actual one ({listed(actual, 3)}). Check their spelling, "
        "or map one coding to the other"
        + python_or_cli(", as in predicted.map({0: 'cat', 1: 'dog'}). ", ". ")
        + Message("If they are scores, pass them as {score}.")
    )


def different_codings(classes: Classes, actual: Ints, predicted: Ints) -> str | None:
    """Warn about numbers that stand for the same classes in two ways, such as 1 and 2 against 0 and 1."""
    if not all(isinstance(label, int | float) for label in classes.ids):
        return None
    answered = predicted < len(classes)
    truth, answers = (np.array(classes.ids, object)[codes[answered]] for codes in (actual, predicted))
    true_values, given_values = sorted(set(truth)), sorted(set(answers))
    if len(given_values) < 2 or set(given_values) <= set(true_values) or set(true_values) <= set(given_values):
        return None
    shift = true_values[0] - given_values[0]
    recoding = {value: value + shift for value in given_values}
    if len(true_values) == len(given_values):
        recoding = dict(zip(given_values, true_values, strict=True))
    is_shift = all(new - old == shift for old, new in recoding.items())
    if not is_shift and len(truth) < 2 * len(recoding):  # With a row or so for each class, any map fits.
        return None
    agreement = np.mean(truth == answers)
    recoded = np.mean(truth == np.array([recoding[value] for value in answers], object))
    is_usual_pair = len(true_values) == len(given_values) and abs(shift) == 1 and len(classes) == len(true_values) + 1
    if not (recoded >= 0.5 and recoded > agreement + 0.25) and not (is_usual_pair and len(truth) >= ENOUGH_ROWS):
        return None
    if not is_shift:
        fix = python_or_cli(
            f"pass pd.Series(predicted).map({recoding!r:.200})", f"recode the --predicted column as {recoding!r:.200}"
        )
    elif shift > 0:
        fix = python_or_cli(f"pass predicted + {shift:g}", f"add {shift:g} to the --predicted column")
    else:
        fix = python_or_cli(f"pass predicted - {-shift:g}", f"subtract {-shift:g} from the --predicted column")
    return (
        f"The actual labels ({listed(true_values, 5)}) and the predicted ones ({listed(given_values, 5)}) seem to be "
        "different codings of the same classes. " + Message("If so, {}. If not, list every class with {labels}.", fix)
    )
