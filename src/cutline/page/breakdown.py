"""The names of the groups or folds, and those of their metrics that do not depend on the threshold."""

from collections.abc import Collection

from cutline.page import schema
from cutline.page.goal import describe_metrics
from cutline.tasks.task import Task


def describe_parts(task: Task, kind: str, withheld: Collection[str] = ()) -> list[schema.Part]:
    """`kind` is "group" or "fold". The `withheld` metrics are left out."""
    return [
        {
            "name": str(name),
            "rows": part.rows.size,
            "known": {metric: known for metric, known in describe_metrics(part, []).items() if metric not in withheld},
        }
        for name, part in task.parts(kind).items()
    ]
