"""The best threshold among those that meet a goal. Among equals, the highest wins."""

import numpy as np

from cutline.decision.goals import Goal, requirements_of, two_sided_level_of
from cutline.decision.source import MetricSource
from cutline.errors import input_error, listed, python_or_cli
from cutline.inputs.columns.arrays import Floats, batches
from cutline.intervals.wilson import z_for
from cutline.metrics.metric import Metric
from cutline.metrics.optima import last_best
from cutline.metrics.tables import find_metric


def search(task: MetricSource, metric: Metric, thresholds: Floats) -> float | None:
    """The best of ascending `thresholds` that meet the goal, else the nearest miss. None if the metric is undefined."""
    goal, table = task.goal or Goal(), task.metric_table
    limits = ((one, find_metric(one.metric, table, one.rule)) for one in requirements_of(goal))
    moving = [(one, limited) for one, limited in limits if limited.formula]
    level = two_sided_level_of(goal)
    z = level and z_for(level)
    for _, limited in moving:
        if z and not limited.bounds:
            raise input_error(
                "confidence",
                f"{limited.name} has no bound that can be worked out at every threshold. "
                f"These do: {listed(name for name in table if table[name].bounds)}.",
                python_or_cli(
                    "Choose the threshold without confidence, and then .check() it with confidence.",
                    "Choose the threshold without --confidence, and then pass both to `cutline check`.",
                ),
            )
    values, shortfall = np.empty(len(thresholds)), np.zeros(len(thresholds))
    for batch in batches(len(thresholds)):
        cuts = thresholds[batch]
        reached = task.values_at_each({metric.name, *(one.metric for one, _ in moving)}, cuts)
        values[batch] = reached[metric.name]
        for one, limited in moving:
            shortfall[batch] += one.shortfall(
                one.worse(*task.bounds_at_each(limited, cuts, z)) if z else reached[one.metric]
            )
    least = shortfall.min()
    nearest = np.flatnonzero(shortfall <= least * (1 + 1e-12))
    # Costs are sums of large terms, which may cancel: their rounding goes with the largest, not with the best.
    scale = np.abs(values).max(where=np.isfinite(values), initial=0) / 16 if metric.needs == "costs" else 0
    best = last_best(metric.merit(values[nearest]), scale)
    if best is None and not least:
        return None
    return float(thresholds[nearest[-1 if best is None else best]])
