"""Several models, each at its own threshold, against one goal."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cutline.comparison import paired_tests
from cutline.comparison.difference import Difference, Estimate, difference_between, estimate
from cutline.comparison.differing import count_differing
from cutline.comparison.drops import size_warnings, verdict_on_drops
from cutline.comparison.lead import Lead, find_lead
from cutline.comparison.validation import (
    Chosen,
    check_clusters,
    check_models,
    check_name,
    choose_threshold,
    secondary_table,
)
from cutline.comparison.wording import IN_PYTHON, ComparisonStyle, Conclusion, conclude, group_notes
from cutline.decision.frozen_dict import FrozenDict
from cutline.decision.goals import SLACK, Goal, check_goal, has_limits, limited_metrics_of
from cutline.decision.verdicts import Verdict
from cutline.decision.wording import finding_sentence
from cutline.errors import InputError, input_error, warn, with_context
from cutline.inputs.columns.arrays import Ints
from cutline.inputs.scalars import check_seed, check_share
from cutline.lazy.table import NeedsRows, needs_rows
from cutline.metrics.answers import answer_metrics
from cutline.metrics.metric import Metric
from cutline.metrics.tables import METRICS, find_metric
from cutline.tasks.check import failures, meets_goal
from cutline.tasks.task import Task
from cutline.thresholds.kinds import as_python, to_value


@dataclass(frozen=True, eq=False, repr=False)
class ComparedModels:
    """The implementation of `Comparison`, which documents the public methods. All models share one goal."""

    models: dict[str, Task]
    goal: Goal | None
    baseline: str | None
    primary: str
    secondary: pd.DataFrame
    _chosen: dict[str, Chosen]
    _unpaired: dict[tuple[str, str], str | None] = field(default_factory=dict)
    _estimates: dict[Hashable, Estimate] = field(default_factory=dict)

    def table(self) -> pd.DataFrame:
        return self._table.copy()

    @cached_property
    def _table(self) -> pd.DataFrame:
        models = self.models.values()
        table = pd.DataFrame([task.values(task.threshold) for task in models], self.secondary.index)
        if "coverage" in table:  # A model that cannot abstain has answered every row.
            never_abstains = table["coverage"].isna()
            right = table.loc[never_abstains, "accuracy"].to_numpy()
            for metric in answer_metrics("right", "wrong", "none"):
                table.loc[never_abstains, metric.name] = metric({"right": right, "wrong": 1 - right, "none": 0 * right})
        thresholds = [np.nan if task.threshold is None else to_value(task.threshold) for task in models]
        table.insert(0, "threshold", pd.Series(thresholds, table.index))
        table.insert(1, "chosen", list(self._chosen.values()))
        meets, loss = np.array([meets_goal(task) for task in models]), self.losses(table[self.primary])
        if self.baseline is None:
            beats = _clearly_less(loss, self.losses([task.baseline()[self.primary] for task in models]))
        else:  # Meeting the goal comes first.
            base = list(self.models).index(self.baseline)
            beats = np.where(meets == meets[base], _clearly_less(loss, loss[base]), meets)
        points = np.column_stack([loss, self.secondary.fillna(np.inf).to_numpy(float)])
        # Whether model i beats model j on at least one measure.
        better = _clearly_less(points[:, None], points[None, :]).any(axis=2)
        dominated = (better & ~better.T)[meets].any(axis=0)
        return table.join(self.secondary).assign(meets_goal=meets, beats_baseline=beats, pareto=meets & ~dominated)

    def difference_series(self, first: str, second: str, metric: str | None, level: float, seed: int) -> pd.Series:
        level = check_share(level, "level")
        check_seed(seed)
        found = self.difference(first, second, metric, int(seed))
        name = find_metric(self.primary if metric is None else metric, METRICS, "metric").name
        if name == "cost":
            for text in size_warnings({first: self.models[first], second: self.models[second]}, second, "Compare"):
                warn(text)
        return found.as_series(level, name)

    def difference(self, first: str, second: str, metric: str | None = None, seed: int = 0) -> Difference:
        names = check_name(first, self.models, "first"), check_name(second, self.models, "second")
        a, b = (self.models[name] for name in names)
        for name in names:
            try:
                chosen = find_metric(
                    self.primary if metric is None else metric, self.models[name].metric_table, "metric"
                )
            except InputError as error:
                raise with_context(f"model {name!r}", error) from None
        paired = self.share_rows(first, second)
        if not paired and paired_tests.may_share_lazy_rows(a, b):
            raise needs_rows("models", "pairing two models", "the labels and both models' predictions")
        one, other = (self._estimate(name, chosen.name, seed) for name in names)
        clustered = a.rows.cluster is not None or b.rows.cluster is not None
        found = difference_between(one, other, paired=paired, clustered=clustered)
        if not paired or one.method != "bootstrap":
            return found
        is_picked_again = "picked again" in (one.threshold, other.threshold)
        return found.resting_on(count_differing(a, b, chosen, is_picked_again))

    def _estimate(self, name: str, metric: str, seed: int) -> Estimate:
        if (key := (name, metric, seed)) not in self._estimates:
            self._estimates[key] = estimate(self.models[name], self.models[name].metric_table[metric], seed)
        return self._estimates[key]

    def difference_or_reason(self, first: str, second: str, metric: str | None = None) -> Difference:
        """Like `difference`, but where lazy tables cannot be tested, the result has no interval and says why."""
        try:
            return self.difference(first, second, metric)
        except NeedsRows:
            name = metric or self.primary
            tasks = self.models[first], self.models[second]
            reason = "none: the rows of a lazy table must be collected first"
            a, b = (Estimate(task.values(task.threshold, [name])[name], reason) for task in tasks)
            return difference_between(a, b, paired=False, clustered=False)

    @cached_property
    def lead(self) -> Lead:
        return find_lead(self.table(), self.primary_metric, self.secondary, self.baseline, self.difference_or_reason)

    @property
    def primary_metric(self) -> Metric:
        return next(iter(self.models.values())).metric_table[self.primary]

    def conclusion(self, style: ComparisonStyle = IN_PYTHON) -> Conclusion:
        return conclude(self.models, self.lead, self.primary_metric, self.table(), self.secondary, self.baseline, style)

    def test(self, first: str, second: str, level: float = 0.95, *, label: Any = None) -> "pd.Series[float]":
        a, b = (task if label is None else task.one_vs_rest(label) for task in self._pair(first, second))
        return pd.Series(paired_tests.paired_test(a, b, check_share(level, "level")), dtype=float)

    def disagreements(self, first: str, second: str) -> pd.DataFrame:
        if first == second:
            raise input_error("second", f"got {first!r} twice.", "Name two models.", value=first)
        return paired_tests.disagreeing_rows(dict(zip((first, second), self._pair(first, second), strict=True)))

    def check(self, max_drop: Mapping[str, float]) -> Verdict:
        if self.baseline is None or len(self.models) < 2:
            raise input_error(
                "baseline",
                "max_drop needs a baseline model to compare the others with.",
                "Pass baseline= to compare().",
            )
        picked = [name for name, chosen in self._chosen.items() if chosen in ("best", "nearest miss")]
        models = self.models | {name: replace(self.models[name], explicit_threshold=None) for name in picked}
        notes = [
            f"{name!r} states no threshold, so it is judged at {as_python(models[name].threshold)}"
            f"{models[name].threshold_note}, not at its best."
            for name in picked
        ]
        for name, task in self.models.items():
            if missed := failures(task):
                where = " at every threshold" if self._chosen[name] == "nearest miss" else ""
                reasons = " ".join(map(finding_sentence, missed))
                notes.append(f"{name!r} misses the goal{where}, which max_drop does not check: {reasons}")
        notes += group_notes({name: task for name, task in self.models.items() if meets_goal(task)}, IN_PYTHON)
        judged = replace(self, models=models, _estimates={})
        return verdict_on_drops(models, self.baseline, max_drop, notes, judged.difference_or_reason)

    def __repr__(self) -> str:
        limited = limited_metrics_of(self.goal) if self.goal else []
        shown = [
            "threshold",
            "chosen",
            self.primary,
            *limited,
            *self.secondary.columns,
            *(["meets_goal"] if has_limits(self.goal) else []),
            "beats_baseline",
            "pareto",
        ]
        table = self.table()[list(dict.fromkeys(shown))]
        table = table.assign(threshold=table["threshold"].map(str))  # Rounded, it would flag other rows.
        if self.baseline is None:
            table = table.rename(columns={"beats_baseline": "beats_constant_answer"})
        return "\n".join([table.to_string(), "", *self.conclusion().sentences])

    def at(self, threshold: Any, goal: Goal | None) -> "ComparedModels":
        """Return a copy with another goal. Models without an explicit threshold get their best one for that goal."""
        if threshold is not None:
            raise input_error("threshold", "each model has its own.", "Pass model.at(threshold) to compare().")
        if goal is None:
            return self
        models = {
            name: task if self._chosen[name] == "stated" else replace(task, explicit_threshold=None)
            for name, task in self.models.items()
        }
        return replace(compare_models(models, goal=goal, baseline=self.baseline), secondary=self.secondary)

    def share_rows(self, first: str, second: str) -> bool:
        if (first, second) not in self._unpaired:
            self._unpaired[first, second] = paired_tests.why_unpaired(self.models[first], self.models[second])
        return self._unpaired[first, second] is None

    def only_right(self, first: str, second: str) -> tuple[Ints, Ints]:
        return paired_tests.only_right(*self._pair(first, second))

    def _pair(self, first: str, second: str) -> tuple[Task, Task]:
        pair = (
            self.models[check_name(first, self.models, "first")],
            self.models[check_name(second, self.models, "second")],
        )
        if not self.share_rows(first, second):
            raise InputError(
                f"{first!r} and {second!r} are not on the same rows: {self._unpaired[first, second]}. "
                "Evaluate both on the same rows, in the same order."
            )
        return pair

    def losses(self, values: Any) -> Any:
        """Transform values of the primary metric so that lower is better and undefined is worst."""
        losses = -METRICS[self.primary].merit(np.asarray(values, float))
        return np.where(np.isnan(losses), np.inf, losses)


def compare_models(
    models: Mapping[str, Task],
    *,
    goal: Goal | None = None,
    baseline: str | None = None,
    secondary: Mapping[str, Mapping[str, float]] | None = None,
) -> ComparedModels:
    """Validate the models, and choose the threshold of each."""
    check_models(models)
    check_clusters(models)
    if goal is None:
        goals = {task.goal for task in models.values() if task.goal}
        if len(goals) > 1:
            raise input_error("goal", "the models have different goals.", "Pass the one to compare them by.")
        goal = next(iter(goals), None)
    else:
        check_goal(goal)
    if baseline is not None:
        check_name(baseline, models, "baseline")
    secondary_metrics = secondary_table(models, {} if secondary is None else secondary)
    at_thresholds, chosen = {}, {}
    stated = [task for task in models.values() if task.explicit_threshold is not None]
    leader = stated[0] if stated else models[baseline or next(iter(models))]
    for name, task in models.items():
        try:
            at_thresholds[name], chosen[name] = choose_threshold(task.at(goal=goal), leader)
        except InputError as error:
            raise with_context(f"model {name!r}", error) from None
    shared = set.intersection(*(set(task.metric_table) for task in at_thresholds.values()))
    objective = next(task.objective for task in at_thresholds.values() if task.objective in shared)
    primary = "cost_per_row" if objective == "cost" else objective
    return ComparedModels(FrozenDict(at_thresholds), goal, baseline, primary, secondary_metrics, chosen)


def _clearly_less(values: Any, others: Any) -> Any:
    return (values < others) & ~np.isclose(values, others, SLACK, 0)
