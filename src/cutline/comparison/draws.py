"""A model's metric in each resample of its rows. A threshold that was picked on those rows is picked again in each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np

from cutline.comparison.resamples import Resamples, holds_counts, resamples_of
from cutline.comparison.shortfalls import limits_groups, shortfall_in_resamples
from cutline.comparison.tallies import Tallies, multilabel_values, needs_each_class, needs_whole_rows, tally
from cutline.counts.cells import Cells
from cutline.counts.sweep import Sweep
from cutline.decision.goals import Goal, cost_columns_of
from cutline.decision.operating_point import OperatingPoint, choice_of
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.metrics.metric import Metric
from cutline.tasks.binary import Binary
from cutline.tasks.binary_curve import curve_metrics_of
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task
from cutline.thresholds.apply import label_thresholds
from cutline.thresholds.kinds import PerLabel, Single

CANDIDATES = 240  # The thresholds among which a resample picks.
FEWEST_CANDIDATES = 12
MOST_COLUMNS = 6_000  # With many classes there are fewer candidates, so that their product stays near this.
MOST_COUNTED_CLASSES = 5  # Counts are resampled by cell and candidate, which is too slow for more classes.
BATCH = 200_000  # The number of counts of each kind that are in memory at once.
# What the resamples do with a threshold that was picked on these rows.
Picked: TypeAlias = Literal["picked again", "held fixed"]


@dataclass(frozen=True, eq=False)
class Draws:
    values: Floats  # The first is that of the original rows.
    units: float  # The number of independent rows or clusters.
    threshold: Picked | None = None


def draws_of(task: Task, metric: Metric, seed: int) -> Draws | None:
    """None for a task that holds only counts, unless its threshold is picked again."""

    def resample(candidates: Floats | None) -> Resamples:
        return resamples_of(task, candidates, seed)

    is_picked = task.is_tuned and not task.shares_threshold
    if holds_counts(task):
        # Amounts vary within a bin of scores, which resampling the bins would miss.
        has_amounts = metric.needs in ("costs", "amounts") and cost_columns_of(task.goal)
        is_small = len(task.labels) <= MOST_COUNTED_CLASSES
        is_repeatable = is_picked and metric.formula and is_small and not has_amounts
        return _picked_again(task, metric, resample) if is_repeatable else None
    if isinstance(task, Regression) and metric.name == "median_ae":
        return _median_error(task, resample(None))
    if isinstance(task, Binary) and not metric.formula:
        return _curve_metric(task, metric, resample)
    if is_picked and (draws := _picked_again(task, metric, resample)):
        return draws
    resamples = resample(None)
    tallies = tally(task, [metric.name], resamples.bundles, None)
    values = [tallies.metrics(times)[metric.name][:, 0] for times in _batches(resamples.times, tallies)]
    return Draws(np.concatenate(values), resamples.units, "held fixed" if is_picked else None)


def _picked_again(task: Task, metric: Metric, resample: Callable[[Floats | None], Resamples]) -> Draws | None:
    """None if the search that found the threshold cannot be repeated."""
    point, threshold = task.explicit_threshold, task.threshold
    if not isinstance(point, OperatingPoint):
        return None
    choice = choice_of(point)  # The threshold may have been picked under another goal than the comparison's.
    searched = task if choice is None or choice.goal == task.goal else replace(task, goal=choice.goal)
    if isinstance(task, Multilabel) and isinstance(threshold, PerLabel):
        name = point.metric.removesuffix("_macro")
        return _picked_for_each_label(task, metric, name, searched.goal, resample(None))
    objective = searched.metric_table.get("f1" if point.metric == "peak_f1" else point.metric)
    if not isinstance(threshold, Single) or objective is None or not objective.formula:
        return None
    limited = [name for name in searched.limited_metrics if name in searched.metric_table]
    by_class = needs_each_class(task, [metric.name]) or needs_each_class(searched, [objective.name, *limited])
    groups = len(task.parts("group")) if limits_groups(searched) else 1
    candidates = _candidates(
        task.sweep, threshold.value, _candidate_count(groups * (len(task.labels) if by_class else 1))
    )
    resamples = resample(candidates)
    merits = tally(searched, [objective.name], resamples.bundles, candidates)
    is_objective = searched is task and metric is objective
    tallies = merits if is_objective else tally(task, [metric.name], resamples.bundles, candidates)
    shortfall = shortfall_in_resamples(searched, resamples, candidates)
    picked: list[Floats] = []
    for times in _batches(resamples.times, tallies, merits):
        values = merits.metrics(times)[objective.name]
        best = _are_best(values, objective, shortfall(times))
        if not picked and not best[0, candidates.searchsorted(threshold.value)]:
            return None
        picked.append(_at(values if is_objective else tallies.metrics(times)[metric.name], _last(best)))
    return Draws(np.concatenate(picked), resamples.units, "picked again")


def _picked_for_each_label(
    task: Multilabel, metric: Metric, name: str, goal: Goal | None, resamples: Resamples
) -> Draws | None:
    thresholds, times = label_thresholds(task.threshold, len(task.labels)), resamples.times
    assert thresholds is not None
    if needs_whole_rows(task, [metric.name]):
        return None
    goal = Goal(costs=goal.costs) if goal and goal.costs else None
    cells: dict[str, list[Floats]] = {"tp": [], "fp": [], "fn": []}
    for code, threshold in enumerate(thresholds):
        label = replace(task.counts.binary(code), goal=goal)
        objective = label.metric_table.get(name)
        if objective is None or not objective.formula:
            return None
        candidates = np.array([threshold])
        if label.sweep.positives.total:
            candidates = _candidates(label.sweep, threshold, _candidate_count(4 * len(thresholds)))
        tallies = tally(label, [name], resamples.bundles, candidates)
        sums = tallies.resampled(times)
        best = _are_best(tallies.values(sums)[name], objective)
        if not best[0, candidates.searchsorted(threshold)]:
            return None
        for cell, found in cells.items():
            found.append(_at(sums[cell], _last(best)))
    total = times @ resamples.bundles.sum(task.rows.weight)[:, 0]
    sums = {cell: np.column_stack(found) for cell, found in cells.items()} | {"total": total}
    return Draws(multilabel_values(task, [metric.name], sums)[metric.name], resamples.units, "picked again")


def _are_best(values: Floats, objective: Metric, shortfall: Any = 0.0) -> Any:
    """In each resample, the candidates that are best among those that meet the goal, or else come closest."""
    merit = np.nan_to_num(objective.merit(values), nan=-1e300, posinf=1e299, neginf=-1e299)
    if np.ndim(shortfall):
        merit = np.where(shortfall <= shortfall.min(axis=1, keepdims=True) * (1 + 1e-9), merit, -np.inf)
    best = merit.max(axis=1, keepdims=True)
    return merit >= best - 1e-11 * abs(best)


def _last(best: Any) -> Ints:
    """A tie goes to the highest threshold."""
    return np.asarray(best.shape[1] - 1 - best[:, ::-1].argmax(axis=1))


def _at(values: Floats, columns: Ints) -> Floats:
    return np.asarray(values[np.arange(len(values)), columns])


def _curve_metric(task: Binary, metric: Metric, resample: Callable[[Floats | None], Resamples]) -> Draws:
    sweep = task.sweep
    centres = [np.inf, task.score_curve.peak_f1_threshold]  # The highest scores matter most to average precision.
    candidates = np.unique(np.concatenate([_candidates(sweep, centre, CANDIDATES) for centre in centres]))
    resamples = resample(candidates)
    tallies = tally(task.without_zone, (), resamples.bundles, candidates)
    values = []
    for times in _batches(resamples.times, tallies):
        sums = tallies.resampled(times)
        tp, fp = sums["tp"][:, ::-1], sums["fp"][:, ::-1]
        with np.errstate(divide="ignore", invalid="ignore"):
            if task.projected_prevalence:
                tp, fp = tp * sweep.positives.total / tp[:, -1:], fp * sweep.negatives.total / fp[:, -1:]
            values.append(curve_metrics_of(Cells(tp, fp, tp[:, -1:] - tp, fp[:, -1:] - fp))[metric.name])
    return Draws(np.concatenate(values), resamples.units)


def _median_error(task: Regression, resamples: Resamples) -> Draws:
    errors = task.errors
    candidates = _scores_around(errors.ranked.scores, errors.metrics["median_ae"], CANDIDATES)
    counts = resamples.bundles.sum(task.rows.weight, candidates.searchsorted(errors.absolute), len(candidates))
    within = (resamples.times @ counts).cumsum(axis=1)
    # If half of the weight ends exactly at a row, the median is the mean of that row and the next.
    ends = [candidates[(within >= within[:, -1:] * (0.5 + slack)).argmax(axis=1)] for slack in (-1e-12, 1e-12)]
    return Draws(np.mean(ends, axis=0), resamples.units)


def _candidate_count(classes: int) -> int:
    return int(np.clip(MOST_COLUMNS // classes, FEWEST_CANDIDATES, CANDIDATES))


def _candidates(sweep: Sweep, centre: float, most: int) -> Floats:
    """About `most` thresholds, from the lowest score to the one that flags nothing. They include `centre`."""
    sides = [_scores_around(side.scores, centre, most // 2) for side in (sweep.positives, sweep.negatives)]
    return np.unique(np.concatenate([*sides, [min(centre, sweep.flag_nothing), sweep.flag_nothing]]))


def _scores_around(scores: Floats, centre: float, most: int) -> Floats:
    """Some of the sorted scores: every one near `centre`, and fewer with distance, where a resample rarely picks."""
    if len(scores) <= most:
        return np.unique(scores)
    steps = np.geomspace(1, len(scores), max(most * 2 // 5, 2)).round()
    ranks = scores.searchsorted(centre) + np.concatenate([-steps, steps - 1])
    ranks = np.concatenate([ranks, np.linspace(0, len(scores) - 1, max(most // 5, 2))])
    return np.unique(scores[ranks.clip(0, len(scores) - 1).astype(np.intp)])


def _batches(times: Floats, *tallies: Tallies) -> Iterator[Floats]:
    size = max(BATCH // max(sums[0].size for own in tallies for sums in own.by_bundle.values()), 100)
    for start in range(0, len(times), size):
        yield times[start : start + size]
