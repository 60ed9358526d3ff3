"""What every evaluation offers, whatever its task."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from cutline.breakdown.parts import part_table, split
from cutline.counts.cells import Cells
from cutline.decision.goals import Goal, check_goal
from cutline.decision.results import ConfusionMatrix, OperatingPoint, aligned
from cutline.decision.verdicts import Verdict, verdict_on
from cutline.errors import InputError
from cutline.formatting import terminal_text
from cutline.inputs.columns.arrays import Ints
from cutline.metrics.binary import BINARY
from cutline.metrics.calibration import Calibration
from cutline.tasks.core import Core, Cut
from cutline.tasks.core import Threshold as Threshold
from cutline.tasks.uncertainty import interval_table


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Core):
    """A model's predictions, counted. Immutable: `evaluate` makes one, and `at` a cheap copy.

    Attributes:
        task: "binary", "multiclass", "multilabel" or "regression".
        name: The page's title, or None.
        goal: The default goal of every call and view, or None.

    >>> import cutline as cl
    >>> ev = cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9], name="First try")
    >>> ev.task, ev.name, ev.goal
    ('binary', 'First try', None)
    """

    @property
    def threshold(self) -> Cut:
        """The default threshold of every call and view, or None when every row keeps its given answer.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1], [0.2, 0.9]).threshold, cl.evaluate([0, 1], predicted=[0, 1]).threshold
        (0.5, None)
        """
        return self.resolve(None)

    @property
    def labels(self) -> list[Any]:
        """The classes in the matrix's order. A binary task lists the positive class first.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1], [0.2, 0.9]).labels
        [1, 0]
        """
        return list(self.rows.classes.names)

    @property
    def dropped(self) -> int:
        """How many rows `missing="drop"` and `ignore` left out.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1, 1], [0.2, 0.9, None], missing="drop").dropped
        1
        """
        return self.rows.source.dropped if self.rows.source else 0

    @property
    def auc_error(self) -> float:
        """The most by which a ROC AUC can differ from the exact one: 0, unless a lazy table's scores were binned.

        >>> import cutline as cl, duckdb
        >>> table = duckdb.sql("SELECT i % 9 < i / 2e4 AS y, i / 2e5 AS score FROM range(200000) AS t(i)")
        >>> 0 < cl.evaluate("y", "score", data=table).auc_error <= 0.0001
        True
        """
        return 0.0

    def at(self, threshold: Threshold = None, goal: Goal | None = None) -> Self:
        """A copy with another threshold or goal. It shares the counts, so it costs nothing.

        Here, as in every call, None stands for the evaluation's own. `reset` clears them.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]).at(0.7).matrix().tp
        1
        """
        copy = self
        if threshold is not None:
            cut = self.resolve(threshold)
            copy = replace(copy, explicit_threshold=threshold if isinstance(threshold, OperatingPoint) else cut)
        if goal is not None:
            copy = replace(copy, goal=check_goal(goal))
        if copy.goal and (goal or copy.table_name != self.table_name):
            copy.validate_goal(copy.goal)
        return copy

    def reset(self) -> Self:
        """A copy with the default threshold and no goal.

        >>> import cutline as cl
        >>> ev = cl.evaluate([0, 1], [0.2, 0.9], threshold=0.7, goal=cl.Goal(beta=2))
        >>> ev.reset().threshold, ev.reset().goal
        (0.5, None)
        >>> ev.reset().at(ev.threshold).threshold  # Without the goal alone.
        0.7
        """
        return replace(self, explicit_threshold=None, goal=None)

    def matrix(self, threshold: Threshold = None) -> ConfusionMatrix:
        """The confusion matrix, with actual classes as rows.

        >>> import cutline as cl
        >>> int(cl.examples.news().matrix().counts.loc["Technology", "Business"])
        3
        """
        ev = self.without_goal_at(threshold)
        return ev.matrix_at(ev.threshold)

    def metrics(self, threshold: Threshold = None) -> "pd.Series[float]":
        """Every metric by name. 0/0 is NaN.

        >>> import cutline as cl
        >>> cl.examples.contracts().metrics()[["precision", "recall"]].to_dict()
        {'precision': 0.5, 'recall': 0.2}
        """
        ev = self.at(threshold)
        return ev._series(ev.values(ev.threshold))

    def per_class(self, threshold: Threshold = None) -> pd.DataFrame:
        """One row for each class against the rest: support, cells, precision, recall, F1 and, with scores, AUC.

        >>> import cutline as cl
        >>> cl.examples.news().per_class()[["tp", "fp", "fn"]].loc["Technology"].tolist()
        [13, 8, 4]
        """
        ev = self.without_goal_at(threshold)
        cells = ev.class_cells(ev.threshold)
        columns = {"support": cells.tp + cells.fn, **cells.counts()}
        columns |= {name: BINARY[name](cells) for name in ("precision", "recall", "f1")}
        if (aucs := self.class_aucs()) is not None:
            columns["roc_auc"] = aucs
        return pd.DataFrame(columns, self.label_index().rename("class"))

    def cell_frame(self, actual: Any = None, predicted: Any = None, threshold: Threshold = None) -> pd.DataFrame:
        """A cell's rows of `data`, under their own index, most confident first. Leave a side out for all its cells.

        Without `data`, the columns are the actual class, the predicted class and the score. Rows whose `predicted`
        is `NO_ANSWER` come least confident first. With several labels a row, these are the rows that miss `actual`
        and wrongly add `predicted`. Regression takes `(low, high)` ranges, and lists the largest errors first.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1, 0, 0], [0.6, 0.7, 0.9, 0.1]).rows(actual=0, predicted=1)
           actual  predicted  score
        2       0          1    0.9
        0       0          1    0.6
        """
        cut = self.resolve(threshold)
        return self._frame(self.cell_rows(*self.cell_codes(actual, predicted), cut), cut, "rows")

    def mistakes(self, threshold: Threshold = None) -> pd.DataFrame:
        """Every row with a wrong answer, in the form of `rows`, most confident first. No answer is no mistake.

        With several labels a row, those with the most wrong labels come first. In regression they are the rows beyond
        the tolerance, largest errors first.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1, 0, 1], [0.6, 0.1, 0.2, 0.9]).mistakes()
           actual  predicted  score
        1       1          0    0.1
        0       0          1    0.6
        """
        cut = self.resolve(threshold)
        return self._frame(self.wrong_rows(cut), cut, "mistakes")

    def intervals(self, threshold: Threshold = None, level: float = 0.95, seed: int = 0) -> pd.DataFrame:
        """Each metric's `value`, its confidence interval from `low` to `high`, and the `method`, or why there is none.

        >>> import cutline as cl
        >>> cl.examples.contracts().intervals().round(3).loc["recall"].to_dict()
        {'value': 0.2, 'low': 0.036, 'high': 0.624, 'method': 'Wilson'}
        """
        ev = self.at(threshold)
        return interval_table(ev, ev.threshold, level, seed)

    def check(self, goal: Goal | None = None, threshold: Threshold = None) -> Verdict:
        """Whether the goal is met at the threshold. It never picks a threshold; an undefined metric fails.

        >>> import cutline as cl
        >>> bool(cl.examples.contracts().check(cl.Goal(at_least={"accuracy": 0.9})))
        True
        """
        return verdict_on(self.at(threshold, goal))

    def by_group(self, threshold: Threshold = None) -> pd.DataFrame:
        """One row for each group: counts, metrics, 95% Wilson bounds such as `recall_low`, and `meets_goal`.

        >>> import cutline as cl
        >>> ev = cl.evaluate([1, 1, 1, 0], [0.9, 0.2, 0.7, 0.1], group=["north", "north", "south", "south"])
        >>> ev.by_group()["recall"].to_dict()
        {'north': 0.5, 'south': 1.0}
        """
        return part_table(self.at(threshold), "group")

    def by_fold(self, threshold: Threshold = None) -> pd.DataFrame:
        """The same as `by_group`, for folds. `metrics` pools the folds; a mean here skips those that are undefined.

        >>> import cutline as cl
        >>> ev = cl.evaluate([0, 1, 1, 1], [0.2, 0.9, 0.3, 0.8], fold=[1, 1, 2, 2])
        >>> ev.by_fold()["roc_auc"].agg(["mean", "count"]).to_dict()
        {'mean': 1.0, 'count': 1.0}
        """
        return part_table(self.at(threshold), "fold")

    def calibration(self, bins: int = 10) -> Calibration:
        """How well scores in [0, 1] serve as probabilities, over `bins` ranges of equal width.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1], [0.5, 0.5]).calibration().brier
        0.25
        """
        found = self.cached(("calibration", repr(bins)), lambda: self.calibrate(bins))
        return replace(found, bins=found.bins.copy())

    def at_prevalence(self, prevalence: float) -> "Evaluation":
        """A projection of a binary evaluation to where this share of the rows is positive. Their total stays.

        >>> import cutline as cl
        >>> print(f"{cl.examples.contracts().at_prevalence(0.5).metrics()['precision']:.2f}")
        0.95
        """
        fix = " Call .one_vs_rest(label) first." if self.labels else ""
        raise InputError(f"prevalence: only a binary task has a positive class.{fix}")

    def at_level(self, depth: int) -> "Evaluation":
        """The hierarchy summed up to that depth, where the top level is 1. A row keeps its predicted class's branch.

        Probabilities are summed by branch; of other scores a branch takes its highest. A goal with costs is dropped.

        >>> import cutline as cl
        >>> ev = cl.evaluate(["pet/cat", "pet/dog", "car"], predicted=["pet/dog", "pet/dog", "car"], hierarchy="/")
        >>> ev.at_level(1).per_class()["tp"].to_dict()
        {'car': 1, 'pet': 2}
        """
        self.refuse("at_level", "has no hierarchy", "Pass hierarchy= with several classes.")

    def confusions(self, threshold: Threshold = None) -> pd.DataFrame:
        """The mistakes by `actual` and `predicted` class, commonest first.

        With several labels a row, it counts the rows that miss one label (`actual`) while wrongly adding another.
        With a hierarchy, `distance` is the number of steps from one class to the other. Siblings are 2 apart.

        >>> import cutline as cl
        >>> cl.evaluate([{"cat", "sofa"}, {"dog"}], predicted=[{"dog", "sofa"}, {"dog"}]).confusions()
          actual predicted  count
        0    cat       dog      1
        """
        if not self.labels:
            self.refuse("confusions", "has no classes")
        ev = self.without_goal_at(threshold)
        pairs, names = ev.pairs(ev.threshold), self.label_index()
        wrong = (pairs.actual != pairs.predicted) & (pairs.predicted < pairs.size) & (pairs.count > 0)
        actual, predicted = pairs.actual[wrong], pairs.predicted[wrong]
        table = pd.DataFrame({"actual": names[actual], "predicted": names[predicted], "count": pairs.count[wrong]})
        if self.class_paths:
            tree = self.rows.tree
            table["distance"] = tree.depths[actual] + tree.depths[predicted] - 2 * tree.shared(actual, predicted)
        return table.sort_values("count", ascending=False, kind="stable", ignore_index=True)

    @abstractmethod
    def curve(self) -> pd.DataFrame:
        """One row for each distinct threshold, ascending: counts and metrics. The last row flags nothing.

        Of a lazy table, they are the lowest scores of its bins, and `.attrs["binned"]` says if those leave any out.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]).curve()["tp"].tolist()
        [2, 2, 1, 0]
        """

    def best(self, metric: str | None = None, goal: Goal | None = None) -> OperatingPoint:
        """The best of all distinct scores that meet the goal; among equals, the highest. May raise GoalNotMet.

        The default metric is the cost if the goal has costs, else F-beta. With several classes it is the coverage
        if the goal asks for a precision, else answer F1. With several labels a row, binary metrics give a threshold
        for each label, and others a shared one. Of a lazy table, it tries each bin's lowest score.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]).best("precision").threshold
        0.9
        """
        if isinstance(metric, Goal):
            raise InputError("metric: got a Goal. Pass it as goal=.")
        return self.at(goal=goal).search_best(metric)

    @abstractmethod
    def one_vs_rest(self, label: Any) -> "Evaluation":
        """A binary evaluation of one class against all others.

        With a score for each class it cuts that class's column, so its counts can differ from the full matrix's.

        >>> import cutline as cl
        >>> cl.examples.news().one_vs_rest("Technology").matrix().fp
        8
        """

    @abstractmethod
    def baseline(self) -> "pd.Series[float]":
        """What the best constant answer scores, by metric: one class, one set of labels or, in regression, the mean.

        >>> import cutline as cl
        >>> float(cl.examples.contracts().baseline()["accuracy"])
        0.95
        """

    def limits_on(self, metric: str) -> list[float]:
        """The goal's limits on a metric."""
        return [one.value for one in self.goal._requirements if one.metric == metric] if self.goal else []

    def __repr__(self) -> str:
        values = self.metrics()
        lines = [[name, terminal_text(values[name], self.limits_on(name))] for name in self.headline]
        cut = None
        if self.threshold is not None and not isinstance(self.threshold, dict):
            cut = f"threshold {self.threshold!r}{self.threshold_note}"
        matrix = [str(self.matrix())] if 0 < len(self.labels) <= 20 else []
        return "\n\n".join(
            ["\n".join(filter(None, [self.name, ", ".join(self.facts()), cut])), *matrix, aligned(lines)]
        )

    @abstractmethod
    def search_best(self, metric: str | None) -> OperatingPoint: ...

    @abstractmethod
    def matrix_at(self, threshold: Cut) -> ConfusionMatrix: ...

    @abstractmethod
    def calibrate(self, bins: int) -> Calibration: ...

    def without_goal_at(self, threshold: Threshold) -> Self:
        """For counts alone, which a goal that does not fit a review zone must not refuse."""
        return replace(self, goal=None).at(threshold)

    def _frame(self, found: Ints, threshold: Cut, call: str) -> pd.DataFrame:
        if (source := self.rows.source) is None:
            raise InputError(f"{call}: a matrix of counts has no rows. Pass the labels to evaluate() instead.")
        frame: pd.DataFrame = source.take(found, source.table.names)
        return frame if source.table.names else frame.assign(**self.row_columns(found, threshold))

    def class_cells(self, threshold: Cut) -> Cells:
        """Each class's cells against the rest."""
        return self.pairs(threshold).per_class()

    @property
    def decision_views(self) -> tuple[str, ...]:
        """The views that appear only when their data was given."""
        given = {"costs": self.prices, "groups": "group" in self.rows.parts, "folds": "fold" in self.rows.parts}
        return tuple(view for view, data in given.items() if data)

    def parts(self, kind: str) -> dict[Any, "Evaluation"]:
        return split(self, kind)
