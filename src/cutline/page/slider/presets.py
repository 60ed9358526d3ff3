"""What is particular to each task's slider: what it parts, and the thresholds worth a jump."""

from bisect import bisect_left
from dataclasses import dataclass, field, replace
from functools import singledispatch
from typing import Any

from cutline.counts.sweep import Sweep
from cutline.decision.goals import SLACK
from cutline.inputs.probabilities import are_probabilities
from cutline.metrics.binary import BINARY
from cutline.metrics.optima import equal_error_threshold, last_best
from cutline.page.goal import best, goal_jumps
from cutline.page.slider.axis import at_even_ranks
from cutline.page.slider.stops import hull
from cutline.tasks.binary import Binary
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.thresholds.kinds import Single

REVIEW_SHARES = (0.01, 0.02, 0.05, 0.1, 0.2)
PRECISIONS = (0.8, 0.9, 0.95, 0.99, 0.999)


@dataclass(frozen=True)
class Presets:
    chart: str  # The histogram's spec.
    halves: dict[str, str]  # The name of each half of it, by the field that counts it from a threshold up.
    aside: tuple[str, str] | None  # A verb, and the metric that is its share of the rows.
    peak: float | None
    jumps: list[dict[str, Any]]
    budgets: list[dict[str, float]] = field(default_factory=list)
    note: str | None = None
    name: str = "Threshold"
    others: Any = ()  # More thresholds that must be stops.


@singledispatch
def presets(task: Any, most: int) -> Presets:
    """`most` is about how many stops there will be."""
    raise TypeError(type(task))


@presets.register
def _(task: Binary, most: int) -> Presets:
    sweep, peak = task.sweep, task.score_curve.peak_f1_threshold
    halves = {"tp": f"Actually {task.labels[0]}", "fp": f"Actually {task.labels[1]}"}
    if task.has_zone:
        return Presets("zone", halves, ("Decides", "coverage"), peak, [])
    jumps: list[dict[str, Any]] = [{"title": "Peak F1", "threshold": Single(peak)}]
    if (equal := equal_error_threshold(sweep)) is not None:
        jumps.append({"title": "Equal error", "threshold": Single(equal)})
    budgets = [{"share": share, "threshold": _lowest_within(sweep, share)} for share in REVIEW_SHARES]
    others = _amount_hull(task, most // 8)
    return Presets("scores", halves, ("Flags", "flagged"), peak, jumps + goal_jumps(task), budgets, others=others)


@presets.register
def _(task: Multiclass, most: int) -> Presets:
    thresholds = task.sweep.thresholds()
    values = task.values_at_each(["answer_f1", "answer_precision"], thresholds)
    peak = float(thresholds[last_best(values["answer_f1"])])
    jumps: list[dict[str, Any]] = [
        {"title": "Answer all", "threshold": None},
        {"title": "Peak answer F1", "threshold": Single(peak)},
    ]
    budgets = []
    for share in PRECISIONS:
        if (met := values["answer_precision"] >= share * (1 - SLACK)).any():  # The lowest answers the most rows.
            budgets.append({"share": share, "threshold": float(thresholds[met.argmax()])})
    note = "Scores outside 0 to 1 make poor confidences. If they are logits, pass logits=True."
    halves = {"right": "Top class right", "wrong": "Top class wrong"}
    return Presets(
        "confidence",
        halves,
        ("Answers", "coverage"),
        peak,
        jumps + goal_jumps(task),
        budgets,
        None if are_probabilities(*task.sweep.extent) else note,
    )


@presets.register
def _(task: Multilabel, most: int) -> Presets:
    free, peak = replace(task, goal=None), task.counts.peak_f1_threshold
    jumps: list[dict[str, Any]] = [
        {"title": "Peak micro F1", "threshold": Single(peak)},
        {
            "title": "Best for each label",
            "threshold": best(task if task.prices and not task.limited_metrics else free)[0],
        },
    ]
    if task.limited_metrics and (found := best(task))[0] is not None:
        jumps.append({"title": "Best within goal" if found[1] else "Nearest to goal", "threshold": found[0]})
    return Presets("scores", {"tp": "Label applies", "fp": "Label does not"}, None, peak, jumps)


@presets.register
def _(task: Regression, most: int) -> Presets:
    jumps = [
        {"title": f"{share:.0%} of rows", "threshold": Single(task.tolerance_for_share(share))}
        for share in (0.5, 0.9, 0.99)
    ]
    halves = {"high": "Too high by", "low": "Too low by"}
    return Presets("tolerance", halves, ("Holds", "within_tolerance"), None, jumps, name="Tolerance")


def _lowest_within(sweep: Sweep, share: float) -> float:
    """The threshold that flags the most rows, but no more than this share of them."""
    found = [sweep.flag_nothing]
    for scores in (sweep.positives.scores, sweep.negatives.scores):
        first = bisect_left(scores, True, key=lambda score: bool(BINARY["flagged"](sweep.at(score)) <= share))
        found.extend(scores[first : first + 1])
    return float(min(found))


def _amount_hull(task: Binary, most: int) -> Any:
    """Where a miss costs its amount, the thresholds at which some price of a false positive costs least."""
    if "amount_caught" not in task.metric_table:
        return []
    corners = task.sweep.corners
    caught = task.fields_at_each(corners.thresholds, squares=False)["amount_tp"]
    return at_even_ranks(corners.thresholds[hull(corners.fp, caught)], most)
