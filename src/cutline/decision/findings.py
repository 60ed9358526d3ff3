"""How a model does against each requirement of a goal."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from cutline.decision.gaps import Gap, PartValues
from cutline.decision.goals import (
    Each,
    Goal,
    Requirement,
    class_requirements_of,
    gap_requirements_of,
    group_requirements_of,
    requirements_of,
    two_sided_level_of,
)
from cutline.decision.source import MetricSource
from cutline.metrics.binary import BINARY
from cutline.metrics.tables import find_metric
from cutline.thresholds.kinds import Threshold


class Finding(NamedTuple):
    """The result for one requirement. `low` and `high` are NaN if no interval was requested, or none exists."""

    requirement: Requirement
    value: float
    low: float = math.nan
    high: float = math.nan
    method: str = ""
    confidence: float | None = None
    scope: Each | None = None  # Set if the value is that of one group or class.
    part: Any = None  # The name of that group or class. For a gap, the names of the lowest and the highest group.
    rows: tuple[int, ...] = ()  # The size of each group that `part` names.

    @property
    def groups(self) -> tuple[Any, ...]:
        """The names of the groups that the value comes from."""
        if not self.rows:
            return ()
        return (self.part,) if self.scope else tuple(self.part)

    @property
    def bound(self) -> float:
        return float(self.requirement.worse(self.low, self.high))

    @property
    def judged(self) -> float:
        """The number that must meet the limit."""
        return self.bound if self.confidence else self.value

    @property
    def met(self) -> bool:
        return not self.requirement.shortfall(self.judged)


def examine(
    task: MetricSource, requirements: Sequence[Requirement], threshold: Threshold, level: float | None = None
) -> list[Finding]:
    """Check each requirement on all of the task's rows together.

    Intervals are at the goal's confidence if it has one, and otherwise at `level`, if given.
    """
    goal = task.goal or Goal()
    names = [find_metric(requirement.metric, task.metric_table, requirement.rule).name for requirement in requirements]
    values, level = task.values(threshold, names), two_sided_level_of(goal) or level
    if level is None:
        return [Finding(requirement, values[requirement.metric]) for requirement in requirements]
    found = task.intervals_around(values, threshold, level)
    return [
        Finding(requirement, values[requirement.metric], *found[requirement.metric], goal.confidence)
        for requirement in requirements
    ]


def examine_goal(task: MetricSource, level: float | None = None) -> list[Finding]:
    """Check all that the goal asks at the task's threshold. A limit on each group or class gives the worst one."""
    if task.goal is None:
        return []
    findings = examine(task, requirements_of(task.goal), task.threshold, level)
    if task.goal.each == "group":
        findings += _worst_groups(task, level)
    if task.goal.each == "class":
        findings += _worst_classes(task, level)
    return findings + _gaps(task, task.goal, level)


def examine_classes(task: MetricSource) -> dict[Any, list[Finding]]:
    """Check each class against the rest, if the goal asks for that."""
    if task.goal is None or not (requirements := class_requirements_of(task.goal)):
        return {}
    if level := two_sided_level_of(task.goal):
        return {label: _examine_class(task, label, requirements, level) for label in task.labels}
    cells = task.class_cells(task.threshold)
    values = [BINARY[requirement.metric](cells).tolist() for requirement in requirements]
    return {
        label: [Finding(*pair, scope="class", part=label) for pair in zip(requirements, own, strict=True)]
        for label, *own in zip(task.labels, *values, strict=True)
    }


def _examine_class(task: MetricSource, label: Any, requirements: Sequence[Requirement], level: float) -> list[Finding]:
    against, confidence = task.class_against_rest(label), task.goal.confidence if task.goal else None
    return [
        found._replace(confidence=confidence, scope="class", part=label)
        for found in examine(against, requirements, against.threshold, level)
    ]


def _worst_classes(task: MetricSource, level: float | None) -> list[Finding]:
    worst = [min(findings, key=_margin) for findings in zip(*examine_classes(task).values(), strict=True)]
    return [
        _examine_class(task, found.part, [found.requirement], level)[0] if level and not found.confidence else found
        for found in worst
    ]


def _worst_groups(task: MetricSource, level: float | None) -> list[Finding]:
    parts, requirements = task.parts("group"), group_requirements_of(task.goal)

    def examine_group(name: Any, limits: Sequence[Requirement], level: float | None) -> list[Finding]:
        findings = examine(parts[name], limits, parts[name].threshold, level)
        return [found._replace(scope="group", part=name, rows=(parts[name].rows.size,)) for found in findings]

    by_requirement = zip(*(examine_group(name, requirements, None) for name in parts), strict=True)
    worst = [min(findings, key=_margin) for findings in by_requirement]
    return [examine_group(found.part, [found.requirement], level)[0] for found in worst]


def _margin(finding: Finding) -> float:
    """By how much a finding meets its limit. An undefined one ranks between the misses and the rest."""
    _, rule, limit = finding.requirement
    if math.isnan(finding.judged):
        return -math.ulp(0)
    margin = finding.judged - limit if rule == "at_least" else limit - finding.judged
    return max(margin, 0) if finding.met else margin


def _gaps(task: MetricSource, goal: Goal, level: float | None) -> list[Finding]:
    if not (requirements := gap_requirements_of(goal)):
        return []
    metrics = [find_metric(requirement.metric, task.metric_table, requirement.rule) for requirement in requirements]
    groups, level = PartValues(task.parts("group"), metrics), two_sided_level_of(goal) or level
    findings = []
    for requirement, metric in zip(requirements, metrics, strict=True):
        gap = Gap(groups, metric)
        low, high, method = gap.interval(level) if level else (math.nan, math.nan, "")
        rows = tuple(groups.parts[name].rows.size for name in gap.ends) if gap.is_defined else ()
        findings.append(Finding(requirement, gap.value, low, high, method, goal.confidence, part=gap.ends, rows=rows))
    return findings


class FailingGroups(NamedTuple):
    """The groups, or the classes, that fail a goal, the worst first.

    An undefined metric fails, but a group with no positives has not missed a recall limit, so such groups are reported
    separately.
    """

    failed: dict[Any, list[Finding]]
    unjudged: list[Any]  # The groups that fail only because of undefined metrics.
    rows: Mapping[Any, int]  # The size of each group. It is empty for classes.

    @classmethod
    def of(
        cls, findings: Mapping[Any, Sequence[Finding]], rows: Mapping[Any, int], hidden: Collection[str] = ()
    ) -> "FailingGroups":
        """An undefined `hidden` metric counts as a miss, and no such metric orders them, so that it reveals nothing."""

        def shortfall(missed: Sequence[Finding]) -> float:
            shown = (one for one in missed if one.requirement.metric not in hidden and not math.isnan(one.judged))
            return sum(float(one.requirement.shortfall(one.judged)) for one in shown)

        missed = {name: [one for one in found if not one.met] for name, found in findings.items()}
        failed = {name: missed[name] for name in sorted(missed, key=lambda name: -shortfall(missed[name]))}
        failed = {name: found for name, found in failed.items() if found}
        unjudged = [
            name
            for name, found in failed.items()
            if all(math.isnan(one.value) and one.requirement.metric not in hidden for one in found)
        ]
        return cls(failed, unjudged, rows)

    def without(self, stated: Sequence[Finding]) -> "FailingGroups":
        """Leave out each group or class of which these findings already say all that it misses."""
        said = {(one.part, one.requirement) for one in stated if one.scope}
        failed = {
            name: found
            for name, found in self.failed.items()
            if any((name, one.requirement) not in said for one in found)
        }
        return self._replace(failed=failed, unjudged=[name for name in self.unjudged if name in failed])

    @property
    def below_limit(self) -> list[Any]:
        """The groups that miss a limit."""
        unjudged = set(self.unjudged)
        return [name for name in self.failed if name not in unjudged]

    @property
    def undefined(self) -> list[str]:
        """The metrics for which the unjudged groups have no value."""
        return list(
            dict.fromkeys(finding.requirement.metric for name in self.unjudged for finding in self.failed[name])
        )
