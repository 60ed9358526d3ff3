"""An evaluation split into its folds or its groups."""

from typing import Any

import pandas as pd

from cutline.errors import input_error
from cutline.intervals.wilson import z_for
from cutline.progress import steps
from cutline.tasks.check import meets_goal
from cutline.tasks.task import Task


def part_table(task: Task, kind: str) -> pd.DataFrame:
    if not (parts := task.parts(kind)):
        raise input_error(kind, f"these rows have no {kind}s.", f"Pass {kind}= to evaluate().")
    index = pd.Index(list(parts), name=kind, tupleize_cols=False)
    return pd.DataFrame([_line(part) for part in steps(parts.values(), kind)], index)


def _line(part: Task) -> dict[str, Any]:
    record = part.fields(part.threshold)
    line = {"rows": part.rows.size} | {name: record[name] for name in part.count_fields}
    line |= part.values(part.threshold)
    for name, metric in part.metric_table.items():
        if metric.bounds:
            line[f"{name}_low"], line[f"{name}_high"] = metric.interval(record, z_for(0.95))
    return line | ({"meets_goal": meets_goal(part)} if part.goal else {})
