"""What a decision file holds, in memory. `cutline.decision_file` writes, reads and applies it."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from cutline.decision.goals import Goal
from cutline.inputs.columns.labels import Classes
from cutline.thresholds.kinds import ThresholdValue

# How the model's output was read. "numbers" are scores on any other scale, and "none" means that there were no scores.
Scale: TypeAlias = Literal["probabilities", "percentages", "logits", "margins", "numbers", "none"]


@dataclass(frozen=True)
class Provenance:
    """The rows on which a decision was made, and what was measured on them."""

    date: datetime.date
    rows: int
    fingerprint: str
    is_tuned: bool  # Whether the threshold was picked on these rows.
    prevalence: float | None  # The share of positives that the metrics were projected to.
    metrics: Mapping[str, float]
    expected: Mapping[str, float]  # The metrics to expect on new rows, if the threshold was picked on these.


@dataclass(frozen=True)
class DecisionRecord:
    name: str | None
    task: str
    classes: Classes  # In the order of score columns that have no names.
    positive: Any  # The positive class of a binary task, as the data spells it.
    scale: Scale
    has_given_labels: bool  # Whether the model's own labels were the answers, and any score only their confidence.
    threshold: ThresholdValue  # A dict is by group, class or label, in a binary, multi-class or multi-label task.
    goal: Goal | None
    source: Provenance


@dataclass(frozen=True)
class AppliedDecision:
    """A saved decision that an evaluation's rows are tested against."""

    record: DecisionRecord
    is_on_same_rows: bool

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


def same_rows_sentence() -> str:
    return "These are the very rows that the decision came from, so they do not show whether it holds on new ones."
