"""A breakdown's figures at the starting threshold, for the page without scripts and for `cl.chart`."""

import math
from typing import Any, NamedTuple

from cutline.decision.goals import group_requirements_of
from cutline.metrics.metric import Metric
from cutline.page.breakdowns.describe import metrics_with_intervals
from cutline.page.breakdowns.listing import Breakdown, breakdowns_of
from cutline.page.breakdowns.marks import marks_of
from cutline.page.options import Options
from cutline.page.wording import limit_text, value_text
from cutline.tasks.task import Task


class Line(NamedTuple):
    name: str
    part: Task
    value: float
    is_worse: bool


def lines_of(task: Task, breakdown: Breakdown, options: Options, name: str = "") -> tuple[Metric, list[Line]]:
    """The metric of that name, or else the one that the page shows first, and its value in each part."""
    marks = marks_of(task, breakdown, options)
    name = name or marks.metric
    flags = marks.worse.get(name, [False] * len(breakdown.parts))
    lines = [
        Line(str(key), part, value_of(part, name), is_worse)
        for (key, part), is_worse in zip(breakdown.parts.items(), flags, strict=True)
    ]
    return options.aliases.rename(task.metric_table[name]), lines


def value_of(task: Task, name: str) -> float:
    """One metric at the task's threshold, without computing the others."""
    return float(
        (task.values_at([name], task.threshold) if task.metric_table[name].formula else task.curve_metrics())[name]
    )


def worst_first(metric: Metric, lines: list[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: (not line.is_worse, math.isnan(line.value), metric.merit(line.value)))


def interval_of(task: Task, breakdown: Breakdown, metric: Metric, line: Line) -> tuple[float, float]:
    """The 95% interval, where the live page has one too."""
    if not metric.bounds and metric.name not in metrics_with_intervals(task, breakdown):
        return math.nan, math.nan
    return line.part.intervals_around({metric.name: line.value}, line.part.threshold, 0.95)[metric.name][:2]


def trend_values(task: Task, name: str, period: str) -> dict[str, Any]:
    """The data of the trend chart of this metric."""
    options = Options(period=period)
    (periods,) = (breakdown for breakdown in breakdowns_of(task, options) if breakdown.kind == "time")
    metric, lines = lines_of(task, periods, options, name)
    limits = [limit.value for limit in group_requirements_of(task.goal) if limit.metric == metric.name]
    return {
        "title": f"{metric.title} by {periods.title}",
        "names": [line.name for line in lines],
        "percent": metric.percent,
        "zero": False,
        "limits": [{"value": limit, "text": f"goal {limit_text(metric, limit)}", "goal": True} for limit in limits],
        "periods": [
            {"position": position, "value": line.value, "worse": line.is_worse}
            | dict(zip(("low", "high"), interval_of(task, periods, metric, line), strict=True))
            | {"Period": line.name, "Value": value_text(metric, line.value, limits)}
            for position, line in enumerate(lines)
        ],
    }
