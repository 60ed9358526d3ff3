"""Which metric a breakdown shows unasked, and which of its parts are clearly worse at the starting threshold."""

from typing import NamedTuple

import numpy as np

from cutline.breakdown.parts import critical_value, worse_than_overall
from cutline.breakdown.standouts import candidate_metrics, first_metric, most_different_metric
from cutline.breakdown.time import period_critical_value, worse_than_before
from cutline.page.breakdown_privacy import withheld
from cutline.page.breakdowns.listing import Breakdown
from cutline.page.options import Options
from cutline.tasks.task import Task


class Marks(NamedTuple):
    metric: str
    z: float  # The critical value of the tests, which the page repeats at other thresholds.
    worse: dict[str, list[bool]]  # For each metric that is tested, whether each part is clearly worse.


def marks_of(task: Task, breakdown: Breakdown, options: Options) -> Marks:
    hidden = withheld(task, breakdown.parts.values(), options)
    key = (task.threshold, repr(task.goal), tuple(hidden), breakdown.search)
    return task.cached_at(f"marks of {breakdown.source}", key, lambda: _marks(task, breakdown, hidden))


def most_notable(task: Task, breakdown: Breakdown, options: Options) -> list[int]:
    """The positions of the parts: first those that are clearly worse, and within each kind by their mistakes."""
    marks, parts = marks_of(task, breakdown, options), breakdown.parts.values()
    is_worse = marks.worse.get(marks.metric, [False] * len(parts))
    mistakes = [part.rows.weighted(np.where(part.is_right(part.threshold), 0.0, 1.0)).sum() for part in parts]
    return sorted(range(len(parts)), key=lambda index: (not is_worse[index], -mistakes[index]))


def _marks(task: Task, breakdown: Breakdown, hidden: list[str]) -> Marks:
    if breakdown.kind == "time":
        return _marks_of_periods(task, breakdown, hidden)
    z = critical_value(task, "fold" if breakdown.kind == "fold" else "group", len(breakdown.parts))
    worse = worse_than_overall(task, breakdown.parts, z)
    if (search := breakdown.search) and search.metric not in hidden:
        # The search has tested its own metric more strictly, but only at its own threshold.
        if search.threshold == task.threshold or not task.metric_table[search.metric].formula:
            worse[search.metric] = [True] * len(breakdown.parts)
        return Marks(search.metric, z, worse)
    if breakdown.kind == "group":
        return Marks(first_metric(task, breakdown.parts, hidden), z, worse)
    return Marks(most_different_metric(task, breakdown.parts), z, worse)


def _marks_of_periods(task: Task, breakdown: Breakdown, hidden: list[str]) -> Marks:
    """The metric is one in which a period is worse, if there is one. The goal's metrics come first."""
    worse = {name: flags for name, flags in worse_than_before(task, breakdown.source).items() if name not in hidden}
    names = [name for name in (*candidate_metrics(task), *worse) if name in worse]
    metric = max(names, key=lambda name: any(worse[name]))
    return Marks(metric, period_critical_value(task, breakdown.source), worse)
