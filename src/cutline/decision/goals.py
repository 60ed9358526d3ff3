"""`Goal`: the limits that a model's metrics must meet, and the costs of its predictions."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from cutline.decision.costs import check_costs
from cutline.decision.frozen_dict import FrozenDict
from cutline.errors import input_error
from cutline.inputs.scalars import as_percentage, check_share, is_number
from cutline.metrics.metric import Metric
from cutline.metrics.tables import METRICS, find_metric

SLACK = 1e-12  # The relative tolerance on a limit. A value that equals the limit can still miss it by rounding error.


class Requirement(NamedTuple):
    metric: str
    rule: Literal["at_least", "at_most"]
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

    >>> import cutline as cl
    >>> goal = cl.Goal(at_least={"recall": 1}, costs={"fp": 1, "fn": 20})
    >>> cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9], goal=goal).best()
    OperatingPoint(threshold=0.6, cost=1)
    >>> goal.at_least, goal.at_most, goal.costs, goal.beta, goal.confidence
    ({'recall': 1.0}, {}, {'fp': 1, 'fn': 20}, 1, None)
    """

    at_least: Mapping[str, float] = field(default_factory=dict, hash=False)
    at_most: Mapping[str, float] = field(default_factory=dict, hash=False)
    costs: Mapping[Any, float | str] | None = field(default=None, hash=False)
    beta: float = 1
    confidence: float | None = None

    def __post_init__(self) -> None:
        for rule in ("at_least", "at_most"):
            object.__setattr__(self, rule, FrozenDict(_check_limits(getattr(self, rule), rule)))
        object.__setattr__(self, "costs", check_costs(self.costs))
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
    """Each limit as `(metric, "at_least" or "at_most", value)`."""
    if goal is None:
        return ()
    return (
        *(Requirement(name, "at_least", value) for name, value in goal.at_least.items()),
        *(Requirement(name, "at_most", value) for name, value in goal.at_most.items()),
    )


def limited_metrics_of(goal: Goal | None) -> list[str]:
    """The metrics that have a limit."""
    return list(dict.fromkeys(requirement.metric for requirement in requirements_of(goal)))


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


def _check_limits(limits: Any, rule: str) -> dict[str, float]:
    checked = check_numbers_by_metric({} if limits is None else limits, METRICS, rule)
    for name, limit in checked.items():
        low, high = METRICS[name].span
        if not low <= limit <= high:
            fix = as_percentage(limit).strip() or "Pass a limit in that range."
            raise input_error(rule, f"{name} runs from {low:g} to {high:g}, and cannot be {limit:g}.", fix, value=limit)
    return checked
