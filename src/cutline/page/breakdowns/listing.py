"""Lists the breakdowns that a task's page holds, with the task of each part."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from cutline.decision.goals import goal_of_parts
from cutline.inputs.columns.parts import group_kinds, time_kind
from cutline.page.breakdown_privacy import without_private_costs
from cutline.page.options import Options
from cutline.tasks.task import Task

if TYPE_CHECKING:
    from cutline.breakdown.slices.search import Slices


@dataclass(frozen=True)
class Breakdown:
    """One way to divide the rows. Each part is a task with the threshold of the whole."""

    kind: Literal["slices", "group", "time", "fold"]
    title: str
    parts: dict[Any, Task]  # By name.
    source: str  # The kind that `Task.parts` takes, such as "group:0", or else "slices".
    search: "Slices | None" = None


def breakdowns_of(task: Task, options: Options) -> list[Breakdown]:
    """The page's breakdowns, in the order of `subject.breakdowns` and of `tally.parts.breakdowns`."""
    if not options.includes("breakdown"):
        return []
    search, columns = options.search_slices(task), task.rows.parts
    task = without_private_costs(task, options)
    found = [Breakdown("slices", "Weak slices", _slice_tasks(task, search), "slices", search)] if search else []
    found += [Breakdown("group", title, task.parts(kind), kind) for kind, title in group_kinds(columns).items()]
    if "time" in columns:
        kind = task.cached(
            ("kind of period", options.period), lambda: time_kind(columns, task.rows.size, options.period)
        )
        found.append(Breakdown("time", kind.partition(":")[2], task.parts(kind), kind))
    if "fold" in columns:
        found.append(Breakdown("fold", "fold", task.parts("fold"), "fold"))
    return found


def _slice_tasks(task: Task, search: "Slices") -> dict[Any, Task]:
    """The slices may have been found at another threshold. Like groups, they follow that of the whole."""
    threshold = task.threshold if task.explicit_threshold is None else task.explicit_threshold
    goal = goal_of_parts(task.goal, "slices")
    return {one.text: replace(one.task, explicit_threshold=threshold, goal=goal) for one in search.found}
