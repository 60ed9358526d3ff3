"""Paired tests of two models on the same rows, such as DeLong's and McNemar's, and the rows where they disagree."""

import math

import numpy as np
import pandas as pd

from cutline.comparison.resamples import effective_units
from cutline.errors import counted
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.inputs.rows import Rows, Source
from cutline.intervals.clusters import sum_by_cluster
from cutline.intervals.delong import standard_error_of
from cutline.intervals.student import t_for, two_sided_p
from cutline.lazy.table import LazyTable
from cutline.tasks.task import Task


def why_unpaired(first: Task, second: Task) -> str | None:
    """The reason why the two tasks' rows cannot be paired, or None if they can."""
    a: Rows = first.rows
    b: Rows = second.rows
    if a.source is None or b.source is None:
        return "a matrix of counts has no rows"
    if any(isinstance(source.table, LazyTable) for source in (a.source, b.source)):
        return "a lazy table is only counted, so collect its rows to pair them"
    if len(first.rows.actual) != len(second.rows.actual):
        return f"one has {counted(len(first.rows.actual), 'row')} and the other {len(second.rows.actual):,}"
    named = all(not source.index.equals(pd.RangeIndex(len(source.index))) for source in (a.source, b.source))
    if not _index(a.source, named).equals(_index(b.source, named)):
        return "their indexes differ"
    if (differs := a.differs(b)).any():
        return f"the actual class differs at position {differs.argmax():,}"
    if np.any((1 if a.weight is None else a.weight) != (1 if b.weight is None else b.weight)):
        return "their weights differ"
    return None


def may_share_lazy_rows(first: Task, second: Task) -> bool:
    """Whether a lazy table could hold the same rows as the other model's, as it has as many of each class."""
    sources = first.rows.source, second.rows.source
    if not all(sources) or not any(source and source.is_lazy for source in sources):
        return False
    supports = (np.sort(task.pairs(task.threshold).support) for task in (first, second))
    a, b = (support[support > 0] for support in supports)
    return first.rows.size == second.rows.size and len(a) == len(b) and bool(np.allclose(a, b, 1e-9, 0))


def only_right(first: Task, second: Task) -> tuple[Ints, Ints]:
    """The positions of the rows that only the first gets right, and of those that only the second does."""
    a, b = (task.is_right(task.threshold) for task in (first, second))
    return np.flatnonzero(a & ~b), np.flatnonzero(b & ~a)


def paired_test(first: Task, second: Task, level: float) -> dict[str, float]:
    """With clusters, each one's terms are summed first, so that the cluster is the unit."""
    rows, difference, error = first.rows, math.nan, math.nan
    freedom = math.inf if rows.cluster is None else effective_units(rows) - 1
    if (a := first.influence()) and (b := second.influence()):
        difference, error = a[0] - b[0], standard_error_of(rows, a[1] - b[1]) if freedom >= 1 else math.nan
    z = _z(difference, error)
    margin = math.nan if difference and not error else t_for(level, max(freedom, 1)) * error
    net_wins = _net_wins(first, second)
    return {
        f"{first.tested_metric}_difference": difference,
        "low": difference - margin,
        "high": difference + margin,
        "z": z,
        "p_value": two_sided_p(z, max(freedom, 1)),
        "mcnemar_p": two_sided_p(_z(net_wins.sum(), math.sqrt(net_wins @ net_wins))),
    }


def _net_wins(first: Task, second: Task) -> Floats:
    """For each row or cluster in which just one model is right: the weight that the first wins, less the second's."""
    rows, (wins, losses) = first.rows, only_right(first, second)
    found, signs = np.concatenate([wins, losses]), np.repeat([1.0, -1.0], [len(wins), len(losses)])
    terms = signs if rows.weight is None else signs * rows.weight[found]
    return sum_by_cluster(terms, None if rows.cluster is None else rows.cluster[found])


def disagreeing_rows(models: dict[str, Task]) -> pd.DataFrame:
    first, second = models.values()
    wins, losses = only_right(first, second)
    found = np.concatenate([wins, losses])
    shown = {"first": first.row_columns(found, first.threshold), "second": second.row_columns(found, second.threshold)}
    right = np.repeat(np.array(list(models), object), [len(wins), len(losses)])
    columns = {"right": right, "actual": shown["first"]["actual"]}
    for side, own in shown.items():
        columns |= {f"{name}_{side}": values for name, values in own.items() if name != "actual"}
    assert first.rows.source is not None
    return first.rows.source.take(found, []).assign(**columns)


def _index(source: Source, named: bool) -> pd.Index:
    index = source.index if named else pd.RangeIndex(len(source.index))
    return index if source.kept is None else index[source.kept]


def _z(difference: float, error: float) -> float:
    """The z statistic. It is 0 for two models that never differ."""
    if error == 0:
        return 0 if abs(difference) < 1e-12 else math.nan
    return difference / error
