"""What a decision file holds, in memory. `cutline.decision_file` writes, reads and applies it."""

import datetime
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from cutline.decision.goals import Goal
from cutline.errors import counted, listed
from cutline.inputs.columns.labels import Classes
from cutline.metrics.tables import METRICS
from cutline.thresholds.kinds import PerGroup, Threshold, ThresholdValue, from_value

# How the model's output was read. "numbers" are scores on any other scale, and "none" means that there were no scores.
Scale: TypeAlias = Literal["probabilities", "percentages", "logits", "margins", "numbers", "none"]
Range: TypeAlias = tuple[float, float]
# The arguments of `evaluate` that change a verdict, and whose absence causes no other error.
NEEDS = ("weight", "cluster")


@dataclass(frozen=True)
class Provenance:
    """The rows on which a decision was made, and what was measured on them."""

    date: datetime.date
    rows: int
    is_weighted: bool
    clusters: int | None
    typical_scores: Range | None  # Kept only where the scale alone does not say what range to expect.
    fingerprint: str
    fingerprint_method: str  # "rows" or "counts", or one of a later release.
    is_tuned: bool  # Whether the threshold was picked on these rows.
    prevalence: float | None  # The share of positives that the metrics were projected to.
    metrics: Mapping[str, float]
    expected: Mapping[str, float]  # The metrics to expect on new rows, if the threshold was picked on these.
    edited: tuple[str, ...] = ()  # "threshold" or "costs", if changed by hand. The metrics that they affect are gone.


@dataclass(frozen=True)
class DecisionRecord:
    name: str | None
    task: str
    classes: Classes  # In the order of score columns that have no names.
    positive: Any  # The positive class of a binary task, as the data spells it.
    scale: Scale
    uses_predicted_labels: bool  # Whether the model's own labels were the answers, and any score only their confidence.
    needs: tuple[str, ...]  # Those of `NEEDS` that new rows must come with.
    threshold: ThresholdValue  # A dict is by group, class or label, in a binary, multi-class or multi-label task.
    group_columns: tuple[str, ...] | None  # The names of the columns that a threshold for each group goes by.
    goal: Goal | None
    prevalence: float | None  # The share of positives that new rows are projected to.
    source: Provenance

    @property
    def is_per_group(self) -> bool:
        return self.task == "binary" and isinstance(self.threshold, dict)

    @property
    def validated_threshold(self) -> Threshold:
        if self.is_per_group and isinstance(self.threshold, dict):
            return PerGroup(tuple(self.threshold), tuple(self.threshold.values()))
        return from_value(self.threshold)

    @property
    def task_text(self) -> str:
        if self.task == "regression":
            return "a regression"
        noun = "label" if self.task == "multilabel" else "class"
        return f"a {self.task} task with {counted(len(self.classes), noun)} ({listed(self.classes.names, 6)})"

    def positive_code(self, classes: Classes) -> int:
        """The position of the positive class among these classes, which have the decision's names."""
        return classes.names.index(self.classes.names[self.classes.ids.index(self.positive)])


@dataclass(frozen=True)
class AppliedDecision:
    """A saved decision that an evaluation's rows are tested against."""

    record: DecisionRecord
    is_on_same_rows: bool
    warnings: tuple[str, ...]  # Why the decision may not fit these rows.

    def figures(self, goal: Goal | None) -> tuple[Mapping[str, float], Mapping[str, float]]:
        """The saved metrics and the expected ones, without those that mean something else under this goal."""
        source, saved, now = self.record.source, self.record.goal or Goal(), goal or Goal()
        if (saved.costs or None, saved.beta) == (now.costs or None, now.beta):
            return source.metrics, source.expected
        return without_costs(source.metrics), without_costs(source.expected)

    def has(self, threshold: ThresholdValue) -> bool:
        """Whether this is the decision's threshold. New rows may lack some groups, or spell them as text."""
        saved = self.record.threshold
        if isinstance(saved, dict) and isinstance(threshold, dict):
            return {(str(key), value) for key, value in threshold.items()} <= {(str(key), saved[key]) for key in saved}
        return saved == threshold

    def is_tuned_at(self, threshold: ThresholdValue) -> bool:
        """Whether this threshold was picked on the rows that are being tested."""
        return self.is_on_same_rows and self.record.source.is_tuned and self.has(threshold)

    @property
    def fact(self) -> str:
        """The phrase that follows the description of the rows."""
        saved = f"the decision of {self.record.source.date}"
        return f"the very rows that {saved} came from" if self.is_on_same_rows else f"tested against {saved}"


def compared_metrics(headline: Iterable[str], available: Collection[str]) -> list[str]:
    """The metrics to show then and now. ROC AUC tells a model that ranks worse from scores that have only shifted."""
    wanted = dict.fromkeys([*headline, "cost_per_row", "roc_auc", "roc_auc_macro"])
    return [name for name in wanted if name in available]


def without_costs(values: Mapping[str, float]) -> dict[str, float]:
    """Leave out the metrics that depend on a goal's costs or its beta."""
    dependent = {name for name, metric in METRICS.items() if metric.needs in ("costs", "amounts", "goal")}
    return {name: value for name, value in values.items() if name not in dependent}


def edit_warnings(source: Provenance) -> list[str]:
    subjects = {"threshold": "threshold was", "costs": "costs or beta were"}
    return [
        f"The decision’s {subjects[part]} edited after it was saved, so the saved metrics that this affects are left "
        "out. Save the decision again to measure them."
        for part in source.edited
    ]


def same_rows_sentence() -> str:
    return "These are the very rows that the decision came from, so they do not show whether it holds on new ones."
