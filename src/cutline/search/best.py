"""`Evaluation.best` with `each` or `zone`: validate the request, search, and measure what was found."""

from dataclasses import replace
from typing import Any

import numpy as np

from cutline.decision.findings import Finding
from cutline.decision.goals import Goal, check_goal
from cutline.decision.groups import crossed_advice, warn_if_trivial
from cutline.decision.operating_point import Choice, GoalNotMet, OperatingPoint
from cutline.decision.wording import finding_sentence
from cutline.errors import Message, input_error, listed
from cutline.formatting import join_words
from cutline.metrics.binary import BINARY
from cutline.metrics.multiclass import MULTICLASS
from cutline.search.each import best_per_class, best_per_group
from cutline.search.zone import best_zone, is_searched
from cutline.tasks.binary import Binary
from cutline.tasks.check import failures
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.task import Task
from cutline.thresholds.kinds import Threshold, Zone, as_python, to_value

HURT_BY_REVIEW = ("recall", "fnr", "specificity", "accuracy", "balanced_accuracy", "answer_recall")


def best_with_warning(task: Task, metric: str | None, goal: Goal | None, each: Any, zone: Any) -> OperatingPoint:
    """The search that a user asked for. Those on resamples call `find_best`, and do not warn."""
    point = find_best(task, metric, goal, each, zone)
    warn_if_trivial(task.without_goal_at(point), goal or task.goal)
    return point


def find_best(task: Task, metric: str | None, goal: Goal | None, each: Any, zone: Any) -> OperatingPoint:
    if each not in (None, "group", "class"):
        raise input_error("each", f"got {each!r}.", 'Pass "group" or "class", or leave it out.', value=each)
    if not isinstance(zone, bool | np.bool_):
        raise input_error("zone", f"got {zone!r}.", "Pass True to search for a review zone.", value=zone)
    if each and zone:
        raise input_error("zone", f"there is no review zone for each {each}.", Message("Leave {each:name} out."))
    # The labels of a multi-label task are its classes, and each gets its own threshold anyway.
    if not (each or zone) or (each == "class" and task.kind == "multilabel") or isinstance(metric, Goal):
        return task.best(metric, goal)
    task.require_scores("best")
    goal = task.goal if goal is None else check_goal(goal)
    if zone:
        return _zone(task, metric, goal)
    return _per_group(task, metric, goal) if each == "group" else _per_class(task, metric, goal)


def _zone(task: Task, metric: str | None, goal: Goal | None) -> OperatingPoint:
    if not isinstance(task, Binary):
        task.refuse("zone", "has no review zone", Message("Leave {zone:name} out."))
    nothing = task.sweep.flag_nothing
    task = replace(task, goal=None, explicit_threshold=Zone(nothing, nothing)).at(goal=goal)
    name, found = best_zone(task, metric)
    missed = failures(task.at(found))
    if missed and not any(map(is_searched, missed)):
        opening = f"The best review zone for all rows together, {as_python(found)}, misses the goal:"
        advice = (
            "Another zone may meet it, since the search cannot allow for this limit in groups. It can for a metric "
            "that depends on one end of the zone, such as precision, npv, recall or fpr."
        )
        return _measured(task, name, found, opening, [], advice)
    nearest = as_python(found) if found.low < found.high else f"the empty zone at {found.low!r}"
    opening = f"No review zone meets the goal. The nearest miss is {nearest}:"
    return _measured(task, name, found, opening, [], _zone_advice(missed))


def _zone_advice(missed: list[Finding]) -> str:
    """Explain a miss of the limits that sending rows to review can only make worse."""
    names = list(dict.fromkeys(one.requirement.metric for one in missed if one.requirement.metric in HURT_BY_REVIEW))
    if not names:
        return ""
    return (
        f"A row in the zone counts as a miss of its own class, so a zone never improves {join_words(names)}. It makes "
        "the answered rows more reliable: limit precision and npv, or answer_precision, instead."
    )


def _per_group(task: Task, metric: str | None, goal: Goal | None) -> OperatingPoint:
    if not isinstance(task, Binary):
        task.refuse(
            "each", "has no threshold for each group", "Only a binary task has. Call .one_vs_rest(label) first."
        )
    if "group" not in task.rows.parts:
        raise input_error("each", "these rows have no groups.", Message("Pass {group} too."))
    task = replace(task, goal=None, explicit_threshold=None).at(goal=goal)
    name, found, missed = best_per_group(task, metric)
    return _measured(task, name, found, _opening("group", missed), missed)


def _per_class(task: Task, metric: str | None, goal: Goal | None) -> OperatingPoint:
    if not isinstance(task, Multiclass):
        fix = Message("Only a multi-class task has. Leave {each:name} out.")
        task.refuse("each", "has no threshold for each class", fix)
    task = replace(task, goal=None, explicit_threshold=None).at(goal=goal_for_classes(goal))
    name, found, missed = best_per_class(task, metric)
    return _measured(task, name, found, _opening("class", missed), missed)


def goal_for_classes(goal: Goal | None) -> Goal | None:
    """With several classes, a limit on a binary metric such as precision can only be meant for each class."""
    if goal and not goal.each and not {*goal.at_least, *goal.at_most} <= MULTICLASS.keys():
        return replace(goal, each="class")
    return goal


def _opening(kind: str, missed: list[Any]) -> str:
    if missed:
        return f"No threshold meets the goal's limits for {listed(missed)}."
    return f"No threshold for each {kind} was found that meets the goal. At the nearest miss,"


def _measured(
    task: Task, metric: str, threshold: Threshold, opening: str, missed: list[Any], advice: str = ""
) -> OperatingPoint:
    """Raise GoalNotMet if some groups or classes miss their limits, or all rows together miss theirs."""
    task = task.at(threshold)
    values, choice = task.metrics(), Choice(metric, task.goal)
    if metric not in values:  # It is a metric of one class against the rest.
        cells = task.class_cells(task.threshold)
        value = float(np.nan_to_num(BINARY[metric](cells))[cells.tp + cells.fp + cells.fn > 0].mean())
        metric = f"{metric}_macro"
    else:
        value = float(values[metric])
    point = OperatingPoint(
        to_value(threshold), metric, value, task.matrix(), values, task.rows.origin, task.sweep.binned, choice
    )
    failed = failures(task)
    sentences = [*map(finding_sentence, failed), *crossed_advice(task, failed)]
    if missed and sentences:
        opening += " At the nearest miss,"
    if missed or sentences:
        note = ["Only the lowest score of each bin was tried."] if task.sweep.binned else []
        raise GoalNotMet(" ".join([opening, *sentences, *note, advice]).strip(), point)
    return point
