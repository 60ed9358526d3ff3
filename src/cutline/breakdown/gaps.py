"""The table of gaps between groups, by metric."""

import math
from collections.abc import Iterable

import pandas as pd

from cutline.breakdown.parts import part_values
from cutline.decision.gaps import Gap
from cutline.tasks.task import Task

LEVEL = 0.95
MAX_RESAMPLED_GROUPS = 200  # With more groups, only proportions get intervals, since those need no bootstrap.
COLUMNS = ["lowest", "highest", "gap", "low", "high", "ratio", "ratio_low", "ratio_high"]
COLUMNS += ["lowest_value", "highest_value"]


def gap_table(task: Task, kind: str, metrics: Iterable[str] | None = None) -> pd.DataFrame:
    """One row for each of these metrics or, by default, for all but the total cost, which grows with a group's size."""
    table, parts = task.metric_table, task.parts(kind)
    names = [name for name in table if name != "cost"] if metrics is None else list(metrics)
    groups = part_values(task, kind, names)
    lines = []
    for metric in groups.metrics:
        gap = Gap(groups, metric)
        interval = ratio_interval = (math.nan, math.nan)
        if metric.bounds or len(parts) <= MAX_RESAMPLED_GROUPS:
            interval, ratio_interval = gap.interval(LEVEL)[:2], gap.ratio_interval(LEVEL)
        lines.append((*gap.ends, gap.value, *interval, gap.ratio, *ratio_interval, *gap.extent))
    # The groups' names keep their type, where pandas would turn integers beside a None into floats.
    found = pd.DataFrame(lines, pd.Index(names, name="metric"), COLUMNS, dtype=object)
    return found.astype(dict.fromkeys(COLUMNS[2:], float))
