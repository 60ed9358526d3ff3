"""Find a task's weak slices, in memory or in a sample of a lazy table, and measure each one."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from cutline.breakdown.slices.columns import ColumnScreen, holds_collections
from cutline.breakdown.slices.features import Feature, features_of
from cutline.breakdown.slices.losses import Losses, row_losses, slice_metric
from cutline.breakdown.slices.scan import Rule, Scan
from cutline.breakdown.slices.significance import MIN_UNITS, Sum, p_value, row_terms, severity, z_score
from cutline.breakdown.source_columns import as_days, days_by_text, has_date_text, read_column, source_of
from cutline.breakdown.where import where
from cutline.decision.goals import cost_columns_of
from cutline.errors import InputError, Message, Option, input_error, joined
from cutline.inputs.aligner import used_columns
from cutline.inputs.columns.arrays import Column, to_python
from cutline.lazy.counting import Binned
from cutline.lazy.subsets import can_be_compared, sample
from cutline.lazy.tasks import Lazy
from cutline.metrics.metric import Metric
from cutline.metrics.tables import find_metric
from cutline.progress import steps
from cutline.tasks.task import Task
from cutline.thresholds.kinds import Threshold

FIGURES = ("rows", "value", "low", "high", "overall", "share_of_mistakes", "p_value")
MAX_SHARE = 2 / 3  # A slice of more of the rows than this does not say where the model fails.


@dataclass(frozen=True, eq=False)
class Slice:
    conditions: tuple[str, ...]
    query: str
    task: Task
    rows: int
    value: float
    low: float
    high: float
    share_of_mistakes: float
    p_value: float

    @property
    def text(self) -> str:
        return " and ".join(self.conditions)


@dataclass(frozen=True, eq=False)
class Slices:
    found: tuple[Slice, ...]  # The worst first.
    metric: str
    threshold: Threshold  # At which they were searched.
    overall: float
    columns: tuple[Hashable, ...]  # Those that were searched.
    skipped: Mapping[Hashable, str] = field(default_factory=dict)  # Why each of the other columns was not.


def find_slices(
    task: Task, by: Any = None, metric: str | None = None, top: int = 10, *, private: bool = False
) -> Slices:
    """Search at the task's threshold. With `private`, no cut is a value that only a few rows have."""
    if isinstance(top, bool) or not isinstance(top, Integral) or top < 1:
        raise input_error("top", f"got {top!r}.", "Pass a whole number of 1 or more.", value=top)
    names = _named_columns(task, by)
    if source_of(task, "slices").table.has(metric) and not _is_metric(task, metric):
        fix = joined("To search it, pass ", Option("by", metric), ".")
        raise input_error("metric", f"{metric!r} is a column, not a metric.", fix, value=metric)
    chosen = slice_metric(task, metric)
    key = (names, chosen.name, top, private, task.threshold, task.explicit_threshold is None, task.goal, task.name)
    return task.cached_at("slices", key, lambda: _search(task, names, chosen, top, private))


def slice_table(slices: Slices) -> pd.DataFrame:
    """The table that `Evaluation.slices` returns."""
    records = [vars(one) | {"slice": one.text, "overall": slices.overall} for one in slices.found]
    types: dict[str, Any] = {"slice": str, "query": str} | dict.fromkeys(FIGURES, float) | {"rows": int}
    table = pd.DataFrame(records, columns=list(types)).astype(types)
    table.attrs = {"metric": slices.metric, "columns": list(slices.columns), "skipped": dict(slices.skipped)}
    return table


def _named_columns(task: Task, by: Any) -> tuple[Hashable, ...] | None:
    table = source_of(task, "slices").table
    if not table.names:
        raise input_error("slices", "there are no columns to search.", Message("Pass a table as {data} to evaluate()."))
    if by is None:
        return None
    given = [to_python(one) for one in by] if pd.api.types.is_list_like(by) else [by]
    if not given or not all(isinstance(one, Hashable) and not isinstance(one, bool) for one in given):
        raise input_error("by", f"got {by!r:.60}.", "Pass the names of columns, or leave it out.")
    return find_columns(task, given, "by", "metric")


def find_columns(task: Task, names: Iterable[Hashable], argument: str, metric_argument: str) -> tuple[Hashable, ...]:
    """Look up the columns to search. The two arguments are those that take the columns and the metric."""
    table, found = source_of(task, "slices").table, []
    for name in names:
        try:
            found.append(table.find(name, argument))
        except InputError:
            if table.has(name) or not _is_metric(task, name):
                raise
            fix = joined("To search by it, pass ", Option(metric_argument, name), ".")
            raise input_error(argument, f"{name!r} is a metric, not a column.", fix, value=name) from None
    return tuple(dict.fromkeys(found))


def _is_metric(task: Task, name: Hashable) -> bool:
    try:
        find_metric(str(name), task.metric_table, "metric")
    except InputError:
        return False
    return True


def _search(task: Task, named: tuple[Hashable, ...] | None, metric: Metric, top: int, private: bool) -> Slices:
    skipped = _unusable_columns(task) if named else _unusable_columns(task) | _input_columns(task)
    names = [name for name in named or source_of(task, "slices").table.names if name not in skipped]
    searched = _in_memory(task, names)
    losses, screen, source = row_losses(searched, metric), ColumnScreen(searched), source_of(searched, "slices")
    features: list[Feature] = []
    for name in steps(names, "column"):
        column = read_column(source, name)
        if holds_collections(column):
            skipped[name] = "it holds lists or the like"
            continue
        column = _with_text_as_days(task, name, column)
        if not named and (reason := screen.reason_to_skip(name, column)):
            skipped[name] = reason
        elif len(losses.rows) >= 2 * MIN_UNITS:
            counted = column if len(losses.rows) == len(column) else column.iloc[losses.rows]
            features += features_of(name, counted, private)
    for name in named or ():
        if name in skipped:
            raise input_error(
                "by", f"{name!r} cannot be searched, because {skipped[name]}.", "Leave it out.", value=name
            )
    found = islice(_measured(task, metric, losses, features), top) if features else ()
    overall = task.values(task.threshold, [metric.name])[metric.name]
    ordered = tuple(one for _, one in sorted(found, key=lambda pair: -pair[0]))
    columns = tuple(name for name in names if name not in skipped)
    return Slices(ordered, metric.name, task.threshold, overall, columns, {} if named else skipped)


def _with_text_as_days(task: Task, name: Hashable, column: Column) -> Column:
    """Text that `time` could read becomes days. Any other, such as ambiguous dates, is searched as categories."""
    if not has_date_text(column):
        return column
    try:
        days = days_by_text(task, name)
    except InputError:
        return column
    return column if days is None else as_days(column, days)


def _input_columns(task: Task) -> dict[Hashable, str]:
    rows = task.rows
    if isinstance(rows, Binned):
        used = used_columns(rows.query.undecided.arguments, rows.query.table)
    else:
        used = dict(source_of(task, "slices").used_columns)
    return {name: f"it is the {argument} column" for name, argument in used.items()}


def _unusable_columns(task: Task) -> dict[Hashable, str]:
    table = source_of(task, "slices").table
    texts = [str(name) for name in table.names]
    reasons = {name: "two columns have that name" for name in table.names if texts.count(str(name)) > 1}
    if isinstance(task.rows, Binned):
        lazy = task.rows.query.table
        unusable = [name for name in lazy.names if name not in reasons and not can_be_compared(lazy, name)]
        reasons |= dict.fromkeys(unusable, "a lazy table's column of its type cannot be queried")
    return reasons


def _in_memory(task: Task, names: list[Hashable]) -> Task:
    """The task itself or, for a lazy table, that of a sample with these columns."""
    if not isinstance(task, Lazy):
        return task
    costs = cost_columns_of(task.goal) if task.goal else []
    return replace(task.in_memory(sample(task.rows, list(dict.fromkeys([*names, *costs])))), goal=task.goal)


def _measured(task: Task, metric: Metric, losses: Losses, features: list[Feature]) -> Iterator[tuple[float, Slice]]:
    """Each slice, after its severity. One from a lazy table's sample must pass the test again on the exact counts."""

    @cache
    def selected(query: str) -> Task:
        return where(task, query)

    def is_too_large(rule: Rule) -> bool:
        """The scan has only the rows in the metric's denominator, so all rows are counted here."""
        return selected(_query(rule, features)).rows.size > MAX_SHARE * task.rows.size

    scan = Scan(losses, features, is_too_large)
    whole = row_losses(task, metric) if isinstance(task, Lazy) else losses
    total = row_terms(whole).sum(axis=1)
    for rule, found_z in scan.weak_slices():
        query = _query(rule, features)
        part, z = selected(query), found_z
        own = row_losses(part, metric)
        inside = row_terms(own).sum(axis=1)
        if isinstance(task, Lazy):
            z = float(z_score(inside, total - inside, whole.is_proportion))
            if z < scan.critical:
                continue
        values = part.values(part.threshold, [metric.name])
        low, high, _ = part.intervals_around(values, part.threshold, 0.95)[metric.name]
        measured = Slice(
            conditions=tuple(condition.text for _, condition in _in_order(rule, features)),
            query=query,
            task=part,
            rows=part.rows.size,
            value=values[metric.name],
            low=low,
            high=high,
            share_of_mistakes=_total_loss(own) / (_total_loss(whole) or math.nan),
            p_value=p_value(z, scan.tried),
        )
        yield float(severity(z, inside, total)), measured


def _query(rule: Rule, features: list[Feature]) -> str:
    return " and ".join(condition.query for _, condition in _in_order(rule, features))


def _in_order(rule: Rule, features: list[Feature]) -> Rule:
    """A value comes before a cut, and the lower end of a range before the upper."""
    return tuple(sorted(rule, key=lambda term: (term[1].side is not None, features.index(term[0]), str(term[1].side))))


def _total_loss(losses: Losses) -> float:
    """A negative cost is a gain, and is not counted among the mistakes."""
    return float(np.maximum(row_terms(losses)[Sum.LOSS], 0).sum())
