"""The options that every command shares."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from cutline.inputs.arguments import TASKS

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
        raise click.BadParameter(
            f"got {words[0]!r}. Pass a number such as 0.3, LOW:HIGH, LABEL=NUMBER or {BEST}."
        ) from None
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
    click.option(
        "--ignore",
        multiple=True,
        metavar="VALUE",
        help="Leave out the rows with this actual value, such as -100. Repeat it for more.",
    ),
    click.option("--flatten", is_flag=True, help="Judge each element of a column of lists: tokens, pixels."),
    click.option(
        "--unknown",
        type=click.Choice(["error", "no_answer"]),
        default="error",
        help="With no_answer, a predicted value that is missing, or is not a class, counts as no answer.",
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
