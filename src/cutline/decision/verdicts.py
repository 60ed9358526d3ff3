"""Whether an evaluation meets its goal."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from cutline.decision.goals import Goal, Requirement, requirements_of, two_sided_level_of
from cutline.errors import Message, input_error, listed, python_or_cli
from cutline.formatting import beside, parse, side, significant, stated_percent
from cutline.metrics.tables import find_metric
from cutline.tasks.uncertainty import intervals_around
from cutline.thresholds.kinds import Threshold, as_python

if TYPE_CHECKING:
    from cutline.tasks.task import Task


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """True when every requirement is met. Printing it gives the reasons.

    Attributes:
        table: One row for each requirement, by metric: the `model`'s name, the `rule` ("at_least" or "at_most"), the
            `limit`, the `value` with its interval from `low` to `high`, and whether it is `met`.
        groups: The groups that fail a goal which the whole meets: they miss a limit, or its metric is undefined
            there. They do not make the verdict false.

    >>> import cutline as cl
    >>> verdict = cl.examples.contracts().check(cl.Goal(at_least={"recall": 0.8}))
    >>> bool(verdict), verdict.groups
    (False, ())
    >>> verdict.table.round(2)  # doctest: +NORMALIZE_WHITESPACE
                model      rule  limit  value   low  high    met
    metric
    recall  Contracts  at_least    0.8    0.2  0.04  0.62  False
    >>> verdict
    The goal is not met.
    missed: recall is 0.2, and must be at least 0.8.
    """

    table: pd.DataFrame
    groups: tuple[Any, ...]
    _lines: tuple[str, ...]

    def __bool__(self) -> bool:
        return bool(self.table["met"].all())

    def __repr__(self) -> str:
        return "\n".join(self._lines)


class Finding(NamedTuple):
    """How one requirement fared. `low` and `high` are NaN where no interval was asked for, or none exists."""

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

    def __str__(self) -> str:
        metric, rule, limit = self.requirement
        shown = _limit_text(limit, [self.value, self.bound])
        reached, bound = (_value_text(number, limit, shown) for number in (self.value, self.bound))
        stated = f"{metric} is {reached}, and must be {rule.replace('_', ' ')} {shown}"
        if self.confidence and not math.isnan(self.value):
            found = self.method if math.isnan(self.bound) else bound
            return f"{stated} with {stated_percent(self.confidence)} confidence (its bound is {found})."
        if self.met and not math.isnan(self.bound) and self.requirement.shortfall(self.bound):
            return f"{stated}, but its 95% interval reaches {bound}."
        return f"{stated}."


def examine(
    task: "Task", requirements: Sequence[Requirement], threshold: Threshold, level: float | None = None
) -> list[Finding]:
    """With the intervals that the goal's confidence needs; without one, with those at `level`, if any."""
    goal = task.goal or Goal()
    names = [find_metric(one.metric, task.metric_table, one.rule).name for one in requirements]
    values, level = task.values(threshold, names), two_sided_level_of(goal) or level
    if level is None:
        return [Finding(one, values[one.metric]) for one in requirements]
    found = intervals_around(values, task, threshold, level)
    return [Finding(one, values[one.metric], *found[one.metric], goal.confidence) for one in requirements]


def failures(task: "Task") -> list[Finding]:
    return (
        [found for found in examine(task, requirements_of(task.goal), task.threshold) if not found.met]
        if task.goal
        else []
    )


def meets_goal(task: "Task") -> bool:
    return not failures(task)


class FailingGroups(NamedTuple):
    """An undefined metric fails a goal, but a group with no positives cannot be said to miss a recall."""

    failed: dict[Any, list[Finding]]
    unjudged: list[Any]  # Those of them that fail only by undefined metrics.

    @classmethod
    def of(cls, task: "Task", hidden: Sequence[str] = ()) -> "FailingGroups":
        """Of the `hidden` metrics, not even that they are undefined is told."""
        failed = {name: found for name, part in task.parts("group").items() if (found := failures(part))}
        unjudged = [
            name
            for name, found in failed.items()
            if all(math.isnan(one.value) and one.requirement.metric not in hidden for one in found)
        ]
        return cls(failed, unjudged)

    @property
    def missing(self) -> list[Any]:
        return [name for name in self.failed if name not in self.unjudged]

    @property
    def undefined(self) -> list[str]:
        """The metrics for which the unjudged groups have no value."""
        return list(dict.fromkeys(one.requirement.metric for name in self.unjudged for one in self.failed[name]))


def verdict_on(task: "Task") -> Verdict:
    if task.goal is None or not (requirements := requirements_of(task.goal)):
        raise input_error("goal", "there is no limit to check.", 'Pass one such as Goal(at_least={"recall": 0.8}).')
    task.validate_goal(task.goal)
    require_explicit_threshold(task, [one.metric for one in requirements])
    findings = examine(task, requirements, task.threshold, 0.95)
    met = all(found.met for found in findings)
    groups = FailingGroups.of(task) if met else FailingGroups({}, [])
    where = "" if task.threshold is None else f" at threshold {as_python(task.threshold)}{task.threshold_note}"
    lines = [f"The goal is {'met' if met else 'not met'}{where}.", *map(marked, findings)]
    if missing := groups.missing:
        lines.append(f"{'This group misses' if len(missing) == 1 else 'These groups miss'} it: {listed(missing)}.")
    if unjudged := groups.unjudged:
        who, metrics = "This group" if len(unjudged) == 1 else "These groups", " or ".join(groups.undefined)
        lines.append(f"{who} cannot be judged, as {metrics} is undefined there: {listed(unjudged)}.")
    if met and task.explicit_threshold is not None and task.is_tuned:
        lines.append("The threshold was picked on these rows, which flatters them.")
    if task.projected_prevalence:
        lines.append(f"This is a projection to {stated_percent(task.projected_prevalence)} positives.")
    return Verdict(finding_table([(task.name, found) for found in findings]), tuple(groups.failed), tuple(lines))


def finding_table(findings: Sequence[tuple[str | None, Finding]]) -> pd.DataFrame:
    """From each finding beside its model's name."""
    lines = [(model, *one.requirement, one.value, one.low, one.high, one.met) for model, one in findings]
    columns = ["model", "metric", "rule", "limit", "value", "low", "high", "met"]
    return pd.DataFrame(lines, columns=columns).set_index("metric")


def require_explicit_threshold(task: "Task", metrics: Iterable[str]) -> None:
    """Refuse to judge these metrics at a default threshold that was picked on the rows."""
    if task.explicit_threshold is None and task.is_tuned and any(task.metric_table[name].formula for name in metrics):
        raise input_error(
            "threshold",
            f"{task.why_no_default}, and a threshold picked on these rows would flatter them.",
            Message(
                "Pass {threshold}, such as {}.",
                python_or_cli(
                    "the .best() of other rows", "the one that `cutline metrics --threshold best` finds on other rows"
                ),
            ),
        )


def marked(finding: Finding) -> str:
    return f"{'met' if finding.met else 'missed'}: {finding}"


def _limit_text(limit: float, numbers: list[float]) -> str:
    """Six digits, or as many more as keep the limit on its own side of each number that differs from it."""
    others = [number for number in numbers if math.isfinite(number) and side(number, limit)]
    return beside(limit, others, lambda extra: _digits(limit, 6 + extra))


def _value_text(number: float, limit: float, shown_limit: str) -> str:
    """Four digits, or as many more as keep the number on its own side of the limit as that is shown."""
    if math.isfinite(limit) and not side(number, limit):
        return shown_limit
    limits = [parse(shown_limit)] if math.isfinite(limit) else []
    return beside(number, limits, lambda extra: _digits(number, 4 + extra))


def _digits(number: float, digits: int) -> str:
    """This many significant digits, but all of those before the decimal point."""
    return significant(number, max(digits, len(f"{abs(number):.0f}")))
