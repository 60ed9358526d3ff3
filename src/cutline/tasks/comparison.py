"""Several models, each at its own threshold, against one goal."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from cutline.errors import InputError, listed, nearest
from cutline.inputs.arrays import Ints
from cutline.inputs.thresholds import as_percentage, check_share, is_number
from cutline.metrics.goals import SLACK, Goal, Requirement, by_metric, check_goal
from cutline.metrics.tables import METRICS
from cutline.progress import shows_progress
from cutline.tasks import paired
from cutline.tasks.evaluation import Evaluation
from cutline.tasks.results import GoalNotMet
from cutline.tasks.verdicts import Finding, Verdict, marked, meets_goal, need_stated

Chosen: TypeAlias = Literal["stated", "best", "nearest miss", "shared", "none"]
OWN_COLUMNS = ("threshold", "chosen", "meets_goal", "beats_baseline", "pareto")


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` returns.

    Attributes:
        models: The evaluations by name, each at its threshold and with the goal.
        chosen: How each threshold came about: "stated", "best", "nearest miss", "shared" for a regression's
            tolerance, or "none" where there is none.
        primary: The metric that ranks the models: the cost per row if there are costs, else an F score or the MAE.
        secondary: What each model takes to run, one row for each. Lower is better.

    >>> import cutline as cl
    >>> a, b = cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]), cl.evaluate([0, 1, 0, 1], predicted=[0, 1, 0, 0])
    >>> cl.compare({"a": a, "b": b}).chosen
    {'a': 'best', 'b': 'none'}
    """

    models: dict[str, Evaluation]
    goal: Goal | None
    baseline: str | None
    chosen: dict[str, Chosen]
    primary: str
    secondary: pd.DataFrame
    _unpaired: dict[tuple[str, str], str | None] = field(default_factory=dict)

    @shows_progress
    def table(self) -> pd.DataFrame:
        """One row for each model: its threshold, metrics, secondary metrics and three judgements.

        `beats_baseline`: it does better than the baseline model, or than the best constant answer if none was named.
        `pareto`: it meets the goal, and no other that does is as good on the primary and every secondary metric, and
        better on one.

        >>> import cutline as cl
        >>> ev = cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9])
        >>> cl.compare({"loose": ev.at(0.5), "strict": ev.at(0.9)}).table()["pareto"].to_dict()
        {'loose': True, 'strict': False}
        """
        models = self.models.values()
        table = pd.DataFrame([ev._values(ev.threshold) for ev in models], self.secondary.index)
        thresholds = [np.nan if ev.threshold is None else ev.threshold for ev in models]
        table.insert(0, "threshold", pd.Series(thresholds, table.index))
        table.insert(1, "chosen", list(self.chosen.values()))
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

        It never picks a threshold: a model that states none is judged at its default, not at its best.

        >>> import cutline as cl
        >>> old, new = cl.evaluate([0, 1, 1], predicted=[0, 1, 1]), cl.evaluate([0, 1, 1], predicted=[0, 1, 0])
        >>> cl.compare({"old": old, "new": new}, baseline="old").check(max_drop={"recall": 0.01})
        A model falls too far behind 'old'.
        'new' missed: recall is 0.5, and must be at least 0.99.
        """
        if self.baseline is None or len(self.models) < 2:
            raise InputError("baseline: max_drop needs a model to measure others from. Pass baseline= to compare().")
        picked = [name for name, chosen in self.chosen.items() if chosen in ("best", "nearest miss")]
        models = self.models | {name: replace(self.models[name], _stated=None) for name in picked}
        values = {name: ev._values(ev.threshold) for name, ev in models.items()}
        shared = {name: metric for name, metric in METRICS.items() if all(name in one for one in values.values())}
        base = values.pop(self.baseline)
        limits = [_limit(name, base[name], drop) for name, drop in by_metric(max_drop, shared, "max_drop").items()]
        if not limits:
            raise InputError('max_drop: there is no limit to check. Pass one such as {"recall": 0.01}.')
        for ev in models.values():
            need_stated(ev, [one.metric for one in limits])
        found = {(name, one.metric): Finding(one, values[name][one.metric]) for name in values for one in limits}
        table = pd.DataFrame([one.line() | {"baseline": base[metric]} for (_, metric), one in found.items()])
        table.index = pd.MultiIndex.from_tuples(list(found), names=["model", "metric"])
        lines = [f"{'No' if table['met'].all() else 'A'} model falls too far behind {self.baseline!r}."]
        lines += [f"{name!r} {marked(one)}" for (name, _), one in found.items()]
        if tuned := [name for name, ev in models.items() if ev._stated is not None and ev._tuned]:
            lines.append(f"For {listed(tuned)}, the threshold was picked on these rows, which flatters them.")
        return Verdict(table[["rule", "limit", "value", "baseline", "met"]], (), tuple(lines))

    def __repr__(self) -> str:
        limited = [one.metric for one in self.goal._requirements] if self.goal else []
        shown = [*OWN_COLUMNS[:2], self.primary, *limited, *self.secondary.columns, *OWN_COLUMNS[2:]]
        return self.table()[list(dict.fromkeys(shown))].to_string()

    def _at(self, threshold: Any, goal: Goal | None) -> "Comparison":
        """Under another goal, the models that had no threshold of their own are placed anew."""
        if threshold is not None:
            raise InputError("threshold: each model has its own. Pass model.at(threshold) to compare().")
        if goal is None:
            return self
        models = {
            name: ev if self.chosen[name] == "stated" else replace(ev, _stated=None) for name, ev in self.models.items()
        }
        return replace(compare(models, goal=goal, baseline=self.baseline), secondary=self.secondary)

    def _share_rows(self, first: str, second: str) -> bool:
        if (first, second) not in self._unpaired:
            self._unpaired[first, second] = paired.why_unpaired(self.models[first], self.models[second])
        return self._unpaired[first, second] is None

    def _only_right(self, first: str, second: str) -> tuple[Ints, Ints]:
        return paired.only_right(*self._pair(first, second))

    def _pair(self, first: str, second: str) -> tuple[Evaluation, Evaluation]:
        pair = self.models[_known(first, self.models, "first")], self.models[_known(second, self.models, "second")]
        if not self._share_rows(first, second):
            raise InputError(
                f"{first!r} and {second!r} are not on the same rows: {self._unpaired[first, second]}. "
                "Evaluate both on the same rows, in the same order."
            )
        return pair

    def _losses(self, values: Any) -> Any:
        """Values of the primary metric, turned so that lower is better and undefined is worst."""
        losses = np.asarray(values, float) * (1 if METRICS[self.primary].better == "lower" else -1)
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
    _check_models(models)
    if goal is None:
        goals = {ev.goal for ev in models.values() if ev.goal}
        if len(goals) > 1:
            raise InputError("goal: the models have different goals. Pass the one to compare them by.")
        goal = next(iter(goals), None)
    else:
        check_goal(goal)
    if baseline is not None:
        _known(baseline, models, "baseline")
    running = _secondary(models, {} if secondary is None else secondary)
    placed, chosen = {}, {}
    stated = [ev for ev in models.values() if ev._stated is not None]
    leader = stated[0] if stated else models[baseline or next(iter(models))]
    for name, ev in models.items():
        try:
            placed[name], chosen[name] = _place(ev.at(goal=goal), leader)
        except InputError as error:
            raise InputError(f"model {name!r}: {error}") from None
    shared = set.intersection(*(set(ev._table) for ev in placed.values()))
    objective = next(ev._objective for ev in placed.values() if ev._objective in shared)
    return Comparison(placed, goal, baseline, chosen, "cost_per_row" if objective == "cost" else objective, running)


def _check_models(models: Any) -> None:
    if not isinstance(models, Mapping) or not models:
        raise InputError('models: pass evaluations by name, such as {"svm": evaluate(...), "tree": evaluate(...)}.')
    first_name, first = next(iter(models.items()))
    for name, ev in models.items():
        if not isinstance(name, str):
            raise InputError(f"models: the name {name!r} is not text. Convert it with str().")
        if not isinstance(ev, Evaluation):
            raise InputError(f"models: {name!r} is a {type(ev).__name__}. Pass it through evaluate() or from_cv().")
        if ev.task != first.task:
            raise InputError(f"models: {name!r} is {ev.task}, but {first_name!r} is {first.task}. Compare one task.")
        if ev.task == "multilabel" and (ev._rows.codes_of(first._rows) < 0).all():
            raise InputError(f"models: {name!r} and {first_name!r} share no label. Name their labels alike.")
        if ev._rows.binary and first._rows.classes.get(ev.labels[0]) != 0 != ev._rows.classes.get(first.labels[0]):
            raise InputError(
                f"models: the positive class of {name!r} is {ev.labels[0]!r}, but that of {first_name!r} is "
                f"{first.labels[0]!r}. Pass the same positive= for all."
            )


def _known(name: Any, models: Mapping[str, Evaluation], argument: str) -> str:
    if not isinstance(name, str) or name not in models:
        shown = repr(name) if isinstance(name, str) else f"a {type(name).__name__}"
        raise InputError(
            f"{argument}: {shown} is not a model's name. The models are {listed(models)}.{nearest(name, models)}"
        )
    return name


def _place(ev: Evaluation, leader: Evaluation) -> tuple[Evaluation, Chosen]:
    if ev._stated is not None:
        return ev, "stated"
    if ev._shares_threshold:
        return ev.at(leader.threshold), "shared"
    if not ev._chooses:
        return ev, "none"
    try:
        return ev.at(ev.best()), "best"
    except GoalNotMet as miss:
        return ev.at(miss.nearest), "nearest miss"


def _secondary(models: Mapping[str, Evaluation], given: Any) -> pd.DataFrame:
    if not isinstance(given, Mapping) or not all(isinstance(numbers, Mapping) for numbers in given.values()):
        raise InputError('secondary: pass numbers by model and name, such as {"svm": {"seconds": 0.2}}.')
    for model, numbers in given.items():
        _known(model, models, "secondary")
        for name, number in numbers.items():
            if name in METRICS or name in OWN_COLUMNS:
                raise InputError(f"secondary: {name!r} is already a column of the table. Give it another name.")
            if not is_number(number):
                raise InputError(
                    f"secondary: {name!r} of {model!r} is {number!r}. Pass a finite number, or leave it out."
                )
    lines = [{**ev._rows.secondary, **given.get(name, {})} for name, ev in models.items()]
    return pd.DataFrame(lines, pd.Index(list(models), name="model"), dtype=float)


def _limit(name: str, base: float, drop: float) -> Requirement:
    low, high = METRICS[name].span
    if not 0 <= drop <= high - low:
        raise InputError(f"max_drop: {name} cannot drop by {drop:g}. Pass 0 to {high - low:g}.{as_percentage(drop)}")
    if METRICS[name].better == "zero":
        raise InputError(f"max_drop: {name} is best at 0, from either side. Give it both limits in a Goal instead.")
    if METRICS[name].better == "higher":
        return Requirement(name, "at_least", base - drop)
    return Requirement(name, "at_most", base + drop)


def _under(values: Any, others: Any) -> Any:
    return (values < others) & ~np.isclose(values, others, SLACK, 0)
