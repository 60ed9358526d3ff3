"""Properties of a task that decide whether panels apply to it."""

from cutline.tasks.binary import Binary
from cutline.tasks.playground import PlaygroundTask
from cutline.tasks.task import Task
from cutline.thresholds.apply import has_value_for_each


def has_scores(task: Task) -> bool:
    return task.has_scores


def has_curves(task: Task) -> bool:
    """Whether it is a binary task with scores, and so has ROC and precision–recall curves."""
    return isinstance(task, Binary) and task.has_scores


def has_one_threshold(task: Task) -> bool:
    """Whether it is a binary task with scores and no review zone."""
    return isinstance(task, Binary) and task.has_scores and not task.has_zone


def has_shared_threshold(task: Task) -> bool:
    """Whether all labels, groups or classes share a threshold, so that a chart has one to mark."""
    return not has_value_for_each(task.threshold)


def has_real_rows(task: Task) -> bool:
    """The playground's rows are synthetic, and the browser generates them again as its controls move."""
    return not isinstance(task, PlaygroundTask)
