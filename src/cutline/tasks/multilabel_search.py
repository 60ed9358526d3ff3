"""Choices that a multi-label task makes label by label: a threshold for each, and the best constant answer."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from cutline.counts.cells import Cells
from cutline.decision.goals import Goal, check_goal, limited_metrics_of
from cutline.decision.operating_point import GoalNotMet, OperatingPoint
from cutline.errors import InputError, input_error, listed, with_context
from cutline.metrics.averages import over_classes
from cutline.metrics.binary import BINARY
from cutline.metrics.tables import METRICS, find_metric
from cutline.thresholds.apply import single_value

if TYPE_CHECKING:
    from cutline.tasks.multilabel import Multilabel


def is_by_label(metric: Any, goal: Goal | None) -> bool:
    """Whether the metric and the goal's limits are those of one label, as opposed to those of all together."""
    if isinstance(metric, Goal):
        return False
    limits = limited_metrics_of(check_goal(goal)) if goal else []
    named = [] if metric is None else [find_metric(metric, METRICS, "metric").name]
    # A cost is either: it belongs to each label, and its limit to all together.
    own = [name for name in [*named, *limits] if name in BINARY and BINARY[name].needs != "costs"]
    joint = [name for name in [*named, *limits] if name not in own and (name in limits or name not in BINARY)]
    if own and joint:
        raise input_error(
            "metric",
            f"{own[0]} is of one label, but {joint[0]} is of all together.",
            "Use the first kind for a threshold for each label, or the second for a shared one.",
        )
    return not joint


def best_by_label(task: "Multilabel", metric: str | None, goal: Goal | None) -> OperatingPoint:
    task = replace(task, goal=Goal(costs=goal.costs) if goal and goal.costs else None)
    priced = bool(task.prices)
    points, missed = {}, []
    thresholds: dict[Any, float] = {}
    for code, label in enumerate(task.labels):
        binary = task.counts.binary(code).at(goal=goal)
        name = find_metric(metric or binary.objective, binary.metric_table, "metric").name
        if not binary.sweep.positives.total and not priced:  # Any flag would be wrong.
            thresholds[label] = binary.sweep.flag_nothing
            continue
        try:
            points[label] = binary.best(name)
        except GoalNotMet as miss:
            points[label] = miss.nearest
            missed.append((label, miss))
        except InputError as error:
            raise with_context(f"label {label!r}", error) from None
        thresholds[label] = single_value(binary.resolve(points[label]))
    values = task.metrics(thresholds)
    name = name if name in values else f"{name}_macro"
    value = values[name] if name in values else np.mean([point.value for point in points.values()] or np.nan)
    point = OperatingPoint(thresholds, name, float(value), task.matrix(thresholds), values, task.rows.origin)
    if missed:
        labels = listed(label for label, _ in missed)
        raise GoalNotMet(f"The goal is missed for {labels}. For {missed[0][0]!r}: {missed[0][1]}", point)
    return point


def best_constant_labels(task: "Multilabel", silence: Cells) -> dict[str, float]:
    """Each metric of the labels' cells is best for the k commonest labels or, if gains invert it, the k rarest."""
    order = np.argsort(-silence.fn)
    sums = [np.append(0, side[way].cumsum()) for way in (order, order[::-1]) for side in (silence.fn, silence.tn)]
    tp, fp = np.concatenate(sums[::2]), np.concatenate(sums[1::2])
    cells = Cells(tp, fp, np.maximum(tp.max() - tp, 0), np.maximum(fp.max() - fp, 0))
    fields = cells.counts() | task.price_fields | {"total": task.counts.total}
    # A mean over labels gains from every label that occurs.
    always = Cells(silence.fn, silence.tn * (silence.fn > 0), 0 * silence.fn, silence.tn * (silence.fn == 0))
    values = {}
    for name, metric in task.metric_table.items():
        if metric.formula and metric.over in ("macro", "weighted"):
            values[name] = float(over_classes(metric, always))
        elif metric.formula and metric.reads <= fields.keys():
            values[name] = metric.best_of(metric(fields))
    return values
