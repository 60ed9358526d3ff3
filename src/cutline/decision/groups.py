"""Two pitfalls of a goal on groups: tiny combinations of columns, and a threshold that treats all rows alike."""

from collections.abc import Hashable, Iterable

import numpy as np

from cutline.decision.findings import Finding
from cutline.decision.goals import Goal
from cutline.decision.source import MetricSource
from cutline.decision.wording import crossed_sentence
from cutline.errors import warn
from cutline.formatting import percent

# A model is trivial if at most this share of each class gets another answer than the rest. `model/goal.ts` has it too.
TRIVIAL_SHARE = 0.05


def crossed_columns(task: MetricSource, findings: Iterable[Finding]) -> tuple[Hashable, ...]:
    """The group columns, if there are several and their combinations make the goal fail."""
    groups = task.rows.parts.get("group")
    if groups and len(groups.names) > 1 and any(one.groups and not one.met for one in findings):
        return groups.names
    return ()


def crossed_advice(task: MetricSource, findings: Iterable[Finding]) -> list[str]:
    """The line that tells the author how to judge one column, if there is cause for it."""
    if not (columns := crossed_columns(task, findings)):
        return []
    advice = f"To judge one column alone, such as {columns[0]!r}, evaluate with it as the only group column."
    return [f"{crossed_sentence(columns, len(task.parts('group')))} {advice}"]


def trivial_behaviour(task: MetricSource, goal: Goal | None) -> str:
    """Such as "flags every row", if the goal limits groups and the threshold gives nearly all rows one answer."""
    table = task.metric_table
    if goal is None or not (goal.max_gap or goal.each == "group"):
        return ""
    if "coverage" in table:
        coverage = task.values(task.threshold, ["coverage"])["coverage"]
        return f"answers {_rows(coverage)}" if coverage <= TRIVIAL_SHARE else ""
    if "fpr" not in table:
        return ""
    flagged, recall, fpr = task.values(task.threshold, ["flagged", "recall", "fpr"]).values()
    is_trivial = np.fmin(recall, fpr) >= 1 - TRIVIAL_SHARE or np.fmax(recall, fpr) <= TRIVIAL_SHARE
    return f"flags {_rows(flagged)}" if is_trivial else ""


def warn_if_trivial(task: MetricSource, goal: Goal | None, subject: str = "The best threshold") -> None:
    """Warn about the threshold that a search has chosen for this task."""
    if behaviour := trivial_behaviour(task, goal):
        warn(
            f"{subject} within the goal {behaviour}, which makes the groups alike but is of little use. "
            "Loosen the limits on groups, or add one that keeps the model useful."
        )


def _rows(share: float) -> str:
    if share in (0, 1):
        return "every row" if share else "no row"
    return f"{percent(share)} of the rows"
