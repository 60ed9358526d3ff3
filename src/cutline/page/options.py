"""What the user asks a page to hold, checked against the evaluation."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

from cutline.decision.goals import Goal, limited_metrics_of
from cutline.errors import Message, input_error
from cutline.metrics.tables import find_metric
from cutline.page.slider.stops import MOST_STOPS
from cutline.panels.curves import CURVES
from cutline.tasks.task import Task

MOST_ROWS = 10_000


@dataclass(frozen=True)
class Options:
    columns: tuple[Hashable, ...] = ()
    metrics: tuple[str, ...] = ()
    rows: int = 100
    stops: int = MOST_STOPS
    summary: bool = False
    views: tuple[str, ...] = ()  # Only these, where any are named.
    private: bool = False  # The user asked for no rows, so no number may be a row's own either.

    def headline_of(self, task: Task) -> list[str]:
        """The chosen metrics or the task's own, and always those of the goal."""
        goal = task.goal or Goal()
        beta = ["fbeta"] if goal.beta != 1 else []
        chosen = [
            name for name in self.metrics if name in task.metric_table
        ]  # An explorer may have left its review zone.
        return list(dict.fromkeys([*(chosen or task.headline), *beta, *limited_metrics_of(goal)]))

    def headlines(self, task: Task) -> dict[str, list[str]]:
        """With a confidence to cut, the headline differs between answering every row and withholding some."""
        if "confidence" not in task.views:
            return {"headline": self.headline_of(task)}
        return {
            "headline": self.headline_of(replace(task, explicit_threshold=None)),
            "withholding": self.headline_of(task.at(0)),
        }

    def views_of(self, task: Task) -> list[str]:
        """The task's own and, where it has curves, those that it does not place itself."""
        views = dict.fromkeys([*task.views, *(CURVES if "roc" in task.views else ())])
        return [view for view in views if not self.views or view in self.views]

    @classmethod
    def check(cls, task: Task, columns: Any, metrics: Any, rows: int = 100) -> "Options":
        if not isinstance(rows, Integral) or not 0 <= rows <= MOST_ROWS:
            raise input_error(
                "rows",
                f"got {rows!r}.",
                f"Pass how many rows to keep for each cell, from 0 to {MOST_ROWS:,}.",
                value=rows,
            )
        source = task.rows.source
        if _several(columns) and source is None:
            raise input_error("columns", "a matrix of counts has no rows.", Message("Leave {columns:name} out."))
        return cls(
            tuple(dict.fromkeys(source.table.find(name, "columns") for name in _several(columns) if source)),
            tuple(dict.fromkeys(find_metric(name, task.metric_table, "metrics").name for name in _several(metrics))),
            int(rows),
            private=not rows,
        )


def _several(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
