"""What a classifier's answers cost, at constant prices or at each row's own."""

from typing import TYPE_CHECKING, Any

import numpy as np

from cutline.decision.costs import Prices
from cutline.decision.goals import cost_columns_of
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.inputs.predictions import Predictions
from cutline.intervals.bootstrap import needs_prior, resample_cells, resample_mean
from cutline.intervals.methods import Resampled, Uncertainty
from cutline.thresholds.kinds import Threshold

if TYPE_CHECKING:
    from cutline.tasks.task import Task


def total_cost(task: "Task", threshold: Threshold) -> float:
    costs, weight, _ = _itemised(task, threshold)
    return float(costs.sum() if weight is None else costs @ weight)


def cheapest_constant(task: "Task") -> float:
    """The cost of giving every row the one answer that costs least. No answer is one, if it has a price."""
    rows, support = task.rows, task.pairs(task.threshold).support
    costs = np.zeros(max(len(support), *(predicted + 1 for _, predicted in task.prices)))
    for (actual, predicted), price in task.prices.items():
        if isinstance(price, str):
            costs[predicted] += rows.weighted(rows.amounts(price))[rows.actual == actual].sum()
        else:
            costs[predicted] += price * support[actual]
    return float(costs.min())


def cost_uncertainties(task: "Task", threshold: Threshold, seed: int) -> dict[str, Uncertainty]:
    """The total is that of as many rows as these."""
    if (by_cell := resample_by_cell(task, threshold, seed)) is None:
        return per_row_spreads(task, threshold, resample_mean(*_itemised(task, threshold), seed))
    (draws, means), rows = by_cell, task.rows
    if task.goal and cost_columns_of(task.goal):
        within = row_costs(rows, task.prices, task.answers(threshold)) - means
        draws = draws + resample_mean(within, rows.weight, rows.squared, seed + 1)
    return per_row_spreads(task, threshold, draws)


def per_row_spreads(task: "Task", threshold: Threshold, draws: Floats) -> dict[str, Uncertainty]:
    return {"cost_per_row": Resampled(draws), "cost": Resampled(draws * task.pairs(threshold).count.sum())}


def resample_by_cell(task: Any, threshold: Threshold, seed: int) -> tuple[Floats, Floats] | None:
    """Where an empty cell's weight matters: draws of the cost per row with each cell at its mean cost, and that mean
    for each row. An empty cell that a column prices takes the mean amount of its class.
    """
    rows = task.rows
    if not rows.binary or not needs_prior(record := task.fields(threshold), names := task.cell_names(threshold)):
        return None
    answers, means = task.answers(threshold), np.zeros((2, len(names) // 2))
    for (actual, predicted), price in task.prices.items():
        own = rows.actual == actual
        if predicted >= means.shape[1] or not own.any():
            continue
        if isinstance(price, str):
            inside = cell if (cell := own & (answers == predicted)).any() else own
            means[actual, predicted] = np.average(rows.amounts(price)[inside], weights=rows.weight[inside])
        else:
            means[actual, predicted] = price
    cells = np.array(list(resample_cells(record, names, seed).values()))
    return means.ravel() @ cells / cells.sum(axis=0), means[rows.actual, answers]


def _itemised(task: "Task", threshold: Threshold) -> tuple[Floats, Any, Any]:
    """Costs, with their weights and squared weights: of each cell, or of each row where a column gives some."""
    rows, prices = task.rows, task.prices
    if not any(isinstance(price, str) for price in prices.values()):
        pairs = task.pairs(threshold)
        used = pairs.count > 0
        return _constant(prices, pairs.actual[used], pairs.predicted[used]), pairs.count[used], pairs.squares[used]
    return row_costs(rows, prices, task.answers(threshold)), rows.weight, rows.squared


def row_costs(rows: Predictions, prices: Prices, answers: Ints) -> Floats:
    costs = _constant(prices, rows.actual, answers)
    for (actual, predicted), price in prices.items():
        if isinstance(price, str):
            np.copyto(costs, rows.amounts(price), where=(rows.actual == actual) & (answers == predicted))
    return costs


def _constant(prices: Prices, actual: Ints, predicted: Ints) -> Floats:
    matrix = np.zeros((actual.max() + 1, predicted.max() + 1))
    for (row, column), price in prices.items():
        if not isinstance(price, str):
            matrix[row : row + 1, column : column + 1] = price  # A slice, as a priced class may have no rows.
    return matrix[actual, predicted]
