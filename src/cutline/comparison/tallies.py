"""A task's counts for each bundle of rows, from which a metric follows for any resample of the bundles.

A tally has one row for each bundle, and one column for each candidate threshold. Without candidates it has a single
column, for the task's own threshold. Every tally is a plain sum, so a resample's counts are one matrix product.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property, singledispatch
from typing import Any

import numpy as np

from cutline.counts.binning import bin_of
from cutline.counts.cells import Cells
from cutline.counts.pairs import Pairs
from cutline.decision.costs import CELLS, OPEN_CELLS, row_costs
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.metrics.averages import values_of
from cutline.metrics.multiclass import totals
from cutline.metrics.residuals import error_terms, of_means
from cutline.tasks.binary import Binary
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task
from cutline.thresholds.kinds import Single

Sums = Mapping[str, Floats]
EXACT_IN_FLOAT32 = 2**24


@dataclass(frozen=True, eq=False)
class Bundles:
    """Rows that are resampled together."""

    of_row: Ints
    count: int

    def sum(self, values: Any, codes: Any = 0, size: int = 1) -> Floats:
        """The sum of the rows' values, or their number, for each bundle and each of `size` codes."""
        sums = np.bincount(self.of_row * size + codes, values, self.count * size)
        return sums.reshape(self.count, size).astype(np.float64)


@dataclass(frozen=True, eq=False)
class Tallies:
    by_bundle: Sums
    values: Callable[[Sums], dict[str, Any]]  # The requested metrics, from the sums of some resamples.
    # A count that, with the one it maps to, has the same sum at every candidate. Subtracting saves a matrix product.
    complements: Mapping[str, str] = field(default_factory=dict)

    def resampled(self, times: Floats) -> dict[str, Floats]:
        """The tallies' sums in each resample. `times` says how often each resample draws each bundle.

        In float32, it must hold whole numbers that sum to the number of bundles, as `Resamples.times` does.
        """
        # A matrix product is twice as fast in float32, which is exact for sums of whole numbers up to a limit.
        is_exact = times.dtype == np.float32 and self._count_bound * times.shape[1] <= EXACT_IN_FLOAT32
        dtype: type[np.floating[Any]] = np.float32 if is_exact else np.float64
        tallies = dict(self.by_bundle)
        for name, other in self.complements.items():
            tallies[name] = tallies[name][:, :1] + tallies[other][:, :1]
        # One product for all the tallies reads `times` only once, which takes most of the time for narrow ones.
        columns = [tally.reshape(len(tally), -1) for tally in tallies.values()]
        product = times.astype(dtype, copy=False) @ np.hstack(columns, dtype=dtype)
        parts = np.hsplit(product, np.cumsum([one.shape[1] for one in columns[:-1]]))
        sums = {
            name: part.astype(np.float64).reshape(len(times), *tally.shape[1:])
            for (name, tally), part in zip(tallies.items(), parts, strict=True)
        }
        return sums | {name: sums[name] - sums[other] for name, other in self.complements.items()}

    @cached_property
    def _count_bound(self) -> float:
        """No bundle's counts add up to more. It is infinite if the tallies are not all whole numbers."""
        tallies = self.by_bundle.values()
        return sum(np.abs(tally).max() if np.array_equal(tally, tally.round()) else np.inf for tally in tallies)

    def metrics(self, times: Floats) -> dict[str, Floats]:
        """Each requested metric, with a row for each resample and a column for each candidate."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.values(self.resampled(times))


@singledispatch
def tally(task: Task, names: Collection[str], bundles: Bundles, candidates: Floats | None) -> Tallies:
    """Count what the metrics `names` need, at the ascending `candidates` or else at the task's threshold."""
    raise NotImplementedError


@tally.register
def _(task: Binary, names: Collection[str], bundles: Bundles, candidates: Floats | None) -> Tallies:
    rows, table, reads = task.rows, task.metric_table, _fields_read(task, names)
    amounts = {cell: price for cell, price in task.prices.items() if isinstance(price, str)}
    if candidates is None:
        fields, answers = task.fields(task.threshold, squares=False), task.answers(task.threshold)
        codes, size = rows.actual * 3 + answers, 3
    else:
        fields = task.fields_at_each(candidates, squares=False)
        size = len(candidates) + 1
        codes = rows.actual.astype(np.intp) * size + bin_of(candidates, task.score_curve.score)

    def by_cell(values: Any) -> dict[tuple[int, int], Floats]:
        cells: dict[tuple[int, int], Floats] = {}
        for actual, sums in enumerate(np.hsplit(bundles.sum(values, codes, 2 * size), 2)):
            by_answer = np.hsplit(sums, 3) if candidates is None else _above_and_below(sums)
            cells |= {(actual, answer): cell for answer, cell in enumerate(by_answer)}
        return cells

    counts = by_cell(rows.weight)
    sides = {name: cell for name, cell in (CELLS | OPEN_CELLS).items() if cell in counts}
    by_bundle, classes = {name: counts[cell] for name, cell in sides.items()}, {name: sides[name][0] for name in sides}
    if amounts and reads & {"row_cost_positives", "amount_tp"}:
        sums = {column: by_cell(rows.weighted(rows.amounts(column))) for column in set(amounts.values())}
        for actual, name in enumerate(["row_cost_positives", "row_cost_negatives"]):
            priced = [sums[column][cell] for cell, column in amounts.items() if cell[0] == actual and cell in counts]
            by_bundle[name], classes[name] = sum(priced, 0 * counts[0, 0]), actual
        fields |= {"row_cost_zone": 0.0}
        if missed := amounts.get(CELLS["fn"]):
            by_bundle["amount_tp"] = sums[missed][0, 0]
            by_bundle["amount_total"] = np.sum([cell for (actual, _), cell in sums[missed].items() if not actual], 0)
            classes |= {"amount_tp": 0, "amount_total": 0}

    def values(sums: Sums) -> dict[str, Any]:
        if task.projected_prevalence:  # A stated prevalence is the same in every resample.
            drawn = [sum(sums[name] for name in sides if classes[name] == actual) for actual in (0, 1)]
            stated = task.sweep.positives.total, task.sweep.negatives.total
            sums = {name: sums[name] * stated[actual] / drawn[actual] for name, actual in classes.items()}
        return {name: table[name](fields | dict(sums)) for name in names}

    # With weights, a subtraction would leave a rounding residue where the count is 0.
    is_subtracted = candidates is not None and rows.weight is None
    return Tallies(by_bundle, values, {"fn": "tp", "tn": "fp"} if is_subtracted else {})


@tally.register
def _(task: Multiclass, names: Collection[str], bundles: Bundles, candidates: Floats | None) -> Tallies:
    rows, classes, reads = task.rows, len(task.labels), _fields_read(task, names)
    answers = task.answers(task.threshold) if candidates is None else task.counts.top
    answered, right = answers < classes, answers == rows.actual
    levels = answered * (1 if candidates is None else bin_of(candidates, task.counts.score))
    size = 2 if candidates is None else len(candidates) + 1

    def split(values: Any, codes: Any = 0, count: int = 1) -> tuple[Floats, Floats]:
        """The sums over the answered rows and over the others, for each of `count` codes."""
        sums = bundles.sum(rows.weighted(values), levels * count + codes, size * count)
        return _above_and_below(sums if count == 1 else sums.reshape(-1, size, count))

    ones = np.ones(len(answers))
    by_bundle = {"right": split(right)[0], "wrong": split(~right)[0], "unanswered": split(ones)[1]}
    by_class = needs_each_class(task, names)
    if by_class:
        by_bundle["tp"], withheld = split(right, rows.actual, classes)
        by_bundle["fp"] = split(~right, np.where(answered, answers, 0), classes)[0]
        by_bundle["fn"] = withheld + bundles.sum(rows.weighted(~right), rows.actual, classes)[:, None]
    if "cost" in reads:
        with_answer, without = (row_costs(rows, task.prices, one) for one in (answers, np.full_like(answers, classes)))
        by_bundle["cost"] = split(with_answer)[0] + split(without)[1]
    if rows.tree and "shared" in reads:
        by_bundle["shared"] = split(rows.tree.shared(rows.actual, answers))[0]
        by_bundle["predicted_nodes"] = split(rows.tree.depths[answers])[0]
        by_bundle["actual_nodes"] = np.add(*split(rows.tree.depths[rows.actual]))

    def values(sums: Sums) -> dict[str, Any]:
        outcomes = np.stack([sums["right"], sums["wrong"], sums["unanswered"]], -1)
        fields, table = {**sums, "total": outcomes.sum(-1)}, task.metric_table
        if not by_class:
            return {name: table[name](fields) for name in names}
        # Given each class's counts, `totals` needs only one cell for each outcome.
        pairs = Pairs(classes, np.zeros(3, np.intp), np.array([0, 1, classes]), outcomes, np.zeros(3))
        cells = _class_cells(sums, fields["total"])
        return values_of([table[name] for name in names], cells, fields | totals(pairs, None, cells))

    return Tallies(by_bundle, values)


@tally.register
def _(task: Multilabel, names: Collection[str], bundles: Bundles, candidates: Floats | None) -> Tallies:
    rows, labels = task.rows, len(task.labels)
    by_bundle = {"total": bundles.sum(rows.weight)}
    if candidates is None:
        cells = task.outcome(task.threshold).bundled(bundles.of_row, bundles.count)
        by_bundle |= {name: cell[:, None] for name, cell in zip(("tp", "fp", "fn"), cells, strict=True)}
    else:
        each = [tally(task.counts.binary(code), (), bundles, candidates).by_bundle for code in range(labels)]
        by_bundle |= {name: np.stack([label[name] for label in each], -1) for name in ("tp", "fp", "fn")}
    if needs_whole_rows(task, names):
        exact, row_f1 = [], []
        for threshold in [task.threshold] if candidates is None else map(Single, candidates):
            outcome = task.outcome(threshold)
            exact.append(bundles.sum(rows.weighted(outcome.exact.astype(np.float64))))
            row_f1.append(bundles.sum(rows.weighted(outcome.row_f1)))
        by_bundle |= {"exact": np.hstack(exact), "row_f1": np.hstack(row_f1)}
        by_bundle["inexact"] = by_bundle["total"] - by_bundle["exact"]
    return Tallies(by_bundle, lambda sums: multilabel_values(task, names, sums))


def multilabel_values(task: Multilabel, names: Collection[str], sums: Sums) -> dict[str, Any]:
    cells = _class_cells(sums, sums["total"])
    fields = {**sums, **{name: cell.sum(-1) for name, cell in cells.counts().items()}, **task.price_fields}
    return values_of([task.metric_table[name] for name in names], cells, fields)


@tally.register
def _(task: Regression, names: Collection[str], bundles: Bundles, candidates: Floats | None) -> Tallies:
    rows = task.rows
    terms = error_terms(rows.actual, rows.predicted, rows.weight)
    by_bundle = {name: bundles.sum(rows.weighted(term)) for name, term in terms.items()}
    by_bundle["beyond"], by_bundle["within"] = np.hsplit(bundles.sum(rows.weight, task.is_right(task.threshold), 2), 2)

    def values(sums: Sums) -> dict[str, Any]:
        total = sums["within"] + sums["beyond"]
        found = of_means({name: sums[name] / total for name in terms})
        return {name: found[name] if name in found else task.metric_table[name](sums) for name in names}

    return Tallies(by_bundle, values)


def needs_each_class(task: Task, names: Collection[str]) -> bool:
    """Whether the tallies of these metrics have an entry for each class or label, which makes them large."""
    if isinstance(task, Multiclass):
        return bool(_fields_read(task, names) & {"tp", "chance"})
    return isinstance(task, Multilabel)


def needs_whole_rows(task: Multilabel, names: Collection[str]) -> bool:
    """Whether one of these metrics judges all of a row's labels together."""
    return bool(_fields_read(task, names) & {"exact", "row_f1"})


def _fields_read(task: Task, names: Collection[str]) -> set[str]:
    table = task.metric_table
    return {read for name in names for read in table[name].reads}


def _above_and_below(by_level: Floats) -> tuple[Floats, Floats]:
    """From sums by the number of candidates that a score reaches, the sums at or above each candidate, and below it."""
    return by_level[:, :0:-1].cumsum(axis=1)[:, ::-1], by_level[:, :-1].cumsum(axis=1)


def _class_cells(sums: Sums, total: Floats) -> Cells:
    tp, fp, fn = sums["tp"], sums["fp"], sums["fn"]
    return Cells(tp, fp, fn, np.maximum(total[..., None] - tp - fp - fn, 0))
