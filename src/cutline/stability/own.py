"""The stability of a task's own threshold, for a page or a decision file, where it must take little time."""

import math
from dataclasses import replace

from cutline.decision.goals import WHOLE_ONLY
from cutline.decision.operating_point import Choice
from cutline.errors import InputError
from cutline.stability.table import Stability, is_plain, own_choice, repeat
from cutline.tasks.task import Task
from cutline.thresholds.kinds import PerGroup, PerLabel, Single

MAX_CLASSES = 20
MAX_ROW_LABELS = 2_000_000


def own_stability(task: Task, *, any_kind: bool = False) -> Stability | None:
    """None if the threshold was not picked on these rows, or if repeating its search would be slow or impossible.

    `any_kind` accepts the few seconds that a review zone, or a threshold for each group or class, takes.
    """
    if task.threshold is None:
        return None
    choice = task.peak_f1_choice if task.is_at_peak_f1 else own_choice(task)
    if choice is None or not (_is_quick(task, choice) or (any_kind and _takes_seconds(task, choice))):
        return None
    try:
        found = repeat(task, choice, 0)
    except InputError:
        return None
    if task.goal == choice.goal:
        return found
    # Under another goal than that of the choice, a cost or an F-beta is another figure.
    table = task.metric_table
    differing = [name for name in table if table[name].needs in ("costs", "amounts", "goal")]
    return replace(found, table=found.table.drop(differing, errors="ignore"), goal_met=math.nan)


def _takes_seconds(task: Task, choice: Choice) -> bool:
    """A budget or a limit on a gap ties the groups' thresholds together, which makes the search ten times as slow."""
    goal = choice.goal
    if goal and (goal.max_gap or (isinstance(task.threshold, PerGroup) and goal.at_most.keys() & set(WHOLE_ONLY))):
        return False
    groups = task.rows.groups
    parts = max(len(task.labels), len(groups.values) if groups else 0)
    return task.kind in ("binary", "multiclass") and parts <= MAX_CLASSES


def _is_quick(task: Task, choice: Choice) -> bool:
    if len(task.labels) > MAX_CLASSES or not isinstance(task.threshold, Single | PerLabel):
        return False
    if task.kind == "multilabel":
        return task.rows.size * len(task.labels) <= MAX_ROW_LABELS
    return is_plain(choice.goal, task)
