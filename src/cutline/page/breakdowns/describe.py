"""What a page says of each breakdown and its parts, apart from their counts at the slider's stops."""

from collections.abc import Collection

from cutline.breakdown.drift import psi_by_period
from cutline.breakdown.prevalence_shift import prevalence_shift
from cutline.decision.gaps import Gap, PartValues
from cutline.page import schema
from cutline.page.breakdown_privacy import withheld
from cutline.page.breakdowns.listing import Breakdown, breakdowns_of
from cutline.page.breakdowns.marks import marks_of
from cutline.page.goal import describe_metrics
from cutline.page.options import Options
from cutline.tasks.task import Task

MAX_PARTS_WITH_INTERVALS = 60  # For the intervals that take a pass over each part's rows.
MAX_PARTS_WITH_CURVE_METRICS = 1000  # More parts have only their main one, to keep the page small.
MAIN_CURVE_METRICS = ("roc_auc", "roc_auc_macro", "mae")


def describe_breakdowns(task: Task, options: Options) -> schema.PanelData:
    return {"breakdowns": [_describe(task, breakdown, options) for breakdown in breakdowns_of(task, options)]}


def metrics_with_intervals(task: Task, breakdown: Breakdown) -> list[str]:
    """The metrics that do not depend on the threshold, and whose intervals the parts have."""
    if len(breakdown.parts) > MAX_PARTS_WITH_INTERVALS:
        return []
    return [name for name in ("roc_auc", "mae") if name in task.metric_table]


def _describe(task: Task, breakdown: Breakdown, options: Options) -> schema.Breakdown:
    hidden, marks = withheld(task, breakdown.parts.values(), options), marks_of(task, breakdown, options)
    with_intervals = [name for name in metrics_with_intervals(task, breakdown) if name not in hidden]
    if len(breakdown.parts) > MAX_PARTS_WITH_CURVE_METRICS:
        hidden = [*hidden, *task.curve_metrics().keys() - {*MAIN_CURVE_METRICS, *task.limited_metrics, marks.metric}]
    parts = [_describe_part(str(name), part, with_intervals, hidden) for name, part in breakdown.parts.items()]
    described: schema.Breakdown = {"kind": breakdown.kind, "title": breakdown.title, "parts": parts}
    described["metric"], described["z"], described["tested"] = marks.metric, marks.z, list(marks.worse)
    for name, flags in marks.worse.items():
        if not task.metric_table[name].bounds or (breakdown.search and name == breakdown.search.metric):
            for part, is_worse in zip(parts, flags, strict=True):
                if is_worse:
                    part.setdefault("worse", []).append(name)
    if breakdown.search:
        described["searched"], described["searched_metric"] = len(breakdown.search.columns), breakdown.search.metric
        described["searched_earlier"] = breakdown.search.threshold != task.threshold
        for part, found in zip(parts, breakdown.search.found, strict=True):
            part["conditions"] = list(found.conditions)
    if breakdown.kind == "group":
        described["gaps"] = _gap_intervals(task, breakdown, with_intervals)
    if breakdown.kind == "time":
        for part, index in zip(parts, psi_by_period(task, breakdown.source), strict=True):
            part["psi"] = index
        if shift := prevalence_shift(task, breakdown.source):
            described["shift"] = shift.sentence
    return described


def _gap_intervals(task: Task, breakdown: Breakdown, names: list[str]) -> dict[str, schema.Interval]:
    groups = PartValues(breakdown.parts, [task.metric_table[name] for name in names])
    found = {metric.name: Gap(groups, metric).interval(0.95) for metric in groups.metrics}
    return {name: {"low": low, "high": high, "method": method} for name, (low, high, method) in found.items()}


def _describe_part(name: str, part: Task, with_intervals: list[str], hidden: Collection[str]) -> schema.Part:
    known = describe_metrics(part, with_intervals)
    return {"name": name, "rows": part.rows.size, "known": {key: known[key] for key in known if key not in hidden}}
