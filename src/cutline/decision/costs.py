"""Validate the user's costs, assign them to cells of the confusion matrix, and compute each row's cost."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from cutline.decision.frozen_dict import FrozenDict
from cutline.errors import input_error, listed, python_or_cli
from cutline.inputs.columns.arrays import Floats, Ints, to_python
from cutline.inputs.predictions import Predictions
from cutline.inputs.scalars import is_number

CELLS = {"tp": (0, 0), "fp": (1, 0), "fn": (0, 1), "tn": (1, 1)}
OPEN_CELLS = {"open_positives": (0, 2), "open_negatives": (1, 2)}  # A binary task's rows with no answer.
# The cost per row of each cell, by its actual and predicted code. A string names a column of amounts.
Prices: TypeAlias = dict[tuple[int, int], float | str]


def check_costs(costs: Any) -> dict[Any, float | str] | None:
    if costs is None:
        return None
    if not isinstance(costs, Mapping):
        raise input_error("costs", f"got a {type(costs).__name__}.", 'Pass a dict such as {"fp": 1, "fn": 20}.')
    for key, price in costs.items():
        if key not in CELLS and not (isinstance(key, tuple) and len(key) == 2):
            raise input_error(
                "costs", f"{key!r} is not a cell.", f"Use {listed(CELLS)}, or (actual, predicted) pairs.", value=key
            )
        if not isinstance(price, str) and not is_number(price):
            got = f"a {type(price).__name__}" if hasattr(price, "__len__") else repr(price)
            raise input_error(
                "costs", f"{key!r} is {got}.", "Pass a finite number, or the name of a column of data.", value=key
            )
    return FrozenDict({key: to_python(price) for key, price in costs.items()}) or None


def price_cells(costs: Mapping[Any, float | str], rows: Predictions) -> Prices:
    """Key the user's costs by class codes. A cell without a cost is free."""
    prices: Prices = {}
    for key, price in costs.items():
        if key in CELLS and not rows.binary:
            raise input_error(
                "costs",
                f"{key!r} needs a positive class.",
                "With several classes, pass "
                + python_or_cli("{(actual, predicted): cost}.", "--cost ACTUAL,PREDICTED=COST."),
                value=key,
            )
        cell = CELLS.get(key) or (rows.classes.code(key[0], "costs"), rows.classes.answer_code(key[1], "costs"))
        if cell in prices:
            raise input_error(
                "costs", f"{key!r} is a cell that already has a cost.", "Give each cell one cost.", value=key
            )
        prices[cell] = price
    return prices


def row_costs(rows: Predictions, prices: Prices, answers: Ints) -> Floats:
    """The cost of each row's answer."""
    costs = constant_costs(prices, rows.actual, answers)
    for (actual, predicted), price in prices.items():
        if isinstance(price, str):
            np.copyto(costs, rows.amounts(price), where=(rows.actual == actual) & (answers == predicted))
    return costs


def constant_costs(prices: Prices, actual: Ints, predicted: Ints) -> Floats:
    """The cost of each pair of actual and predicted codes, leaving out the costs that name a column."""
    matrix = np.zeros((actual.max() + 1, predicted.max() + 1))
    for (row, column), price in prices.items():
        if not isinstance(price, str):
            matrix[row : row + 1, column : column + 1] = price  # Slices allow for a class that has a cost but no rows.
    return matrix[actual, predicted]
