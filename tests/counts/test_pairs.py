import math

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

import cutline as cl


@pytest.mark.parametrize("seed", range(20))
def test_an_empty_cell_is_exactly_zero_under_weights(seed):
    random = np.random.default_rng(seed)
    varied, weight = random.integers(0, 12, 200), random.random(200)
    for actual, predicted in [(varied, [3] * 200), ([3] * 200, varied)]:
        ev = cl.evaluate(actual, predicted=predicted, weight=weight, labels=range(12))
        assert ev.per_class().loc[3, "tn"] == 0
        assert math.isnan(ev.metrics()["mcc"])
        assert ev.metrics()["kappa"] == 0
        assert math.isnan(ev.baseline()["mcc"])


def test_few_rows_of_many_classes_are_counted_as_scikit_learn_counts_them():
    random = np.random.default_rng(0)
    (actual, predicted), weight = random.integers(0, 6, (2, 50)) * 17, random.random(50)
    ev = cl.evaluate(actual, predicted=predicted, weight=weight, labels=range(100))
    expected = confusion_matrix(actual, predicted, sample_weight=weight, labels=range(100))
    assert ev.matrix().counts.to_numpy() == pytest.approx(expected)
