"""Search for the best threshold that meets a goal. A tie goes to the highest threshold."""

import numpy as np

from cutline.decision.goals import Goal, requirements_of, two_sided_level_of
from cutline.decision.source import MetricSource
from cutline.errors import input_error, listed, python_or_cli
from cutline.inputs.columns.arrays import Floats, batches
from cutline.intervals.wilson import z_for
from cutline.metrics.metric import Metric
from cutline.metrics.peak_f1_and_equal_error import last_best
from cutline.metrics.tables import find_metric

SHORTFALL_TOLERANCE = 1e-12  # Shortfalls within this relative distance differ only by rounding error, and are tied.
# `last_best` ties values within 1e-13 of the scale that it is given. This share of the largest cost narrows that to
# about 30 times the cost's floating-point precision, so that one huge cost does not hide real differences.
COST_SCALE = 1 / 16


def search(task: MetricSource, metric: Metric, thresholds: Floats) -> float | None:
    """Return the best of the ascending `thresholds` that meets the goal, or else the one that comes closest.

    The result is None if the metric is undefined wherever the goal is met.
    """
    goal, table = task.goal or Goal(), task.metric_table
    limits = (
        (requirement, find_metric(requirement.metric, table, requirement.rule)) for requirement in requirements_of(goal)
    )
    threshold_limits = [(requirement, limited) for requirement, limited in limits if limited.formula]
    level = two_sided_level_of(goal)
    z = None if level is None else z_for(level)
    for _, limited in threshold_limits:
        if z and not limited.bounds:
            raise input_error(
                "confidence",
                f"{limited.name} has no bound that can be computed at every threshold. "
                f"These do: {listed(name for name in table if table[name].bounds)}.",
                python_or_cli(
                    "Choose the threshold without confidence, and then .check() it with confidence.",
                    "Choose the threshold without --confidence, and then pass both to `cutline check`.",
                ),
            )
    values, shortfall = np.empty(len(thresholds)), np.zeros(len(thresholds))
    for batch in batches(len(thresholds)):
        candidates = thresholds[batch]
        reached = task.values_at_each(
            {metric.name, *(requirement.metric for requirement, _ in threshold_limits)}, candidates
        )
        values[batch] = reached[metric.name]
        for requirement, limited in threshold_limits:
            shortfall[batch] += requirement.shortfall(
                requirement.worse(*task.bounds_at_each(limited, candidates, z)) if z else reached[requirement.metric]
            )
    least = shortfall.min()
    nearest = np.flatnonzero(shortfall <= least * (1 + SHORTFALL_TOLERANCE))
    # A cost is a sum of terms that may cancel, so its rounding error scales with the largest cost, not the best one.
    scale = np.abs(values).max(where=np.isfinite(values), initial=0) * COST_SCALE if metric.needs == "costs" else 0
    best = last_best(metric.merit(values[nearest]), scale)
    if best is None and not least:
        return None
    return float(thresholds[nearest[-1 if best is None else best]])
