"""`Goal`: the limits that a model's metrics must meet, and the costs of its predictions."""

import math
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from cutline.decision.costs import check_costs
from cutline.decision.frozen_dict import FrozenDict
from cutline.errors import input_error, listed
from cutline.inputs.scalars import as_percentage, check_share, is_number
from cutline.metrics.metric import Metric
from cutline.metrics.tables import METRICS, find_metric

SLACK = 1e-12  # The relative tolerance on a limit. A value that equals the limit can still miss it by rounding error.
WHOLE_ONLY = ("flagged", "cost")  # A review budget and a total cost limit all rows together, and never a group.
# The metrics that each class has against the rest. A limit on one of their averages applies to each class too.
CLASS_METRICS = ("precision", "recall", "f1", "specificity", "fpr", "fnr", "npv")
OF_ONE_CLASS = {f"{name}{over}": name for name in CLASS_METRICS for over in ("", "_macro", "_micro", "_weighted")}
OF_ONE_CLASS |= {"answer_precision": "precision", "balanced_accuracy": "recall"}

Each: TypeAlias = Literal["group", "class"]


class Requirement(NamedTuple):
    metric: str
    rule: Literal["at_least", "at_most", "max_gap"]
    value: float

    def shortfall(self, reached: Any) -> Any:
        """By how much `reached` misses the limit: 0 if it meets it, and infinity if it is undefined."""
        miss = self.value - reached if self.rule == "at_least" else reached - self.value
        missed = np.where(np.isnan(miss), np.inf, miss / max(abs(self.value), 1))
        return np.where(miss <= SLACK * abs(self.value), 0, missed)

    def worse(self, low: Any, high: Any) -> Any:
        """The end of an interval that must meet the limit."""
        return low if self.rule == "at_least" else high


@dataclass(frozen=True, repr=False)
class Goal:
    """Limits on a model's metrics, and the costs of its predictions. It is immutable, so models can share one.

    Args:
        at_least: Lower limits by metric, such as `{"recall": 0.8}`.
        at_most: Upper limits. `{"flagged": 0.02}` is a review budget. `bias` has a sign, so it needs both limits.
        costs: By cell ("tp", "fp", "fn", "tn"), or by `(actual, predicted)` pair, where `predicted` may be
            `NO_ANSWER`. A value is a number, or the name of a column of `data` with an amount for each row.
            Gains are negative; other cells cost nothing.
        beta: How many times more recall matters than precision, in `fbeta`.
        confidence: At 0.95, each metric's one-sided 95% bound must meet its limit, not just its value.
        max_gap: Upper limits on the highest group's value minus the lowest's, such as `{"fpr": 0.05}`.
        each: "group" or "class": each one must meet `at_least` and `at_most`, and not just all rows together.
            `flagged` and `cost` still limit only the whole.

    >>> import cutline as cl
    >>> goal = cl.Goal(at_least={"recall": 1}, costs={"fp": 1, "fn": 20})
    >>> cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9], goal=goal).best()
    OperatingPoint(threshold=0.6, cost=1)
    >>> goal.at_least, goal.at_most, goal.costs, goal.beta, goal.confidence
    ({'recall': 1.0}, {}, {'fp': 1, 'fn': 20}, 1, None)
    >>> fair = cl.Goal(at_least={"recall": 0.8}, each="group", max_gap={"fpr": 0.05})
    >>> fair.each, fair.max_gap
    ('group', {'fpr': 0.05})
    """

    at_least: Mapping[str, float] = field(default_factory=dict, hash=False)
    at_most: Mapping[str, float] = field(default_factory=dict, hash=False)
    costs: Mapping[Any, float | str] | None = field(default=None, hash=False)
    beta: float = 1
    confidence: float | None = None
    max_gap: Mapping[str, float] = field(default_factory=dict, hash=False)
    each: Each | None = None

    def __post_init__(self) -> None:
        for rule in ("at_least", "at_most"):
            object.__setattr__(self, rule, FrozenDict(_check_limits(getattr(self, rule), rule)))
        object.__setattr__(self, "costs", check_costs(self.costs))
        object.__setattr__(self, "max_gap", FrozenDict(_check_gaps(self.max_gap)))
        _check_each(self)
        if not (is_number(self.beta) and self.beta > 0):
            raise input_error(
                "beta",
                f"got {self.beta!r}.",
                "Pass a number above 0; 2 favours recall, 0.5 precision.",
                value=self.beta,
            )
        if self.confidence is not None:
            check_share(self.confidence, "confidence", above=0.5)
        for name, least in self.at_least.items():
            if least > self.at_most.get(name, math.inf):
                raise input_error(
                    "at_most", f"{name} cannot be at least {least:g} and at most {self.at_most[name]:g}.", "Swap them."
                )
        for name, rule, limit in requirements_of(self):
            if METRICS[name].better == "zero" and not (name in self.at_least and name in self.at_most):
                raise input_error(
                    rule,
                    f"{name} has a sign and is best at 0, so one limit lets any error on the other side pass.",
                    f"Give it both limits, such as at least {-abs(limit) or 0:g} and at most {abs(limit):g}.",
                )

    def __repr__(self) -> str:
        stated = {name: value for name, value in vars(self).items() if value and (name, value) != ("beta", 1)}
        return f"Goal({', '.join(f'{name}={value!r}' for name, value in stated.items())})"


def requirements_of(goal: Goal | None) -> tuple[Requirement, ...]:
    """The limits on all rows together, each as `(metric, "at_least" or "at_most", value)`."""
    if goal and goal.each == "class":
        return tuple(limit for limit in _stated_limits(goal) if limit.metric not in CLASS_METRICS)
    return _stated_limits(goal)


def group_requirements_of(goal: Goal | None) -> tuple[Requirement, ...]:
    """The limits by which one group is judged."""
    return tuple(limit for limit in requirements_of(goal) if limit.metric not in WHOLE_ONLY)


def class_requirements_of(goal: Goal | None) -> tuple[Requirement, ...]:
    """The limits that each class must meet against the rest."""
    if goal is None or goal.each != "class":
        return ()
    limits = (limit for limit in _stated_limits(goal) if limit.metric in OF_ONE_CLASS)
    return tuple(dict.fromkeys(limit._replace(metric=OF_ONE_CLASS[limit.metric]) for limit in limits))


def gap_requirements_of(goal: Goal | None) -> tuple[Requirement, ...]:
    """The limits on the gaps between groups."""
    return tuple(Requirement(name, "max_gap", value) for name, value in (goal.max_gap if goal else {}).items())


def has_limits(goal: Goal | None) -> bool:
    """Whether there is anything to check. Costs and a beta only say what to optimise."""
    return goal is not None and bool(goal.at_least or goal.at_most or goal.max_gap)


def without_limits(goal: Goal | None) -> Goal | None:
    return goal and replace(goal, at_least={}, at_most={}, max_gap={}, each=None)


def goal_limited_to(goal: Goal, metrics: Container[str]) -> Goal:
    """The goal with only its limits on these metrics."""
    limits: dict[str, Any] = {
        rule: {name: limit for name, limit in getattr(goal, rule).items() if name in metrics}
        for rule in ("at_least", "at_most", "max_gap")
    }
    return replace(goal, **limits, each=goal.each if limits["at_least"] or limits["at_most"] else None)


def goal_of_parts(goal: Goal | None, kind: str) -> Goal | None:
    """The goal of one group, period or fold. A fold is a sample of all rows, so it keeps every limit on them."""
    if goal is None:
        return None
    each: Each | None = "class" if goal.each == "class" else None
    left_out = () if kind == "fold" else WHOLE_ONLY
    at_least, at_most = (
        {name: limit for name, limit in limits.items() if name not in left_out}
        for limits in (goal.at_least, goal.at_most)
    )
    return replace(goal, at_least=at_least, at_most=at_most, max_gap={}, each=each)


def _stated_limits(goal: Goal | None) -> tuple[Requirement, ...]:
    if goal is None:
        return ()
    return (
        *(Requirement(name, "at_least", value) for name, value in goal.at_least.items()),
        *(Requirement(name, "at_most", value) for name, value in goal.at_most.items()),
    )


def limited_metrics_of(goal: Goal | None) -> list[str]:
    """The metrics that have a limit on all rows together, or on their gap."""
    return list(dict.fromkeys(limit.metric for limit in (*requirements_of(goal), *gap_requirements_of(goal))))


def cost_columns_of(goal: Goal | None) -> list[str]:
    """The columns of the user's table that the costs name."""
    costs = goal.costs if goal and goal.costs else {}
    return [price for price in costs.values() if isinstance(price, str)]


def two_sided_level_of(goal: Goal | None) -> float | None:
    """The level of the interval whose ends are the one-sided bounds that the goal's confidence asks for."""
    return None if goal is None or goal.confidence is None else 2 * goal.confidence - 1


def check_goal(goal: Any) -> Goal:
    if not isinstance(goal, Goal):
        raise input_error("goal", f"got a {type(goal).__name__}.", 'Pass one such as Goal(at_least={"recall": 0.8}).')
    return goal


def check_numbers_by_metric(numbers: Any, table: Mapping[str, Metric], argument: str) -> dict[str, float]:
    """Validate a `{metric: number}` argument, and replace each alias with the metric's own name."""
    if not isinstance(numbers, Mapping):
        raise input_error(argument, f"got {numbers!r}.", "Pass a dict of {metric: number}.", value=numbers)
    checked: dict[str, float] = {}
    for given, number in numbers.items():
        name = find_metric(given, table, argument).name
        if name in checked:
            raise input_error(argument, f"{given!r} is {name} again.", "State it once.", value=given)
        if not is_number(number):
            raise input_error(argument, f"{given} is {number!r}.", "Pass a finite number.")
        checked[name] = float(number)
    return checked


def _check_gaps(limits: Any) -> dict[str, float]:
    checked = check_numbers_by_metric({} if limits is None else limits, METRICS, "max_gap")
    for name, limit in checked.items():
        if name == "cost":
            raise input_error("max_gap", "a total cost grows with the size of a group.", "Limit cost_per_row instead.")
        low, high = METRICS[name].span
        if not 0 <= limit <= high - low:
            fix = as_percentage(limit).strip() or "Pass a limit in that range."
            problem = f"a gap in {name} runs from 0 to {high - low:g}, and cannot be {limit:g}."
            raise input_error("max_gap", problem, fix, value=limit)
    return checked


def _check_each(goal: Goal) -> None:
    if goal.each is not None and not (isinstance(goal.each, str) and goal.each in ("group", "class")):
        raise input_error("each", f"got {goal.each!r}.", 'Pass "group" or "class", or leave it out.', value=goal.each)
    if goal.each == "class" and not class_requirements_of(goal) and (others := group_requirements_of(goal)):
        problem = f"a single class has no {others[0].metric}."
        raise input_error("each", problem, f"Limit one of {listed(CLASS_METRICS)}.", value=goal.each)


def _check_limits(limits: Any, rule: str) -> dict[str, float]:
    checked = check_numbers_by_metric({} if limits is None else limits, METRICS, rule)
    for name, limit in checked.items():
        low, high = METRICS[name].span
        if not low <= limit <= high:
            fix = as_percentage(limit).strip() or "Pass a limit in that range."
            raise input_error(rule, f"{name} runs from {low:g} to {high:g}, and cannot be {limit:g}.", fix, value=limit)
    return checked
