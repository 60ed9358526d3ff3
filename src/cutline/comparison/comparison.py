"""Several models, each at its own threshold, against one goal."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from cutline.comparison import paired
from cutline.comparison.drops import verdict_on_drops
from cutline.comparison.validation import OWN_COLUMNS, Chosen, check_models, check_name, place, secondary_table
from cutline.decision.frozen import FrozenDict
from cutline.decision.goals import SLACK, Goal, check_goal
from cutline.decision.verdicts import Verdict, failures, meets_goal
from cutline.errors import InputError
from cutline.inputs.columns.arrays import Ints
from cutline.inputs.scalars import check_share
from cutline.metrics.answers import answer_metrics
from cutline.metrics.tables import METRICS
from cutline.progress import shows_progress
from cutline.tasks.evaluation import Evaluation


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` returns.

    Attributes:
        models: The evaluations by name, each at its threshold and with the goal.
        goal: The goal for all, or None.
        baseline: The name of the model to beat, or None.
        primary: The metric that ranks the models: the cost per row if there are costs, else an F score, the
            coverage or the MAE.
        secondary: What each model takes to run, one row for each. Lower is better.

    >>> import cutline as cl
    >>> a, b = cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]), cl.evaluate([0, 1, 0, 1], predicted=[0, 1, 0, 0])
    >>> c = cl.compare({"a": a, "b": b}, baseline="b", secondary={"a": {"watts": 5}})
    >>> c.models["a"].threshold, c.goal, c.baseline, c.primary, list(c.secondary)
    (0.6, None, 'b', 'f1', ['watts'])
    """

    models: dict[str, Evaluation]
    goal: Goal | None
    baseline: str | None
    primary: str
    secondary: pd.DataFrame
    _chosen: dict[str, Chosen]
    _unpaired: dict[tuple[str, str], str | None] = field(default_factory=dict)

    @shows_progress
    def table(self) -> pd.DataFrame:
        """One row for each model: its threshold, metrics, secondary metrics and three judgements.

        `chosen`: the threshold is "stated", the "best", the "nearest miss", a "shared" tolerance, or there is "none".
        `beats_baseline`: it does better than the baseline model, or than the best constant answer if none was named.
        `pareto`: it meets the goal, and no other that does is as good on the primary and every secondary metric, and
        better on one.

        >>> import cutline as cl
        >>> ev = cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9])
        >>> cl.compare({"loose": ev.at(0.5), "strict": ev.at(0.9)}).table()["pareto"].to_dict()
        {'loose': True, 'strict': False}
        """
        models = self.models.values()
        table = pd.DataFrame([ev.values(ev.threshold) for ev in models], self.secondary.index)
        if "coverage" in table:  # A model that cannot withhold an answer has answered every row.
            always = table["coverage"].isna()
            right = table.loc[always, "accuracy"].to_numpy()
            for metric in answer_metrics("right", "wrong", "none"):
                table.loc[always, metric.name] = metric({"right": right, "wrong": 1 - right, "none": 0 * right})
        thresholds = [np.nan if ev.threshold is None else ev.threshold for ev in models]
        table.insert(0, "threshold", pd.Series(thresholds, table.index))
        table.insert(1, "chosen", list(self._chosen.values()))
        meets, loss = np.array([meets_goal(ev) for ev in models]), self._losses(table[self.primary])
        if self.baseline is None:
            beats = _under(loss, self._losses([ev.baseline()[self.primary] for ev in models]))
        else:  # Meeting the goal comes first.
            base = list(self.models).index(self.baseline)
            beats = np.where(meets == meets[base], _under(loss, loss[base]), meets)
        points = np.column_stack([loss, self.secondary.fillna(np.inf).to_numpy(float)])
        better = _under(points[:, None], points[None, :]).any(axis=2)  # The row's model beats the column's somewhere.
        dominated = (better & ~better.T)[meets].any(axis=0)
        return table.join(self.secondary).assign(meets_goal=meets, beats_baseline=beats, pareto=meets & ~dominated)

    @shows_progress
    def test(self, first: str, second: str, level: float = 0.95, *, label: Any = None) -> "pd.Series[float]":
        """Whether two models differ on the same rows: DeLong's test of their AUCs, and McNemar's of their answers.

        The difference is the first's AUC minus the second's; with several classes, that of the macro AUCs. `label`
        tests one class or label against the rest. Regression gives `mae_difference`, and counts a row within
        tolerance as right.

        >>> import cutline as cl
        >>> y = [0, 0, 1, 1]
        >>> c = cl.compare({"a": cl.evaluate(y, [0.1, 0.2, 0.8, 0.9]), "b": cl.evaluate(y, [0.1, 0.6, 0.4, 0.9])})
        >>> float(c.test("a", "b")["auc_difference"])
        0.25
        """
        a, b = (ev if label is None else ev.one_vs_rest(label) for ev in self._pair(first, second))
        return pd.Series(paired.paired_test(a, b, check_share(level, "level")), dtype=float)

    @shows_progress
    def disagreements(self, first: str, second: str) -> pd.DataFrame:
        """The rows that one model gets right and the other wrong, under their own index. `right` names the model.

        >>> import cutline as cl
        >>> a, b = cl.evaluate([0, 1, 1], predicted=[0, 1, 0]), cl.evaluate([0, 1, 1], predicted=[1, 1, 1])
        >>> cl.compare({"a": a, "b": b}).disagreements("a", "b")["right"].to_dict()
        {0: 'a', 2: 'b'}
        """
        if first == second:
            raise InputError(f"second: got {first!r} twice. Name two models.")
        return paired.disagreeing_rows(dict(zip((first, second), self._pair(first, second), strict=True)))

    @shows_progress
    def check(self, max_drop: Mapping[str, float]) -> Verdict:
        """True when no model is worse than the baseline model by more than `max_drop`, which is absolute, by metric.

        It never picks a threshold: a model that states none is judged at its default, not at its best. A model that
        misses the comparison's goal is named in the text, but does not make the verdict false.

        >>> import cutline as cl
        >>> old, new = cl.evaluate([0, 1, 1], predicted=[0, 1, 1]), cl.evaluate([0, 1, 1], predicted=[0, 1, 0])
        >>> cl.compare({"old": old, "new": new}, baseline="old").check(max_drop={"recall": 0.01})
        A model falls too far behind 'old'.
        'new' missed: recall is 0.5, and must be at least 0.99.
        """
        if self.baseline is None or len(self.models) < 2:
            raise InputError("baseline: max_drop needs a model to measure others from. Pass baseline= to compare().")
        picked = [name for name, chosen in self._chosen.items() if chosen in ("best", "nearest miss")]
        models = self.models | {name: replace(self.models[name], explicit_threshold=None) for name in picked}
        verdict = verdict_on_drops(models, self.baseline, max_drop)
        notes = [
            f"{name!r} states no threshold, so it is judged at {models[name].threshold}"
            f"{models[name].threshold_note}, not at its best."
            for name in picked
        ]
        for name, ev in self.models.items():
            if missed := failures(ev):
                where = " at every threshold" if self._chosen[name] == "nearest miss" else ""
                reasons = " ".join(map(str, missed))
                notes.append(f"{name!r} misses the goal{where}, which max_drop does not check: {reasons}")
        return replace(verdict, _lines=(*verdict._lines, *notes))

    def __repr__(self) -> str:
        limited = self.goal._limited if self.goal else []
        shown = [*OWN_COLUMNS[:2], self.primary, *limited, *self.secondary.columns, *OWN_COLUMNS[2:]]
        return self.table()[list(dict.fromkeys(shown))].to_string()

    def _at(self, threshold: Any, goal: Goal | None) -> "Comparison":
        """Under another goal, the models that had no threshold of their own are placed anew."""
        if threshold is not None:
            raise InputError("threshold: each model has its own. Pass model.at(threshold) to compare().")
        if goal is None:
            return self
        models = {
            name: ev if self._chosen[name] == "stated" else replace(ev, explicit_threshold=None)
            for name, ev in self.models.items()
        }
        return replace(compare(models, goal=goal, baseline=self.baseline), secondary=self.secondary)

    def _share_rows(self, first: str, second: str) -> bool:
        if (first, second) not in self._unpaired:
            self._unpaired[first, second] = paired.why_unpaired(self.models[first], self.models[second])
        return self._unpaired[first, second] is None

    def _only_right(self, first: str, second: str) -> tuple[Ints, Ints]:
        return paired.only_right(*self._pair(first, second))

    def _pair(self, first: str, second: str) -> tuple[Evaluation, Evaluation]:
        pair = (
            self.models[check_name(first, self.models, "first")],
            self.models[check_name(second, self.models, "second")],
        )
        if not self._share_rows(first, second):
            raise InputError(
                f"{first!r} and {second!r} are not on the same rows: {self._unpaired[first, second]}. "
                "Evaluate both on the same rows, in the same order."
            )
        return pair

    def _losses(self, values: Any) -> Any:
        """Values of the primary metric, turned so that lower is better and undefined is worst."""
        losses = -METRICS[self.primary].merit(np.asarray(values, float))
        return np.where(np.isnan(losses), np.inf, losses)


@shows_progress
def compare(
    models: Mapping[str, Evaluation],
    *,
    goal: Goal | None = None,
    baseline: str | None = None,
    secondary: Mapping[str, Mapping[str, float]] | None = None,
) -> Comparison:
    """Set models side by side, each at its stated threshold or, lacking one, at its best within the goal.

    Args:
        models: Evaluations by name, all of one task.
        goal: The goal for all. By default, the one that the evaluations have.
        baseline: The name of the model to beat.
        secondary: `{model: {name: number}}` for whatever a model takes to run: watts, seconds, money. Lower is
            better. They rank only the models that meet the goal. `from_cv` brings its own seconds.

    >>> import cutline as cl
    >>> y = [0, 0, 1, 1]
    >>> models = {"big": cl.evaluate(y, [0.1, 0.2, 0.8, 0.9]), "small": cl.evaluate(y, [0.1, 0.4, 0.6, 0.9])}
    >>> cl.compare(models, secondary={"big": {"watts": 40}, "small": {"watts": 5}}).table()["pareto"].to_dict()
    {'big': False, 'small': True}
    """
    check_models(models)
    if goal is None:
        goals = {ev.goal for ev in models.values() if ev.goal}
        if len(goals) > 1:
            raise InputError("goal: the models have different goals. Pass the one to compare them by.")
        goal = next(iter(goals), None)
    else:
        check_goal(goal)
    if baseline is not None:
        check_name(baseline, models, "baseline")
    running = secondary_table(models, {} if secondary is None else secondary)
    placed, chosen = {}, {}
    stated = [ev for ev in models.values() if ev.explicit_threshold is not None]
    leader = stated[0] if stated else models[baseline or next(iter(models))]
    for name, ev in models.items():
        try:
            placed[name], chosen[name] = place(ev.at(goal=goal), leader)
        except InputError as error:
            raise InputError(f"model {name!r}: {error}") from None
    shared = set.intersection(*(set(ev.metric_table) for ev in placed.values()))
    objective = next(ev.objective for ev in placed.values() if ev.objective in shared)
    primary = "cost_per_row" if objective == "cost" else objective
    return Comparison(FrozenDict(placed), goal, baseline, primary, running, chosen)


def _under(values: Any, others: Any) -> Any:
    return (values < others) & ~np.isclose(values, others, SLACK, 0)
