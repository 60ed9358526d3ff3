"""`Evaluation.stability`: repeat the choice of a threshold on resamples, and summarise what they give."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cutline.decision.goals import Goal, has_limits, limited_metrics_of
from cutline.decision.operating_point import Choice, OperatingPoint, choice_of
from cutline.errors import input_error, python_or_cli, warn
from cutline.inputs.columns.arrays import Floats
from cutline.inputs.scalars import check_seed
from cutline.intervals.clusters import count_clusters
from cutline.stability.cells import MAX_STOPS, candidate_stops, merge_errors, merge_rows
from cutline.stability.draws import RESAMPLES, Units, draw_all
from cutline.stability.labels import WHOLE_ROW_METRICS, per_label_trials, shared_trials
from cutline.stability.searches import searched_trials
from cutline.stability.sweeps import ResampledSweep, binary_trials
from cutline.stability.trials import Trials
from cutline.tasks.binary import Binary
from cutline.tasks.classifier import Classifier
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task
from cutline.thresholds.apply import all_values
from cutline.thresholds.kinds import PerGroup, PerLabel, Single, Threshold, to_value

LEVEL = 0.95
SEARCHED_STOPS = 400  # Fewer than for one binary threshold, since each resample is searched on its own.


@dataclass(frozen=True, eq=False)
class Stability:
    metric: str | None  # The one that the threshold was chosen for.
    table: pd.DataFrame
    goal_met: float  # NaN if the goal has no limits.


def stability_table(task: Task, metric: str | None, goal: Goal | None, seed: int) -> pd.DataFrame:
    check_seed(seed)
    if task.labels:
        task.require_scores("stability")
    choice = own_choice(task) if metric is None and goal is None else None
    if choice is None:
        point = task.best(metric, goal)
        choice = choice_of(point)
        assert choice is not None
        is_unasked = metric is None and goal is None and task.explicit_threshold is not None
        if is_unasked and point.threshold != to_value(task.threshold):
            warn(
                f"stability repeats the search of best(), which finds {point.threshold!r}, and not this evaluation's "
                f"threshold, {to_value(task.threshold)!r}. For the uncertainty at a fixed threshold, call intervals()."
            )
        task = task.without_goal_at(point)
    found = repeat(task, choice, int(seed))
    table = found.table.copy()
    table.attrs["goal_met"] = found.goal_met
    return table


def own_choice(task: Task) -> Choice | None:
    """How `best` chose the task's threshold, if it did so on just these rows."""
    point = task.explicit_threshold
    if not isinstance(point, OperatingPoint) or not task.is_tuned or not task.measures_as(point):
        return None
    return choice_of(point)


def repeat(task: Task, choice: Choice, seed: int) -> Stability:
    """Repeat the choice that gave the task's threshold."""
    threshold = task.threshold
    goal = choice.goal
    if isinstance(threshold, PerLabel):  # The limits are those of each label, which the whole task cannot hold.
        goal = Goal(costs=goal.costs) if goal and goal.costs else None
    task = replace(task, goal=None).at(threshold, goal)
    key = (threshold, choice.metric, repr(choice.goal), seed)
    return task.cached_at("stability", key, lambda: _summary(task, choice, _trials(task, choice, seed)))


def limits_groups(goal: Goal | None) -> bool:
    return goal is not None and (goal.each == "group" or bool(goal.max_gap))


def is_plain(goal: Goal | None, task: Task) -> bool:
    """Whether the goal can be judged by the counts of all rows together."""
    return goal is None or not (goal.each or goal.max_gap or (goal.confidence and task.rows.cluster is not None))


def _trials(task: Task, choice: Choice, seed: int) -> Trials:
    rows, threshold, chosen = task.rows, task.threshold, all_values(task.threshold)
    if (rows.size if rows.cluster is None else count_clusters(rows.cluster)) < 2:
        unit = "row" if rows.cluster is None else "cluster"
        raise input_error("stability", f"one {unit} cannot be resampled.", f"Pass more {unit}s.")
    if isinstance(task, Multilabel):
        _check_multilabel(task, choice)
        if isinstance(threshold, PerLabel):
            return per_label_trials(task, choice.metric, choice.goal, chosen, seed)
        return shared_trials(task, str(choice.metric), chosen[0], seed)
    units = None if rows.cluster is None else Units.of(rows, seed)
    is_quick = isinstance(task, Binary) and isinstance(threshold, Single) and is_plain(task.goal, task)
    stops = candidate_stops(task.sweep, chosen, MAX_STOPS if is_quick else SEARCHED_STOPS)
    with_groups = limits_groups(task.goal) or isinstance(threshold, PerGroup)
    if isinstance(task, Regression):
        return searched_trials(task, choice.metric, merge_errors(task, stops, with_groups=with_groups), units, seed)
    assert isinstance(task, Classifier)
    merged = merge_rows(task, stops, with_groups=with_groups, by_row=units is not None)
    if not (is_quick and isinstance(task, Binary)):
        return searched_trials(task, choice.metric, merged, units, seed)
    stops = np.append(stops, task.sweep.flag_nothing)
    sweep = ResampledSweep(task, merged.cells, stops, draw_all(merged, rows, units, seed))
    return binary_trials(sweep, str(choice.metric))


def _check_multilabel(task: Multilabel, choice: Choice) -> None:
    goal = choice.goal
    one_label = python_or_cli(", or call .one_vs_rest(label) first.", ".")
    for name in [choice.metric, *limited_metrics_of(goal)]:
        if name in WHOLE_ROW_METRICS:
            fix = "Choose the threshold by a metric of the labels, such as f1_micro."
            task.refuse("stability", f"is resampled label by label, which does not give {name}", fix)
    if limits_groups(goal):
        task.refuse("stability", "is not resampled by group", "Leave out the limits on groups" + one_label)
    if goal and goal.confidence and task.rows.cluster is not None:
        task.refuse("stability", "has no bounds for resampled clusters", "Leave out the confidence" + one_label)


def _summary(task: Task, choice: Choice, trials: Trials) -> Stability:
    if len(trials.met) < RESAMPLES // 10:
        problem = "nearly all resamples of these few rows allow no choice, or leave no row out."
        raise input_error("stability", problem, "Pass more rows.")
    lines = {
        name: (value, *_percentiles(draws, [(1 - LEVEL) / 2, (1 + LEVEL) / 2, 0.5]))
        for name, value, draws in zip(
            threshold_names(task.threshold), all_values(task.threshold), trials.thresholds.T, strict=True
        )
    }
    for name, value in task.values(task.threshold, trials.values).items():
        draws = trials.values[name]
        defined = draws[~np.isnan(draws)]
        expected = trials.pooled.get(name, defined.mean() if len(defined) else math.nan)
        lines[name] = (value, *_percentiles(defined, [(1 - LEVEL) / 2, (1 + LEVEL) / 2]), expected)
    table = pd.DataFrame(lines.values(), pd.Index(list(lines), name="metric"), ["value", "low", "high", "expected"])
    return Stability(choice.metric, table, float(trials.met.mean()) if has_limits(choice.goal) else math.nan)


def _percentiles(draws: Floats, shares: list[float]) -> list[float]:
    """Each is one of the draws, so an infinite ratio needs no arithmetic, and a threshold is one that was chosen."""
    return np.quantile(draws, shares, method="nearest").tolist() if len(draws) else [math.nan] * len(shares)


def threshold_names(threshold: Threshold) -> list[str]:
    """The table's name for each of the threshold's numbers."""
    value = to_value(threshold)
    if isinstance(value, dict):
        return [f"threshold[{key}]" for key in value]
    return ["threshold_low", "threshold_high"] if isinstance(value, tuple) else ["threshold"]
