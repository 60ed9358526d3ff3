"""The options that every command shares, and the evaluation that they describe."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from cutline.cli.names import class_and_column, class_of, classes_in, columns_of, costs_of, is_multilabel, labels_of
from cutline.errors import InputError, counted, warn
from cutline.inputs.files import read_table
from cutline.inputs.large import open_large
from cutline.inputs.lazy import NeedsRows
from cutline.inputs.table import Table
from cutline.metrics.goals import Goal
from cutline.tasks.entry import TASKS, evaluate
from cutline.tasks.evaluation import Evaluation
from cutline.tasks.results import GoalNotMet

BEST = "best"
Command = TypeVar("Command", bound=Callable[..., Any])


def limits_option(flag: str, text: str) -> Callable[[Command], Command]:
    """An option to repeat, which gives `{metric: number}`."""
    return click.option(flag, multiple=True, metavar="METRIC=NUMBER", callback=_limits, help=text)


def _limits(
    context: click.Context, option: click.Parameter, words: Sequence[str], key: str = "METRIC"
) -> dict[str, float]:
    limits = {}
    for word in words:
        name, _, number = word.rpartition("=")
        if name in limits:
            raise click.BadParameter(f"{name!r} is there twice. State it once.")
        try:
            limits[name] = float(number if name and (key == "LABEL" or "=" not in name) else "")
        except ValueError:
            raise click.BadParameter(f"got {word!r}. Pass one {key}=NUMBER, and repeat the option for more.") from None
    return limits


def _threshold(context: click.Context, option: click.Parameter, words: Sequence[str]) -> Any:
    if any("=" in word for word in words) or len(words) > 1:
        return _limits(context, option, words, "LABEL")
    if not words or words[0] == BEST:
        return next(iter(words), None)
    try:
        ends = tuple(map(float, words[0].split(":")))
    except ValueError:
        raise click.BadParameter(f"got {words[0]!r}. Pass a number, LOW:HIGH, LABEL=NUMBER or {BEST}.") from None
    return ends if len(ends) > 1 else ends[0]


# An option that is named after an argument of `evaluate` reaches it with no further code.
OPTIONS: list[Any] = [
    click.argument("file"),
    click.option(
        "--actual",
        required=True,
        multiple=True,
        metavar="[LABEL=]COLUMN",
        help="The true labels or numbers. With several labels a row, repeat it for each label's 0/1 column.",
    ),
    click.option(
        "--score",
        multiple=True,
        metavar="[CLASS=]COLUMN",
        help="The scores. With several classes, repeat it for each class's column.",
    ),
    click.option(
        "--predicted",
        multiple=True,
        metavar="[LABEL=]COLUMN",
        help="Predicted labels, alone or with --score as their confidence; or predicted numbers. Repeats as --actual.",
    ),
    click.option("--task", type=click.Choice(TASKS), help="Where the columns allow more than one."),
    click.option("--hierarchy", metavar="SEPARATOR", help="What parts a class's name into a path, such as /."),
    click.option("--positive", metavar="CLASS", help="What a high score stands for, unless it is 1 or true."),
    click.option("--label", "labels", multiple=True, metavar="ID[=NAME]", help="Repeat to order or name the classes."),
    click.option("--weight", metavar="COLUMN", help="How much each row counts."),
    click.option("--fold", metavar="COLUMN", help="Each row's cross-validation fold."),
    click.option("--group", metavar="COLUMN", help="Each row's region, device or the like."),
    click.option(
        "--threshold",
        multiple=True,
        callback=_threshold,
        metavar="NUMBER",
        help="Positive from this score up. Default: 0.5, or peak F1 if a score lies outside [0, 1]. "
        "LOW:HIGH leaves a zone for review, and LABEL=NUMBER, repeated, gives each label its own. With several "
        "classes it is the least confidence that is answered, and in a regression the tolerance. "
        "For metrics and report, 'best' picks the best within the goal.",
    ),
    limits_option("--at-least", "A goal, such as recall=0.8. Repeat it for more."),
    limits_option("--at-most", "A goal, such as flagged=0.02. Repeat it for more."),
    click.option(
        "--cost",
        "costs",
        multiple=True,
        metavar="CELL=COST",
        help="Repeat for tp, fp, fn, tn, no-answer, ACTUAL,PREDICTED or ACTUAL,no-answer. "
        "The cost is a number or a column: fp=1, fn=amount.",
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
    if not options["score"] and not options["predicted"]:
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
    actual: Sequence[str],
    score: Sequence[str],
    predicted: Sequence[str],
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
    truth, answers = columns_of(actual, table, "actual"), columns_of(predicted, table, "predicted")
    several = others["task"] == "multilabel" or is_multilabel(truth, table)
    if not several and isinstance(answers, list | dict):
        raise InputError("predicted: a column for each label needs the same of --actual. Repeat that too.")
    named = score or positive is not None or labels or costs  # A regression's many values are no classes.
    classes = classes_in(table, actual=truth, predicted=answers) if named else []
    given: Any = None
    if several or len(score) > 1:
        given = columns_of(score, table, "score", () if several else classes)
    elif score:
        label, given = class_and_column(score[0], table)
        if label is not None and positive not in (None, label):
            raise InputError(f"positive: is {positive!r}, but the scores are those of {label!r}. Leave it out.")
        positive = positive or label

    if isinstance(threshold, dict):
        threshold = {class_of(label, classes): number for label, number in threshold.items()}
    goal = None
    if at_least or at_most or costs or beta is not None:
        goal = Goal(at_least, at_most, costs_of(costs, table, classes), 1 if beta is None else beta, confidence)

    evaluation = evaluate(
        truth,
        given,
        predicted=answers,
        data=table,
        positive=None if positive is None else class_of(positive, classes),
        labels=labels_of(labels, classes) if labels else None,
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
