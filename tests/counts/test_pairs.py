import math

import numpy as np
import pytest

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
