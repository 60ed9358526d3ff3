"""The library's messages in the command line's words: `--positive fraud` for `positive='fraud'`."""

import ast
import re
import shlex
from collections.abc import Iterable

from cutline.metrics.tables import COSTS_BY_CLASS, NEEDS, WHERE_LISTED
from cutline.readers.delimited import OTHER_DELIMITER
from cutline.readers.files import OTHER_ENCODING

ARGUMENTS = (
    "actual|score|predicted|positive|labels|weight|threshold|logits|missing|columns|metrics|rows|fold|group|task"
    "|ignore|flatten|unknown"
)
FLAGS = {
    "labels": "--label",
    "columns": "--column",
    "metrics": "--metric",
    "costs": "--cost",
    "path": "-o",
    "best": "--threshold best",
}
PHRASES = {
    OTHER_DELIMITER: "pass --delimiter",
    OTHER_ENCODING: "name its encoding, such as --encoding cp1252",
    NEEDS["costs"]: "costs, such as --cost fp=1 --cost fn=20",
    NEEDS["goal"]: "--beta, on a binary task",
    NEEDS["amounts"]: "a column for the cost of a miss, such as --cost fn=amount, on a binary task",
    NEEDS["confidence"]: "rows that can get no answer: several classes with scores, --threshold LOW:HIGH, "
    "or --unknown no_answer",
    NEEDS["hierarchy"]: "--hierarchy",
    COSTS_BY_CLASS: "costs, such as --cost ACTUAL,PREDICTED=COST",
    WHERE_LISTED: "`cutline metrics` lists those of the file's task.",
    "{class: column}": "CLASS=COLUMN",
    "{label: column}": "LABEL=COLUMN",
    ", and call .one_vs_rest(label) for one class against the rest": "",
    ", or the result of .best()": "",
    "the .best() of other rows": "the one that `cutline metrics --threshold best` finds on other rows",
    "Choose the threshold without confidence, and then .check() it with confidence": (
        "Choose the threshold without --confidence, and then pass both to `cutline check`"
    ),
    ", or call .one_vs_rest(label) first": "",
    "{(actual, predicted): cost}": "--cost ACTUAL,PREDICTED=COST",
    "A zone is (low, high)": "A zone is LOW:HIGH",
    ", or use .one_vs_rest(label)": "",
    '{"fp": 1, "fn": 20}': "--cost fp=1 --cost fn=20",
    'Goal(at_least={"within_tolerance": 0.9})': "--at-least within_tolerance=0.9",
    "pass actual.argmax(axis=1)": "pass one column with each row's class",
    ", as .str.strip().str.lower() does": "",
    ", as in predicted.map({0: 'cat', 1: 'dog'})": "",
    "Name them, as in pd.DataFrame(scores, columns=model.classes_)": "List the --label values in the columns' order",
    "among labels": "among the --label values",
    "one of labels": "one of the --label values",
    "to labels": "with --label",
}

# Messages show the user's own words as Python literals. Matching those whole keeps the other rules out of them.
_LITERAL = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_PART = re.compile(
    rf"(?P<phrase>{'|'.join(map(re.escape, PHRASES))})"
    rf"|^(?:data: |(?P<subject>\w+(?=: )|costs(?= ['\"])))"
    r"|labels=range\((?:(?P<start>\d+), )?(?P<stop>\d+)\)"
    rf"|labels=\[(?P<order>(?:{_LITERAL}|[^\]'\"])*)\]"
    r"|pass predicted (?P<sign>[+-]) (?P<shift>[\d.]*\d)"
    r"|pass pd\.Series\(predicted\)\.map\((?P<recoding>[^)]*)\)"
    rf"|\b(?P<argument>{ARGUMENTS})=(?:True\b|(?P<value>{_LITERAL}|-?\d+(?:\.\d+)?))?(?P<more>(?=\{{))?"
    rf"|(?<=eave )(?P<left>{ARGUMENTS})(?= out)"
    rf"|(?<!\w)(?:{_LITERAL})"
)


def in_flags(message: str) -> str:
    return _PART.sub(_reworded, message)


def _reworded(part: re.Match[str]) -> str:
    if part["phrase"]:
        return PHRASES[part["phrase"]]
    if subject := part["subject"] or part["left"]:
        return _flag(subject)
    if part["stop"]:
        numbers = range(int(part["start"] or 0), int(part["stop"]))
        return _labels(numbers) if len(numbers) <= 5 else f"{_labels(numbers[:2])} and so on to {numbers[-1]}"
    if part["order"]:
        labels = re.findall(rf"{_LITERAL}| and .*|[^, ]+", part["order"])
        return " ".join(one.strip() if one.startswith(" ") else _labels([_text(one)]) for one in labels)
    if part["shift"]:
        verb = "add {} to" if part["sign"] == "+" else "subtract {} from"
        return f"{verb.format(part['shift'])} the --predicted column"
    if part["recoding"]:
        return f"recode the --predicted column as {part['recoding']}"
    if argument := part["argument"]:
        if part["value"]:
            return f"{_flag(argument)} {shlex.quote(_text(part['value']))}"
        return _flag(argument) if part["more"] is None else f"{_flag(argument)} "
    return "" if part[0] == "data: " else part[0]


def _text(literal: str) -> str:
    return str(ast.literal_eval(literal)) if literal[0] in "'\"" else literal


def _labels(labels: Iterable[object]) -> str:
    return " ".join(f"--label {shlex.quote(str(label))}" for label in labels)


def _flag(argument: str) -> str:
    return FLAGS.get(argument, f"--{argument.replace('_', '-')}")
