"""Test new rows against a decision: it supplies arguments of `evaluate`, and the rows must fit it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from typing import Any

from cutline.decision.goals import Goal, check_goal
from cutline.decision.record import AppliedDecision, DecisionRecord
from cutline.decision_file.capture import scale_of
from cutline.decision_file.fingerprint import rows_fingerprint
from cutline.decision_file.scales import warn_of_scale
from cutline.errors import InputError, Message, Option, counted, input_error, joined, listed, parts_of, python_or_cli
from cutline.inputs.arguments import Arguments
from cutline.inputs.columns.labels import Classes
from cutline.tasks.task import Task, ThresholdArgument
from cutline.thresholds.kinds import PerGroup, Threshold, from_value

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
        positive=None if record.positive is None else classes.ids[positive_code(record, classes)],
        logits=record.scale == "logits",
        has_threshold=record.threshold is not None,
    )


def positive_code(record: DecisionRecord, classes: Classes) -> int:
    """The position of the decision's positive class among these classes, which have the decision's names."""
    return classes.names.index(record.classes.names[record.classes.ids.index(record.positive)])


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
    return Goal(**merged)


@contextmanager
def explained_by(record: DecisionRecord) -> Iterator[None]:
    """Reword an error that advises changing an argument which the decision supplied."""
    try:
        yield
    except InputError as error:
        fix = error.fix or ""
        advises = any(isinstance(part, Option) and part.name in SUPPLIED for part in parts_of(fix))
        if not (advises or error.argument in SUPPLIED or "labels" in fix or "one of labels" in str(error)):
            raise
        parts = parts_of(error.args[0])
        problem = joined(*parts[: len(parts) - len(parts_of(fix))]) if fix else error.args[0]
        raise input_error(
            "decision",
            f"it is for {task_text(record)}, and these rows do not fit that: " + problem,
            "Check that the rows and the decision belong to the same model.",
            value=error.value,
        ) from None


def apply_decision(task: Task, record: DecisionRecord, threshold: ThresholdArgument, goal: Goal | None) -> Task:
    """The counted rows at the decision's threshold, with the result of `decided_goal`."""
    _check_scale(task, record)
    saved = task.resolve(saved_threshold(record)) if record.threshold is not None else None
    if threshold is not None and task.resolve(threshold) != saved:
        fix = python_or_cli("Leave it out. To try another threshold, call .at() on the result.", "Leave it out.")
        has = "has none" if saved is None else f"has {record.threshold!r:.80}"
        raise input_error("threshold", f"it is {threshold!r:.80}, but the decision {has}.", fix)
    applied = AppliedDecision(record, rows_fingerprint(task) == record.source.fingerprint)
    return replace(task, decision=applied).at(saved, goal)


def saved_threshold(record: DecisionRecord) -> Threshold:
    if record.task == "binary" and isinstance(record.threshold, dict):
        return PerGroup(tuple(record.threshold), tuple(record.threshold.values()))
    return from_value(record.threshold)


def task_text(record: DecisionRecord) -> str:
    if record.task == "regression":
        return "a regression"
    noun = "label" if record.task == "multilabel" else "class"
    return f"a {record.task} task with {counted(len(record.classes), noun)} ({listed(record.classes.names, 6)})"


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
        raise _needs_scores()
    if isinstance(saved_threshold(record), PerGroup) and arguments.group is None:
        fix = Message("Pass each row's group as {group}.")
        raise input_error("decision", "it has a threshold for each group, but these rows have no groups.", fix)


def _check_scale(task: Task, record: DecisionRecord) -> None:
    if record.threshold is not None and record.scale != "none" and not task.has_scores:
        raise _needs_scores()
    scale = scale_of(task)
    if scale == "margins" and record.scale != "margins":
        raise input_error(
            "score",
            f"its two columns hold margins or logits, but the decision was made on {record.scale}.",
            "Pass the same kind of scores that the decision was made on.",
        )
    if record.threshold is not None and task.has_scores:
        warn_of_scale(record.scale, *task.sweep.extent, rows=task.rows.size)


def _needs_scores() -> InputError:
    fix = Message("Pass the model's scores as {score}.")
    return input_error("decision", "it was made on scores, but these rows have only predicted values.", fix)
