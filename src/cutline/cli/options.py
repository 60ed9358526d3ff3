"""The options that every command shares, and the evaluation that they describe."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from cutline.errors import InputError, counted, warn
from cutline.inputs.costs import CELLS
from cutline.inputs.files import read_table
from cutline.inputs.large import open_large
from cutline.inputs.lazy import LazyTable, NeedsRows
from cutline.inputs.spelling import read_label
from cutline.inputs.table import Table
from cutline.metrics.goals import Goal
from cutline.tasks.entry import evaluate
from cutline.tasks.evaluation import Evaluation
from cutline.tasks.results import GoalNotMet

BEST = "best"
Command = TypeVar("Command", bound=Callable[..., Any])


def limits_option(flag: str, text: str) -> Callable[[Command], Command]:
    """An option to repeat, which gives `{metric: number}`."""
    return click.option(flag, multiple=True, metavar="METRIC=NUMBER", callback=_limits, help=text)


def _limits(context: click.Context, option: click.Parameter, words: Sequence[str]) -> dict[str, float]:
    limits = {}
    for word in words:
        metric, _, number = word.partition("=")
        if metric in limits:
            raise click.BadParameter(f"{metric!r} is there twice. State it once.")
        try:
            limits[metric] = float(number)
        except ValueError:
            raise click.BadParameter(f"got {word!r}. Pass one METRIC=NUMBER, and repeat the option for more.") from None
    return limits


def _threshold(context: click.Context, option: click.Parameter, word: str | None) -> Any:
    try:
        return word if word in (None, BEST) else float(str(word))
    except ValueError:
        raise click.BadParameter(f"got {word!r}. Pass a number, or {BEST}.") from None


# An option that is named after an argument of `evaluate` reaches it with no further code.
OPTIONS: list[Any] = [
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
    click.option("--fold", metavar="COLUMN", help="Each row's cross-validation fold."),
    click.option("--group", metavar="COLUMN", help="Each row's region, device or the like."),
    click.option(
        "--threshold",
        callback=_threshold,
        metavar="NUMBER",
        help="Positive from this score up. Default: 0.5, or peak F1 if a score lies outside [0, 1]. "
        "For metrics and report, 'best' picks the best within the goal.",
    ),
    limits_option("--at-least", "A goal, such as recall=0.8. Repeat it for more."),
    limits_option("--at-most", "A goal, such as flagged=0.02. Repeat it for more."),
    click.option(
        "--cost",
        "costs",
        multiple=True,
        metavar="CELL=COST",
        help="Repeat for tp, fp, fn, tn or ACTUAL,PREDICTED. The cost is a number or a column: fp=1, fn=amount.",
    ),
    click.option("--beta", type=float, metavar="NUMBER", help="How many times more recall matters than precision."),
    click.option("--confidence", type=float, metavar="SHARE", help="Such as 0.95: a bound must meet the goal."),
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


def evaluation_of(file: str, *, delimiter: str | None, encoding: str | None, **options: Any) -> Evaluation:
    if not options["score"] and options["predicted"] is None:
        raise click.UsageError("Missing option '--score' or '--predicted'.")
    if options["confidence"] is not None and not (options["at_least"] or options["at_most"]):
        raise click.UsageError("Option '--confidence' needs '--at-least' or '--at-most'.")
    if large := open_large(file, delimiter, encoding):
        try:
            return _evaluation(large, **options)
        except NeedsRows:
            if not Path(file).expanduser().is_file():
                raise
            click.echo("cutline: this file cannot be counted where it lies, so it is read into memory…", err=True)
    return _evaluation(read_table(file, delimiter=delimiter, encoding=encoding), **options)


def _evaluation(
    table: Table,
    *,
    actual: str,
    score: Sequence[str],
    predicted: str | None,
    positive: str | None,
    labels: Sequence[str],
    threshold: Any,
    at_least: dict[str, float],
    at_most: dict[str, float],
    costs: Sequence[str],
    beta: float | None,
    confidence: float | None,
    **others: Any,
) -> Evaluation:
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

    goal = None
    if at_least or at_most or costs or beta is not None:
        goal = Goal(at_least, at_most, _costs(costs, table, classes), 1 if beta is None else beta, confidence)

    evaluation = evaluate(
        actual,
        given,
        predicted=predicted,
        data=table,
        positive=None if positive is None else _class(positive, classes),
        labels=_labels(labels, classes) if labels else None,
        threshold=None if threshold == BEST else threshold,
        goal=goal,
        **others,
    )
    if evaluation.dropped:
        warn(f"Left out {counted(evaluation.dropped, 'row')} with a gap.")
    return _at_best(evaluation) if threshold == BEST else evaluation


def _at_best(evaluation: Evaluation) -> Evaluation:
    try:
        return evaluation.at(evaluation.best())
    except GoalNotMet as miss:
        warn(str(miss))
        return evaluation.at(miss.nearest)


def _costs(words: Sequence[str], table: Table, classes: Sequence[Any]) -> dict[Any, float | str]:
    costs: dict[Any, float | str] = {}
    for word in words:
        name, price = _class_and_column(word, table)
        if not name or (name not in CELLS and ("," not in name or name.partition("=")[0] in CELLS)):
            raise InputError(
                f"costs: got {word!r}. Pass one such as fp=1, fn=COLUMN or ACTUAL,PREDICTED=5, and repeat it for more."
            )
        cell = name if name in CELLS else _pair(name, classes)
        if cell in costs:
            raise InputError(f"costs: {name!r} is there twice. State each once.")
        try:
            costs[cell] = float(price)
        except ValueError:
            costs[cell] = price
    return costs


def _pair(word: str, classes: Sequence[Any]) -> tuple[Any, Any]:
    """Split ACTUAL,PREDICTED. Either may hold a comma."""
    pairs = [(word[:position], word[position + 1 :]) for position, character in enumerate(word) if character == ","]
    actual, predicted = max(pairs, key=lambda pair: sum(side in classes for side in pair))
    return _class(actual, classes), _class(predicted, classes)


def _class_and_column(word: str, table: Table) -> tuple[str | None, str]:
    """Split CLASS=COLUMN. Either may hold an equals sign, as the class <=50K does."""
    signs = [position for position, character in enumerate(word) if character == "="]
    if not signs or word in table.names:
        return None, word
    sign = next((sign for sign in signs if word[sign + 1 :] in table.names), signs[-1])
    return word[:sign], word[sign + 1 :]


def _classes(whole: Table, **columns: str | None) -> list[Any]:
    """The labels in the file, typed as `evaluate` will type them."""
    values: list[Any] = []
    for argument, name in columns.items():
        if name is not None:
            table = whole.first_rows(name, argument) if isinstance(whole, LazyTable) else whole
            column = table.column(name, argument).dropna()
            values.extend(column[~column.astype(str).duplicated()])
    return table.labels(values)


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
