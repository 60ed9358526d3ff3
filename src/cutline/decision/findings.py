"""How a model does against each requirement of a goal."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from cutline.decision.goals import Goal, Requirement, two_sided_level_of
from cutline.decision.source import MetricSource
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

    @property
    def bound(self) -> float:
        return float(self.requirement.worse(self.low, self.high))

    @property
    def met(self) -> bool:
        return not self.requirement.shortfall(self.bound if self.confidence else self.value)


def examine(
    task: MetricSource, requirements: Sequence[Requirement], threshold: Threshold, level: float | None = None
) -> list[Finding]:
    """Check each requirement.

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


class FailingGroups(NamedTuple):
    """The groups that fail a goal.

    An undefined metric fails, but a group with no positives has not missed a recall limit, so such groups are reported
    separately.
    """

    failed: dict[Any, list[Finding]]
    unjudged: list[Any]  # The groups that fail only because of undefined metrics.

    @property
    def below_limit(self) -> list[Any]:
        """The groups that miss a limit."""
        return [name for name in self.failed if name not in self.unjudged]

    @property
    def undefined(self) -> list[str]:
        """The metrics for which the unjudged groups have no value."""
        return list(
            dict.fromkeys(finding.requirement.metric for name in self.unjudged for finding in self.failed[name])
        )
