"""Decide whether a classifier's task is binary or multi-class, and give its rows that task's shape."""

from dataclasses import replace
from typing import Any

import numpy as np

from cutline.errors import Message, Option, counted, input_error, listed, python_or_cli
from cutline.inputs.adapters.confidence import implied_threshold, is_confidence
from cutline.inputs.columns.arrays import top_classes
from cutline.inputs.predictions import Predictions
from cutline.inputs.scores import AS_PREDICTED


def choose_task(rows: Predictions, task: str | None, positive: Any) -> Predictions:
    classes, class_scores = rows.classes, rows.class_scores
    is_multiclass = task == "multiclass" or len(classes) > 2
    all_classes = f"{counted(len(classes), 'class')} ({listed(classes.names, 5)})"
    has_labels_and_scores = rows.predicted is not None and (rows.score is not None or class_scores is not None)

    if rows.predicted is None and class_scores is None:
        if is_multiclass:
            fix = "Pass one score column for each class, or fix a misspelt label. " + AS_PREDICTED
            raise input_error("score", f"one column cannot choose among {all_classes}.", fix)
        return rows.as_binary(positive)

    if task == "binary" or positive is not None:
        if is_multiclass:
            argument = "task" if positive is None else "positive"
            instead = python_or_cli(", and call .one_vs_rest(label) for one class against the rest", "")
            fix = Message("Leave {} out{}.", Option(argument, bare=True), instead)
            raise input_error(argument, f"this is a task with {all_classes}.", fix)
        if has_labels_and_scores:
            return at_given_labels(rows.as_binary(positive), may_be_confidence=class_scores is None)
    elif is_multiclass or has_labels_and_scores or (class_scores is None and not classes.conventional_pair):
        return _as_multiclass(rows)

    if positive is None and class_scores is not None and not classes.conventional_pair:
        rows = rows.as_binary(classes.names[1])  # Each class has its own column, so no choice can invert the curve.
        return replace(rows, warnings=(*rows.warnings, *assumed_positive_warnings(rows)))
    return rows.as_binary(positive)


def _as_multiclass(rows: Predictions) -> Predictions:
    """Fill in each row's predicted class and the confidence in it, from the class scores."""
    scores = rows.class_scores
    if scores is None:
        return rows
    predicted = top_classes(scores) if rows.predicted is None else rows.predicted
    column = predicted
    if rows.has_no_answer:
        column = np.where(predicted < len(rows.classes), predicted, top_classes(scores))
    return replace(rows, predicted=predicted, score=scores[np.arange(len(scores)), column].astype(np.float64))


def assumed_positive_warnings(rows: Predictions) -> tuple[str, ...]:
    """Warn when a positive class that the user did not choose is the clear majority."""
    share = np.average(rows.actual == 0, weights=rows.weight)
    if share <= 2 / 3:
        return ()
    positive, negative = rows.classes.names
    return (
        f"The positive class was taken to be {positive!r}, which is {share:.0%} of the rows, so precision and "
        "recall are about that class. "
        + Message("Pass {} or {}.", Option("positive", negative), Option("positive", positive)),
    )


def at_given_labels(rows: Predictions, may_be_confidence: bool) -> Predictions:
    """Replace a binary task's predicted labels with the threshold on the score that gives those labels."""
    assert rows.score is not None and rows.predicted is not None
    if (rows.predicted == 2).any():
        raise input_error(
            "predicted",
            "in a binary task the threshold makes the predictions, so a row with a score cannot have no answer.",
            Message("Pass {score} or {predicted}, or leave {positive:name} out to keep both as they are."),
        )
    flagged = rows.predicted == 0
    from_confidence = may_be_confidence and is_confidence(rows.score, flagged)
    score = np.where(flagged, rows.score, 1 - rows.score) if from_confidence else rows.score
    threshold = implied_threshold(score, flagged)
    warnings = rows.warnings
    if (score[~flagged] == threshold).any():
        warnings += (
            f"Rows with the score {float(threshold)!r} have both predicted labels. A threshold flags them all, so "
            "the matrix differs from that of the given labels. " + Message("To count those, leave {score:name} out."),
        )
    rows = replace(rows, score=score, predicted=None, has_no_answer=False, warnings=warnings)
    return replace(rows, from_confidence=from_confidence, default_threshold=threshold)
