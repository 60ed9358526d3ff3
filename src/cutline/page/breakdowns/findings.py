"""The sentences of a report's summary that say where the model does clearly worse."""

from typing import NamedTuple

import numpy as np

from cutline.breakdown.prevalence_shift import prevalence_shift
from cutline.breakdown.standouts import evidence
from cutline.decision.gaps import PartValues
from cutline.metrics.metric import Metric
from cutline.page.breakdowns.listing import Breakdown, breakdowns_of
from cutline.page.breakdowns.marks import marks_of
from cutline.page.breakdowns.static import value_of
from cutline.page.options import Options
from cutline.page.wording import name_in_sentence, value_text
from cutline.tasks.task import Task

MAX_FINDINGS = 2
LEAST_RATIO = 1.2  # With many rows any difference is significant, so a group must also have this many times the errors.


class Finding(NamedTuple):
    strength: float
    part: tuple[int, float]  # The part's size and value, which tell a slice that only repeats a group.
    sentence: str


def finding_sentences(task: Task, options: Options) -> list[str]:
    """At most one finding of each kind: a worse period, a gap between groups and a weak slice, in that order."""
    breakdowns = breakdowns_of(task, options)
    findings: dict[tuple[int, float], str] = {}
    for kind, find in {"time": _worse_period, "group": _gap, "slices": _weak_slice}.items():
        found = [find(task, one, options) for one in breakdowns if one.kind == kind and one.parts]
        # The combinations of several group columns come last, and count only if no column differs alone.
        if found := [one for one in found[:-1] if one] or [one for one in found[-1:] if one]:
            strongest = max(found, key=lambda one: one.strength)
            findings.setdefault(strongest.part, strongest.sentence)
    return list(findings.values())[:MAX_FINDINGS]


def _gap(task: Task, breakdown: Breakdown, options: Options) -> Finding | None:
    """Compares the group that is most clearly worse with the largest one that does better than all rows."""
    marks, names, parts = marks_of(task, breakdown, options), list(breakdown.parts), list(breakdown.parts.values())
    if not any(is_worse := marks.worse.get(marks.metric, [])):
        return None
    metric = _metric(task, marks.metric, options)
    values, overall = np.array([value_of(part, metric.name) for part in parts]), value_of(task, metric.name)
    errors, overall_error = (1 - values, 1 - overall) if metric.better == "higher" else (values, overall)
    better = [i for i in range(len(parts)) if errors[i] < overall_error]
    if not better:
        return None
    reference = max(better, key=lambda i: parts[i].rows.size)
    matters = np.array(is_worse) & (errors >= LEAST_RATIO * errors[reference])
    strength = evidence(task, PartValues(breakdown.parts, [metric]), metric) * matters
    if strength[worst := strength.argmax()] <= 0:
        return None
    first, second = (f"{_text(task, metric, values[i])} for {name_in_sentence(names[i])}" for i in (worst, reference))
    sentence = f"{metric.title} differs by {breakdown.title}: it is {first}, against {second}."
    return Finding(strength[worst], (parts[worst].rows.size, values[worst]), sentence)


def _worse_period(task: Task, breakdown: Breakdown, options: Options) -> Finding | None:
    """A change in the share of positives is part of this finding, since it moves precision and accuracy by itself."""
    marks, shift = marks_of(task, breakdown, options), prevalence_shift(task, breakdown.source)
    worse = [name for name, flag in zip(breakdown.parts, marks.worse[marks.metric], strict=True) if flag]
    if not worse:
        return Finding(0, (0, shift.share), shift.sentence) if shift else None
    metric, period = _metric(task, marks.metric, options), breakdown.parts[worse[0]]
    value, side = value_of(period, metric.name), "lower" if metric.better == "higher" else "higher"
    sentence = f"{metric.title} is {_text(task, metric, value)} in {worse[0]}, clearly {side} than before."
    if later := len(worse) - 1:
        sentence += f" So is that of {worse[1] if later == 1 else f'{later} later {breakdown.title}s'}."
    if shift:
        sentence += f" {shift.sentence}"
    return Finding(0, (period.rows.size, value), sentence)


def _weak_slice(task: Task, breakdown: Breakdown, options: Options) -> Finding:
    metric = _metric(task, marks_of(task, breakdown, options).metric, options)
    name, part = next(iter(breakdown.parts.items()))
    own, overall = (_text(task, metric, value_of(one, metric.name)) for one in (part, task))
    sentence = f"{metric.title} is {own} in the {part.size_text()} where {name}, against {overall} overall."
    return Finding(0, (part.rows.size, value_of(part, metric.name)), sentence)


def _metric(task: Task, name: str, options: Options) -> Metric:
    return options.aliases.rename(task.metric_table[name])


def _text(task: Task, metric: Metric, value: float) -> str:
    return value_text(metric, value, task.limits_on(metric.name))
