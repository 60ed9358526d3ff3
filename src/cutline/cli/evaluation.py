"""Build an evaluation from a command's file and options."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from cutline.api.evaluate import evaluate
from cutline.api.evaluation import unwrap
from cutline.breakdown.where import where
from cutline.cli.names import (
    class_and_column,
    class_of,
    classes_in,
    columns_of,
    costs_of,
    ignored_of,
    is_multilabel,
    labels_of,
)
from cutline.cli.options import BEST
from cutline.decision.goals import Each, Goal, without_limits
from cutline.decision.operating_point import GoalNotMet
from cutline.decision_file.apply import with_decision_of
from cutline.errors import counted, input_error, warn
from cutline.inputs.arguments import Arguments
from cutline.inputs.columns.table import Table
from cutline.inputs.probabilities import are_probabilities
from cutline.inputs.validation import check_first_rows
from cutline.lazy.large_files import open_large
from cutline.lazy.table import NeedsRows
from cutline.readers.files import read_table
from cutline.search.best import best_with_warning, goal_for_classes
from cutline.tasks.task import Task
from cutline.thresholds.apply import ends
from cutline.thresholds.validation import with_labels


def evaluation_of(
    file: str, *, delimiter: str | None, encoding: str | None, table: Table | None = None, **options: Any
) -> Task:
    if not options["score"] and not options["predicted"]:
        raise click.UsageError("Missing option '--score' or '--predicted'.")
    if options["decision"] and options["threshold"] == BEST:
        raise input_error("threshold", "the decision already has one.", "Leave it out, or leave out --decision.")
    has_limits = options["at_least"] or options["at_most"]
    if options["confidence"] is not None and not (has_limits or options["max_gap"]):
        raise click.UsageError("Option '--confidence' needs '--at-least', '--at-most' or '--max-gap'.")
    if options["each"] and not has_limits:
        raise click.UsageError("Option '--each' needs '--at-least' or '--at-most'. See also '--best-each'.")
    if (options["best_each"] or options["zone"]) and options["threshold"] != BEST:
        raise click.UsageError(f"Option '{'--zone' if options['zone'] else '--best-each'}' needs '--threshold best'.")
    groups = options["group"]
    options["group"] = {name: name for name in groups} if len(groups) > 1 else next(iter(groups), None)
    if table is not None:  # The file has been read already.
        return _evaluation(table, **options)
    if large := open_large(file, delimiter, encoding):
        try:
            return _evaluation(large, **options)
        except NeedsRows:
            if not Path(file).expanduser().is_file():
                raise
            click.echo("cutline: this file cannot be counted on disk, so it is read into memory…", err=True)
    preview = partial(check_first_rows, _named_columns(options))
    return _evaluation(read_table(file, delimiter=delimiter, encoding=encoding, preview=preview), **options)


def _named_columns(options: dict[str, Any]) -> Arguments:
    """The arguments as far as they are known before the file is read. A repeated flag names no single column."""
    actual, predicted = (words[0] if len(words) == 1 else None for words in (options["actual"], options["predicted"]))
    others = {name: options[name] for name in ("fold", "group", "task", "unknown")}
    return Arguments(actual, options["score"] or None, predicted, **others)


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
    max_gap: dict[str, float],
    each: Each | None,
    best_each: Each | None,
    zone: bool,
    costs: Sequence[str],
    beta: float | None,
    confidence: float | None,
    ignore: Sequence[str],
    condition: str | None,
    **others: Any,
) -> Task:
    actual_columns, predicted_columns = columns_of(actual, table, "actual"), columns_of(predicted, table, "predicted")
    multilabel = others["task"] == "multilabel" or (not others["flatten"] and is_multilabel(actual_columns, table))
    if not multilabel and isinstance(predicted_columns, list | dict):
        raise input_error("predicted", "it has a column for each label, but --actual does not.", "Repeat --actual too.")
    needs_classes = (
        score or positive is not None or labels or costs
    )  # Otherwise it may be a regression, which has no classes.
    ignored = ignored_of(ignore)
    sides = {"actual": actual_columns, "predicted": predicted_columns if others["unknown"] == "error" else None}
    classes = classes_in(table, multilabel or others["flatten"], ignored, **sides) if needs_classes else []
    score_columns: Any = None
    if multilabel or len(score) > 1:
        score_columns = columns_of(score, table, "score")
    elif score:
        label, score_columns = class_and_column(score[0], table)
        if label is not None and positive not in (None, label):
            raise input_error("positive", f"is {positive!r}, but the scores are those of {label!r}.", "Leave it out.")
        positive = positive or label

    if multilabel or len(classes) > 2:  # In a binary task the names are those of groups, which are matched as text.
        threshold = with_labels(threshold, lambda label: class_of(label, classes))
    goal = None
    if at_least or at_most or max_gap or costs or beta is not None:
        goal = Goal(
            at_least, at_most, costs_of(costs, table, classes), 1 if beta is None else beta, confidence, max_gap, each
        )

    evaluation = unwrap(
        evaluate(
            actual_columns,
            score_columns,
            predicted=predicted_columns,
            data=table,
            positive=None if positive is None else class_of(positive, classes),
            labels=labels_of(labels, classes) if labels else None,
            threshold=None if threshold == BEST else threshold,
            # Some limits, such as one on the coverage, fit the task only once it has its zone or its thresholds.
            goal=without_limits(goal) if zone or best_each else goal,
            ignore=ignored or None,
            **others,
        )
    )
    if evaluation.dropped and others["missing"] == "drop":
        cause = "an ignored or a missing value" if ignore else "a missing value"
        warn(f"Left out {counted(evaluation.dropped, 'row')} with {cause}.")
    _warn_of_likely_mistakes(evaluation)
    if condition is not None:
        evaluation = with_decision_of(evaluation, where(evaluation, condition))
    return _at_best(evaluation, goal, best_each, zone) if threshold == BEST else evaluation


def _warn_of_likely_mistakes(evaluation: Task) -> None:
    """Warn about options that are probably wrong, but that would still give a script a normal exit status."""
    given = [] if evaluation.explicit_threshold is None else ends(evaluation.threshold)
    if len(given) == 1 and evaluation.kind != "regression":
        threshold = given[0]
        low, high = evaluation.sweep.extent
        # Either the threshold or the scores may be in percent.
        if threshold > max(high, 1) if are_probabilities(0, high) else threshold < min(low, 1):
            warn(f"The threshold {threshold:.15g} lies outside the scores, which run from {low:g} to {high:g}.")
    for kind, part in evaluation.rows.parts.items():
        if kind != "time" and len(part.values) > max(evaluation.rows.size / 2, 20):
            warn(f"There are {counted(len(part.values), kind)}, most with one row or two. Is --{kind} an ID?")


def _at_best(evaluation: Task, goal: Goal | None, each: Each | None, zone: bool) -> Task:
    if each == "class" and evaluation.kind == "multiclass":
        goal = goal_for_classes(goal)
    try:
        return evaluation.at(best_with_warning(evaluation, None, goal, each, zone), goal)
    except GoalNotMet as miss:
        warn(str(miss))
        return evaluation.at(miss.nearest, goal)
