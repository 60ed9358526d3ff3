"""`compare`, and the `Comparison` that it returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from cutline.api.evaluation import Evaluation, unwrap
from cutline.comparison.comparison import ComparedModels, compare_models
from cutline.decision.frozen_dict import FrozenDict
from cutline.decision.goals import Goal
from cutline.decision.verdicts import Verdict
from cutline.errors import input_error
from cutline.progress import shows_progress


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` returns.

    Attributes:
        models: The evaluations by name, each at its threshold and with the goal.
        goal: The goal for all, or None.
        baseline: The name of the model to beat, or None.
        primary: The metric that ranks the models: the cost per row if there are costs, else an F score, the
            coverage or the MAE.
        secondary: The running costs, such as seconds or watts, with one row for each model. Lower is better.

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
    _compared: ComparedModels

    @property
    @shows_progress
    def recommended(self) -> str | None:
        """The name of the model that the summary says to choose, or None if no model meets the goal.

        It is the best on the primary metric among those that meet the goal, unless its lead could be chance over one
        that costs less to run.

        >>> import cutline as cl
        >>> y = [0, 1] * 50
        >>> big, small = cl.evaluate(y, predicted=y[:90] + [0] * 10), cl.evaluate(y, predicted=[0] * 12 + y[12:])
        >>> watts = {"big": {"watts": 40}, "small": {"watts": 5}}
        >>> cl.compare({"big": big, "small": small}, secondary=watts).recommended
        'small'
        """
        return self._compared.lead.recommended

    @shows_progress
    def table(self) -> pd.DataFrame:
        """One row for each model: its threshold, metrics, secondary metrics, and the columns below.

        `chosen`: the threshold is "stated", the "best", the "nearest miss", a "shared" tolerance, or there is "none".
        `meets_goal`: it misses no limit of the goal, so without limits it is True for every model.
        `beats_baseline`: it beats the baseline model or, if none was named, the best constant prediction.
        `pareto`: it meets the goal, and no other that does is as good on the primary and every secondary metric, and
        better on one.

        >>> import cutline as cl
        >>> ev = cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9])
        >>> cl.compare({"loose": ev.at(0.5), "strict": ev.at(0.9)}).table()["pareto"].to_dict()
        {'loose': True, 'strict': False}
        """
        return self._compared.table()

    @shows_progress
    def difference(
        self, first: str, second: str, metric: str | None = None, level: float = 0.95, seed: int = 0
    ) -> pd.Series:
        """The first model's metric minus the second's, and whether that could be chance.

        The result has `value`, the interval `low` to `high`, `p_value`, whether the rows are `paired`, and the
        `method`. The interval excludes 0 exactly when `p_value` is below 1 − `level`. It is for one comparison, planned
        in advance: to make several, raise `level`.

        Args:
            first: A model's name.
            second: Another model's name.
            metric: Any metric that both models have. By default `primary`, the one that ranks them.
            level: The confidence level of the interval.
            seed: The seed of the bootstrap. A threshold that was picked on these rows is picked again in each resample.

        >>> import cutline as cl
        >>> y = [0, 1] * 50
        >>> a, b = cl.evaluate(y, predicted=y[:90] + [0] * 10), cl.evaluate(y, predicted=[0] * 12 + y[12:])
        >>> found = cl.compare({"a": a, "b": b}).difference("a", "b", "accuracy")
        >>> round(found["value"], 2), found["p_value"] < 0.05, found["paired"], found["method"]
        (0.01, False, True, 'bootstrap')
        """
        return self._compared.difference_series(first, second, metric, level, seed)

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
        return self._compared.test(first, second, level, label=label)

    @shows_progress
    def disagreements(self, first: str, second: str) -> pd.DataFrame:
        """The rows that one model gets right and the other wrong, under their own index. `right` names the model.

        >>> import cutline as cl
        >>> a, b = cl.evaluate([0, 1, 1], predicted=[0, 1, 0]), cl.evaluate([0, 1, 1], predicted=[1, 1, 1])
        >>> cl.compare({"a": a, "b": b}).disagreements("a", "b")["right"].to_dict()
        {0: 'a', 2: 'b'}
        """
        return self._compared.disagreements(first, second)

    @shows_progress
    def check(self, max_drop: Mapping[str, float]) -> Verdict:
        """True when no model is worse than the baseline model by more than `max_drop`, which is absolute, by metric.

        It never picks a threshold: a model that states none is judged at its default, not at its best. A model that
        misses the comparison's goal is named in the text, but does not make the verdict false. The text also says
        whether each difference could be chance.

        >>> import cutline as cl
        >>> old, new = cl.evaluate([0, 1, 1], predicted=[0, 1, 1]), cl.evaluate([0, 1, 1], predicted=[0, 1, 0])
        >>> verdict = cl.compare({"old": old, "new": new}, baseline="old").check(max_drop={"recall": 0.01})
        >>> bool(verdict), str(verdict).splitlines()[1]
        (False, "'new' missed: recall is 0.5, and must be at least 0.99.")
        """
        return self._compared.check(max_drop)

    def __repr__(self) -> str:
        return repr(self._compared)


@shows_progress
def compare(
    models: Mapping[str, Evaluation],
    *,
    goal: Goal | None = None,
    baseline: str | None = None,
    secondary: Mapping[str, Mapping[str, float]] | None = None,
) -> Comparison:
    """Compare models, each at its own threshold or, if it has none, at its best one that meets the goal.

    Args:
        models: Evaluations by name, all of the same task.
        goal: The goal for all. By default, the one that the evaluations have.
        baseline: The name of the model to beat.
        secondary: `{model: {name: number}}` for running costs such as watts, seconds or money. Lower is better.
            They rank only the models that meet the goal. `from_cv` adds its own timings.

    >>> import cutline as cl
    >>> y = [0, 0, 1, 1]
    >>> models = {"big": cl.evaluate(y, [0.1, 0.2, 0.8, 0.9]), "small": cl.evaluate(y, [0.1, 0.4, 0.6, 0.9])}
    >>> cl.compare(models, secondary={"big": {"watts": 40}, "small": {"watts": 5}}).table()["pareto"].to_dict()
    {'big': False, 'small': True}
    """
    if not isinstance(models, Mapping) or not models:
        raise input_error("models", 'pass evaluations by name, such as {"svm": evaluate(...), "tree": evaluate(...)}.')
    for name, model in models.items():
        if not isinstance(name, str):
            raise input_error("models", f"the name {name!r} is not text.", "Convert it with str().", value=name)
        if not isinstance(model, Evaluation):
            raise input_error(
                "models",
                f"{name!r} is a {type(model).__name__}.",
                "Pass it through evaluate() or from_cv().",
                value=name,
            )
    tasks = {name: unwrap(model) for name, model in models.items()}
    return wrap_comparison(compare_models(tasks, goal=goal, baseline=baseline, secondary=secondary))


def wrap_comparison(compared: ComparedModels) -> Comparison:
    models = FrozenDict({name: Evaluation(task) for name, task in compared.models.items()})
    return Comparison(models, compared.goal, compared.baseline, compared.primary, compared.secondary, compared)


def unwrap_comparison(comparison: Comparison) -> ComparedModels:
    return comparison._compared  # noqa: SLF001
