"""The names of each breakdown's parts, and those of their metrics that do not depend on the threshold."""

from collections.abc import Collection

from cutline.page import schema
from cutline.page.breakdown_privacy import withheld
from cutline.page.breakdowns.listing import Breakdown, breakdowns_of
from cutline.page.goal import describe_metrics
from cutline.page.options import Options
from cutline.tasks.task import Task


def describe_breakdowns(task: Task, options: Options) -> schema.PanelData:
    return {"breakdowns": [_describe(task, breakdown, options) for breakdown in breakdowns_of(task, options)]}


def _describe(task: Task, breakdown: Breakdown, options: Options) -> schema.Breakdown:
    hidden = withheld(task, breakdown.parts.values(), options)
    parts = [_describe_part(str(name), part, hidden) for name, part in breakdown.parts.items()]
    return {"kind": breakdown.kind, "title": breakdown.title, "parts": parts}


def _describe_part(name: str, part: Task, hidden: Collection[str]) -> schema.Part:
    known = {metric: known for metric, known in describe_metrics(part, []).items() if metric not in hidden}
    return {"name": name, "rows": part.rows.size, "known": known}
