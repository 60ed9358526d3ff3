"""One class against the rest in a few weighted rows, so that going through all classes costs one pass over the rows."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cutline.counts.cells import Cells
from cutline.counts.pairs import Pairs
from cutline.inputs.columns.arrays import Ints
from cutline.inputs.predictions import Predictions

NEVER_ANSWERED = -np.inf  # As a score, this is below every threshold.


class ClassSums(NamedTuple):
    """Each class's one-vs-rest sums of the weights, and of the squared weights."""

    weights: Cells
    squares: Cells


def class_sums(pairs: Pairs) -> ClassSums:
    return ClassSums(pairs.per_class(), replace(pairs, count=pairs.squares).per_class())


def cells_against_rest(rows: Predictions, code: int, sums: ClassSums) -> Predictions:
    """A row for each of the class's four cells."""
    weight, squares = (np.array([cells.tp[code], cells.fn[code], cells.fp[code], cells.tn[code]]) for cells in sums)
    actual, predicted = np.array([[0, 0, 1, 1], [0, 1, 0, 1]], np.int8)
    classes = rows.classes.against_rest(code)
    return Predictions(classes, True, actual, predicted, weight=weight, squares=squares).take(np.flatnonzero(weight))


def scores_against_rest(rows: Predictions, code: int, own: Ints, sums: ClassSums) -> Predictions:
    """The `own` rows, whose top class it is, and one row each for all other positives and all other negatives."""
    assert rows.score is not None
    own_weight = np.ones(len(own), int) if rows.weight is None else rows.weight[own]
    own_squares = own_weight**2 if rows.squares is None else rows.squares[own]
    weight = np.append(own_weight, [sums.weights.fn[code], sums.weights.tn[code]])
    squares = np.append(own_squares, [sums.squares.fn[code], sums.squares.tn[code]])
    actual = np.append(rows.actual[own] != code, [False, True]).view(np.int8)
    score = np.append(rows.score[own], [NEVER_ANSWERED] * 2)
    classes = rows.classes.against_rest(code)
    return Predictions(classes, True, actual, None, score, weight=weight, squares=squares).take(np.flatnonzero(weight))
