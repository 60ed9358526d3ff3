"""Choose one threshold for each group or class, where a limit on all rows together ties the choices to each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from cutline.decision.gaps import gap_of
from cutline.decision.goals import WHOLE_ONLY, Requirement, gap_requirements_of, requirements_of, two_sided_level_of
from cutline.decision.search import COST_SCALE, SHORTFALL_TOLERANCE
from cutline.errors import Message, input_error, warn
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.intervals.wilson import z_for
from cutline.metrics.metric import Metric
from cutline.metrics.peak_f1_and_equal_error import last_best
from cutline.tasks.task import Task

MAX_COMBINATIONS = 50_000  # Up to this many, every combination of the parts' thresholds is tried.
MAX_OPTIONS = 2_000  # Beyond that, this many are kept of each part, and of the combinations so far.
MAX_WINDOWS = 4_000
# The fields that add up over the parts, beside their sums of squares.
SUMS = ("tp", "fp", "fn", "tn", "right", "wrong", "unanswered", "cost", "amount_tp")
ROW_COSTS = ("row_cost_positives", "row_cost_negatives")


@dataclass(frozen=True, eq=False)
class PartThresholds:
    """The thresholds that meet one part's own limits or, if none does, those that come closest."""

    part: Task
    thresholds: Floats
    merit: Floats  # The part's metric, where higher is better.
    meets_limits: bool
    scale: float = 0  # The size of the merit's rounding error, for `last_best`.

    @classmethod
    def within_limits(
        cls, part: Task, thresholds: Floats, metric: Metric, measured: Task, shortfall: Floats
    ) -> "PartThresholds":
        values = measured.values_at_each([metric.name], thresholds)[metric.name]
        scale = np.abs(values).max() * COST_SCALE if metric.needs == "costs" else 0
        nearest = shortfall <= shortfall.min() * (1 + SHORTFALL_TOLERANCE)
        return cls(part, thresholds[nearest], metric.merit(values[nearest]), not shortfall.min(), scale)

    def best(self, among: Ints) -> int:
        """The best of these positions. A tie goes to the highest threshold."""
        found = last_best(self.merit[among], self.scale)
        return int(among[-1 if found is None else found])

    def values(self, name: str) -> Floats:
        found: Floats = self.part.values_at_each([name], self.thresholds)[name]
        return found


def choose(task: Task, metric: Metric, parts: Sequence[PartThresholds]) -> list[float]:
    """Each part's own best threshold, unless those together miss a review budget, a total cost or a `max_gap`.

    Then it is the combination that is best for all rows together, of those that meet every limit.
    """
    picks = np.array([[part.best(np.arange(len(part.thresholds))) for part in parts]], np.intp)
    limits = [limit for limit in requirements_of(task.goal) if limit.metric in WHOLE_ONLY]
    gaps = [
        limit for limit in gap_requirements_of(task.goal) if task.rows.binary and _depends_on_threshold(task, limit)
    ]
    if (limits or gaps) and _shortfalls(task, parts, picks, limits, gaps)[0]:
        others, is_exact = _combinations(metric, parts, limits, gaps)
        picks = np.vstack([picks, others])
        shortfall = _shortfalls(task, parts, picks, limits, gaps)
        picks = picks[shortfall <= shortfall.min() * (1 + SHORTFALL_TOLERANCE)]
        picks = picks[np.lexsort(picks.T[::-1])]
        best = last_best(_merit(task, metric, parts, picks))
        picks = picks[[-1 if best is None else best]]
        if not is_exact:
            warn("There are too many combinations of thresholds to try them all. A slightly better one may exist.")
    return [float(part.thresholds[pick]) for part, pick in zip(parts, picks[0], strict=True)]


def _depends_on_threshold(task: Task, limit: Requirement) -> bool:
    return limit.metric in task.threshold_metrics


def _fields(task: Task, parts: Sequence[PartThresholds], picks: Ints) -> dict[str, Any]:
    """The fields of all rows together, for each row of `picks`."""
    # The counts start from those of flagging nothing, which include the rows that are in no part.
    nothing = np.array([np.inf])
    fields = task.fields_at_each(nothing)
    names = [name for name in fields if name.removesuffix("2") in (*SUMS, *ROW_COSTS)]
    for part, own in zip(parts, picks.T, strict=True):
        chosen, before = part.part.fields_at_each(part.thresholds[own]), part.part.fields_at_each(nothing)
        fields |= {name: fields[name] + (chosen[name] - before[name]) for name in names}
    return fields


def _merit(task: Task, metric: Metric, parts: Sequence[PartThresholds], picks: Ints) -> Any:
    if task.rows.binary or metric.name in task.metric_table:
        return metric.merit(metric(_fields(task, parts, picks)))
    return sum(np.nan_to_num(part.merit[own]) for part, own in zip(parts, picks.T, strict=True))  # A macro average.


def _shortfalls(
    task: Task, parts: Sequence[PartThresholds], picks: Ints, limits: list[Requirement], gaps: list[Requirement]
) -> Floats:
    fields, level, total = _fields(task, parts, picks), two_sided_level_of(task.goal), np.zeros(len(picks))
    for limit in limits:
        metric = task.metric_table[limit.metric]
        has_bound = level is not None and metric.bounds
        if has_bound and task.rows.cluster is not None:  # A cluster can span parts, so its products do not add up.
            problem = f"with clusters, {limit.metric} has no bound that can be computed for every set of thresholds."
            fix = Message("Choose the thresholds without {confidence:name}, and then check them with that.")
            raise input_error("confidence", problem, fix)
        total += limit.shortfall(
            limit.worse(*metric.interval(fields, z_for(level))) if level and has_bound else metric(fields)
        )
    for limit in gaps:
        values = [part.values(limit.metric)[own] for part, own in zip(parts, picks.T, strict=True)]
        total += limit.shortfall(gap_of(np.array(values)))
    return total


def _combinations(
    metric: Metric, parts: Sequence[PartThresholds], limits: list[Requirement], gaps: list[Requirement]
) -> tuple[Ints, bool]:
    """The combinations that are worth trying, one in each row, and whether the best is sure to be among them."""
    sizes = [len(part.thresholds) for part in parts]
    if np.prod(sizes, dtype=float) <= MAX_COMBINATIONS:
        return np.array(list(product(*map(range, sizes)))), True
    if gaps:
        return np.array(list(_within_gaps(parts, gaps)), np.intp).reshape(-1, len(parts)), False
    limit = min(limits, key=lambda limit: limit.metric != "flagged")
    picks, is_complete = _efficient(metric, parts, limit)
    return picks, is_complete and [(one.metric, one.rule) for one in limits] == [("flagged", "at_most")]


def _efficient(metric: Metric, parts: Sequence[PartThresholds], limit: Requirement) -> tuple[Ints, bool]:
    """The combinations that no other beats on both what they spend of the limit and what they gain.

    Of two that flag equally many rows, the one with more true positives is the better by every binary metric.
    """
    picks, spent, gained, is_complete = np.zeros((1, 0), np.intp), np.zeros(1), np.zeros(1), True
    sign, budget = (1 if limit.rule == "at_most" else -1), np.inf
    if (limit.metric, sign) == ("flagged", 1):
        budget = limit.value * sum(_total(part.part) for part in parts) * (1 + 1e-9)
    for part in parts:
        fields = part.part.fields_at_each(part.thresholds)
        cost = sign * (fields["tp"] + fields["fp"] if limit.metric == "flagged" else part.values("cost"))
        gain = _gain(metric, part, fields)
        own, kept_own = _frontier(cost, gain, budget)
        spent, gained = np.add.outer(spent, cost[own]).ravel(), np.add.outer(gained, gain[own]).ravel()
        kept, kept_all = _frontier(spent, gained, budget)
        picks = np.column_stack([picks[kept // len(own)], own[kept % len(own)]])
        spent, gained, is_complete = spent[kept], gained[kept], is_complete and kept_own and kept_all
    return picks, is_complete


def _total(part: Task) -> float:
    return float(part.sweep.positives.total + part.sweep.negatives.total)


def _gain(metric: Metric, part: PartThresholds, fields: dict[str, Any]) -> Any:
    """A quantity that adds up over the parts, and with which the metric of all rows improves."""
    if metric.needs == "costs":
        return -part.values("cost")
    if metric.name == "coverage":
        return fields["right"] + fields["wrong"]
    return fields["amount_tp" if metric.needs == "amounts" else "tp" if "tp" in fields else "right"]


def _frontier(spent: Floats, gained: Floats, budget: float) -> tuple[Ints, bool]:
    """The positions that gain more than any that spend less, and whether there are few enough to keep them all."""
    affordable = np.flatnonzero(spent <= max(budget, spent.min()))
    order = affordable[np.lexsort([-gained[affordable], spent[affordable]])]
    best_so_far = np.maximum.accumulate(gained[order])
    found = order[np.append(True, best_so_far[1:] > best_so_far[:-1])]
    return _thinned(found, MAX_OPTIONS), len(found) <= MAX_OPTIONS


def _thinned(values: Any, most: int) -> Any:
    return values[np.linspace(0, len(values) - 1, min(len(values), most)).round().astype(np.intp)]


def _within_gaps(parts: Sequence[PartThresholds], gaps: list[Requirement]) -> Iterator[list[int]]:
    """For each range that is as wide as the gap may be, each group's best threshold with a value in that range."""
    options = [_thinned(np.arange(len(part.thresholds)), MAX_OPTIONS) for part in parts]
    values = [
        np.array([part.values(gap.metric)[own] for gap in gaps]) for part, own in zip(parts, options, strict=True)
    ]
    widths = np.array([[gap.value] for gap in gaps])
    most = int(min(MAX_WINDOWS, 10 * MAX_WINDOWS / len(parts)) ** (1 / len(gaps)))
    floors = [_thinned(np.unique(row[~np.isnan(row)]), most) for row in np.hstack(values)]
    for floor in product(*floors):
        low = np.array(floor)[:, None]
        # A group without a value in the range takes its nearest. One whose value is undefined is free.
        distances = [np.nan_to_num(np.maximum(low - own, own - low - widths)).clip(0).sum(axis=0) for own in values]
        yield [
            part.best(own[distance == distance.min()])
            for part, own, distance in zip(parts, options, distances, strict=True)
        ]
