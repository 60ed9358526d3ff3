"""What differs between the tasks' sliders: their labels, and the thresholds that a button jumps to."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import singledispatch
from typing import Literal

import numpy as np

from cutline.counts.sweep import Sweep, upper_hull
from cutline.decision.goals import SLACK, has_limits
from cutline.inputs.columns.arrays import Floats
from cutline.inputs.probabilities import are_probabilities
from cutline.metrics.binary import BINARY
from cutline.metrics.peak_f1_and_equal_error import equal_error_threshold, last_best
from cutline.page import schema
from cutline.page.goal import has_own_objective, optimum, optimum_without_limits
from cutline.page.slider.axis import at_even_ranks
from cutline.tasks.binary import Binary
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task
from cutline.thresholds.kinds import Single, Threshold, encode

REVIEW_SHARES = (0.01, 0.02, 0.05, 0.1, 0.2)
PRECISIONS = (0.8, 0.9, 0.95, 0.99, 0.999)
TOLERANCE_SHARES = (0.5, 0.9, 0.99)


@dataclass(frozen=True)
class Jump:
    """A button that moves the slider. With `metric`, the page finds the optimum again when the costs are edited."""

    title: str
    threshold: Threshold
    metric: str | None = None
    within_goal: bool = False

    def describe(self) -> schema.Jump:
        described: schema.Jump = {"title": self.title, "threshold": encode(self.threshold)}
        if self.metric:
            described["metric"], described["within"] = self.metric, self.within_goal
        return described


@dataclass(frozen=True)
class Presets:
    chart: str  # The name of the histogram's spec.
    halves: dict[str, str]  # The name of each half of the histogram, by the field that counts its rows.
    aside: tuple[str, str] | None  # The verb beside the threshold's box, and the metric that follows it.
    peak: float | None  # The threshold with the highest F1.
    jumps: list[Jump]
    budgets: list[schema.Budget] = field(default_factory=list)
    note: str | None = None
    name: Literal["Threshold", "Tolerance"] = "Threshold"
    extra_stops: Sequence[float] = ()


@singledispatch
def presets_for(task: Task, max_stops: int) -> Presets:
    raise TypeError(f"A {task.kind} task has no slider.")


@presets_for.register
def _(task: Binary, max_stops: int) -> Presets:
    sweep, peak = task.sweep, task.score_curve.peak_f1_threshold
    halves = {"tp": f"Actually {task.labels[0]}", "fp": f"Actually {task.labels[1]}"}
    if task.has_zone:
        return Presets("zone", halves, ("Decides", "coverage"), peak, [])
    jumps = [Jump("Peak F1", Single(peak))]
    equal_error = equal_error_threshold(sweep)
    if equal_error is not None:
        jumps.append(Jump("Equal error", Single(equal_error)))
    return Presets(
        "scores",
        halves,
        ("Flags", "flagged"),
        peak,
        jumps + _goal_jumps(task),
        [{"share": share, "threshold": _threshold_for_budget(sweep, share)} for share in REVIEW_SHARES],
        extra_stops=_cost_optima(task, max_stops // 8),
    )


@presets_for.register
def _(task: Multiclass, max_stops: int) -> Presets:
    thresholds = task.sweep.thresholds()
    values = task.values_at_each(["answer_f1", "answer_precision"], thresholds)
    peak = float(thresholds[last_best(values["answer_f1"])])
    budgets: list[schema.Budget] = []
    for precision in PRECISIONS:
        is_reached = values["answer_precision"] >= precision * (1 - SLACK)
        if is_reached.any():  # The lowest such threshold answers the most rows.
            budgets.append({"share": precision, "threshold": float(thresholds[is_reached.argmax()])})
        elif not np.isnan(values["answer_precision"]).all():
            nearest = float(thresholds[np.nanargmax(values["answer_precision"])])
            budgets.append({"share": precision, "threshold": nearest, "missed": True})
    note = "Scores outside 0 to 1 make poor confidences. If they are logits, pass logits=True."
    return Presets(
        "confidence",
        {"right": "Top class right", "wrong": "Top class wrong"},
        ("Answers", "coverage"),
        peak,
        [Jump("Answer all", None), Jump("Peak answer F1", Single(peak)), *_goal_jumps(task)],
        budgets,
        None if are_probabilities(*task.sweep.extent) else note,
    )


@presets_for.register
def _(task: Multilabel, max_stops: int) -> Presets:
    peak = task.counts.peak_f1_threshold
    has_only_costs = task.prices and not has_limits(task.goal)
    per_label = optimum(task if has_only_costs else replace(task, goal=None))
    jumps = [Jump("Peak micro F1", Single(peak)), Jump("Best for each label", per_label.threshold)]
    if has_limits(task.goal):
        threshold, meets_goal = optimum(task)
        if threshold is not None:
            jumps.append(Jump(_goal_title(meets_goal), threshold))
    return Presets("scores", {"tp": "Label applies", "fp": "Label does not"}, None, peak, jumps)


@presets_for.register
def _(task: Regression, max_stops: int) -> Presets:
    jumps = [Jump(f"{share:.0%} of rows", Single(task.tolerance_for_share(share))) for share in TOLERANCE_SHARES]
    halves = {"high": "Too high by", "low": "Too low by"}
    return Presets("tolerance", halves, ("Holds", "within_tolerance"), None, jumps, name="Tolerance")


def _goal_jumps(task: Task) -> list[Jump]:
    """The best threshold for the goal's objective, first without the goal's limits and then within them."""
    jumps = []
    if has_own_objective(task):
        title = "Lowest cost" if task.prices else "Peak F-beta"
        jumps.append(Jump(title, optimum_without_limits(task).threshold, task.objective))
    if has_limits(task.goal):
        threshold, meets_goal = optimum(task)
        jumps.append(Jump(_goal_title(meets_goal), threshold, task.objective, within_goal=True))
    return [jump for jump in jumps if jump.threshold is not None]


def _goal_title(meets_goal: bool) -> str:
    return "Best within goal" if meets_goal else "Nearest to goal"


def _threshold_for_budget(sweep: Sweep, share: float) -> float:
    """The threshold that flags the most rows, but no more than this share of them."""

    def too_low(thresholds: Floats) -> int:
        return int(np.count_nonzero(BINARY["flagged"](sweep.at(thresholds)) > share))

    candidates = [sweep.flag_nothing]
    for scores in (sweep.positives.scores, sweep.negatives.scores):
        # A coarse pass finds the stretch of scores in which the share is crossed, and a fine pass searches it.
        step = math.isqrt(len(scores)) + 1
        start = step * max(too_low(scores[::step]) - 1, 0)
        first = start + too_low(scores[start : start + step])
        candidates.extend(scores[first : first + 1])
    return float(min(candidates))


def _cost_optima(task: Binary, limit: int) -> list[float]:
    """Where a miss costs its row's amount: the thresholds that are cheapest for some cost of a false positive."""
    if "amount_caught" not in task.metric_table:
        return []
    corners = task.sweep.corners
    caught = task.fields_at_each(corners.thresholds, squares=False)["amount_tp"]
    return list(at_even_ranks(corners.thresholds[upper_hull(corners.fp, caught)], limit))
