"""An evaluation split into its folds or its groups."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from cutline.decision.verdicts import meets_goal
from cutline.errors import InputError
from cutline.intervals.wilson import z_for
from cutline.progress import steps

if TYPE_CHECKING:
    from cutline.tasks.evaluation import Evaluation


def split(ev: "Evaluation", kind: str) -> dict[Any, "Evaluation"]:
    """Each part at the threshold of the whole, and with its goal. Parts are counted once for all copies."""
    parts = ev.cached(kind, lambda: {name: ev.part_from_rows(rows, str(name)) for name, rows in ev.rows.split(kind)})
    threshold = ev.threshold if ev.explicit_threshold is None else ev.explicit_threshold
    return {name: replace(part, explicit_threshold=threshold, goal=ev.goal) for name, part in parts.items()}


def part_table(ev: "Evaluation", kind: str) -> pd.DataFrame:
    if not (parts := ev.parts(kind)):
        raise InputError(f"{kind}: these rows have no {kind}s. Pass {kind}= to evaluate().")
    index = pd.Index(list(parts), name=kind, tupleize_cols=False)
    return pd.DataFrame([_line(part) for part in steps(parts.values(), kind)], index)


def _line(part: "Evaluation") -> dict[str, Any]:
    record = part.fields(part.threshold)
    line = {"rows": part.rows.size} | {name: record[name] for name in part.count_fields}
    line |= part.values(part.threshold)
    for name, metric in part.metric_table.items():
        if metric.bounds:
            line[f"{name}_low"], line[f"{name}_high"] = metric.interval(record, z_for(0.95))
    return line | ({"meets_goal": meets_goal(part)} if part.goal else {})
