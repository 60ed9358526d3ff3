"""The options that every command shares."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from cutline.api.decision import Decision
from cutline.decision_file.reading import read_decision
from cutline.inputs.arguments import TASKS
from cutline.inputs.columns.periods import FREQUENCIES

BEST = "best"
Command = TypeVar("Command", bound=Callable[..., Any])


def limits_option(flag: str, text: str) -> Callable[[Command], Command]:
    """A repeatable option whose value is `{metric: number}`."""
    return click.option(flag, multiple=True, metavar="METRIC=NUMBER", callback=_limits, help=text)


def slice_options(command: Command) -> Command:
    """Give a command `--slices`, `--slice-by` and `--slice-metric`."""
    every = "Search the other columns for slices in which the model is clearly worse."
    some = "Search only this column for such slices. Repeatable."
    metric = "The metric to search slices by, such as recall."
    command = click.option("--slice-metric", metavar="NAME", help=metric)(command)
    command = click.option("--slice-by", multiple=True, metavar="COLUMN", help=some)(command)
    return click.option("--slices", is_flag=True, help=every)(command)


def period_option(command: Command) -> Command:
    about = "The period for --time. Default: from the dates."
    return click.option("--period", type=click.Choice(list(FREQUENCIES)), help=about)(command)


def _limits(
    context: click.Context, option: click.Parameter, words: Sequence[str], key: str = "METRIC"
) -> dict[str, float]:
    limits = {}
    for word in words:
        name, _, number = word.rpartition("=")
        if name in limits:
            raise click.BadParameter(f"{name!r} is there twice. State it once.")
        error = click.BadParameter(f"got {word!r}. Pass one {key}=NUMBER, and repeat the option for more.")
        if not name or (key == "METRIC" and "=" in name):  # Only a label may contain an equals sign.
            raise error
        try:
            limits[name] = float(number)
        except ValueError:
            raise error from None
    return limits


def _threshold(context: click.Context, option: click.Parameter, words: Sequence[str]) -> Any:
    if any("=" in word for word in words) or len(words) > 1:
        return _limits(context, option, words, "LABEL")
    if not words or words[0] == BEST:
        return next(iter(words), None)
    try:
        ends = tuple(map(float, words[0].split(":")))
    except ValueError:
        raise click.BadParameter(
            f"got {words[0]!r}. Pass a number such as 0.3, LOW:HIGH, LABEL=NUMBER or {BEST}."
        ) from None
    return ends if len(ends) > 1 else ends[0]


# An option that is named after an argument of `evaluate` is passed on to it automatically.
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
        help="The predicted labels or numbers. With labels, --score is their confidence. Repeat it like --actual.",
    ),
    click.option("--task", type=click.Choice(TASKS), help="The task. Default: detected from the columns."),
    click.option("--hierarchy", metavar="SEPARATOR", help="The separator of the levels in a class's name, such as /."),
    click.option("--positive", metavar="CLASS", help="The class that a high score stands for. Default: 1 or true."),
    click.option(
        "--label",
        "labels",
        multiple=True,
        metavar="ID[=NAME]",
        help="A class, and optionally its display name. Repeat it for every class, in order.",
    ),
    click.option("--weight", metavar="COLUMN", help="Each row's sample weight."),
    click.option(
        "--cluster",
        metavar="COLUMN",
        help="Each row's patient, customer or the like. Intervals and verdicts treat it as the independent unit.",
    ),
    click.option(
        "--where",
        "condition",
        metavar="QUERY",
        help="Evaluate only the rows that meet this pandas query, such as \"age > 60 and region == 'North'\".",
    ),
    click.option("--fold", metavar="COLUMN", help="Each row's cross-validation fold."),
    click.option(
        "--group",
        multiple=True,
        metavar="COLUMN",
        help="Each row's group, such as its region or device. Repeat it to cross several columns.",
    ),
    click.option("--time", metavar="COLUMN", help="Each row's date, such as 2024-01-31."),
    click.option(
        "--threshold",
        multiple=True,
        callback=_threshold,
        metavar="NUMBER",
        help="A row is positive if its score is at least this. "
        "Default: 0.5, or peak F1 if a score lies outside [0, 1]. "
        "LOW:HIGH leaves a zone for review, and NAME=NUMBER, repeated, gives each label, group or class its own. "
        "With several classes it is the lowest confidence that gets an answer, and in a regression the tolerance. "
        "For metrics and report, 'best' picks the best threshold that meets the goal.",
    ),
    click.option(
        "--best-each",
        type=click.Choice(["group", "class"]),
        help="With --threshold best, pick a threshold for each group or for each class.",
    ),
    click.option("--zone", is_flag=True, help="With --threshold best, pick the cheapest or narrowest review zone."),
    limits_option("--at-least", "A lower limit on a metric, such as recall=0.8. Repeatable."),
    limits_option("--at-most", "An upper limit on a metric, such as flagged=0.02. Repeatable."),
    limits_option(
        "--max-gap", "A limit on the highest group's value minus the lowest's, such as fpr=0.05. Repeatable."
    ),
    click.option(
        "--each",
        type=click.Choice(["group", "class"]),
        help="Require --at-least and --at-most of each group or each class, and not just of all rows together.",
    ),
    click.option(
        "--cost",
        "costs",
        multiple=True,
        metavar="CELL=COST",
        help="The cost of a cell: tp, fp, fn, tn, no-answer, ACTUAL,PREDICTED or ACTUAL,no-answer. Repeatable. "
        "The cost is a number or a column: fp=1, fn=amount.",
    ),
    click.option("--beta", type=float, metavar="NUMBER", help="How many times more recall matters than precision."),
    click.option(
        "--confidence",
        type=float,
        metavar="SHARE",
        help="A confidence level, such as 0.95. Each metric's confidence bound must then meet its limit.",
    ),
    click.option("--logits", is_flag=True, help="Apply the sigmoid, or the softmax, to the scores first."),
    click.option(
        "--missing",
        type=click.Choice(["error", "drop"]),
        default="error",
        help="Stop at a row with a missing value (the default), or drop the row.",
    ),
    click.option(
        "--ignore",
        multiple=True,
        metavar="VALUE",
        help="Leave out the rows with this actual value, such as -100. Repeatable.",
    ),
    click.option(
        "--flatten", is_flag=True, help="Evaluate each element of a column of lists, such as tokens or pixels."
    ),
    click.option(
        "--unknown",
        type=click.Choice(["error", "no_answer"]),
        default="error",
        help="With no_answer, a predicted value that is missing, or is not a class, counts as no answer.",
    ),
    click.option(
        "--decision",
        metavar="FILE",
        callback=lambda context, option, path: None if path is None else Decision(read_decision(path, "decision")),
        help="A file that --save-decision wrote. It supplies the task, the classes, the threshold and the goal.",
    ),
    click.option("--name", help="The model's name."),
    click.option(
        "--delimiter", metavar="CHARACTER", help="The delimiter, such as ';' or tab. Default: detected from the file."
    ),
    click.option(
        "--encoding",
        metavar="NAME",
        help="The text encoding, such as cp1252. Default: UTF-8, or UTF-16 if the file is marked so.",
    ),
]


def evaluation_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command the shared options, which it passes to `evaluation_of`."""
    for option in reversed(OPTIONS):
        command = option(command)
    return command
