"""An error that equals the tolerance but for float rounding is within it."""

import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.api.subjects import unwrap_subject


@pytest.mark.parametrize(
    ("dtype", "most"), [(np.float64, 30), (np.float64, 10**10), (np.float32, 10**5), ("Float32", 30)]
)
def test_tenths_are_counted_as_in_whole_number_arithmetic(dtype, most):
    random = np.random.default_rng(0)
    actual, error = random.integers(-most, most, 500), random.integers(-6, 7, 500)
    data = pd.DataFrame({"y": actual / 10, "p": (actual + error) / 10}).astype(dtype).assign(g=actual % 2)
    ev, within = cl.evaluate("y", predicted="p", data=data, group="g", threshold=0.3), abs(error) <= 3
    assert ev.metrics()["within_tolerance"] == within.mean()
    assert ev.metrics(0.29)["within_tolerance"] == (abs(error) <= 2).mean()
    assert ev.curve()["threshold"].tolist() == [k / 10 for k in range(7)]
    assert ev.curve()["within"].tolist() == [(abs(error) <= k).sum() for k in range(7)]
    assert ev.best(goal=cl.Goal(at_least={"within_tolerance": within.mean()})).threshold == 0.3
    assert sorted(ev.mistakes().index) == np.flatnonzero(~within).tolist()
    assert ev.by_group()["within"].tolist() == np.bincount(actual % 2, within).tolist()
    assert sum(unwrap_subject(ev).beyond_by_side(np.array([0.3])).values()) == (~within).sum()
    perfect = cl.evaluate("y", predicted="y", data=data, threshold=0.3)
    assert len(cl.compare({"model": ev, "perfect": perfect}).disagreements("model", "perfect")) == (~within).sum()


@pytest.mark.parametrize(
    ("actual", "predicted", "tolerance", "within"),
    [
        (1.0, 1.3, 0.3, 1),
        (1000000.0, 1000000.3, 0.3, 1),
        (2.0, 2.3, 2.3 - 2.0, 1),
        (7.0, 7 + 1 / 3, 1 / 3, 1),
        (1.0, 1.30000000000001, 0.3, 0),
        (1000000.0, 1000000.30000001, 0.3, 0),
        (1e15, 1e15 + 1, 0.999, 0),
        (0.0, 1e-300, 0, 0),
    ],
)
def test_only_float_rounding_is_allowed_for(actual, predicted, tolerance, within):
    ev = cl.evaluate([actual], predicted=[predicted], task="regression", threshold=tolerance)
    assert ev.metrics()["within_tolerance"] == within
