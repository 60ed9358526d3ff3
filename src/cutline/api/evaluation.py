"""`Evaluation`, which documents the public calls and leaves the work to its task.

A call with much code of its own imports it when it is made, which keeps `import cutline` quick.
"""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from cutline.counts.confusion_matrix import ConfusionMatrix
from cutline.decision.goals import Goal
from cutline.decision.operating_point import OperatingPoint
from cutline.decision.verdicts import Verdict
from cutline.inputs.columns.parts import group_kind, time_kind
from cutline.metrics.calibration import Calibration
from cutline.progress import shows_progress
from cutline.tasks import ranking
from cutline.tasks.check import verdict_on
from cutline.tasks.task import Task, ThresholdArgument
from cutline.thresholds.kinds import ThresholdValue, to_value
from cutline.thresholds.validation import refuse_name_as_threshold


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """A model's predictions and their metrics. It is immutable: `evaluate` makes one, and `at` makes a cheap copy.

    >>> import cutline as cl
    >>> ev = cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9], name="First try")
    >>> ev.task, ev.name, ev.goal
    ('binary', 'First try', None)
    """

    _task: Task

    @property
    def task(self) -> str:
        """The kind of task: "binary", "multiclass", "multilabel" or "regression".

        >>> import cutline as cl
        >>> cl.examples.news().task
        'multiclass'
        """
        return self._task.kind

    @property
    def name(self) -> str | None:
        """The page's title, or None.

        >>> import cutline as cl
        >>> cl.examples.news().name
        'News topics'
        """
        return self._task.name

    @property
    def goal(self) -> Goal | None:
        """The default goal of every call and view, or None.

        >>> import cutline as cl
        >>> cl.examples.contracts().at(goal=cl.Goal(beta=2)).goal
        Goal(beta=2)
        """
        return self._task.goal

    @property
    def threshold(self) -> ThresholdValue:
        """The default threshold of every call and view, or None when every row keeps its given answer.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1], [0.2, 0.9]).threshold, cl.evaluate([0, 1], predicted=[0, 1]).threshold
        (0.5, None)
        """
        return to_value(self._task.threshold)

    @property
    def labels(self) -> list[Any]:
        """The classes in the matrix's order. A binary task lists the positive class first.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1], [0.2, 0.9]).labels
        [1, 0]
        """
        return self._task.labels

    @property
    def dropped(self) -> int:
        """How many rows `missing="drop"` and `ignore` left out.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1, 1], [0.2, 0.9, None], missing="drop").dropped
        1
        """
        return self._task.dropped

    @property
    def auc_error(self) -> float:
        """The most by which a ROC AUC can differ from the exact one: 0, unless a lazy table's scores were binned.

        >>> import cutline as cl, duckdb
        >>> table = duckdb.sql("SELECT i % 9 < i / 2e4 AS y, i / 2e5 AS score FROM range(200000) AS t(i)")
        >>> 0 < cl.evaluate("y", "score", data=table).auc_error <= 0.0001
        True
        """
        return self._task.auc_error

    def at(self, threshold: ThresholdArgument = None, goal: Goal | None = None) -> "Evaluation":
        """A copy with another threshold or goal. It shares the counts, so it costs nothing.

        In every method, None means the evaluation's own threshold or goal. `reset` clears both.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]).at(0.7).matrix().tp
        1
        """
        return self._with(self._task.at(threshold, goal))

    def reset(self) -> "Evaluation":
        """A copy with the default threshold and no goal.

        >>> import cutline as cl
        >>> ev = cl.evaluate([0, 1], [0.2, 0.9], threshold=0.7, goal=cl.Goal(beta=2))
        >>> ev.reset().threshold, ev.reset().goal
        (0.5, None)
        >>> ev.reset().at(ev.threshold).threshold  # This clears only the goal.
        0.7
        """
        return Evaluation(replace(self._task, explicit_threshold=None, goal=None, decision=None))

    @shows_progress
    def matrix(self, threshold: ThresholdArgument = None) -> ConfusionMatrix:
        """The confusion matrix, with actual classes as rows.

        >>> import cutline as cl
        >>> int(cl.examples.news().matrix().counts.loc["Technology", "Business"])
        3
        """
        return self._task.matrix(threshold)

    @shows_progress
    def metrics(self, threshold: ThresholdArgument = None) -> "pd.Series[float]":
        """Every metric by name. 0/0 is NaN.

        >>> import cutline as cl
        >>> cl.examples.contracts().metrics()[["precision", "recall"]].to_dict()
        {'precision': 0.5, 'recall': 0.2}
        """
        return self._task.metrics(threshold)

    @shows_progress
    def per_class(self, threshold: ThresholdArgument = None) -> pd.DataFrame:
        """One row for each class against the rest: support, cells, precision, recall, F1 and, with scores, AUC.

        >>> import cutline as cl
        >>> cl.examples.news().per_class()[["tp", "fp", "fn"]].loc["Technology"].tolist()
        [13, 8, 4]
        """
        return self._task.per_class(threshold)

    @shows_progress
    def rows(
        self,
        actual: Any = None,
        predicted: Any = None,
        threshold: ThresholdArgument = None,
        *,
        with_predictions: bool = False,
    ) -> pd.DataFrame:
        """A cell's rows of `data` with their index, most confident first. Leave an argument out to match any class.

        Without `data`, the columns are the actual class, the predicted class and the score. Rows whose `predicted`
        is `NO_ANSWER` come least confident first. With several labels a row, these are the rows that miss `actual`
        and wrongly add `predicted`. Regression takes `(low, high)` ranges, and lists the largest errors first.

        `with_predictions` adds `predicted`, and `score` or a regression's `error`, to the columns of `data`. If `data`
        has other values under such a name, the added column is called `model_predicted` or `model_score`.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1, 0, 0], [0.6, 0.7, 0.9, 0.1]).rows(actual=0, predicted=1)
           actual  predicted  score
        2       0          1    0.9
        0       0          1    0.6
        """
        return self._task.cell_frame(actual, predicted, threshold, with_predictions)

    @shows_progress
    def mistakes(self, threshold: ThresholdArgument = None, *, with_predictions: bool = False) -> pd.DataFrame:
        """Every row with a wrong answer, as in `rows`, most confident first. No answer is not a mistake.

        With several labels a row, those with the most wrong labels come first. In regression they are the rows beyond
        the tolerance, largest errors first.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1, 0, 1], [0.6, 0.1, 0.2, 0.9]).mistakes()
           actual  predicted  score
        1       1          0    0.1
        0       0          1    0.6
        """
        return self._task.mistakes(threshold, with_predictions)

    @shows_progress
    def relabel(self, corrections: Any) -> "Evaluation":
        """A new evaluation with corrected actual labels. All else stays, the threshold and the goal included.

        `corrections` is an explorer's `.corrections`, the path of the file that a report downloads, or
        `{index: label}`. A label is a class, all of a row's labels, or a regression's number. `data` is not changed.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.9, 0.8]).relabel({2: 1}).matrix().fp
        0
        """
        from cutline.corrections.relabel import relabel

        return Evaluation(relabel(self._task, corrections))

    @shows_progress
    def intervals(self, threshold: ThresholdArgument = None, level: float = 0.95, seed: int = 0) -> pd.DataFrame:
        """Each metric's `value`, its confidence interval from `low` to `high`, and the `method`, or why there is none.

        >>> import cutline as cl
        >>> cl.examples.contracts().intervals().round(3).loc["recall"].to_dict()
        {'value': 0.2, 'low': 0.036, 'high': 0.624, 'method': 'Wilson'}
        """
        return self._task.at(threshold).interval_table(level, seed)

    @shows_progress
    def check(self, goal: Goal | None = None, threshold: ThresholdArgument = None) -> Verdict:
        """Whether the goal is met at the threshold. It never picks a threshold; an undefined metric fails.

        >>> import cutline as cl
        >>> bool(cl.examples.contracts().check(cl.Goal(at_least={"accuracy": 0.9})))
        True
        """
        return verdict_on(self._task.at(threshold, goal))

    @shows_progress
    def by_group(self, threshold: ThresholdArgument = None, *, by: Any = None) -> pd.DataFrame:
        """One row for each group: counts, metrics, 95% Wilson bounds such as `recall_low`, and `meets_goal`.

        A column such as `recall_worse` says whether the group is significantly worse than all rows together, after a
        correction for the number of comparisons. Each headline or goal metric that has bounds has one.

        With several group columns, the groups are their combinations, under a MultiIndex. `by` names one column.

        >>> import cutline as cl
        >>> ev = cl.evaluate([1, 1, 1, 0], [0.9, 0.2, 0.7, 0.1], group=["north", "north", "south", "south"])
        >>> ev.by_group()["recall"].to_dict()
        {'north': 0.5, 'south': 1.0}
        """
        from cutline.breakdown.parts import part_table

        refuse_name_as_threshold(threshold, "by")
        return part_table(self._task.at(threshold), group_kind(self._task.rows.parts, by))

    @shows_progress
    def gaps(self, threshold: ThresholdArgument = None, *, by: Any = None) -> pd.DataFrame:
        """For each metric, the `lowest` and the `highest` of the groups of `by_group`, and how far apart they are.

        `gap` is their difference, with a 95% interval from `low` to `high` that allows for the two having been picked
        from many. `ratio` is the lowest value over the highest, from `ratio_low` to `ratio_high`. `lowest_value` and
        `highest_value` are those values. A group in which a metric is undefined is left out of that metric's gap.

        >>> import cutline as cl
        >>> ev = cl.evaluate([1, 1, 1, 0], [0.9, 0.2, 0.7, 0.1], group=["north", "north", "south", "south"])
        >>> ev.gaps().loc["recall", ["lowest", "highest", "gap", "ratio"]].to_dict()
        {'lowest': 'north', 'highest': 'south', 'gap': 0.5, 'ratio': 0.5}
        """
        from cutline.breakdown.gaps import gap_table

        refuse_name_as_threshold(threshold, "by")
        return gap_table(self._task.at(threshold), group_kind(self._task.rows.parts, by))

    @shows_progress
    def by_time(self, threshold: ThresholdArgument = None, *, period: str | None = None) -> pd.DataFrame:
        """Like `by_group`, for each "day", "week", "month", "quarter" or "year" that has rows, oldest first.

        The default period is the shortest that gives at most 36 periods, of 30 rows on average. `prevalence` is the
        share of positives, and `psi` the drift of the scores from the first period. A column such as `recall_worse`
        says whether the period is clearly worse than all earlier ones together, and `worse` whether any does.

        >>> import cutline as cl
        >>> days = ["2024-01-05", "2024-01-20", "2024-02-03", "2024-02-29"]
        >>> cl.evaluate([1, 0, 1, 1], [0.9, 0.2, 0.7, 0.1], time=days).by_time(period="month")["recall"].tolist()
        [1.0, 0.5]
        """
        from cutline.breakdown.time import time_table

        refuse_name_as_threshold(threshold, "period")
        rows = self._task.rows
        return time_table(self._task.at(threshold), time_kind(rows.parts, rows.size, period))

    @shows_progress
    def by_fold(self, threshold: ThresholdArgument = None) -> pd.DataFrame:
        """The same as `by_group`, for folds. `metrics` pools the folds; a mean here skips those that are undefined.

        >>> import cutline as cl
        >>> ev = cl.evaluate([0, 1, 1, 1], [0.2, 0.9, 0.3, 0.8], fold=[1, 1, 2, 2])
        >>> ev.by_fold()["roc_auc"].agg(["mean", "count"]).to_dict()
        {'mean': 1.0, 'count': 1.0}
        """
        from cutline.breakdown.parts import part_table

        return part_table(self._task.at(threshold), "fold")

    @shows_progress
    def top_k(self, k: int) -> float:
        """The share of rows whose actual class is among their `k` highest scores, as in scikit-learn.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1, 2], [[0.5, 0.3, 0.2], [0.5, 0.3, 0.2], [0.5, 0.3, 0.2]]).top_k(2)
        0.6666666666666666
        """
        return ranking.top_k(self._task, k)

    @shows_progress
    def partial_auc(self, max_fpr: float) -> float:
        """The area under the ROC curve up to this false positive rate, scaled so that chance is 0.5 and perfect is 1.

        With several labels a row, it is the mean over the labels for which it is defined.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.7, 0.9]).partial_auc(0.5)
        0.6666666666666666
        """
        return ranking.partial_auc(self._task, max_fpr)

    @shows_progress
    def where(self, condition: Any) -> "Evaluation":
        """An evaluation of some of the rows, at the same threshold and with the same goal and classes.

        `condition` is a pandas query on the columns of `data`, or a boolean mask with one value for each row.

        >>> import cutline as cl, pandas as pd
        >>> data = pd.DataFrame({"sick": [1, 1, 1, 0], "risk": [0.9, 0.2, 0.7, 0.1], "age": [71, 35, 64, 80]})
        >>> float(cl.evaluate("sick", "risk", data=data).where("age > 60").metrics()["recall"])
        1.0
        """
        from cutline.breakdown.where import where

        return Evaluation(where(self._task, condition))

    @shows_progress
    def slices(
        self, by: Any = None, *, metric: str | None = None, threshold: ThresholdArgument = None, top: int = 10
    ) -> pd.DataFrame:
        """The sets of rows on which a metric is clearly worse, worst first. It is empty if nothing stands out.

        It searches the columns `by` of `data`, alone and in pairs. The default is all columns but IDs and those that
        give away the label or the score. The default metric is accuracy, exact match or MAE. Each slice's `query`
        selects its rows in `where`, and its `p_value` is corrected for the number of slices that were tried.

        >>> import cutline as cl, pandas as pd
        >>> data = pd.DataFrame({"shop": ["web"] * 900 + ["phone"] * 100, "paid": [0, 1] * 500})
        >>> data["guess"] = data["paid"].where(data["shop"] == "web", 1)
        >>> cl.evaluate("paid", predicted="guess", data=data).slices()[["slice", "rows", "value", "overall"]]
                  slice  rows  value  overall
        0  shop = phone   100    0.5     0.95
        """
        from cutline.breakdown.slices.search import find_slices, slice_table

        return slice_table(find_slices(self._task.at(threshold), by, metric, top))

    @shows_progress
    def calibration(self, bins: int = 10) -> Calibration:
        """How well scores in [0, 1] serve as probabilities, over `bins` ranges of equal width.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1], [0.5, 0.5]).calibration().brier
        0.25
        """
        return self._task.calibration(bins)

    @shows_progress
    def at_prevalence(self, prevalence: float) -> "Evaluation":
        """Project a binary evaluation to another share of positive rows. The total number of rows stays the same.

        >>> import cutline as cl
        >>> print(f"{cl.examples.contracts().at_prevalence(0.5).metrics()['precision']:.2f}")
        0.95
        """
        return Evaluation(self._task.at_prevalence(prevalence))

    @shows_progress
    def at_level(self, depth: int) -> "Evaluation":
        """Merge the classes at this depth of the hierarchy, where the top is 1. A row keeps its predicted branch.

        A branch gets the sum of its probabilities, or the highest of any other scores. A goal with costs is dropped.

        >>> import cutline as cl
        >>> ev = cl.evaluate(["pet/cat", "pet/dog", "car"], predicted=["pet/dog", "pet/dog", "car"], hierarchy="/")
        >>> ev.at_level(1).per_class()["tp"].to_dict()
        {'car': 1, 'pet': 2}
        """
        return Evaluation(self._task.at_level(depth))

    @shows_progress
    def confusions(self, threshold: ThresholdArgument = None) -> pd.DataFrame:
        """The mistakes by `actual` and `predicted` class, most common first.

        With several labels a row, it counts the rows that miss one label (`actual`) while wrongly adding another.
        With a hierarchy, `distance` is the number of steps from one class to the other. Siblings are 2 apart.

        >>> import cutline as cl
        >>> cl.evaluate([{"cat", "sofa"}, {"dog"}], predicted=[{"dog", "sofa"}, {"dog"}]).confusions()
          actual predicted  count
        0    cat       dog      1
        """
        return self._task.confusions(threshold)

    @shows_progress
    def curve(self) -> pd.DataFrame:
        """One row for each distinct threshold, ascending: counts and metrics. The last row flags nothing.

        For a lazy table they are the lowest scores of its bins, and `.attrs["binned"]` says whether any are skipped.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]).curve()["tp"].tolist()
        [2, 2, 1, 0]
        """
        return self._task.curve()

    @shows_progress
    def best(
        self, metric: str | None = None, goal: Goal | None = None, *, each: str | None = None, zone: bool = False
    ) -> OperatingPoint:
        """The best threshold that meets the goal. A tie goes to the highest. If none meets it, raise GoalNotMet.

        The default metric is the cost if the goal has costs, else F-beta. With several classes it is the coverage
        if the goal asks for a precision, else answer F1. With several labels a row, binary metrics give a threshold
        for each label, and others a shared one. It tries every distinct score or, for a lazy table, the lowest score
        of each bin.

        `each="group"` (binary) or `each="class"` (multi-class) gives each its own best threshold within the goal's
        limits, as a dict. `zone=True` finds a review zone, `(low, high)`: the cheapest if the goal has costs, or else
        the one that meets the goal with the fewest rows in it.

        >>> import cutline as cl
        >>> cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]).best("precision").threshold
        0.9
        """
        from cutline.page.slider.digits import with_short_forms
        from cutline.search.best import best_with_warning

        return with_short_forms(best_with_warning(self._task, metric, goal, each, zone), self._task)

    @shows_progress
    def stability(self, metric: str | None = None, goal: Goal | None = None, seed: int = 0) -> pd.DataFrame:
        """Repeat `best` on 200 resamples, and measure each threshold on the rows that its resample left out.

        The first row is the threshold, and the others are the metrics that depend on it. `value` is that of `best` on
        all rows, `low` and `high` hold 95% of the resamples, and `expected` is the figure to expect on new rows.
        `.attrs["goal_met"]` is the share of the resamples whose left-out rows meet the goal's limits. With no metric
        or goal, an evaluation that stands at a result of its own `best` repeats that search.

        >>> import cutline as cl, numpy as np
        >>> actual = np.arange(200) % 2
        >>> ev = cl.evaluate(actual, actual + np.random.default_rng(0).normal(size=200))
        >>> f1 = ev.stability("f1").loc["f1"]
        >>> bool(f1["low"] < f1["expected"] < f1["value"])
        True
        """
        from cutline.stability.table import stability_table

        return stability_table(self._task, metric, goal, seed)

    @shows_progress
    def one_vs_rest(self, label: Any) -> "Evaluation":
        """A binary evaluation of one class against all others.

        With a score for each class it thresholds that class's score, so its counts can differ from the full matrix's.

        >>> import cutline as cl
        >>> cl.examples.news().one_vs_rest("Technology").matrix().fp
        8
        """
        return self._with(self._task.one_vs_rest(label))

    @shows_progress
    def baseline(self) -> "pd.Series[float]":
        """Each metric of the best constant prediction: one class, one set of labels or, in regression, the mean.

        >>> import cutline as cl
        >>> float(cl.examples.contracts().baseline()["accuracy"])
        0.95
        """
        return self._task.baseline()

    @shows_progress
    def save_decision(self, path: str | PathLike[str]) -> Path:
        """Write the threshold, classes, goal and metrics to a JSON file, with the date and a fingerprint of the rows.

        `load_decision` reads it, and `evaluate(decision=)` tests new rows against it. An earlier file is replaced only
        once the new one is complete. A goal that was passed to `best` is saved if the evaluation has none of its own.

        >>> import cutline as cl
        >>> ev = cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9])
        >>> cl.load_decision(ev.at(ev.best()).save_decision(getfixture("tmp_path") / "decision.json")).threshold
        0.6
        """
        from cutline.decision_file.capture import record_of
        from cutline.decision_file.writing import write_decision

        return write_decision(record_of(self._task), path)

    def __repr__(self) -> str:
        return repr(self._task)

    def _with(self, task: Task) -> "Evaluation":
        return self if task is self._task else Evaluation(task)


def unwrap(evaluation: Evaluation) -> Task:
    return evaluation._task  # noqa: SLF001
