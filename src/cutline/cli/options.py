"""The options that every command shares, and the evaluation that they describe."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from cutline.errors import InputError, counted, warn
from cutline.inputs.files import read_table
from cutline.inputs.spelling import read_label
from cutline.inputs.table import Table
from cutline.tasks.entry import evaluate
from cutline.tasks.evaluation import Evaluation

# An option that is named after an argument of `evaluate` reaches it with no further code.
OPTIONS = [
    click.argument("file"),
    click.option("--actual", required=True, metavar="COLUMN", help="The true labels."),
    click.option(
        "--score",
        multiple=True,
        metavar="[CLASS=]COLUMN",
        help="The scores. With several classes, repeat it for each class's column.",
    ),
    click.option("--predicted", metavar="COLUMN", help="Predicted labels, alone or with --score as their confidence."),
    click.option("--positive", metavar="CLASS", help="What a high score stands for, unless it is 1 or true."),
    click.option("--label", "labels", multiple=True, metavar="ID[=NAME]", help="Repeat to order or name the classes."),
    click.option("--weight", metavar="COLUMN", help="How much each row counts."),
    click.option(
        "--threshold",
        type=float,
        metavar="NUMBER",
        help="Positive from this score up. Default: 0.5, or peak F1 if a score lies outside [0, 1].",
    ),
    click.option("--logits", is_flag=True, help="Apply the sigmoid, or the softmax, to the scores first."),
    click.option(
        "--missing",
        type=click.Choice(["error", "drop"]),
        default="error",
        help="Stop at a row with a gap (the default), or leave it out.",
    ),
    click.option("--name", help="The model's name."),
    click.option("--delimiter", metavar="CHARACTER", help="Such as ';' or tab. Default: found from the file."),
    click.option("--encoding", metavar="NAME", help="Such as cp1252. Default: UTF-8, or UTF-16 if marked so."),
]


def evaluation_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command the shared options, which it hands on to `evaluation_of`."""
    for option in reversed(OPTIONS):
        command = option(command)
    return command


def evaluation_of(
    file: str,
    *,
    actual: str,
    score: Sequence[str],
    predicted: str | None,
    positive: str | None,
    labels: Sequence[str],
    delimiter: str | None,
    encoding: str | None,
    **others: Any,
) -> Evaluation:
    if not score and predicted is None:
        raise click.UsageError("Missing option '--score' or '--predicted'.")
    table = read_table(file, delimiter=delimiter, encoding=encoding)
    scores = [_class_and_column(word, table) for word in score]
    classes = _classes(table, actual=actual, predicted=predicted)
    given: Any = None
    if len(scores) > 1:
        given = {
            label or (column if column in classes else table.find(column, "score")): column for label, column in scores
        }
        if len(given) < len(scores):
            raise InputError("score: two columns are given for one class. Pass one for each.")
    elif scores:
        label, given = scores[0]
        if label is not None and positive not in (None, label):
            raise InputError(f"positive: is {positive!r}, but the scores are those of {label!r}. Leave it out.")
        positive = positive or label

    evaluation = evaluate(
        actual,
        given,
        predicted=predicted,
        data=table,
        positive=None if positive is None else _class(positive, classes),
        labels=_labels(labels, classes) if labels else None,
        **others,
    )
    if evaluation.dropped:
        warn(f"Left out {counted(evaluation.dropped, 'row')} with a gap.")
    return evaluation


def _class_and_column(word: str, table: Table) -> tuple[str | None, str]:
    """Split CLASS=COLUMN. Either may hold an equals sign, as the class <=50K does."""
    signs = [position for position, character in enumerate(word) if character == "="]
    if not signs or word in table.names:
        return None, word
    sign = next((sign for sign in signs if word[sign + 1 :] in table.names), signs[-1])
    return word[:sign], word[sign + 1 :]


def _classes(table: Table, **columns: str | None) -> list[Any]:
    """The labels in the file, typed as `evaluate` will type them."""
    found = (table.column(name, argument).dropna() for argument, name in columns.items() if name is not None)
    return table.labels([value for column in found for value in column[~column.astype(str).duplicated()]])


def _class(word: str, classes: Sequence[Any]) -> Any:
    """Flags are text, but the file's classes may be numbers or booleans."""
    return word if any(isinstance(label, str) for label in classes) else read_label(word)


def _labels(words: Sequence[str], classes: Sequence[Any]) -> dict[Any, Any]:
    labels = {}
    for word in words:
        starts = [f"{label}=" for label in classes if word.startswith(f"{label}=")]
        sign = -1 if word in classes else len(max(starts, key=len)) - 1 if starts else word.find("=")
        label = _class(word if sign < 0 else word[:sign], classes)
        if label in labels:
            raise InputError(f"labels: {label!r} is there twice. Name each class once.")
        labels[label] = label if sign < 0 else word[sign + 1 :]
    return labels
