"""Lists the breakdowns that a task's page holds, with the task of each part."""

from dataclasses import dataclass
from typing import Any, Literal

from cutline.page.breakdown_privacy import without_private_costs
from cutline.page.options import Options
from cutline.tasks.task import Task


@dataclass(frozen=True)
class Breakdown:
    """One way to divide the rows. Each part is a task with the threshold and the goal of the whole."""

    kind: Literal["slices", "group", "time", "fold"]
    title: str
    parts: dict[Any, Task]  # By name.


def breakdowns_of(task: Task, options: Options) -> list[Breakdown]:
    """The page's breakdowns, in the order of `subject.breakdowns` and of `tally.parts.breakdowns`."""
    if not options.includes("breakdown"):
        return []
    task = without_private_costs(task, options)
    return [Breakdown(kind, kind, task.parts(kind)) for kind in ("group", "fold") if kind in task.rows.parts]
