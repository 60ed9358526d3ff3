"""The groups and the folds: their names, and the figures that no threshold changes."""

from typing import Any

from cutline.page.goal import describe_metrics
from cutline.page.options import Options
from cutline.page.privacy import withheld
from cutline.tasks.task import Task


def groups(task: Task, options: Options) -> dict[str, Any]:
    return {"groups": _listed(task, "group", options)}


def folds(task: Task, options: Options) -> dict[str, Any]:
    return {"folds": _listed(task, "fold", options)}


def _listed(task: Task, kind: str, options: Options) -> list[dict[str, Any]]:
    hidden = withheld(task, kind, options)
    return [
        {
            "name": str(name),
            "rows": part.rows.size,
            "known": {metric: one for metric, one in describe_metrics(part, []).items() if metric not in hidden},
        }
        for name, part in task.parts(kind).items()
    ]
