"""What a classifier's answers cost, at constant prices or at each row's own."""

from typing import TYPE_CHECKING, Any

import numpy as np

from cutline.decision.costs import Prices
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.inputs.predictions import Predictions
from cutline.intervals.bootstrap import needs_prior, resample_cells, resample_mean
from cutline.intervals.methods import Resampled, Uncertainty

if TYPE_CHECKING:
    from cutline.tasks.evaluation import Evaluation


def total_cost(ev: "Evaluation", threshold: float | None) -> float:
    costs, weight, _ = _itemised(ev, threshold)
    return float(costs.sum() if weight is None else costs @ weight)


def cheapest_constant(ev: "Evaluation") -> float:
    """The cost of giving every row the one answer that costs least. No answer is one, if it has a price."""
    rows, support = ev.rows, ev.pairs(ev.threshold).support
    costs = np.zeros(max(len(support), *(predicted + 1 for _, predicted in ev.prices)))
    for (actual, predicted), price in ev.prices.items():
        if isinstance(price, str):
            costs[predicted] += rows.weighted(rows.amounts(price))[rows.actual == actual].sum()
        else:
            costs[predicted] += price * support[actual]
    return float(costs.min())


def cost_uncertainties(ev: "Evaluation", threshold: float | None, seed: int) -> dict[str, Uncertainty]:
    """The total is that of as many rows as these."""
    if (by_cell := resample_by_cell(ev, threshold, seed)) is None:
        return per_row_spreads(ev, threshold, resample_mean(*_itemised(ev, threshold), seed))
    (draws, means), rows = by_cell, ev.rows
    if ev.goal and ev.goal._columns:
        within = row_costs(rows, ev.prices, ev.answers(threshold)) - means
        draws = draws + resample_mean(within, rows.weight, rows.squared, seed + 1)
    return per_row_spreads(ev, threshold, draws)


def per_row_spreads(ev: "Evaluation", threshold: float | None, draws: Floats) -> dict[str, Uncertainty]:
    return {"cost_per_row": Resampled(draws), "cost": Resampled(draws * ev.pairs(threshold).count.sum())}


def resample_by_cell(ev: Any, threshold: float | None, seed: int) -> tuple[Floats, Floats] | None:
    """Where an empty cell's weight matters: draws of the cost per row with each cell at its mean cost, and that mean
    for each row. An empty cell that a column prices takes the mean amount of its class.
    """
    rows = ev.rows
    if not rows.binary or not needs_prior(record := ev.fields(threshold), names := ev.cell_names(threshold)):
        return None
    answers, means = ev.answers(threshold), np.zeros((2, len(names) // 2))
    for (actual, predicted), price in ev.prices.items():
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


def _itemised(ev: "Evaluation", threshold: float | None) -> tuple[Floats, Any, Any]:
    """Costs, with their weights and squared weights: of each cell, or of each row where a column gives some."""
    rows, prices = ev.rows, ev.prices
    if not any(isinstance(price, str) for price in prices.values()):
        pairs = ev.pairs(threshold)
        used = pairs.count > 0
        return _constant(prices, pairs.actual[used], pairs.predicted[used]), pairs.count[used], pairs.squares[used]
    return row_costs(rows, prices, ev.answers(threshold)), rows.weight, rows.squared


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
