"""Record an evaluation's decision: its rule, its goal and what was measured."""

import datetime
from dataclasses import replace

import numpy as np

from cutline.decision.goals import Goal, has_limits
from cutline.decision.operating_point import OperatingPoint, choice_of
from cutline.decision.record import DecisionRecord, Provenance, Range, Scale
from cutline.decision_file.fingerprint import fingerprint_method, rows_fingerprint
from cutline.decision_file.groups import column_names
from cutline.decision_file.scales import ENOUGH_ROWS, HIGHEST_SCORES, fits_scale, typical_scores
from cutline.errors import InputError, input_error, listed, warn
from cutline.formatting import join_words
from cutline.inputs.columns.arrays import top_classes
from cutline.inputs.predictions import Predictions
from cutline.intervals.clusters import count_clusters
from cutline.lazy.tasks import Lazy
from cutline.stability.own import own_stability
from cutline.tasks.binary import Binary
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.task import Task
from cutline.thresholds.apply import all_values
from cutline.thresholds.kinds import PerGroup, PerLabel, ThresholdValue, to_value

ONE_ROWS_ERROR = ("max_error", "median_ae")  # A file is often committed, so it holds these only if they are limited.


def record_of(task: Task) -> DecisionRecord:
    task = _with_goal_of_search(task)
    rows, classes, scale = task.rows, task.rows.classes, scale_of(task)
    _check_threshold(task, scale)
    _warn_of_unmeasured_thresholds(task)
    if isinstance(rows, Predictions) and rows.binary and rows.positive_column == 1:
        classes = classes.take([1, 0])
    names = [name for name in task.metric_table if name not in ONE_ROWS_ERROR or name in task.limited_metrics]
    source = Provenance(
        date=datetime.date.today(),
        rows=rows.size if rows.source or rows.weight is None else round(rows.weight.sum()),
        is_weighted=is_weighted(task),
        clusters=None if rows.cluster is None else count_clusters(rows.cluster),
        typical_scores=_typical_scores(task, scale),
        fingerprint=rows_fingerprint(task),
        fingerprint_method=fingerprint_method(task),
        is_tuned=task.threshold is not None and task.is_tuned,
        prevalence=task.projected_prevalence,
        metrics=task.values(task.threshold, names),
        expected=_expected(task),
    )
    given = {"weight": source.is_weighted, "cluster": source.clusters is not None}
    return DecisionRecord(
        name=None if task.name is None else str(task.name),
        task=task.kind,
        classes=classes,
        positive=rows.classes.ids[0] if rows.binary else None,
        scale=scale,
        uses_predicted_labels=_uses_predicted_labels(task),
        needs=tuple(argument for argument, was_given in given.items() if was_given),
        threshold=_threshold(task),
        group_columns=column_names(rows.groups) if isinstance(task.threshold, PerGroup) and rows.groups else None,
        goal=task.goal,
        prevalence=task.projected_prevalence,
        source=source,
    )


def _with_goal_of_search(task: Task) -> Task:
    """The goal that was passed to `best` supplies the limits, the costs or the beta, if the task's own has none."""
    point = task.explicit_threshold
    choice = choice_of(point) if isinstance(point, OperatingPoint) else None
    if choice is None or choice.goal is None:
        return task
    searched, own = choice.goal, task.goal or Goal()
    if isinstance(task.threshold, PerLabel) and has_limits(searched) and searched.each is None:
        searched = _for_each_label(searched)
    goal = own if has_limits(own) or not has_limits(searched) else searched
    goal = replace(goal, costs=own.costs or searched.costs, beta=searched.beta if own.beta == 1 else own.beta)
    if isinstance(task, Multilabel):  # Each label's search can use a beta, but the whole task has no F-beta.
        goal = replace(goal, beta=1)
    try:
        task = task.at(goal=goal)
    except InputError as error:
        warn(f"The goal that was passed to best() is not saved, since it does not fit these rows. {error}")
        return task
    if lost := [name for name in _limited(searched) if name not in _limited(goal)]:
        warn(
            f"The file has the evaluation's own goal, which lacks the limit on {join_words(lost)} that was passed to "
            "best(). To save that goal, pass it to .at() too."
        )
    return task


def _for_each_label(goal: Goal) -> Goal:
    """A search for a threshold for each label applies the limits to each. A verdict cannot do so for every metric."""
    try:
        return replace(goal, each="class")
    except InputError:
        return goal


def _limited(goal: Goal) -> list[str]:
    return list(dict.fromkeys([*goal.at_least, *goal.at_most, *goal.max_gap]))


def _threshold(task: Task) -> ThresholdValue:
    """A decision that is saved again keeps the thresholds of the groups that these rows lack."""
    threshold, applied = to_value(task.threshold), task.decision
    if applied and applied.record.is_per_group and applied.has(threshold):
        return applied.record.threshold
    return threshold


def _warn_of_unmeasured_thresholds(task: Task) -> None:
    """To flag none of a group's or a label's rows, a search stops just above their top score, which may be low."""
    threshold = task.threshold
    if isinstance(threshold, PerGroup):
        sweeps = ((group, part.sweep) for group, part in task.parts("group").items())
    elif isinstance(threshold, PerLabel) and isinstance(task, Multilabel):
        sweeps = ((label, task.counts.sweeps[code]) for code, label in enumerate(task.labels))
    else:
        return
    values, highest = to_value(threshold), task.sweep.flag_nothing
    assert isinstance(values, dict)
    if names := [name for name, sweep in sweeps if values[name] == sweep.flag_nothing < highest]:
        warn(
            f"The threshold for {listed(names)} lies just above its highest score, so it flags none of these rows, "
            "but would flag a new row with a higher score. Set it yourself if that is not what you want."
        )


def _check_threshold(task: Task, scale: Scale) -> None:
    """A file with such a threshold could not be read again."""
    for value in [] if task.threshold is None else all_values(task.threshold):
        if not fits_scale(value, scale):
            problem = f"it is {value:g}, but is compared with scores that run from 0 to {HIGHEST_SCORES[scale]}."
            raise input_error("threshold", problem, "Save the decision with one in that range.", value=value)


def _typical_scores(task: Task, scale: Scale) -> Range | None:
    if scale in ("none", "probabilities") or task.threshold is None or task.rows.size < ENOUGH_ROWS:
        return None
    return typical_scores(task.sweep)


def _expected(task: Task) -> dict[str, float]:
    if (found := own_stability(task, any_kind=True)) is None:
        return {}
    return {name: float(found.table["expected"][name]) for name in task.metric_table if name in found.table.index}


def is_weighted(task: Task) -> bool:
    """Whether the user weighted the rows. A projection adds weights of its own, which are equal within a class."""
    rows = task.rows
    if isinstance(task, Lazy):
        return "weight" in task.rows.query.numbers
    if rows.weight is None or not rows.has_weights:
        return False
    return task.projected_prevalence is None or any(np.ptp(rows.weight[rows.actual == code]) for code in (0, 1))


def scale_of(task: Task) -> Scale:
    if not task.has_scores:
        return "none"
    if task.rows.from_logits:
        return "logits"
    if isinstance(task, Multiclass | Multilabel):
        return "probabilities" if task.counts.probabilities else "numbers"
    assert isinstance(task, Binary)
    if task.rows.margins:
        return "margins"
    if task.rows.percentages:
        return "percentages"
    return "probabilities" if task.has_probabilities else "numbers"


def _uses_predicted_labels(task: Task) -> bool:
    """Whether the answers do not follow from the scores alone."""
    if not isinstance(task, Multiclass) or not task.has_scores:
        return bool(task.labels) and not task.has_scores
    if isinstance(task, Lazy):
        query = task.rows.query
        return not query.class_columns or query.undecided.arguments.predicted is not None
    scores = task.rows.class_scores
    if scores is None:
        return True
    is_top = np.array_equal(task.counts.top, top_classes(scores))
    return not (is_top and np.array_equal(task.counts.score, scores.max(axis=1)))
