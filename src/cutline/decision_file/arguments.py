"""The arguments of `evaluate` that a decision supplies, and those that it asks of new rows."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from typing import Any

from cutline.decision.goals import Goal, check_goal, has_limits, limited_metrics_of
from cutline.decision.record import DecisionRecord
from cutline.errors import (
    Alternatives,
    InputError,
    Message,
    Option,
    Part,
    input_error,
    joined,
    listed,
    parts_of,
    python_or_cli,
)
from cutline.inputs.arguments import Arguments
from cutline.inputs.columns.labels import Classes

SUPPLIED = ("labels", "positive", "task")  # The arguments that describe the task, all of which a decision states.


def decided_arguments(record: DecisionRecord, arguments: Arguments) -> Arguments:
    """Add the decision's task, classes and way of reading scores. An argument may repeat one, but not contradict it."""
    classes = record.classes
    if arguments.task not in (None, record.task):
        raise _contradiction("task", repr(arguments.task), f"is for a {record.task} task")
    if arguments.positive is not None:
        if record.task != "binary":
            raise _contradiction("positive", repr(arguments.positive), f"is for a {record.task} task")
        if classes.get(arguments.positive) != (code := classes.get(record.positive)):
            has = f"has the positive class {classes.names[code or 0]!r}"
            raise _contradiction("positive", repr(arguments.positive), has)
    if arguments.logits and record.scale != "logits":
        raise _contradiction("logits", "given", "was made on scores that were read as they are")
    if arguments.labels is not None:
        classes = _in_given_order(classes, Classes.listed(arguments.labels))
    _check_columns(record, arguments)
    return replace(
        arguments,
        task=record.task,
        labels=dict(zip(classes.ids, classes.names, strict=True)) or None,
        positive=None if record.positive is None else classes.ids[record.positive_code(classes)],
        logits=record.scale == "logits",
        has_threshold=record.threshold is not None,
    )


def decided_goal(record: DecisionRecord, goal: Goal | None) -> Goal | None:
    """The decision's goal, with whatever another one adds to it."""
    if goal is None or record.goal is None:
        return goal or record.goal
    check_goal(goal)
    merged: dict[str, Any] = {}
    for field in fields(Goal):
        saved, given, default = (getattr(one, field.name) for one in (record.goal, goal, Goal()))
        if isinstance(saved, Mapping) and isinstance(given, Mapping):
            for key in saved.keys() & given.keys():
                if saved[key] != given[key]:
                    raise _contradiction(f"{field.name} {key!r}", repr(given[key]), f"has {saved[key]!r}")
            merged[field.name] = {**saved, **given}
        elif default not in (saved, given) and saved != given:
            raise _contradiction(field.name, repr(given), f"has {saved!r}")
        else:
            merged[field.name] = given if saved == default else saved
    _check_limits_keep_meaning(record.goal, merged)
    return Goal(**merged)


def _check_limits_keep_meaning(saved: Goal, merged: Mapping[str, Any]) -> None:
    limited = set(limited_metrics_of(saved))
    is_in_use = {
        "each": bool(saved.at_least or saved.at_most),
        "confidence": has_limits(saved),
        "beta": "fbeta" in limited,
        "costs": bool(limited & {"cost", "cost_per_row"}),
    }
    for name, matters in is_in_use.items():
        if matters and merged[name] != getattr(saved, name):
            problem = "it would change what the decision's own limits mean."
            fix = python_or_cli("Leave it out. To try another goal, pass it to .check().", "Leave it out.")
            raise input_error(name, problem, fix)


@contextmanager
def explained_by(record: DecisionRecord) -> Iterator[None]:
    """Reword an error that advises changing an argument which the decision supplied."""
    try:
        yield
    except InputError as error:
        fix, parts = error.fix or "", parts_of(error.args[0])
        if not (error.argument in SUPPLIED or any(map(_names_supplied_argument, parts))):
            raise
        problem = joined(*parts[: len(parts) - len(parts_of(fix))]) if fix else error.args[0]
        raise input_error(
            "decision",
            f"it is for {record.task_text}, and these rows do not fit that: " + problem,
            "Check that the rows and the decision belong to the same model.",
            value=error.value,
        ) from None


def _names_supplied_argument(part: Part) -> bool:
    if isinstance(part, Alternatives):
        return "--label" in part.command_line
    return isinstance(part, Option) and part.name in SUPPLIED


def _contradiction(argument: str, given: str, saved: str) -> InputError:
    return input_error(argument, f"it is {given}, but the decision {saved}.", "Leave it out.")


def _in_given_order(saved: Classes, given: Classes) -> Classes:
    """`labels` may put the score columns in another order, or give the same names to other ids."""
    for spellings in (given.names, given.ids):
        codes = [code for one in spellings if (code := saved.get(one)) is not None]
        if sorted(codes) == list(range(len(given))) and len(given) == len(saved):
            ordered = saved.take(codes)
            return ordered if given.ids == given.names else Classes(given.ids, ordered.names)
    raise _contradiction("labels", listed(given.names), f"has {listed(saved.names) or 'no classes'}")


def _check_columns(record: DecisionRecord, arguments: Arguments) -> None:
    if record.scale == "none" and arguments.score is not None:
        made = "is for a regression" if record.task == "regression" else "was made on predicted labels, with no scores"
        raise input_error("score", f"the decision {made}.", Message("Pass the model's output as {predicted}."))
    if record.scale == "logits" and arguments.score is None:
        raise needs_scores()
    if record.is_per_group and arguments.group is None:
        fix = Message("Pass each row's group as {group}.")
        raise input_error("decision", "it has a threshold for each group, but these rows have no groups.", fix)
    if "weight" in record.needs and arguments.weight is None:
        fix = Message('Pass their weights as {weight}. If new rows need none, remove it from "needs" in the file.')
        raise input_error("decision", "it was made on weighted rows, but these rows have no weights.", fix)
    if "cluster" in record.needs and arguments.cluster is None:
        fix = Message(
            'Pass their clusters as {cluster}. If new rows are independent, remove it from "needs" in the file.'
        )
        raise input_error("decision", "it was made on clustered rows, but these rows have no clusters.", fix)


def needs_scores() -> InputError:
    fix = Message("Pass the model's scores as {score}.")
    return input_error("decision", "it was made on scores, but these rows have only predicted values.", fix)
