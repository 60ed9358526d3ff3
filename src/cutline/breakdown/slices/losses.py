"""Express a metric as each row's loss, so that its value in any set of rows follows from sums."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.decision.costs import CELLS, OPEN_CELLS, row_costs
from cutline.errors import input_error, listed
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.intervals.clusters import renumbered
from cutline.lazy.counting import Binned
from cutline.metrics.metric import Metric
from cutline.metrics.tables import find_metric
from cutline.tasks.binary import Binary
from cutline.tasks.classifier import Classifier
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task

DEFAULT_METRICS = {"multilabel": "exact_match", "regression": "mae"}
# Beside the proportions, which are the metrics with Wilson bounds, these are ratios of two sums over the rows.
RATIOS = {
    *("cost_per_row", "fbeta", "amount_caught", "mae", "rmse", "mape"),
    *("precision_micro", "recall_micro", "f1_micro", "f1_samples", "hamming_loss"),
    *("hierarchical_precision", "hierarchical_recall", "hierarchical_f1"),
}


@dataclass(frozen=True, eq=False)
class Losses:
    """The metric gets worse as the loss rate, Σ weight · loss / Σ weight · exposure, rises.

    For recall, a missed positive has a loss of 1, and every positive an exposure of 1. Only the rows with some exposure
    are kept, and `rows` holds their positions.
    """

    rows: Ints
    loss: Floats
    exposure: Floats
    weight: Any  # None if every row weighs 1.
    squares: Any  # The squared weights.
    sizes: Any  # For a lazy table, how many rows each entry stands for. Otherwise None.
    cluster: Ints | None
    is_proportion: bool  # Whether every loss is 0 or 1, and every exposure is 1.


def slice_metric(task: Task, name: str | None, argument: str = "metric") -> Metric:
    """Look up the metric to search by. A total cost grows with a slice's size, so the cost per row stands for it."""
    table = task.metric_table
    metric = find_metric(DEFAULT_METRICS.get(task.kind, "accuracy") if name is None else name, table, argument)
    if metric.name == "cost":
        return table["cost_per_row"]
    usable = [name for name, one in table.items() if one.bounds or name in RATIOS]
    if metric.name not in usable:
        problem = f"{metric.name} is not an average of each row's error, so it cannot rank slices."
        raise input_error(argument, problem, f"Pass one of {listed(usable, 30)}.", value=name)
    return metric


def row_losses(task: Task, metric: Metric) -> Losses:
    all_losses, all_exposures = np.broadcast_arrays(*_loss_and_exposure(task, metric))
    rows, kept = task.rows, np.flatnonzero(all_exposures > 0)
    loss, exposure = all_losses[kept].astype(np.float64), all_exposures[kept].astype(np.float64)
    is_proportion = bool(metric.percent and (exposure == 1).all() and ((loss == 0) | (loss == 1)).all())
    weight, squares = (None if one is None else one[kept].astype(np.float64) for one in (rows.weight, rows.squared))
    sizes = rows.found["size"][kept] if isinstance(rows, Binned) else None
    cluster = None if rows.cluster is None or not len(kept) else renumbered(rows.cluster[kept])
    return Losses(kept, loss, exposure, weight, squares, sizes, cluster, is_proportion)


def _loss_and_exposure(task: Task, metric: Metric) -> tuple[Any, Any]:
    if isinstance(task, Regression):
        return _of_regression(task, metric.name), 1
    if isinstance(task, Multilabel):
        return _of_label_sets(task, metric.name)
    assert isinstance(task, Classifier)
    answers = task.answers(task.threshold)
    if metric.name == "cost_per_row":
        return row_costs(task.rows, task.prices, answers), 1
    if isinstance(task, Binary):
        return _of_binary(task, metric, answers)
    assert isinstance(task, Multiclass)
    return _of_classes(task, metric, answers)


def _of_binary(task: Binary, metric: Metric, answers: Ints) -> tuple[Any, Any]:
    positive, flagged = task.rows.actual == 0, answers == 0
    if metric.name == "amount_caught":
        amounts = task.rows.amounts(str(task.prices[CELLS["fn"]])) * positive
        return amounts * ~flagged, amounts
    if metric.name == "fbeta":
        assert task.goal
        return _f_beta(positive & flagged, ~positive & flagged, positive & ~flagged, task.goal.beta)
    cells = CELLS | OPEN_CELLS
    names = sorted(cells, key=cells.__getitem__)
    return _of_proportion(metric, dict(zip(names, np.eye(6), strict=True)), 3 * task.rows.actual + answers)


def _of_classes(task: Multiclass, metric: Metric, answers: Ints) -> tuple[Any, Any]:
    actual, tree = task.rows.actual, task.tree
    if tree and metric.needs == "hierarchy":
        shared = tree.shared(actual, answers)
        return _of_counts(
            metric.name.split("_")[1], shared, tree.depths[answers] - shared, tree.depths[actual] - shared
        )
    right, unanswered = answers == actual, answers == len(task.labels)
    if metric.over == "micro":
        return _of_counts(metric.name.split("_")[0], right, ~right & ~unanswered, ~right)
    fields = dict(zip(("wrong", "right", "unanswered"), np.eye(3), strict=True)) | {"total": np.ones(3)}
    return _of_proportion(metric, fields, right + 2 * unanswered)


def _of_label_sets(task: Multilabel, name: str) -> tuple[Any, Any]:
    outcome, labels = task.outcome(task.threshold), len(task.labels)
    tp, fp, fn = outcome.found.sizes, outcome.added.sizes, outcome.missed.sizes
    if name == "exact_match":
        return ~outcome.exact, 1
    if name == "f1_samples":
        return 1 - outcome.row_f1, 1
    if name == "hamming_loss":
        return fp + fn, labels
    if name == "cost_per_row":
        cells = {"tp": tp, "fp": fp, "fn": fn, "tn": labels - tp - fp - fn}
        return sum(task.price_fields[f"price_{cell}"] * count for cell, count in cells.items()), 1
    return _of_counts(name.split("_")[0], tp, fp, fn)


def _of_regression(task: Regression, name: str) -> Any:
    errors = task.errors.absolute
    if name == "within_tolerance":
        return ~task.is_right(task.threshold)
    if name == "mape":
        if not task.rows.actual.all():
            raise input_error("metric", "mape is undefined, because an actual value is 0.", "Pass 'mae'.", value=name)
        return errors / np.abs(task.rows.actual)
    return errors**2 if name == "rmse" else errors


def _of_proportion(metric: Metric, fields: dict[str, Floats], cells: Ints) -> tuple[Any, Any]:
    """On a single row of each cell, a proportion is 1 or 0, or is undefined if that cell is not in its denominator."""
    values = metric(fields)
    return (values == (0 if metric.better == "higher" else 1))[cells], ~np.isnan(values)[cells]


def _of_counts(name: str, tp: Any, fp: Any, fn: Any) -> tuple[Any, Any]:
    """Precision, recall or F1, from each row's own counts."""
    if name == "f1":
        return _f_beta(tp, fp, fn, 1)
    loss = 1.0 * (fp if name == "precision" else fn)
    return loss, loss + tp


def _f_beta(tp: Any, fp: Any, fn: Any, beta: float) -> tuple[Any, Any]:
    loss = (1.0 * fp + beta**2 * fn) / (1 + beta**2)
    return loss, loss + tp
