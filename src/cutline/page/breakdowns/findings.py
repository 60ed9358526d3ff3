"""The sentences of a report's summary that say where the model does clearly worse."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cutline.breakdown.prevalence_shift import prevalence_shift
from cutline.breakdown.standouts import g_test_terms
from cutline.decision.findings import Finding
from cutline.decision.gaps import PartValues
from cutline.inputs.columns.parts import part_column
from cutline.metrics.metric import Metric
from cutline.page.breakdowns.listing import Breakdown, breakdowns_of
from cutline.page.breakdowns.marks import marks_of
from cutline.page.breakdowns.static import value_of
from cutline.page.options import Options
from cutline.page.wording import name_in_sentence, value_text
from cutline.tasks.task import Task

MAX_FINDINGS = 2
LEAST_RATIO = 1.2  # With many rows any difference is significant, so a group must also have this many times the errors.


class Standout(NamedTuple):
    """A part in which a metric is clearly worse."""

    strength: float
    part: Task
    metric: str
    sentence: str


def finding_sentences(task: Task, options: Options, verdict: Sequence[Finding] = ()) -> list[str]:
    """At most one finding of each kind: a worse period, a gap between groups and a weak slice, in that order.

    None repeats the rows of another, or a group that the `verdict` names for the same metric.
    """
    breakdowns, groups = breakdowns_of(task, options), task.parts("group")
    named = {(_counts(groups[name]), one.requirement.metric) for one in verdict for name in one.groups}
    findings: dict[tuple[float, ...], str] = {}
    for kind, find in {"time": _worse_period, "group": _gap, "slices": _weak_slice}.items():
        found = [find(task, one, options) for one in breakdowns if one.kind == kind and one.parts]
        # The combinations of several group columns come last, and count only if no column differs alone.
        if found := [one for one in found[:-1] if one] or [one for one in found[-1:] if one]:
            strongest = max(found, key=lambda one: one.strength)
            counts = _counts(strongest.part)
            is_named = (counts, strongest.metric) in named
            findings.setdefault(counts, "" if is_named else strongest.sentence)
    return [sentence for sentence in findings.values() if sentence][:MAX_FINDINGS]


def _counts(part: Task) -> tuple[float, ...]:
    """Two parts with the same size and counts are taken to be the same rows, such as a slice and a group."""
    fields = part.fields(part.threshold)
    return part.rows.size, *(round(float(fields[name]), 6) for name in part.count_fields)


def _gap(task: Task, breakdown: Breakdown, options: Options) -> Standout | None:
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
    strength = g_test_terms(task, PartValues(breakdown.parts, [metric]), metric) * matters
    if strength[worst := strength.argmax()] <= 0:
        return None
    first, second = (f"{_text(task, metric, values[i])} for {name_in_sentence(names[i])}" for i in (worst, reference))
    sentence = f"{metric.title} differs by {breakdown.title}: it is {first}, against {second}."
    return Standout(strength[worst], parts[worst], metric.name, sentence)


def _worse_period(task: Task, breakdown: Breakdown, options: Options) -> Standout | None:
    """A change in the share of positives is part of this finding, since it moves precision and accuracy by itself."""
    marks, shift = marks_of(task, breakdown, options), prevalence_shift(task, breakdown.source)
    worse = [name for name, flag in zip(breakdown.parts, marks.worse[marks.metric], strict=True) if flag]
    if not worse:
        return Standout(0, task, "prevalence", shift.sentence) if shift else None
    metric, period = _metric(task, marks.metric, options), breakdown.parts[worse[0]]
    value, side = value_of(period, metric.name), "lower" if metric.better == "higher" else "higher"
    own, before = (
        _text(task, metric, one) for one in (value, value_of(_before(task, breakdown, worse[0]), metric.name))
    )
    sentence = f"{metric.title} is {own} in {worse[0]}, clearly {side} than the {before} before that."
    if later := len(worse) - 1:
        sentence += f" It is clearly {side} in {worse[1] if later == 1 else f'{later} later {breakdown.title}s'} too."
    if shift:
        sentence += f" {shift.sentence}"
    return Standout(0, period, metric.name, sentence)


def _before(task: Task, breakdown: Breakdown, name: str) -> Task:
    """The rows of all periods before this one together. They are split off as a fold, which a lazy table can do too."""
    rows, names, period = task.rows, list(breakdown.parts), breakdown.parts[name]
    periods, earlier = part_column(rows.parts, breakdown.source, rows.size), set(names[: names.index(name)])
    assert periods
    is_earlier = periods.relabeled([one in earlier for one in periods.values])
    halves = dict(replace(rows, parts={**rows.parts, "fold": is_earlier}).split("fold"))
    return replace(task.part_from_rows(halves[True], None), explicit_threshold=period.threshold, goal=period.goal)


def _weak_slice(task: Task, breakdown: Breakdown, options: Options) -> Standout | None:
    """The first slice need not be worse at another threshold than the search's, or if its metric is withheld."""
    marks = marks_of(task, breakdown, options)
    if not marks.worse.get(marks.metric, [False])[0]:
        return None
    metric = _metric(task, marks.metric, options)
    name, part = next(iter(breakdown.parts.items()))
    own, overall = (_text(task, metric, value_of(one, metric.name)) for one in (part, task))
    sentence = f"{metric.title} is {own} in the {part.size_text()} where {name}, against {overall} overall."
    return Standout(0, part, metric.name, sentence)


def _metric(task: Task, name: str, options: Options) -> Metric:
    return options.aliases.rename(task.metric_table[name])


def _text(task: Task, metric: Metric, value: float) -> str:
    return value_text(metric, value, task.limits_on(metric.name))
