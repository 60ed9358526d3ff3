"""The counts at a list of thresholds, from which the browser computes every number."""

from typing import Any

import numpy as np
import pandas as pd

from cutline.decision.goals import cost_columns_of
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.intervals.wilson import CELLS_BY_WEIGHT
from cutline.metrics.metric import Metric
from cutline.page import schema
from cutline.page.breakdown_privacy import withheld, without_private_costs
from cutline.page.breakdowns.listing import Breakdown, breakdowns_of
from cutline.page.label_counts import swapped, swaps_at
from cutline.page.options import Options
from cutline.search.each import rows_by_top_class
from cutline.tasks.binary import Binary
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task
from cutline.thresholds.apply import all_values
from cutline.thresholds.kinds import PerClass, PerGroup, Single, Threshold

# The bytes of JSON for the counts that grow with both the stops and the number of classes, groups or folds.
BUDGET = 700_000
MODELS_IN_FULL = 3  # Up to this many compared models each have the whole budget. More share what these would have.
MIN_STOPS = 100
# With thousands of large groups even that many stops take megabytes, so past this size the slider is coarse.
MAX_PART_BYTES = 1_000_000
COARSE_STOPS = 20  # With fewer the slider would be of no use, so the page grows instead.
# The compressed bytes of one change in a part's counts, and of a weighted label's counts at one stop.
CHANGE_BYTES, WEIGHTED_CHANGE_BYTES, COST_CHANGE_BYTES, WEIGHTED_LABEL_BYTES = 7, 20, 14, 32
CLUSTER_PRODUCTS = 10  # The pairs of a binary task's four cells.
# These fields are long numbers, and the browser can compute them from the matrix.
DERIVED_FIELDS = ("chance", "actual_spread", "predicted_spread")


def tally_at_stops(task: Task, stops: Floats, positions: Floats, options: Options) -> schema.Tally:
    return _tally(task, stops, options, {"thresholds": stops, "positions": positions})


def tally_at_threshold(task: Task, threshold: Threshold, options: Options) -> schema.Tally:
    """The counts at a threshold that has no place on the slider: one for each label, group or class, or none at all."""
    tally = _tally(task, threshold, options, {"thresholds": [], "positions": []})
    if threshold is not None:
        tally["each"] = np.array(all_values(threshold))
    return tally


def max_stops(task: Task, options: Options) -> int:
    """How many stops fit in the budget. Every part of a breakdown, and every cell, is counted at each stop."""
    is_weighted = task.rows.weight is not None
    number_bytes = 19 if is_weighted else 6
    sizes = [part.rows.size for breakdown in breakdowns_of(task, options) for part in breakdown.parts.values()]
    if not _fit_min_stops(task, sizes, options):
        return COARSE_STOPS
    parts, budget = len(sizes), BUDGET * min(options.models, MODELS_IN_FULL) // options.models
    if isinstance(task.threshold, PerGroup | PerClass):
        parts += len(task.threshold.values)
    part_bytes = 4 * number_bytes if is_weighted else 2 * number_bytes
    if task.goal and cost_columns_of(task.goal):
        part_bytes += 38
    if task.rows.cluster is not None:  # The whole task has the products within clusters too.
        parts, part_bytes = parts + 1, part_bytes + CLUSTER_PRODUCTS * (number_bytes + 2)
    if isinstance(task, Multilabel):
        numbers = 2 * len(task.labels) + len(swapped(task)) / 2 + 20 * parts
        return max(int(budget / (numbers * number_bytes)), MIN_STOPS)
    if isinstance(task, Multiclass):
        entry_bytes = number_bytes + 8
        # A row adds at most one entry, so the cells of a small table fit at any number of stops.
        cells = len(task.pairs(None).count) if len(task.rows.actual) * entry_bytes > budget else 0
        return max(budget // ((part_bytes + 100) * parts + entry_bytes * cells + 1), MIN_STOPS)
    return max(budget // (part_bytes * parts + 1), MIN_STOPS)


def _fit_min_stops(task: Task, sizes: list[int], options: Options) -> bool:
    """Whether the counts by part and by label fit in the page at `MIN_STOPS`."""
    is_weighted = task.rows.weight is not None
    change = WEIGHTED_CHANGE_BYTES if is_weighted else CHANGE_BYTES  # A row changes a part at one stop at most.
    if task.rows.cluster is not None:
        change *= 2
    if task.goal and cost_columns_of(task.goal):
        change += COST_CHANGE_BYTES
    if not isinstance(task, Binary):  # A row then changes several counts.
        change *= 2
    labels = len(task.labels) if isinstance(task, Multilabel) else 0
    label_bytes = labels * (WEIGHTED_LABEL_BYTES if is_weighted else CHANGE_BYTES)
    limit = MAX_PART_BYTES // options.models
    return bool(change * np.minimum(sizes, MIN_STOPS).sum() + label_bytes * min(task.rows.size, MIN_STOPS) <= limit)


def counts(task: Task, at: Floats | Threshold, metrics: list[str]) -> schema.Counts:
    """The fields that formulas read, and the values of those `metrics` that do not follow from the fields."""
    if isinstance(task, Binary):
        return {"fields": _as_series(task, _binary_fields(task, at))}
    table = task.metric_table
    needed = [name for name in dict.fromkeys(metrics) if name in table and _needs_more_than_fields(table[name])]
    values = task.values_at_each(needed, at) if isinstance(at, np.ndarray) else task.values_at(needed, at)
    fields = {name: field for name, field in _fields(task, at).items() if name not in DERIVED_FIELDS}
    return {"fields": _as_series(task, fields), "values": {name: series(value) for name, value in values.items()}}


def focus_counts(part: Task, at: Floats | Threshold, options: Options) -> schema.Counts:
    """What a page that is focused on a part needs, beyond the counts that its breakdown holds."""
    found = _cell_counts(part, at)
    if options.private:  # The errors of predicting a part's mean would say where its actual values lie.
        found.pop("baselines", None)
    return found


def _cell_counts(task: Task, at: Floats | Threshold) -> schema.Counts:
    """The counts by class, by label or by the side of the error."""
    if isinstance(task, Multiclass):
        return {"pairs": _pairs_at_stops(task, at) if isinstance(at, np.ndarray) else _pairs(task, at)}
    if isinstance(task, Multilabel):
        labels, swaps = _label_counts(task, at)
        return {"labels": labels, "swaps": swaps}
    if isinstance(task, Regression):
        assert isinstance(at, np.ndarray)  # A regression always has a slider.
        sides = {side: series(count) for side, count in task.beyond_by_side(at).items()}
        return {"fields": sides, "baselines": _regression_baselines(task, at)}
    return {}


def series(values: Any) -> schema.Series:
    """A number at each stop, in the shortest form: one number for all stops, only the changes, or the whole list."""
    array: Floats = np.atleast_1d(values)
    changes = np.flatnonzero(np.diff(array, prepend=np.nan))
    if len(changes) == 1:
        constant: float = array[0]
        return constant
    return {"at": changes, "value": array[changes]} if len(changes) < len(array) / 2 else array


def _tally(task: Task, at: Floats | Threshold, options: Options, tally: schema.Tally) -> schema.Tally:
    """`tally` with the counts of the whole task, and those of each part of its breakdowns."""
    own, cells = counts(task, at, task.limited_metrics), _cell_counts(task, at)
    tally = {**tally, **own, **cells, "fields": own["fields"] | cells.get("fields", {})}
    if isinstance(task.threshold, PerGroup | PerClass):
        tally["byEach"] = _counts_of_each(task, at, options)
    tally["parts"] = {}
    if breakdowns := breakdowns_of(task, options):
        tally["parts"]["breakdowns"] = [_part_counts(task, breakdown, at, options) for breakdown in breakdowns]
    return tally


def _counts_of_each(task: Task, at: Floats | Threshold, options: Options) -> list[schema.Counts]:
    """The counts of the rows that each group's or class's threshold applies to."""
    public = without_private_costs(task, options)
    if isinstance(public, Multiclass):
        parts = rows_by_top_class(public)
        empty: schema.Counts = {"fields": dict.fromkeys(("right", "wrong", "unanswered", "total"), 0)}
        described = [
            _answer_counts(parts[code], at) if code in parts else empty.copy() for code in range(len(task.labels) + 1)
        ]
    else:
        described = [counts(part, at, []) for part in public.parts("group").values()]
    if hidden := withheld(task, [], options):
        for part in described:
            part["withheld"] = hidden
    return described


def _answer_counts(task: Multiclass, at: Floats | Threshold) -> schema.Counts:
    """The rows have one top class, so only its threshold matters."""
    if not isinstance(at, np.ndarray):
        at = np.array([[*all_values(at), np.inf][task.counts.top[0]]])
    fields = task.counts.answer_fields(at, squares=True)
    del fields["actual_spread"]
    if task.prices:
        fields["cost"] = task.counts.cost(task.prices, at)
    return {"fields": _as_series(task, fields)}


def _part_counts(task: Task, breakdown: Breakdown, at: Floats | Threshold, options: Options) -> list[schema.Counts]:
    headline, withholding = options.headlines(task)
    parts = list(breakdown.parts.values())
    if breakdown.kind == "slices" and isinstance(at, np.ndarray):  # A slice of a lazy table has bins of its own.
        parts = [part.exact_at(at.tolist()) for part in parts]
    described = [counts(part, at, headline + withholding) for part in parts]
    for part in described:  # The page takes these weights as 0 where they are missing.
        part["fields"] = {name: one for name, one in part["fields"].items() if name not in CELLS_BY_WEIGHT or one}
    if hidden := withheld(task, breakdown.parts.values(), options):
        for part in described:
            part["withheld"] = hidden
    return described


def _fields(task: Task, at: Floats | Threshold) -> dict[str, Any]:
    return task.fields_at_each(at) if isinstance(at, np.ndarray) else task.fields(at)


def _binary_fields(task: Binary, at: Floats | Threshold) -> dict[str, Any]:
    """Each class's total replaces `fn` and `tn`, which follow from it unless a row can have no answer."""
    fields, all_flagged = _fields(task, at), task.fields(Single(-np.inf))
    del fields["odds"]  # The page works them out, since a typed threshold can share its counts with a stop.
    for suffix in ("", "2"):
        if not task.rows.has_no_answer:
            del fields[f"fn{suffix}"], fields[f"tn{suffix}"]
        fields[f"positives{suffix}"] = all_flagged[f"tp{suffix}"]
        fields[f"negatives{suffix}"] = all_flagged[f"fp{suffix}"]
    return fields


def _as_series(task: Task, fields: dict[str, Any]) -> dict[str, schema.Series]:
    """A field that ends in 2 is a sum of squared weights. Without weights it equals the count, and is left out."""
    is_weighted = task.rows.weight is not None
    return {name: series(field) for name, field in fields.items() if is_weighted or not name.endswith("2")}


def _needs_more_than_fields(metric: Metric) -> bool:
    return metric.formula is not None and (bool(metric.over) or not metric.reads.isdisjoint(DERIVED_FIELDS))


def _pairs(task: Multiclass, threshold: Threshold) -> schema.PairCounts:
    if threshold is not None:  # It is counted like a slider with one stop, so that each entry keeps its top class.
        return _pairs_until(task, (task.answers(threshold) < len(task.labels)).astype(np.intp), 1)
    pairs = task.pairs(None)
    return {"actual": pairs.actual, "predicted": pairs.predicted, "count": pairs.count}


def _pairs_at_stops(task: Multiclass, stops: Floats) -> schema.PairCounts:
    """Rows are counted by actual class, predicted class and the first stop at which they get no answer."""
    return _pairs_until(task, stops.searchsorted(task.counts.score, "right"), len(stops))


def _pairs_until(task: Multiclass, first_unanswered: Ints, stops: int) -> schema.PairCounts:
    rows, size = task.rows, len(task.labels)
    shape = (size, size + 1, stops + 1)
    row_keys = np.ravel_multi_index((rows.actual, task.counts.top, first_unanswered), shape)
    entries, keys = pd.factorize(row_keys)
    order = keys.argsort()
    actual, predicted, until = np.unravel_index(keys[order], shape)
    count = np.bincount(entries, rows.weight)[order]
    if rows.weight is not None:
        count = count.astype(rows.weight.dtype)
    return {"actual": actual, "predicted": predicted, "until": until, "count": count}


def _label_counts(task: Multilabel, at: Floats | Threshold) -> tuple[list[schema.LabelCounts], list[schema.Swap]]:
    tp: Any
    fp: Any
    if isinstance(at, np.ndarray):
        by_label = [sweep.at(at) for sweep in task.counts.sweeps]
        tp, fp, swaps = [cells.tp for cells in by_label], [cells.fp for cells in by_label], swaps_at(task, at)
    else:
        cells, pairs, tracked = task.class_cells(at), task.pairs(at), set(swapped(task))
        tp, fp = cells.tp, cells.fp
        every_swap = zip(pairs.actual.tolist(), pairs.predicted.tolist(), pairs.count, strict=True)
        swaps = {(missed, added): count for missed, added, count in every_swap if (missed, added) in tracked}
    totals = task.counts.no_labels.cells  # When no label is predicted, every positive is a false negative.
    labels: list[schema.LabelCounts] = [
        {"fields": {"tp": series(tp[i]), "fp": series(fp[i]), "positives": totals.fn[i], "negatives": totals.tn[i]}}
        for i in range(len(task.labels))
    ]
    return labels, [{"cell": cell, "count": series(count)} for cell, count in swaps.items()]


def _regression_baselines(task: Regression, tolerances: Floats) -> dict[str, schema.Series]:
    """What always predicting the mean scores, on the metrics that depend on the tolerance."""
    values = task.cached("constant", task.constant_model).values_at_each(task.threshold_metrics, tolerances)
    return {name: series(value.round(12)) for name, value in values.items()}
